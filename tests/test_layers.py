import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import t5bridge

# As in docs/architecture.md. Parts in one string do not import each other.
LAYERS = ["errors", "system", "languages", "triples", "metrics", "corpora", "config", "tasks"]
LAYERS += [
    "artifacts",
    "models",
    "decoding ranker",
    "training inference",
    "evaluation",
    "reporting",
]
LAYERS += [
    "serving teacher adaptation open_english unpaired",
    "packaging",
    "train",
    "distillation",
    "cli",
    "__main__",
]
HEIGHTS = {part: height for height, parts in enumerate(LAYERS) for part in parts.split()}
PACKAGE = Path(t5bridge.__file__).parent
SOURCES = {file.relative_to(PACKAGE): file.read_text("utf-8") for file in PACKAGE.rglob("*.py")}


def imported_parts(file, source):
    package = ".".join(["t5bridge", *file.parent.parts])
    for node in ast.walk(ast.parse(source)):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{module}.{alias.name}" for alias in node.names]
        for top, part, *_ in (f"{name}.".split(".") for name in names):
            if top == "t5bridge" and part != "__version__":
                # A public function, such as `load`, stands for the part that defines it.
                yield t5bridge._HOMES.get(part, part).partition(".")[0]


def test_every_form_of_import_is_seen():
    source = "import t5bridge.cli\nfrom .. import tasks\nfrom t5bridge import load, __version__"
    assert list(imported_parts(Path("system/x.py"), source)) == ["cli", "tasks", "inference"]


def test_a_part_imports_only_earlier_ones():
    imports = {
        (file.parts[0].removesuffix(".py"), used)
        for file, source in SOURCES.items()
        if file != Path("__init__.py")
        for used in imported_parts(file, source)
    }
    assert {part for pair in imports for part in pair} == HEIGHTS.keys()
    assert [(a, b) for a, b in imports if a != b and HEIGHTS[b] >= HEIGHTS[a]] == []


def test_loading_a_model_imports_neither_training_nor_the_sources_of_data():
    program = "import sys, t5bridge; t5bridge.load; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "t5bridge.inference.bridge" in modules
    unwanted = ("t5bridge.training", "t5bridge.corpora.sources", "torch")
    assert [name for name in modules if name.startswith(unwanted)] == []


def test_only_artifacts_reads_a_runs_records():
    readers = {f.parts[0] for f, s in SOURCES.items() if '.read("' in s or "manifest[" in s}
    assert readers == {"artifacts"}
