"""The errors that a user can mend."""


class InputError(ValueError):
    """Bad input or settings. The message names the cause, and the file and line if there is one."""


class TrainingError(RuntimeError):
    """Training cannot go on. The last checkpoint is intact."""
