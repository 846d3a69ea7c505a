"""`simbattle count`."""

from typing import Annotated, Unpack

import typer

import simbattle
from simbattle.api.options.games import RuleOptions
from simbattle.cli.flags import either
from simbattle.cli.printing import TablePrinter


def count(
    *,
    preset: Annotated[
        str | None, typer.Argument(metavar="[PRESET]", help="Another way to give --rules.")
    ] = None,
    printer: TablePrinter,
    **options: Unpack[RuleOptions],
) -> None:
    """Count the layouts that the rules allow.

    Ships of one length are interchangeable. Past its reach it gives an estimate, marked as one.

    \b
    Examples:
      simbattle count classic
      simbattle count --board 12x10 --fleet 4,3,3,2,2,2,1,1,1,1
    """
    options["rules"] = either("preset", preset, options["rules"])
    printer.show(simbattle.count(**options))
