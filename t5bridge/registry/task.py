"""What a task and a mixture are."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Job = Literal["generate", "parse", "translate", "denoise"]


class Strict(BaseModel):
    """Settings that refuse a key they do not know."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Task(Strict):
    """A prefix, a source of examples, and the metrics that judge it."""

    name: str
    job: Job
    examples: str  # a key of `registry.examples.BUILDERS`
    lang: str  # of the text that is written or, for parsing, read
    source_lang: str | None = None  # what a translation starts from
    prefix: str = ""
    metrics: tuple[str, ...] = ()

    def prompt(self, source: str) -> str:
        """The model's input for a source that is already linearised or escaped."""
        return f"{self.prefix} {source}".lstrip()
