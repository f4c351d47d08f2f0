"""How a recipe, overrides and flags combine into a run's settings."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from t5bridge.config.settings import READY_MADE, Settings, flatten
from t5bridge.config.validation import parse_yaml, read_yaml, suggestion
from t5bridge.corpora.naming import stated_split
from t5bridge.corpora.sources.discovery import corpus_names
from t5bridge.errors import InputError
from t5bridge.system.files import StrPath, bundled


def resolve_settings(config: StrPath | None, *layers: Mapping[str, Any]) -> Settings:
    """A recipe under layers of dotted keys. Later layers win."""
    tree: dict[str, Any] = {}
    for layer in (read_yaml(_recipe_path(config)) if config else {}, *layers):
        pairs = list(flatten(layer))
        if any(key.startswith("budget.") for key, _ in pairs):
            tree.pop("budget", None)  # a budget in another unit replaces the earlier one
        for key, value in pairs:
            _assign(tree, key.split("."), value)
    if "mixture" not in tree:
        raise InputError("choose a mixture with --mixture; `t5bridge tasks` lists them")
    settings = Settings.checked(tree, f"settings (with {config})" if config else "settings")
    # Absolute paths, so that the run works from any folder.
    data = tuple(map(_absolute_source, settings.data))
    base = settings.base if settings.base == READY_MADE else _absolute(settings.base)
    documents = tuple(map(_absolute, settings.documents))
    return settings.model_copy(update={"data": data, "documents": documents, "base": base})


def with_defaults(settings: Settings, defaults: Mapping[str, Any]) -> Settings:
    """Other values for whichever of `defaults` nobody chose. A section that is None stays so."""
    unset = {name for name, value in settings if value is None}
    defaults = {name: value for name, value in defaults.items() if name not in unset}
    return resolve_settings(None, defaults, settings.model_dump(exclude_unset=True))


def parse_overrides(assignments: Iterable[str]) -> dict[str, Any]:
    """`KEY=VALUE` strings, with the values read as YAML."""
    overrides = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"--set takes KEY=VALUE, not {assignment}")
        overrides[key.strip()] = parse_yaml(value, f"--set {key}")
    return overrides


def _absolute_source(source: str) -> str:
    split, name = stated_split(source)
    name = name if name in corpus_names() else _absolute(name)
    return f"{split}:{name}" if split else name


def _absolute(name: str) -> str:
    path = Path(name).expanduser()
    return str(path.resolve()) if name and path.exists() else name


def _recipe_path(config: StrPath) -> Path:
    recipes = {path.stem: path for path in sorted(bundled("configs").glob("*.yaml"))}
    if Path(config).is_file():
        return Path(config)
    name = str(config).removeprefix("configs/").removesuffix(".yaml")
    if name not in recipes:
        raise InputError(f"{config} is no file and no bundled recipe; {suggestion(name, recipes)}")
    return recipes[name]


def _assign(tree: dict[str, Any], path: list[str], value: Any) -> None:
    for key in path[:-1]:
        if not isinstance(tree.get(key), dict):
            tree[key] = {}
        tree = tree[key]
    tree[path[-1]] = value
