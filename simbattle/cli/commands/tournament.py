"""`simbattle tournament`."""

from typing import Annotated, Unpack

import typer

import simbattle
from simbattle.api.options.commands import TournamentOptions
from simbattle.cli.printing import TablePrinter


def tournament(
    *,
    entrants: Annotated[
        list[str],
        typer.Argument(
            metavar="ENTRANT...",
            help='Folders of bots, levels (hard), bot.py:NAME or "exec:node bot.js".',
        ),
    ],
    printer: TablePrinter,
    **options: Unpack[TournamentOptions],
) -> None:
    """Play everyone against everyone, and give the standings.

    In a folder, an entrant is a .py file with shoot or Bot, an executable file, or a folder with
    such a bot.py or an executable run. It may place its own fleets. One that fails loses the match.

    \b
    Examples:
      simbattle tournament bots/ --rules classic
      simbattle tournament bots/ normal hard --hides hard=edges --out spring
      simbattle tournament bots/ --game-seconds 2 --games 1000 --reuse
    """
    printer.show_report(simbattle.tournament(entrants, **printer.saving(options)))
