"""Tables of scores. Runs share a table only if it is one task on the same data."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean, stdev
from typing import Any, NamedTuple

from t5bridge.evaluation.published import BENCHMARKS
from t5bridge.evaluation.score_cache import Result
from t5bridge.metrics.catalogue import METRICS
from t5bridge.metrics.segment_stats import main_figure
from t5bridge.reporting.comparisons import Difference, Entrant, by_recipe, differences, mean_name
from t5bridge.reporting.runs import ShownRun

_BESIDE_METRICS = {  # the titles of figures that no task asks for
    "ged_lower_bound": "GED, at least",
    "generative_paper": "Generative, by the paper's own rules: not comparable",
    "conventional_ranker": "Conventional, by the link ranker alone",
    "conventional_model": "Conventional, by the model alone",
    "conventional_commonest": "Conventional, with no model: the relation's commonest answers",
    "conventional_constant": "Conventional, with no model: the graph's commonest nodes",
    "commonest_truth": "No model: the relation's commonest answer",
    "constant_truth": "No model: a constant answer",
}
_LEFT_OUT = ("commonest_output", "constant_output")  # floors that differ little from their twins

Scores = Mapping[str, Any]


class Row(NamedTuple):
    """The figures of a run, of a published system, or the mean of some runs."""

    system: str
    colour: int | None  # of a run
    conditions: list[str]
    entries: str  # empty for a published system
    figures: dict[str, float]
    spreads: Mapping[str, float] = {}  # of a mean: the standard deviations


@dataclass
class Table:
    """One task on one split of some data."""

    task: str
    split: str
    data: str
    entrants: list[Entrant] = field(default_factory=list)
    parts: dict[str, list[Row]] = field(default_factory=lambda: defaultdict(list))
    differences: list[Difference] = field(default_factory=list)
    sources: dict[str, str] = field(default_factory=dict)  # of the published systems
    overlaps: dict[str, int] = field(default_factory=dict)  # entries seen elsewhere, by run
    templated: dict[str, int] = field(default_factory=dict)  # triples, by run
    signatures: dict[tuple[str, str], None] = field(default_factory=dict)

    @property
    def has_means(self) -> bool:
        return any(row.spreads for rows in self.parts.values() for row in rows)

    @property
    def columns(self) -> list[str]:
        """What the runs were scored by."""
        own = (row for rows in self.parts.values() for row in rows if row.colour is not None)
        return list(dict.fromkeys(column for row in own for column in row.figures))


def score_tables(runs: Sequence[ShownRun]) -> list[Table]:
    tables: dict[tuple[str, ...], Table] = {}
    for run in runs:
        for result in run.results:
            known = BENCHMARKS.get(result.benchmark or "")
            heading = (
                result.task,
                result.split,
                known.title if known else run.data_name(result.data),
            )
            content = result.benchmark or _content(run, result)
            table = tables.setdefault((*heading, content), Table(*heading))
            table.signatures |= dict.fromkeys(result.scores.get("signatures", {}).items())
            table.entrants.append(Entrant(run, result))
            if seen := result.scores["seen_elsewhere"]:
                table.overlaps[run.name] = seen
            if templated := result.scores.get("templated"):
                table.templated[run.name] = templated
    for (*_, benchmark), table in tables.items():
        for repeats in by_recipe(table.entrants):
            _add_rows(table, repeats)
        table.differences = differences(table.entrants)
        if benchmark in BENCHMARKS:
            _add_published(table, benchmark)
    return sorted(tables.values(), key=lambda table: (table.split != "test", not table.sources))


def headline(metric: str, scores: Scores) -> tuple[str, float]:
    """The title and the one number of a metric."""
    figure = scores[metric]
    if not isinstance(figure, Mapping):
        return _in_words(metric), figure
    return "MRR" if "mrr" in figure else f"{_in_words(metric)} F1", main_figure(figure)


def _content(run: ShownRun, result: Result) -> str:
    """What tells two files of one name apart, and two ways to cut an unseen dev set from one."""
    unseen = run.settings["unseen_dev"]
    cut = unseen["relations"], sorted(unseen["categories"])
    return repr((sorted(result.fingerprints.items()), result.split == "unseen-dev" and cut))


def _add_rows(table: Table, repeats: Sequence[Entrant]) -> None:
    """A row for each run of one recipe, and under several their mean."""
    rows = defaultdict(list)
    for run, result in repeats:
        for part, entries, figures in _parts(result.scores):
            count = f"{entries:,}"
            if entries == result.scores["entries"] < result.offered:
                count += f" of {result.offered:,}"
            rows[part].append(Row(run.name, run.colour, run.conditions(result), count, figures))
    for part, own in rows.items():
        table.parts[part] += [*own, _mean(own)] if len(own) > 1 else own


def _mean(rows: Sequence[Row]) -> Row:
    first = rows[0]
    shared = [column for column in first.figures if all(column in row.figures for row in rows)]
    columns = {column: [row.figures[column] for row in rows] for column in shared}
    means = {column: fmean(figures) for column, figures in columns.items()}
    spreads = {column: stdev(figures) for column, figures in columns.items()}
    name = mean_name([row.system for row in rows])
    return Row(name, None, first.conditions, first.entries, means, spreads)


def _add_published(table: Table, benchmark: str) -> None:
    columns = set(table.columns)
    for system, source, scores in BENCHMARKS[benchmark].systems:
        for part, _, figures in _parts(scores):
            if columns & figures.keys():
                table.parts[part].append(Row(system, None, [], "", figures))
                table.sources[system] = source


def _parts(scores: Scores) -> Iterator[tuple[str, int, dict[str, float]]]:
    """The title, entries and figures of the whole, of each ranking and of each novelty."""
    entries = scores.get("entries", 0)
    if figures := _figures(scores):
        yield "", entries, figures
    for name, ranks in scores.items():
        if isinstance(ranks, Mapping) and "mrr" in ranks and name not in _LEFT_OUT:
            hits = {f"Hits@{depth}": share for depth, share in ranks["hits"].items()}
            yield _in_words(name), entries, {"MRR": ranks["mrr"], **hits}
    for name, own in scores.get("breakdowns", {}).get("novelty", {}).items():
        yield _in_words(name), own.get("entries", 0), _figures(own)


def _figures(scores: Scores) -> dict[str, float]:
    return dict(
        headline(name, scores)
        for name, value in scores.items()
        if (isinstance(value, float) or (isinstance(value, Mapping) and "f1" in value))
        and not (name == "ged_lower_bound" and value == scores["ged"])
    )


def _in_words(name: str) -> str:
    if metric := METRICS.get(name):
        return f"{metric.title} ↓" if metric.lower_is_better else metric.title
    return _BESIDE_METRICS.get(name, name.replace("_", " ").capitalize())
