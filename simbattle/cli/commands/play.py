"""`simbattle play`."""

import os
import sys
from typing import Annotated, Unpack

import typer

from simbattle.api.options.commands import (
    GameAgainstBotOptions,
)
from simbattle.api.options.declaration import MAIN, Option, picked
from simbattle.api.options.games import RuleOptions
from simbattle.cli.flags import StrategyFlag, either


def play(
    *,
    opponent: Annotated[
        str | None,
        typer.Argument(
            metavar="[STRATEGY]", help="Your opponent, as for run. Default: the last, or normal."
        ),
    ] = None,
    strategy: StrategyFlag = None,
    random_fleet: Annotated[bool, Option(MAIN, "", "Have your ships placed for you.", False)],
    new: Annotated[bool, Option(MAIN, "", "Give up any game in progress.", False)],
    plain: Annotated[bool, Option(MAIN, "", "Type your moves, as when piped.", False)],
    records: Annotated[bool, Option(MAIN, "", "Just show your records.", False)],
    **options: Unpack[GameAgainstBotOptions],
) -> None:
    """Play against a bot. The game is saved after every move.

    Without options, it takes the rules and the level of your last game.

    \b
    Examples:
      simbattle play hard
      simbattle play --rules battlesweeper --level easy --random-fleet
    """
    from simbattle.api.arguments import rules_from, timeout_from
    from simbattle.terminal import saves, typed
    from simbattle.terminal.session import Session

    strategy = either("strategy", opponent, strategy)
    with saves.open_saves() as saved:
        if records:
            print(saves.records_text(saved))
            return
        rules = rules_from(options) if picked(options, RuleOptions) else None
        session = Session(saved, rules, strategy, options["seed"], timeout_from(options))
        if plain or not (sys.stdin.isatty() and sys.stdout.isatty()) or os.getenv("TERM") == "dumb":
            typed.TypedGame(session).play(random_fleet, new)
        else:
            from simbattle.terminal.screen import play_on_screen

            play_on_screen(session, random_fleet, new)
