"""A text as a model writes it again: directly (DualTKB's AA), or by way of a path (ABA)."""

from collections.abc import Sequence

from t5bridge.inference.engine import Engine
from t5bridge.registry.examples import Side, spell
from t5bridge.registry.task import Task
from t5bridge.triples.markup import unescape


def rewrite(engine: Engine, task: Task, sources: Sequence[Side]) -> list[Side]:
    texts = list(map(spell, sources))
    for each in (task.first_pass, task) if task.via else (task,):
        texts = [candidates[0].text for candidates in engine.search(each, texts)]
    return list(map(unescape, texts))
