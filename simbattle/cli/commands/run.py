"""`simbattle run`."""

from typing import Unpack

import simbattle
from simbattle.api.options.commands import (
    RunOptions,
)
from simbattle.cli.flags import StrategyArgument, StrategyFlag, one_strategy
from simbattle.cli.printing import TablePrinter


def run(
    *,
    subject: StrategyArgument = None,
    strategy: StrategyFlag = None,
    printer: TablePrinter,
    **options: Unpack[RunOptions],
) -> None:
    """Play one strategy, print its summary and save its games.

    \b
    Examples:
      simbattle run hard --rules battlesweeper
      simbattle run density:weight=20 --board 12x7 --games 1000000
      simbattle run bot.py:shoot --games 2000 --out mine.parquet
    """
    result = simbattle.run(one_strategy(subject, strategy), **printer.saving(options))
    printer.show(result)
    printer.say(f"Games: {result.path}")
