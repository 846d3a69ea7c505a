"""`simbattle odds`."""

from typing import Annotated, Unpack

import typer

import simbattle
from simbattle.api.options.commands import (
    OddsOptions,
)
from simbattle.api.options.declaration import MAIN, Option
from simbattle.cli.printing import TablePrinter

_EXAMPLE = "E5 miss, C3 2, F6 hit, F7 sunk 2"


def odds(
    *,
    position: Annotated[
        str | None,
        typer.Argument(metavar="[FILE]", help="A position, as for --shots or as a grid."),
    ] = None,
    shots: Annotated[
        str | None, Option(MAIN, "TEXT", f'What was seen, in order: "{_EXAMPLE}".')
    ] = None,
    printer: TablePrinter,
    **options: Unpack[OddsOptions],
) -> None:
    """Give each cell's chance of a ship, and the likeliest shot.

    Each layout that fits counts as often as the rules' placement draws it. With --placement uniform
    each counts once, and the odds are exact where that is within reach.

    \b
    Examples:
      simbattle odds --rules classic --shots "E5 miss, F6 hit, F7 sunk 2"
      simbattle odds --rules battlesweeper --shots "C3 2, F6 hit" --out odds.svg
      simbattle odds game.txt --placement uniform --json
    """
    from simbattle.terminal.odds import print_odds

    options["file"] = position
    result = simbattle.odds(shots, **options)
    if printer.json or printer.format != "text":
        printer.show(result)
    else:
        print_odds(result.position)
    if result.path:
        printer.say(f"Chart: {result.path}")
    printer.say_companions(result)
