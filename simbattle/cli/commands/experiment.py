"""`simbattle experiment`."""

from typing import Annotated, Unpack

import typer

import simbattle
from simbattle.api.options.commands import (
    ExperimentOptions,
)
from simbattle.cli.printing import TablePrinter


def experiment(
    *,
    file: Annotated[str, typer.Argument(metavar="FILE.toml", help="The experiment.")],
    printer: TablePrinter,
    **options: Unpack[ExperimentOptions],
) -> None:
    """Run a saved study, and write its tables, charts and report.

    An experiment that names a bot of its own runs that code. With --check, the exit status is 1 if
    anything is stale.

    \b
    Examples:
      simbattle experiment levels.toml --out docs/figures
      simbattle experiment levels.toml --out docs/figures --check
    """
    result = simbattle.experiment(file, **printer.saving(options))
    if not options["check"]:
        printer.finish_report(result)
    printer.show(result)
    if result.to_dict()["stale"]:
        printer.say("Run the same command without --check to update them.")
    raise typer.Exit(0 if result.ok else 1)
