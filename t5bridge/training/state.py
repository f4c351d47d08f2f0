"""How far a run has come."""

from t5bridge.artifacts.manifest import Progress
from t5bridge.tasks.sampling import Cursor


class State(Progress):
    """The progress of training, and its place in each task's stream of examples."""

    cursors: dict[str, Cursor] = {}
    round: int | None = None  # that the cursors belong to, in a run that has rounds
