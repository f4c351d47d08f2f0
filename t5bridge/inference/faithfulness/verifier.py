"""Asking a model whether a text states a triple."""

import math
from collections.abc import Sequence
from functools import cache

from t5bridge.decoding.engine import SearchRequest
from t5bridge.inference.faithfulness.statements import find_statement
from t5bridge.inference.mentions import MentionMatcher
from t5bridge.inference.postprocessing import Postprocessor
from t5bridge.tasks.task import Task
from t5bridge.triples.linearisation import plain
from t5bridge.triples.questions import NO, YES, Claim
from t5bridge.triples.triple import Triple

STATED = 0.5  # the least support of a triple that counts as stated


def narrowed(text: MentionMatcher, triple: Triple) -> Claim:
    """The claim about only the sentences from one of its names to the other."""
    names = plain(triple)
    subject, object_, _ = find_statement(text, names, names[::2])
    if not (subject and object_):
        return Claim(text.text, triple)
    bounds = text.sentence_bounds(*sorted((subject, object_), key=lambda mention: mention.start))
    return Claim(text.text[bounds[0] : bounds[-1]].strip(), triple)


def verify(postprocessor: Postprocessor, task: Task, claims: Sequence[Claim]) -> list[float | None]:
    """The probability of yes as against no; None for a claim that is too long for the model,
    even when it is cut to the sentences that state it."""
    fits = cache(lambda claim: postprocessor.fits(task, claim.serialise()))
    matcher = cache(lambda text: MentionMatcher(text, task.lang))
    claims = [each if fits(each) else narrowed(matcher(each.text), each.triple) for each in claims]
    fitting = list(dict.fromkeys(claim.serialise() for claim in claims if fits(claim)))
    answers = postprocessor.score(
        [SearchRequest(task, each, choices=(YES, NO)) for each in fitting]
    )
    found = {
        source: 1 / (1 + math.exp(min(scores[NO] - scores[YES], 50)))
        for source, scores in zip(fitting, answers, strict=True)
    }
    return [found.get(claim.serialise()) for claim in claims]
