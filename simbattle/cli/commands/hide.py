"""`simbattle hide`."""

from typing import Unpack

import simbattle
from simbattle.api.options.commands import (
    HideOptions,
)
from simbattle.cli.flags import StrategyArgument, StrategyFlag, one_strategy
from simbattle.cli.printing import TablePrinter


def hide(
    *,
    subject: StrategyArgument = None,
    strategy: StrategyFlag = None,
    printer: TablePrinter,
    **options: Unpack[HideOptions],
) -> None:
    """Search for the fleets on which a strategy does worst.

    \b
    Examples:
      simbattle hide density --rules classic --out hardest.txt
      simbattle hide bot.py:shoot --games 2000
    """
    from simbattle.terminal.hiding import print_fleets

    result = simbattle.hide(one_strategy(subject, strategy), **printer.saving(options))
    printer.show(result)
    if not printer.json and printer.format == "text":
        print_fleets(result.hardest)
    printer.say(f"Fleets: {result.path}")
