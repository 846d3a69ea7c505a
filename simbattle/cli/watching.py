"""The commands that show a game: `replay` and `play`."""

import os
import sys
from typing import Annotated

import typer

import simbattle
from simbattle.api import names
from simbattle.cli.look import Force, Look
from simbattle.cli.options import (
    MAIN,
    OUTPUT,
    PLAYING,
    BotTimeout,
    GameOptions,
    RuleOptions,
    either,
    keywords,
    option,
    out_option,
)
from simbattle.cli.output import Output
from simbattle.errors import InputError


def replay(
    *,
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE|STRATEGY]",
            help="Saved games, or a strategy as for run.",
            show_default="hard",
        ),
    ] = None,
    strategy: Annotated[
        str | None,
        option(
            MAIN,
            "--strategy --level",
            "S",
            "Another way to give STRATEGY. With FILE, plays your bot again.",
        ),
    ] = None,
    game: Annotated[
        str, option(MAIN, "--game", "N", "A number from 0; or best, median or worst of the file.")
    ] = "0",
    rules: RuleOptions,
    game_options: GameOptions,
    bot_folder: Annotated[
        str,
        option(
            PLAYING,
            "--bot-folder",
            "FOLDER",
            "Where your own bot is, and starts.",
            show_default="here",
        ),
    ] = ".",
    transcript: Annotated[
        bool, option(OUTPUT, "--transcript", None, "Plain text, as when piped.")
    ] = False,
    delay: Annotated[float, option(OUTPUT, "--delay", "SECONDS", "The time for each shot.")] = 0.4,
    step: Annotated[bool, option(OUTPUT, "--step", None, "Enter takes each shot.")] = False,
    out: Annotated[
        str | None, out_option("FILE", "A picture (.svg, .png, .pdf) or an animation (.gif).")
    ] = None,
    shot: Annotated[
        int | None, option(OUTPUT, "--shot", "N", "Picture the game after this many shots.")
    ] = None,
    look: Look,
    force: Force = False,
    output: Output,
) -> None:
    """Watch one game, shot by shot, with the bot's heat map.

    \b
    Examples:
      simbattle replay hard --game 7
      simbattle replay hard.parquet --game worst --transcript
      simbattle replay --rules battlesweeper --game 3 --out game.gif
    """
    if shot is not None and not out:
        raise InputError("--shot chooses the moment for a picture, so add --out game.png.")
    from simbattle.terminal import watching

    options = keywords(rules, game_options, look) | {"out": out, "shot": shot, "delay": delay}
    options["force"] = force
    result = simbattle.replay(file, strategy=strategy, game=game, bot_folder=bot_folder, **options)
    recording = result.recording
    if output.json:
        output.show(result)
    elif out:
        output.print(f"{recording.title}: {out}")
    elif step or (sys.stdout.isatty() and not transcript):
        watching.watch(recording, delay, step)
    else:
        output.print(watching.transcript(recording))
    if recording.failure:
        raise recording.failure


def play(
    *,
    opponent: Annotated[
        str | None,
        typer.Argument(
            metavar="[STRATEGY]",
            help="Your opponent, as for run.",
            show_default="the last, or normal",
        ),
    ] = None,
    level: Annotated[
        str | None, option(MAIN, "--level --strategy", "S", "Another way to give STRATEGY.")
    ] = None,
    random_fleet: Annotated[
        bool, option(MAIN, "--random-fleet", None, "Have your ships placed for you.")
    ] = False,
    new: Annotated[bool, option(MAIN, "--new", None, "Give up any game in progress.")] = False,
    plain: Annotated[
        bool, option(MAIN, "--plain", None, "Type your moves, as when piped.")
    ] = False,
    records: Annotated[bool, option(MAIN, "--records", None, "Just show your records.")] = False,
    seed: Annotated[
        int | None, option(MAIN, "--seed", "N", "A repeatable game; it can't set a best score.")
    ] = None,
    bot_timeout: BotTimeout = names.BOT_TIMEOUT,
    rules: RuleOptions,
) -> None:
    """Play against a bot. The game is saved after every move.

    Without options, it takes the rules and the level of your last game.

    \b
    Examples:
      simbattle play hard
      simbattle play --rules battlesweeper --level easy --random-fleet
    """
    from simbattle.api import options
    from simbattle.terminal import saves, typed
    from simbattle.terminal.session import Session

    level = either("strategy", opponent, level)
    given = options.RuleOptions(**keywords(rules))
    with saves.open_saves() as saved:
        if records:
            print(saves.records_text(saved))
            return
        chosen = given.make() if given.given else None
        session = Session(saved, chosen, level, seed, options.check_timeout(bot_timeout))
        if plain or not (sys.stdin.isatty() and sys.stdout.isatty()) or os.getenv("TERM") == "dumb":
            typed.TypedGame(session).play(random_fleet, new)
        else:
            from simbattle.terminal.screen import play_on_screen

            play_on_screen(session, random_fleet, new)
