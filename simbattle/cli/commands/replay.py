"""`simbattle replay`."""

import sys
from typing import Annotated, Unpack

import typer

import simbattle
from simbattle.api.options.commands import (
    ReplayOptions,
)
from simbattle.api.options.declaration import OUTPUT, Option
from simbattle.cli.printing import Printer
from simbattle.errors import InputError


def replay(
    *,
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE|STRATEGY]",
            help="Saved games, a tournament's folder, or a strategy as for run. Default: hard.",
        ),
    ] = None,
    transcript: Annotated[
        bool, Option(OUTPUT, "", "Print the game as plain text, as when piped.", False)
    ],
    step: Annotated[bool, Option(OUTPUT, "", "Wait for Enter before each shot.", False)],
    printer: Printer,
    **options: Unpack[ReplayOptions],
) -> None:
    """Watch one game, shot by shot, with the bot's heat map.

    \b
    Examples:
      simbattle replay hard --game 7
      simbattle replay hard.parquet --game worst --transcript
      simbattle replay --rules battlesweeper --game 3 --out game.gif
      simbattle replay spring --entrant ada --against hard --game 3
    """
    if options["shot"] is not None and not options["out"]:
        raise InputError("--shot chooses the moment for a picture, so add --out game.png.")
    from simbattle.terminal import watching

    result = simbattle.replay(file, **options)
    recording = result.recording
    if printer.json:
        printer.show(result)
    elif result.path:
        printer.print(f"{recording.title}: {result.path}")
    else:
        for heading, game in result.games:
            if heading:
                printer.print(heading)
            if step or (sys.stdout.isatty() and not transcript):
                watching.watch(game, options["delay"], step)
            else:
                printer.print(watching.transcript(game))
            if heading:
                printer.print("")
        for line in result.verdict:
            printer.print(line)
    printer.say_companions(result)
    if recording.failure and not result.sides:
        raise recording.failure
