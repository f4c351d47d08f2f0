"""The decoding settings. The string under each field goes into docs/settings.md."""

from typing import Literal

from pydantic import Field, PositiveFloat, PositiveInt

from t5bridge.config.validation import Strict


class Decoding(Strict):
    """How outputs are searched for. Every command uses the same values."""

    beams: PositiveInt = 4
    """How many candidate outputs the search keeps. 1 is greedy search, which is the fastest."""
    margin: PositiveFloat | None = None
    """A beam is dropped once its log-probability falls this far below the best one's. A wider
    margin is slower, and leaves more candidates to choose among. By default it is a quarter of
    `beams`, and at least 1."""
    length_penalty: float = 1.0
    """A candidate's log-probability is divided by its length to this power. A higher value favours
    longer outputs."""
    max_tokens: PositiveInt = 384
    """The most tokens that an output may have."""
    max_ratio: PositiveFloat = 3.0
    """An output also ends at 16 tokens plus this many times the length of its input, where that
    length is first rounded up to a multiple of 16."""
    group_size: PositiveInt = 7
    """The most triples in one model input. A larger graph is split into groups."""
    order: Literal["planned", "given"] = "planned"
    """`planned` sorts an input's triples into the order in which a text would state them, in
    training too. `given` keeps your order."""
    faithful: bool = True
    """Whether outputs are checked against their input. A text that fails is written again, and a
    triple that its text does not support is left out. Turn it off to study the model alone, as dev
    checks do."""
    rerank: Literal["no", "strings", "parsing"] = "strings"
    """How a text is chosen among the beams. `no` takes the likeliest. `strings` prefers texts that
    have the input's names and numbers, and no others. `parsing` also parses each text back, and
    needs a run that can parse."""
    known_wording: bool = True
    """Whether reranking prefers phrases that training texts used for the same triples."""
    constraints: bool = True
    """Whether a parse is held, during the search, to whole triples whose names are in the text, in
    the training data or in your lists."""
    known_facts: bool = True
    """Whether parsing prefers the triples and names of the training data."""
    min_confidence: float = Field(default=0.0, ge=0, le=1)
    """With `faithful`, a parsed triple under this confidence is left out, unless the command gives
    its own `--min-confidence`."""
    coreference: bool = True
    """Whether parsing reads "he", "the company" or a bare surname as the name before it."""
    ranker: bool = True
    """Whether completion uses the run's link ranker. If not, the model alone ranks the answers, as
    it does in dev checks."""
    quotes: bool = False
    """Whether literals keep their quotes in scores and exports. WebNLG's scorer penalises them."""
    shortlist: bool | None = None
    """Whether generation and parsing choose only among the tokens that training wrote, common
    tokens and forms of the input's words. That is faster, and on wherever the run has a
    shortlist."""
    precision: Literal["int8", "float32"] = "int8"
    """The number type of the weights. `int8` is faster. There is no float16, as mT5 and Flan-T5
    overflow in it."""
    device: Literal["cpu", "cuda"] = "cpu"
    """Where the search runs. On `cuda` it runs in torch, in float32 and with no shortlist."""
    batch_size: PositiveInt = 96
    """The most inputs that a thread decodes together; of long ones it takes fewer. This changes
    speed and memory, and no output."""
