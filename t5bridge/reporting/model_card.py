"""The README of a packed model, in the form that the Hugging Face Hub shows."""

from pathlib import Path

import yaml

from t5bridge import __version__
from t5bridge.artifacts.bundle import ModelBundle
from t5bridge.artifacts.run_folder import RunFolder
from t5bridge.config.settings import READY_MADE
from t5bridge.metrics.segment_stats import main_figure

_COMMANDS = {
    "generate": "generate {} graph.ttl",
    "parse": "parse {} report.txt",
    "verify": "check {} entries.jsonl",
    "translate": "translate {} lines.txt",
    "complete": 'complete {} "dog | CapableOf | ?"',
}
_FIRST_CAREFUL_FORMAT = 4  # whose tokenizers keep rare names and numbers out


def model_card(name: str, run: RunFolder, packed: ModelBundle) -> str:
    """`packed` was made from `run`. Local files and folders go unnamed."""
    settings, jobs = run.manifest.settings, {task.job for task in packed.tasks}
    base = packed.config.get("adapted_from", {}).get("name", settings.base)
    is_published = not (settings.scratch or settings.network or Path(base).is_absolute())
    header = {
        "library_name": "t5bridge",
        "language": sorted({task.lang for task in packed.tasks}),
        "tags": ["knowledge-graph", "t5"],
        **({"base_model": base.removeprefix("hf:")} if is_published and base != READY_MADE else {}),
    }
    sources = dict.fromkeys(
        "the author's own files" if Path(source).is_absolute() else f"`{source}`"
        for source in (*settings.data, *settings.documents)
    )
    examples = f"{run.best.examples:,} examples of " if run.best else ""
    lines = [
        f"---\n{yaml.safe_dump(header, sort_keys=False)}---\n",
        f"# {name}\n",
        f"A model for t5bridge {__version__} or later, which works between graphs and language.\n",
        "```",
        *(f"t5bridge {way.format(name)}" for job, way in _COMMANDS.items() if job in jobs),
        "```\n",
        "## Training\n",
        f"It was trained{f' from `{base}`' if is_published else ''} on {examples}"
        f"{', '.join(sources) or 'the bundled sample'}. The licences of the base and of the data "
        "apply to it.\n",
        *_scores(run),
        "## What it holds of its training data\n",
        *(f"- {line}" for line in holdings(packed)),
    ]
    return "\n".join(lines) + "\n"


def _scores(run: RunFolder) -> list[str]:
    scores = run.best.scores if run.best else {}
    rows = [
        f"| {task.name} | {task.main_metric} | "
        f"{main_figure(scores[task.name][task.main_metric]):.1f} |"
        for task in run.bundle.tasks
        if task.name in scores
    ]
    note = "These scores are on the dev entries that chose the weights, so they are optimistic.\n"
    return ["| Task | Metric | Score |", "|---|---|---|", *rows, "", note] if rows else []


def holdings(bundle: ModelBundle) -> list[str]:
    """What a reader of the bundle's files could learn of the training data."""
    names, kept = bundle.names, bundle.kept_entries
    sentences = bundle.ranker.texts.sentences if bundle.ranker else ()
    counts = {
        "names of relations": len(names.relations),
        "names and values, as text": len(names.entities),
        "facts, as text": len(bundle.facts.triples()),
        "phrases of texts, as hashes that confirm a guess": len(bundle.ngram_prior),
        "sentences, as evidence for completion": len(sentences),
        "entries with their texts, for rehearsal": len(kept.train) + len(kept.dev),
    }
    held = [f"It holds {count:,} {what}." for what, count in counts.items() if count]
    if bundle.format < _FIRST_CAREFUL_FORMAT:
        held.append("An older release made its tokenizer, whose pieces may be whole names.")
    return [*held, "Its weights can reproduce parts of the training data, as any model's can."]
