"""`simbattle plot`."""

from typing import Annotated, Unpack

import typer

import simbattle
from simbattle.api.options.commands import (
    PlotOptions,
)
from simbattle.cli.printing import Printer


def plot(
    *,
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...", help="Saved games, or CSV or parquet tables with a shots column."
        ),
    ],
    printer: Printer,
    **options: Unpack[PlotOptions],
) -> None:
    """Chart saved games or your own table, without playing any.

    The chart's data is saved beside it, as CSV.

    \b
    Examples:
      simbattle plot hard.parquet --out hard.svg
      simbattle plot normal.parquet hard.parquet --kind finished --out finished.png
      simbattle plot people.csv hard.parquet --size 6x3 --title "" --out people.pdf
    """
    options["out"] = options["out"] or True
    result = simbattle.plot(files, **options)
    printer.print(result.to_dict() if printer.json else f"Chart: {result.path}")
    printer.say_companions(result)
