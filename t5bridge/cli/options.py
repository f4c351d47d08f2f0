"""Arguments that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Run = Annotated[Path, Argument(metavar="RUN", help="A run folder.")]
Data = Annotated[
    list[str] | None,
    Option(
        metavar="SOURCE",
        help="A file, a folder, hf:NAME, or webnlg, wmt-news, wikipedia, conceptnet, omcs. "
        "Repeat for more.",
    ),
]
Config = Annotated[
    str | None, Option(metavar="FILE", help="A recipe: a YAML file, or a bundled one's name.")
]
Overrides = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Any setting. Repeat for more.")
]
Direction = Annotated[
    str | None, Option(metavar="generate|parse|both", help="Text from triples by default.")
]
MixtureLang = Annotated[str | None, Option("--lang", help="The monolingual mixture's language.")]
AsJson = Annotated[bool, Option("--json", help="Print every figure as JSON.")]
Breakdown = Annotated[
    bool, Option("--breakdown", help="Add tables by category and by number of triples.")
]
