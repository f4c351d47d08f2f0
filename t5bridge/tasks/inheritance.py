"""What a run takes over from a base that is itself a t5bridge model, so as not to forget it."""

from typing import Any

from pydantic import BaseModel

from t5bridge.corpora.entry import Entry
from t5bridge.tasks.task import Task

INHERITED = "inherited"  # as a mixture's name: the base's own tasks


class KeptEntries(BaseModel, defer_build=True):
    """A sample of the entries that a model was trained and checked on."""

    train: list[Entry] = []
    dev: list[Entry] = []


class Inheritance(BaseModel, defer_build=True):
    """A base's tasks, its settings that become defaults, and entries to rehearse."""

    tasks: tuple[Task, ...]
    defaults: dict[str, Any]
    entries: KeptEntries
    unfamiliar: list[Entry] = []  # graphs from outside its data, in the base's own words

    def known_as(self, task: Task) -> Task:
        """The base's own task for the same work, whose prompt it has learned; else `task`."""
        return next((own for own in self.tasks if _work(own) == _work(task)), task)


def _work(task: Task) -> tuple[str | None, ...]:
    return task.job, task.examples, task.objective, task.lang, task.source_lang
