"""`simbattle bench`."""

from typing import Annotated, Unpack

import typer

from simbattle.api.options.commands import (
    BenchOptions,
)
from simbattle.cli.flags import StrategiesFlag
from simbattle.cli.printing import TablePrinter


def bench(
    *,
    strategies: Annotated[
        list[str] | None,
        typer.Argument(metavar="[STRATEGY]...", help="Time just these, which may be yours."),
    ] = None,
    strategy: StrategiesFlag = None,
    printer: TablePrinter,
    **options: Unpack[BenchOptions],
) -> None:
    """Measure games per second, and the gain from more workers.

    Unless rules are given, reader plays battlesweeper and the others sea-battle-touching. The slow
    bots are timed only when named.

    \b
    Examples:
      simbattle bench
      simbattle bench density --board 26x26 --workers 1
    """
    from simbattle.api.benchmark import bench

    printer.show(bench([*(strategies or ()), *(strategy or ())], **options))
