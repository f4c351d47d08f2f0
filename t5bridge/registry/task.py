"""What a task and a mixture are."""

from typing import Literal

from pydantic import PositiveFloat, PositiveInt

from t5bridge.schema import Strict

Job = Literal["generate", "parse", "translate", "denoise"]
Direction = Literal["generate", "parse", "both"]


class Task(Strict):
    """A prefix, a source of examples, and the metrics that judge it."""

    name: str
    job: Job
    examples: str  # a key of `registry.examples.BUILDERS`
    objective: Literal["supervised", "span-corruption"] = "supervised"
    lang: str  # of the text that is written or, for parsing, read
    source_lang: str | None = None  # what a translation starts from
    prefix: str = ""
    metrics: tuple[str, ...] = ()  # the first one picks the best model

    def prompt(self, source: str) -> str:
        """The model's input for a source that is already linearised or escaped."""
        return f"{self.prefix} {source}".lstrip()


class Mixing(Strict):
    """How tasks are weighted: by size, capped and then flattened, unless a weight is given."""

    cap: PositiveInt | None = None
    temperature: PositiveFloat | None = None
    weights: dict[str, PositiveFloat] = {}


class Mixture(Mixing):
    name: str
    about: str = ""
    tasks: tuple[str, ...]  # names, or patterns such as generate-*
    one_language: bool = False
