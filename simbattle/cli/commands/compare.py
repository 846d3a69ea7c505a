"""`simbattle compare`."""

from typing import Annotated, Unpack

import typer

import simbattle
from simbattle.api.options.commands import (
    CompareOptions,
)
from simbattle.cli.flags import StrategiesFlag
from simbattle.cli.printing import TablePrinter


def compare(
    *,
    strategies: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[STRATEGY]...",
            help='Levels (hard), bots (density:weight=20), bot.py:NAME, "exec:node bot.js", '
            "files of saved games or tables of shot counts. Default: the rule set's levels.",
        ),
    ] = None,
    strategy: StrategiesFlag = None,
    printer: TablePrinter,
    **options: Unpack[CompareOptions],
) -> None:
    """Play strategies on the same fleets, and say which is better.

    With --fail-if-worse, the exit status is 1 unless every strategy is shown to be good enough.

    \b
    Examples:
      simbattle compare --rules battlesweeper
      simbattle compare hard density:weight=5 --games 1000000
      simbattle compare old.py:shoot new.py:shoot --until-decided
      simbattle compare before.parquet bot.py:shoot --worst 5
      simbattle compare new.py:shoot --baseline old.py:shoot --fail-if-worse 0.5
      simbattle compare people.csv hard
    """
    strategies = [*(strategies or ()), *(strategy or ())]
    printer.finish_report(simbattle.compare(strategies, **printer.saving(options)))
