"""Every setting of a run. The string under each field goes into docs/settings.md."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import (
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from t5bridge.config.decoding import Decoding
from t5bridge.config.validation import Strict
from t5bridge.corpora.naming import SplitWords
from t5bridge.languages.language import language_code
from t5bridge.system.limits import WIKIPEDIA_ARTICLES

BERT = "google-bert/bert-base-uncased"

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
SPELLING = "spelling"  # in place of an encoder of names

READY_MADE = "english"  # the model that comes with the package

Direction = Literal["generate", "parse", "both"]


class Budget(Strict):
    """How long to train, in one of four units."""

    examples: PositiveInt | None = None
    """The number of examples. With no budget, a run trains for one epoch, or for 6,000 examples if
    that is more, but for ten epochs at most."""
    epochs: PositiveFloat | None = None
    """The number of passes over the training data."""
    minutes: PositiveFloat | None = None
    """Minutes of training."""
    steps: PositiveInt | None = None
    """The number of optimiser steps."""

    @model_validator(mode="after")
    def _one_unit(self) -> Self:
        if len(self.model_dump(exclude_none=True)) > 1:
            raise ValueError("give one of examples, epochs, minutes and steps")
        return self


class Mixing(Strict):
    """How tasks are weighted. By default, a task's weight is its number of examples."""

    cap: PositiveInt | None = None
    """No task counts as having more examples than this."""
    temperature: PositiveFloat | None = None
    """A task's capped size is raised to the power 1 / temperature, so a higher value evens the
    tasks out."""
    weights: dict[str, PositiveFloat] = {}
    """Weights by task name, which replace the computed ones. If only some tasks have one, give it
    as a number of examples."""


class SplitNames(Strict):
    """The words by which the name of a file or a folder says that its data is held out."""

    dev: tuple[str, ...] = SplitWords().dev
    """The words for dev data, in lower case."""
    test: tuple[str, ...] = SplitWords().test
    """The words for test data, in lower case."""
    joined: bool = True
    """Find them also where they are joined to others, as in `testset` and `myTestData`."""
    siblings: bool = True
    """Files that are given one by one take the split of their folder, if others come from a folder
    beside it that is named for a split too."""


class UnseenDev(Strict):
    """Which training entries are set aside as the split `unseen-dev`."""

    relations: bool = False
    """Set aside the entries with a relation that their language's dev set lacks."""
    categories: tuple[str, ...] = ()
    """Set aside the entries of these categories."""
    leaky: bool = False
    """Let other languages still train on the relations that are set aside, as the bt5 paper did."""


class Vocabulary(Strict):
    """How the base model's vocabulary is fitted to the training text."""

    new_pieces: PositiveInt = 3000
    """How many subword pieces to learn for alphabets that the base cannot spell."""
    limit: int = Field(default=64_000, ge=500)
    """A base with more pieces than this is trimmed to the languages in use."""


class Scratch(Strict):
    """A fresh vocabulary and a T5 1.1 with random weights, in place of a base."""

    pieces: PositiveInt = 32_000
    """The size of the vocabulary."""
    width: PositiveInt = 512
    """The size of the hidden states."""
    feed_forward: PositiveInt = 1024
    """The inner size of the feed-forward layers."""
    layers: PositiveInt = 8
    """The number of layers in the encoder, and in the decoder."""
    heads: PositiveInt = 8
    """The number of attention heads."""


class Network(Strict):
    """One of DualTKB's own networks, an encoder and two decoders, in place of a base."""

    kind: Literal["gru-gru", "bert-gru", "trans-trans"]
    """The kinds of encoder and decoder."""
    bert: str = BERT
    """The BERT model that gives the tokenizer, the first embeddings, and the encoder of
    `bert-gru`."""
    bert_embeddings: bool = True
    """Start the embeddings from the principal components of BERT's, and not at random."""
    bert_layers: PositiveInt | None = None
    """`bert-gru` keeps only this many of BERT's lowest layers. If unset, all."""
    freeze_bert: bool = False
    """`bert-gru` leaves BERT's weights as they are, which is faster."""
    width: PositiveInt = 100
    """The size of the hidden states."""
    layers: PositiveInt = 1
    """The number of layers in each part."""
    heads: PositiveInt = 1
    """The number of attention heads of `trans-trans`."""
    teacher_forcing: float = Field(default=0.2, ge=0, le=1)
    """How often in training a decoder is fed the true previous token, and not its own. At 1,
    training is faster."""
    force_marks: bool = True
    """Always feed the true token where it or the decoder's own is `<S>`, `<P>`, `<O>` or the end.
    Without this, partial teacher forcing teaches malformed paths."""

    @model_validator(mode="after")
    def _even_heads(self) -> Self:
        if self.width % self.heads:
            raise ValueError("the width must be a multiple of the heads")
        return self


class Dual(Strict):
    """Dual learning: which losses are on, and how triples are paired with sentences."""

    rec: bool = True
    """Train on reconstruction: restoring a masked sentence or triple."""
    bt: bool = True
    """Train on back-translation: recovering a sentence or triple from the model's own output for
    it."""
    sup: bool = True
    """Train on the pairs of a triple and a sentence."""
    supervision: float = Field(default=1.0, ge=0, le=1)
    """The share of pairs that are used as pairs. The rest train as loose triples and sentences."""
    threshold: float = Field(default=0.6, gt=0, lt=1)
    """The TF-IDF cosine that a triple and a sentence must pass to be paired."""
    mutual: bool = False
    """Pair a triple and a sentence only if each is the other's best match."""
    keep_profanity: bool = False
    """Keep sentences that have a word from a short list of profanities."""


class Unpaired(Strict):
    """How a run with `documents` makes its own pairs from them and from the graph."""

    round: PositiveInt = 2000
    """The examples of a round. Before each round, the model makes new pairs for it."""
    matching: bool = True
    """Pair a text with the facts of the graph whose names it has."""
    back_translation: bool = True
    """Have the model parse the other texts, and write texts for parts of the graph."""


class Ranker(Strict):
    """The link ranker of a run with completion. These settings may change when a run is resumed,
    and the ranker is then learned again."""

    enabled: bool = True
    """Learn a link ranker. Without one, the model alone ranks the answers."""
    encoder: str | None = None
    """The BERT model that gives each name its first vector, or `spelling` for vectors of its
    letters, which need no download. If unset, `sentence-transformers/all-MiniLM-L6-v2`, but
    `spelling` in a run with `scratch` or `network`."""
    epochs: PositiveFloat = 7.0
    """The passes over the graph that tune the nodes' vectors."""
    stand_ins: int = Field(default=8000, ge=8)
    """How many of the most confident triples are hidden in turn, for the ranker to find again. It
    takes half of the graph at most."""
    blend: float | None = Field(default=None, ge=0, le=1)
    """What the model's log-likelihood counts for, where the ranker's counts for the rest of 1. If
    unset, it is chosen on dev."""


class Student(Strict):
    """Distillation: a copy of the base run with fewer decoder layers learns that run's answers."""

    layers: PositiveInt
    """The number of decoder layers that the copy keeps."""
    sources: PositiveInt = 20_000
    """The most training inputs of each task for the base run to answer."""


class Learning(Strict):
    """The optimiser, the size of a step, and the shortcuts that make training faster."""

    rate: PositiveFloat = 6e-3
    """AdamW's peak learning rate."""
    relative_rate: bool = True
    """Multiply each tensor's rate by the root mean square of its first weights, as T5's tensors
    differ widely in scale. If false, `rate` is used as it is."""
    schedule: Literal["linear", "constant", "noam"] = "linear"
    """What the rate does after the warm-up. `linear` falls to zero over the budget, and `noam`
    falls with the square root of the step."""
    new_row_boost: PositiveFloat = 5.0
    """Multiplies the relative rate of the embedding rows that are trained."""
    warmup_steps: PositiveInt = 10
    """The number of steps over which the rate rises to its peak."""
    batch_tokens: PositiveInt = 640
    """The target tokens in one step, over all processes. Raise it on a GPU."""
    max_tokens: PositiveInt = 512
    """An example with a longer source or target is left out, and counted."""
    dropout: float = Field(default=0.0, ge=0, lt=1)
    """Dropout on embeddings and residual branches. Try 0.1 when training for several epochs."""
    renaming: float = Field(default=0.5, ge=0, le=1)
    """The share of parsing examples whose names are replaced by made-up ones, which teaches the
    model to copy new names."""
    denials: float = Field(default=0.15, ge=0, le=1)
    """The share of English parsing examples with one triple whose sentence is denied, doubted or
    replaced by small talk, which teaches the model that a text may have no triples."""
    rehearsal: float = Field(default=0.5, ge=0, lt=1)
    """When the base is a t5bridge model that generates or parses, the largest share of examples
    that come from its own training, so that it forgets nothing. 0 trains on the new data alone."""
    adapter_rank: PositiveInt | None = None
    """Freeze the base, and train a low-rank adapter (LoRA) of this rank on each of its linear
    layers. This takes less memory and time, and `adapter/` then holds it in PEFT's format."""
    share_sources: bool = False
    """Put all the targets of a source into one step, and encode the source once. This is faster,
    but can lower the score."""
    sample_softmax: bool = True
    """Compute the softmax over a weighted sample of the vocabulary, which is faster."""
    softmax_pieces: PositiveInt = 3072
    """The size of that sample, apart from the pieces of the step's own examples. Two thirds are
    the commonest pieces. DualTKB's networks back-translate with those and the sources' alone."""
    freeze_old_rows: bool = True
    """Leave the pretrained embeddings of Latin pieces as they are, which is faster."""


class DevChecks(Strict):
    """When and how the model is scored on dev data during training."""

    entries: PositiveInt = 300
    """How many dev entries of each task a check scores."""
    every: PositiveInt | None = None
    """The examples between checks. If unset, an epoch, but from 2,000 to 20,000 examples."""
    spacing: PositiveFloat | None = None
    """Where `every` is unset, its interval is multiplied by this. If unset, by
    `learning.batch_tokens` / 1,024 where that is more than 1."""
    at_start: bool = False
    """Also check before the first step."""
    task: str | None = None
    """The one task whose score picks the best model. If unset, the mixture decides."""


class Hardware(Strict):
    """How training uses the machine. These settings may change when a run is resumed."""

    device: Literal["auto", "cpu"] = "auto"
    """`auto` uses a CUDA GPU if there is one."""
    precision: Literal["auto", "bf16", "fp32"] = "auto"
    """`auto` is `bf16` where the hardware has it natively, and else `fp32`. On an x86 CPU it also
    multiplies by frozen weights, as under an adapter, in int8. There is no fp16, as T5 overflows in
    it."""
    threads: PositiveInt | None = None
    """The number of CPU threads. If unset, torch chooses."""
    accumulation: PositiveInt = 1
    """Each process splits its part of a step into this many passes, to save memory."""
    gradient_checkpointing: bool = False
    """Compute each block again in the backward pass, to save more memory."""
    fsdp: bool = False
    """Shard weights, gradients and optimiser state, for a model that outgrows one device."""
    checkpoint_minutes: float | None = Field(default=None, ge=0)
    """The minutes between checkpoints. If unset, 2, or more where writing them would take over 3%
    of the time."""
    trackers: tuple[str, ...] = ("tensorboard",)
    """Where losses and scores are logged: any of accelerate's trackers that are installed, such as
    `wandb`."""


class Settings(Strict):
    """What a run trains on, and what it starts from."""

    mixture: str
    """The mixture of tasks to train on, or the name of one task. `t5bridge tasks` lists them."""
    direction: Direction = "generate"
    """Whether to train generation, parsing or both, in a mixture that offers the choice."""
    lang: str | None = None
    """The language to train in, in place of the mixture's own: English in a mixture of one
    language, and Russian in one of two. Two codes, as in `fr,de`, replace both."""
    data: tuple[str, ...] = ()
    """Files, folders or names of corpora. If there are none, the bundled sample. `train:`,
    `dev:` or `test:` in front of one states its split."""
    documents: tuple[str, ...] = ()
    """Files or folders of texts that have no triples. With any, the run also learns from them, and
    from the graphs in `data` that have no text."""
    columns: str = ""
    """Which columns or keys of the data are which, as in `subject=from,text=body`. It applies to
    the files that have them."""
    subject_column: str = ""
    """The column that names the thing which a row is about, in the tables that have it."""
    wikipedia_articles: PositiveInt = WIKIPEDIA_ARTICLES
    """How many articles of each language the corpus `wikipedia` reads."""
    task_files: tuple[str, ...] = ()
    """YAML files with your own tasks and mixtures."""
    add_tasks: tuple[str, ...] = ()
    """Tasks to add to the mixture."""
    tasks: dict[str, dict[str, Any]] = {}
    """Changes to the mixture's tasks, as in `tasks.generate-en.metrics=[chrf]`."""
    base: str = "google-t5/t5-small"
    """The model to start from: a T5, Flan-T5 or mT5 as a Hub name or a folder, or an earlier
    run."""
    scratch: Scratch | None = None
    network: Network | None = None
    student: Student | None = None
    seed: NonNegativeInt = 0
    """The seed of the examples' order, and of every other random choice in training."""
    budget: Budget = Budget()
    mixing: Mixing = Mixing()
    split_names: SplitNames = SplitNames()
    unseen_dev: UnseenDev = UnseenDev()
    dual: Dual = Dual()
    unpaired: Unpaired = Unpaired()
    ranker: Ranker = Ranker()
    vocabulary: Vocabulary = Vocabulary()
    learning: Learning = Learning()
    dev: DevChecks = DevChecks()
    decoding: Decoding = Decoding()
    hardware: Hardware = Hardware()

    @field_validator("data", "documents", "task_files", "add_tasks", mode="before")
    @classmethod
    def _one_or_many(cls, value: Any) -> Any:
        return [value] if isinstance(value, str | int | float) else value

    @field_validator("lang")
    @classmethod
    def _as_codes(cls, tags: str | None) -> str | None:
        return tags and ",".join(map(language_code, tags.split(",")))

    @model_validator(mode="after")
    def _one_model(self) -> Self:
        if self.network and (self.scratch or self.base != Settings.model_fields["base"].default):
            raise ValueError("a network starts afresh, so it takes no base and no scratch")
        if self.learning.adapter_rank and (self.network or self.scratch):
            raise ValueError("an adapter needs a pretrained base, so no network and no scratch")
        return self

    def changes_from(self, earlier: "Settings") -> list[str]:
        """The differences that would make a resumed run another run."""
        # Data and task files may move: their content is compared instead.
        free: dict[str, Any] = dict.fromkeys(("budget", "hardware", "data", "task_files"), True)
        free |= {"columns": True, "subject_column": True, "documents": True, "ranker": True}
        free["decoding"] = {"device", "batch_size", "faithful", "ranker"}  # dev checks ignore them
        was, now = Path(earlier.base), Path(self.base)
        if was.is_absolute() and not was.exists() and (now.is_absolute() or now.name == was.name):
            free["base"] = True  # it has moved or is gone, and the run has its own copy
        old, new = (dict(flatten(s.model_dump(mode="json", exclude=free))) for s in (earlier, self))
        return [
            f"{key} was {old.get(key)}, is now {new.get(key)}"
            for key in old | new
            if old.get(key) != new.get(key)
        ]


def flatten(tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in tree.items():
        if isinstance(value, Mapping) and value:
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
