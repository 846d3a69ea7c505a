"""`simbattle verify`."""

from typing import Unpack

import simbattle
from simbattle.api.options.commands import (
    VerifyOptions,
)
from simbattle.cli.printing import TablePrinter


def verify(
    *,
    printer: TablePrinter,
    **options: Unpack[VerifyOptions],
) -> None:
    """Check the means that Sea Battle and Battlesweeper publish.

    The exit status is 1 unless every claim passes.

    \b
    Examples:
      simbattle verify
      simbattle verify --seed 7 --games 200000 --out checked
      simbattle verify --placement uniform
    """
    printer.finish_report(simbattle.verify(**printer.saving(options)))
