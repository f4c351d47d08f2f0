"""`finetune` and `pretrain`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from t5bridge.cli.graph_options import Columns, SubjectColumn, column_settings
from t5bridge.cli.options import Config, Data, Direction, MixtureLang, Overrides

Base = Annotated[
    str | None,
    Option(metavar="MODEL", help="english, a run, a folder or a Hub name. Default: t5-small."),
]
Out = Annotated[
    Path | None, Option(metavar="RUN", help="The run folder; an existing run is resumed.")
]
Examples = Annotated[int | None, Option(help="Stop after this many examples.")]
Epochs = Annotated[float | None, Option(help="Stop after this many passes over the mixture.")]
Minutes = Annotated[float | None, Option(help="Stop after this much training time.")]
Seed = Annotated[int | None, Option(help="Decides the order of examples, and all noise.")]


def finetune(
    mixture: Annotated[
        str | None,
        Option(
            metavar="NAME", help="`t5bridge tasks` lists them. By default, the tasks of the --base."
        ),
    ] = None,
    direction: Direction = None,
    lang: MixtureLang = None,
    data: Data = None,
    documents: Annotated[
        list[str] | None,
        Option(
            metavar="PATH",
            help="Texts without triples, to learn from beside the graph. Repeat for more.",
        ),
    ] = None,
    columns: Columns = None,
    subject_column: SubjectColumn = None,
    base: Base = None,
    out: Out = None,
    config: Config = None,
    settings: Overrides = None,
    examples: Examples = None,
    epochs: Epochs = None,
    minutes: Minutes = None,
    seed: Seed = None,
) -> None:
    """Train a model on a mixture of tasks, and print its dev scores."""
    _train("finetune", **locals())


def pretrain(
    wmt: Annotated[bool, Option("--wmt", help="Translate parallel text.")] = False,
    wiki: Annotated[bool, Option("--wiki", help="Fill hidden spans in plain text.")] = False,
    lang: MixtureLang = None,
    data: Data = None,
    base: Base = None,
    out: Out = None,
    config: Config = None,
    settings: Overrides = None,
    examples: Examples = None,
    epochs: Epochs = None,
    minutes: Minutes = None,
    seed: Seed = None,
) -> None:
    """Continue a model's pretraining; the run is then a --base for finetune."""
    _train("pretrain", **locals())


def _train(
    command: str,
    settings: list[str] | None,
    columns: Columns = None,
    subject_column: SubjectColumn = None,
    **arguments: Any,
) -> None:
    from t5bridge import train
    from t5bridge.cli.evaluate import print_summary
    from t5bridge.config.recipes import parse_overrides
    from t5bridge.system.distributed import is_main_process

    overrides = parse_overrides(settings or ()) | column_settings(columns, subject_column)
    result = getattr(train, command)(settings=overrides, **arguments)
    print_summary(result)
    if is_main_process():
        for row in result.get("adaptation", ()):
            data = "your dev data" if row["data"] == "new" else "the base's dev data"
            print(
                f"{row['task']} on {data} ({row['entries']} examples): {row['metric']} "
                f"{row['before']:.1f} before, {row['after']:.1f} after"
            )
