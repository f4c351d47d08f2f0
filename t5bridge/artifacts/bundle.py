"""All that inference needs of a trained model. Each part is read when it is first used."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from t5bridge.artifacts.calibration import Calibration
from t5bridge.artifacts.conventions import Conventions
from t5bridge.artifacts.ngram_prior import NgramPrior
from t5bridge.artifacts.ranker_files import RankerFiles
from t5bridge.artifacts.records import Records
from t5bridge.artifacts.upgrade import FORMAT, upgrade_record
from t5bridge.config.decoding import Decoding
from t5bridge.config.settings import Learning
from t5bridge.errors import InputError
from t5bridge.languages.language import ENGLISH, checked_code
from t5bridge.tasks.inheritance import KeptEntries
from t5bridge.tasks.task import Job, Task
from t5bridge.triples.canonical_names import CanonicalNames
from t5bridge.triples.fact_index import FactIndex, index_facts
from t5bridge.triples.query import Graph
from t5bridge.triples.triple import Triple

WEIGHTS = "model.safetensors"  # in a model folder
ADAPTER_WEIGHTS = "adapter_model.safetensors"  # which a packed model may have in their place

LAST_RECORD = "pieces.json"  # that `Memory.save` writes

_KEPT = "examples"
_PRIOR = "phrases.safetensors"


class SeenPieces(NamedTuple):
    """The characters of the training data, and the shortlist: what each task wrote uncopied."""

    characters: str
    targets: dict[str, str]  # by task, with spaces between the pieces


@dataclass(frozen=True)
class ModelBundle:
    """A model's weights and tasks, and what it keeps of its training data."""

    path: Path
    model: Path  # the weights and the tokenizer, as transformers stores them
    tasks: tuple[Task, ...]
    decoding: Decoding
    learning: Learning
    full_precision: bool = False  # training was told to use no bf16
    format: int = FORMAT
    cache_elsewhere: Path | None = None

    def task(self, job: Job, lang: str | None = None) -> Task:
        """The first task that does `job` in `lang`; the error says how to train one."""
        lang = lang and checked_code(lang)
        for task in self.tasks:
            if task.job == job and lang in (None, task.lang):
                return task
        options = {
            "complete": "--mixture bilingual --set add_tasks=complete-path",
            "translate": "--mixture bilingual+wpc",
            "parse": "--mixture bilingual --direction parse",
        }.get(job, "--mixture bilingual")
        wanted = f"{job} ({lang})" if lang else job
        if lang and lang != ENGLISH:
            options += f" --lang {lang}"
        raise InputError(
            f"{self.path} was not trained to {wanted}; its tasks are "
            f"{', '.join(task.name for task in self.tasks)}. Train it with: "
            f"t5bridge finetune {options} --data DATA --base {shlex.quote(str(self.path))}"
        )

    @property
    def cache(self) -> Path:
        """For what can be made again from the rest."""
        return self.cache_elsewhere or self.path / "cache"

    @property
    def max_tokens(self) -> int:
        """Of the longest source that training took."""
        return self.learning.max_tokens

    @cached_property
    def config(self) -> dict[str, Any]:
        """The network's shape."""
        return model_config(self.model)

    @cached_property
    def names(self) -> CanonicalNames:
        return CanonicalNames(**self._record("names"))

    @cached_property
    def facts(self) -> FactIndex:
        return FactIndex(self._record("roles"))

    @cached_property
    def relation_positions(self) -> dict[str, float]:
        return self._record("places", empty={})

    @cached_property
    def ngram_prior(self) -> NgramPrior:
        read = partial(NgramPrior.load, self.path / _PRIOR)
        return upgrade_record(self.format, "phrases", read, empty=NgramPrior.of([]))

    @cached_property
    def calibration(self) -> Calibration:
        return Calibration.load(self.path)

    @cached_property
    def conventions(self) -> Conventions:
        return Conventions.load(self.path)

    @cached_property
    def pieces(self) -> SeenPieces:
        return SeenPieces(**self._record("pieces"))

    @cached_property
    def graph(self) -> Graph:
        """The training triples as they were named. Only a run with unpaired data has them."""
        return Graph(map(Triple._make, self._record("graph")))

    @property
    def ranker(self) -> RankerFiles | None:
        """The link ranker of a run with completion, if it has one."""
        files = RankerFiles.of(self.path)
        return files if files.origin else None

    @cached_property
    def kept_entries(self) -> KeptEntries:
        """For a later run to rehearse. A bundle may have none."""
        records = Records(self.path)
        return KeptEntries(**records.read(_KEPT)) if _KEPT in records else KeptEntries()

    def _record(self, name: str, empty: Any = None) -> Any:
        return upgrade_record(self.format, name, partial(Records(self.path).read, name), empty)


@dataclass(frozen=True)
class Memory:
    """What a bundle keeps of its training data, on its way to a folder."""

    names: CanonicalNames
    pieces: SeenPieces
    relation_positions: Mapping[str, float]
    facts: Sequence[Triple] = ()
    ngram_prior: NgramPrior = field(default_factory=lambda: NgramPrior.of([]))
    graph: Sequence[Triple] | None = None
    entries: KeptEntries = field(default_factory=KeptEntries)
    calibration: Calibration = field(default_factory=Calibration)
    conventions: Conventions = field(default_factory=Conventions)

    def save(self, folder: Path) -> None:
        records = Records(folder)
        records.write("names", asdict(self.names))
        records.write("roles", index_facts(self.facts))
        records.write("places", self.relation_positions)
        self.ngram_prior.save(folder / _PRIOR)
        self.calibration.save(folder)
        self.conventions.save(folder)
        if self.graph is not None:
            records.write("graph", self.graph)
        if self.entries.train:
            kept = self.entries.model_dump(mode="json", exclude_defaults=True)
            records.write(_KEPT, kept, indent=None)
        records.write("pieces", self.pieces._asdict())


def memory_of(bundle: ModelBundle, names: bool, entries: KeptEntries) -> Memory:
    """Without `names`, only the relations and the ways in which names are spelt."""
    if not names:
        spellings = replace(bundle.names, entities={}, objects={})
        return Memory(
            spellings,
            bundle.pieces,
            bundle.relation_positions,
            entries=entries,
            calibration=bundle.calibration,
            conventions=bundle.conventions,
        )
    records = Records(bundle.path)
    return Memory(
        bundle.names,
        bundle.pieces,
        bundle.relation_positions,
        bundle.facts.triples(),
        bundle.ngram_prior,
        records.read("graph") if "graph" in records else None,
        entries,
        bundle.calibration,
        bundle.conventions,
    )


def model_config(model: Path) -> dict[str, Any]:
    """The shape of the network in a model folder."""
    return Records(model).read("config")


def holds_adapter(model: Path) -> bool:
    return (model / ADAPTER_WEIGHTS).is_file() and not (model / WEIGHTS).is_file()


def has_bundle(folder: Path) -> bool:
    """Whether `Memory.save` came to its end."""
    return (folder / LAST_RECORD).is_file()
