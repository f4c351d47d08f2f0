"""Scores of texts, each against its own group of references."""

from collections.abc import Sequence
from typing import Any

from t5bridge.errors import InputError
from t5bridge.languages import language_by_alphabet
from t5bridge.metrics.overlap import bleu_tallies, chrf_tally
from t5bridge.metrics.tally import Tally, check_aligned, overall_scores
from t5bridge.metrics.ter import ter_tally

DEFAULT_METRICS = ("bleu", "bleu_challenge", "chrf", "ter")
METRICS = DEFAULT_METRICS


def score_text(
    outputs: Sequence[str],
    references: Sequence[Sequence[str]],
    lang: str,
    metrics: Sequence[str] = DEFAULT_METRICS,
) -> dict[str, Any]:
    """Each metric on a 0-100 scale, and under `signatures` how it was computed.

    `references[i]` holds the references of `outputs[i]`. Blank ones count as absent.
    """
    return overall_scores(text_tallies(outputs, references, lang, metrics), len(outputs))


def text_tallies(
    outputs: Sequence[str],
    references: Sequence[Sequence[str]],
    lang: str,
    metrics: Sequence[str] = DEFAULT_METRICS,
) -> dict[str, Tally]:
    if unknown := [name for name in metrics if name not in METRICS]:
        raise InputError(f"no metric named {unknown[0]!r}; choose from {', '.join(METRICS)}")
    check_aligned(outputs, references)
    references = _usable(references, lang)
    tallies: dict[str, Tally] = {}
    if "bleu" in metrics or "bleu_challenge" in metrics:
        tallies |= bleu_tallies(outputs, references)
    if "chrf" in metrics:
        tallies["chrf"] = chrf_tally(outputs, references)
    if "ter" in metrics:
        tallies["ter"] = ter_tally(outputs, references, lang)
    return {name: tallies[name] for name in metrics}


def _usable(references: Sequence[Sequence[str]], lang: str) -> list[list[str]]:
    if any(isinstance(group, str) for group in references):
        raise InputError("each output takes a list of references, not a string")
    groups = [[text for text in group if text.strip()] for group in references]
    if [] in groups:
        raise InputError(f"output {groups.index([]) + 1} has no reference")
    found = language_by_alphabet(text for group in groups for text in group)
    if lang in ("en", "ru") and found not in (lang, None):
        raise InputError(f"the references are in {found!r}, not in {lang!r}")
    return groups
