"""DualTKB's comparisons: its losses, its share of pairs, and teacher forcing.

    python benchmarks/dualtkb_studies.py RUN FOLDER [STUDY...]

RUN is a finished run of a `dualtkb-*-quick` recipe. Each study trains anew with one change to its
settings, and is scored on the test set. FOLDER keeps the answers of finished studies.
"""

import argparse
import gzip
import json
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import stats

from t5bridge.artifacts.run_folder import RunFolder
from t5bridge.config.recipes import resolve_settings
from t5bridge.evaluation.completion import floors
from t5bridge.inference.bridge import Bridge
from t5bridge.metrics.bootstrap import resample
from t5bridge.metrics.ranking import Case, FuzzyRanker
from t5bridge.metrics.segment_stats import averaged
from t5bridge.metrics.text import text_tallies
from t5bridge.tasks.dual import load_unpaired
from t5bridge.tasks.examples import examples_of
from t5bridge.tasks.mixture import TrainingMixture
from t5bridge.training.allocators import collection_paused, tune_allocators
from t5bridge.training.best_model import Validation
from t5bridge.training.hardware import Machine
from t5bridge.training.loop import Trainer
from t5bridge.training.setup.initial_model import write_initial_model
from t5bridge.triples.query import Graph, Query

BASELINES = ("run", "seed-1", "seed-2")
SHORT = 20_000  # examples, since partial teacher forcing is slow


def studies(manifest):
    """Each one's changes to the run's settings."""
    settings = manifest.settings

    def without(loss):
        """The other losses keep their examples, and the run its steps."""
        kept = sum(manifest.mixture[t.name].share for t in manifest.tasks if t.loss != loss)
        return {
            f"dual.{loss}": False,
            "budget.examples": round(kept * settings.budget.examples),
            "learning.batch_tokens": round(kept * settings.learning.batch_tokens),
        }

    forcing = {"network.teacher_forcing": 0.2, "budget.examples": SHORT}
    return {
        **{name: {"seed": settings.seed + number} for number, name in enumerate(BASELINES)},
        **{f"no-{loss}": without(loss) for loss in ("rec", "bt", "sup")},
        **{f"pairs-{ratio}": {"dual.supervision": ratio} for ratio in (0.02, 0.2, 0.8, 1)},
        "pairs-0.02-no-bt": {"dual.supervision": 0.02} | without("bt"),
        "forcing-0.2": forcing,
        "forcing-0.2-free-marks": forcing | {"network.force_marks": False},
    }


def train(settings, run):
    """Only the weights: a study borrows the rest of its bundle, which is slow to make."""
    with collection_paused():
        mixture = TrainingMixture.of(settings, None)
    write_initial_model(run.start, settings, mixture)
    machine, unjudged = Machine(settings.hardware), lambda _: Validation(None, {})
    Trainer(run, settings, mixture.weighted_tasks, machine, unjudged).train()


class Questions:
    """The queries and pairs, which are the same in every study."""

    def __init__(self, run):
        self.bundle = run.bundle
        tasks = {task.name: task for task in self.bundle.tasks}
        self.completion, self.generation = tasks["path-to-path"], tasks["path-to-text"]
        corpus = load_unpaired(self.bundle.tasks, run.manifest.settings)
        paths = examples_of(self.completion, corpus, "test")
        self.pairs = examples_of(self.generation, corpus, "test")
        self.cases = [Case(*asked) for path in paths for asked in Query.both_of(path.source[0])]
        self.ranker = FuzzyRanker(Graph(corpus.triples(*corpus.entries)))

    def answers(self, run):
        bridge = Bridge.open(replace(self.bundle, model=run.model))
        paths = bridge.completer.write_paths(self.completion, [case.query for case in self.cases])
        return {
            "examples": run.progress.examples,
            "cpu_seconds": run.progress.cpu_seconds,
            "malformed": 100 * paths.count(None) / len(paths),
            "ranks": self.ranks(paths),
            "texts": bridge.answer(self.generation, [pair.source for pair in self.pairs]),
        }

    def ranks(self, paths):
        return [rank.place for rank in self.ranker.rank_truths(self.cases, paths)]

    def mrr(self, ranks):
        """A triple's two queries are drawn together."""
        by_triple = np.reciprocal(ranks, dtype=float).reshape(-1, 2).mean(1)
        return resample(averaged(by_triple.tolist(), ""), len(by_triple))

    def bleu(self, texts):
        tallies = text_tallies(texts, [pair.targets for pair in self.pairs], "en", ["bleu2"])
        return resample(tallies["bleu2"], len(texts))


def compared(ours, seeds):
    """A figure, and its distance from the seeds' mean, in bold if the 95% interval leaves out zero.

    The interval joins a paired bootstrap with the range in which one more seed would fall.
    """
    if len(seeds) < 2 or any(ours is seed for seed in seeds):
        return [f"{ours.figure:.2f}", ""]
    figures, count = [seed.figure for seed in seeds], len(seeds)
    by_questions = stats.norm.isf(0.025) * np.std(ours.draws - sum(s.draws for s in seeds) / count)
    by_seeds = stats.t.isf(0.025, count - 1) * np.std(figures, ddof=1) * (1 + 1 / count) ** 0.5
    gap, error = ours.figure - np.mean(figures), np.hypot(by_questions, by_seeds)
    text = f"{gap:+.1f} ± {error:.1f}"
    return [f"{ours.figure:.2f}", f"**{text}**" if abs(gap) > error else text]


def print_table(found, questions):
    mrr = {name: questions.mrr(own["ranks"]) for name, own in found.items()}
    bleu = {name: questions.bleu(own["texts"]) for name, own in found.items()}
    seeds = [name for name in BASELINES if name in found]
    print("| Study | Examples | CPU s | Malformed, % | MRR | Difference | BLEU-2 | Difference |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for name, own in found.items():
        cells = ["{examples:,} | {cpu_seconds:.0f} | {malformed:.1f}".format(**own)]
        for scores in mrr, bleu:
            cells += compared(scores[name], [scores[seed] for seed in seeds])
        print(f"| `{name}` | {' | '.join(cells)} |")
    commonest = floors(questions.cases, questions.bundle.graph)["commonest"]
    cells = compared(questions.mrr(questions.ranks(commonest)), [mrr[seed] for seed in seeds])
    print(f"| Commonest answer | | | | {' | '.join(cells)} | | |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("studies", nargs="*")
    given = parser.parse_args()
    tune_allocators()
    run = RunFolder.open(given.run)
    every, questions, found = studies(run.manifest), Questions(run), {}
    given.folder.mkdir(parents=True, exist_ok=True)
    for name in given.studies or every:
        if not (kept := given.folder / f"{name}.json.gz").exists():
            with tempfile.TemporaryDirectory() as folder:
                trained = run if name == "run" else RunFolder(Path(folder))
                if trained is not run:
                    own = run.manifest.settings.model_dump(exclude_defaults=True)
                    train(resolve_settings(None, own, every[name]), trained)
                kept.write_bytes(gzip.compress(json.dumps(questions.answers(trained)).encode()))
        found[name] = json.loads(gzip.decompress(kept.read_bytes()))
    print_table(found, questions)


if __name__ == "__main__":
    main()
