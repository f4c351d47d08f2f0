"""What a task is."""

from typing import Literal, Self

from pydantic import (
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from t5bridge.config.validation import Strict
from t5bridge.languages.language import language_code
from t5bridge.triples.markup import ROLE_MARKS, SUBJECT

Job = Literal["generate", "parse", "translate", "denoise", "complete", "verify"]
Objective = Literal[
    "supervised", "span-corruption", "masked-tokens", "masked-nodes", "back-translation"
]


class Task(Strict):
    """One thing that a model learns: a prefix, a source of examples, and metrics."""

    name: str
    """The task's name. In a task file, it is the key that the other fields stand under."""
    job: Job
    """What the task does, which decides the command that uses it."""
    examples: str
    """How examples are made from the data. `t5bridge tasks MIXTURE` shows some."""
    objective: Objective = "supervised"
    """How an example becomes the model's input and target."""
    lang: str
    """The language of the text that is written or, for parsing, read."""
    source_lang: str | None = None
    """The language that a translation starts from."""
    prefix: str = ""
    """The words before each input that tell the model which task it is."""
    suffix: str = ""
    """The words after each input."""
    separators: tuple[str, str, str] | None = None
    """What an input has in place of the marks `<S>`, `<P>` and `<O>`, for a base that knows triples
    in another notation. An input that starts with a triple has nothing before it."""
    by_relation: bool = False
    """For parsing, whether the model also learns to answer for one given relation at a time, which
    works for relations that it was not trained on."""
    loss_weight: PositiveFloat = 1.0
    """What each target token counts for in the loss, where another task's counts for 1."""
    metrics: tuple[str, ...] = ()
    """The metrics that score the task, or `loss` alone. The first picks the best model, and must
    suit the job. With none, the task is not scored."""
    loss: Literal["rec", "bt", "sup"] | None = None
    """The setting under `dual` that turns the task off."""
    via: str = ""
    """For back-translation, the prefix of the first pass."""
    burst: PositiveInt = 1
    """How many examples are drawn in a row, so that a first pass has a batch to decode."""
    neighbours: NonNegativeInt = 0
    """For completion, how many neighbours of the query's node the model is shown."""
    least_degree: PositiveInt = 1
    """Completion and `graphs` train only on triples whose nodes each have this many edges, if
    the graph has any such triple."""
    masking: float | None = Field(default=None, gt=0, le=1)
    """The share of tokens that `masked-tokens` hides, or of paths in which `masked-nodes` hides a
    node. If unset, 0.1 and 0.5."""
    single: bool = False
    """Whether the data has one triple to a sentence, so that inputs are cut to match. Dual learning
    sets this itself."""

    @model_validator(mode="after")
    def _there_and_back(self) -> Self:
        if bool(self.via) != (self.objective == "back-translation"):
            raise ValueError("via and the objective back-translation go together")
        return self

    @field_validator("lang", "source_lang")
    @classmethod
    def _as_code(cls, tag: str | None) -> str | None:
        return tag and language_code(tag)

    @property
    def languages(self) -> tuple[str, ...]:
        """Its language, after the one that a translation starts from."""
        return (self.source_lang, self.lang) if self.source_lang else (self.lang,)

    @property
    def main_metric(self) -> str:
        """The score that picks the best model: `ged` for `ged=ENCODER`."""
        return self.metrics[0].partition("=")[0]

    @property
    def first_pass(self) -> "Task":
        """The opposite task, whose outputs back-translation learns to turn back."""
        job = "parse" if self.job == "generate" else "generate"
        return self.model_copy(update={"job": job, "prefix": self.via})

    def prompt(self, source: str) -> str:
        """The model's input for a source that is already linearised or escaped."""
        if self.separators:
            source = source.removeprefix(f"{SUBJECT} ")
            for mark, separator in zip(ROLE_MARKS, self.separators, strict=True):
                source = source.replace(f" {mark} ", separator)
        return f"{self.prefix} {source} {self.suffix}".strip()
