"""`simbattle tune`."""

from typing import Unpack

import typer

import simbattle
from simbattle.api.options.commands import (
    TuneOptions,
)
from simbattle.cli.flags import StrategyArgument, StrategyFlag, one_strategy
from simbattle.cli.printing import TablePrinter


def tune(
    *,
    subject: StrategyArgument = None,
    strategy: StrategyFlag = None,
    printer: TablePrinter,
    **options: Unpack[TuneOptions],
) -> None:
    """Set a bot's option to reach a wanted strength.

    The search uses --seed, and the result is confirmed on the next seed. The exit status is 1 if
    it misses the target.

    \b
    Examples:
      simbattle tune density --target 44
      simbattle tune density --against normal --target 0.6
      simbattle tune bot.py:shoot --option depth --range 1:8 --target 50
    """
    result = simbattle.tune(one_strategy(subject, strategy), **printer.saving(options))
    printer.show(result)
    printer.say(f"Games: {result.path}")
    if not result.ok:
        raise typer.Exit(1)
