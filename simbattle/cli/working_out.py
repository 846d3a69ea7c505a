"""The commands that play no games: `count` and `odds`."""

from typing import Annotated

import typer

import simbattle
from simbattle.api import names
from simbattle.cli.look import Force, Look
from simbattle.cli.options import (
    MAIN,
    Coordinates,
    RuleOptions,
    either,
    keywords,
    option,
    out_option,
)
from simbattle.cli.output import Output

_EXAMPLE = "E5 miss, C3 2, F6 hit, F7 sunk 2"


def count(
    *,
    preset: Annotated[
        str | None, typer.Argument(metavar="[PRESET]", help="Another way to give --rules.")
    ] = None,
    rules: RuleOptions,
    output: Output,
) -> None:
    """Count the layouts that the rules allow.

    Ships of one length are interchangeable. Past its reach it gives an estimate, marked as one.

    \b
    Examples:
      simbattle count classic
      simbattle count --board 12x10 --fleet 4,3,3,2,2,2,1,1,1,1
    """
    options = keywords(rules) | {"rules": either("preset", preset, rules.rules)}
    output.show(simbattle.count(**options))


def odds(
    *,
    file: Annotated[
        str | None,
        typer.Argument(metavar="[FILE]", help="A position, as for --shots or as a grid."),
    ] = None,
    shots: Annotated[
        str | None, option(MAIN, "--shots", "TEXT", f'What was seen, in order: "{_EXAMPLE}".')
    ] = None,
    samples: Annotated[
        int, option(MAIN, "--samples", "N", "Layouts to sample, where it can't count them all.")
    ] = names.SAMPLES,
    seed: Annotated[int, option(MAIN, "--seed", "N", "The same seed gives the same samples.")] = 0,
    rules: RuleOptions,
    coordinates: Coordinates = None,
    marks: Annotated[
        str | None,
        option(MAIN, "--marks", "LIST", "What a grid's marks mean, as in x=miss,h=hit,z=sunk."),
    ] = None,
    player: Annotated[
        str | None,
        option(MAIN, "--player", "NAME", "Whose shots to read from a log of two players."),
    ] = None,
    out: Annotated[str | None, out_option("FILE", "Also chart it, as .svg, .png or .pdf.")] = None,
    look: Look,
    force: Force = False,
    output: Output,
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

    options = keywords(rules, look) | {"samples": samples, "seed": seed, "out": out, "force": force}
    result = simbattle.odds(
        shots, file=file, coordinates=coordinates, marks=marks, player=player, **options
    )
    if output.json:
        output.show(result)
    else:
        print_odds(result.position)
    if result.path:
        output.say(f"Chart: {result.path}\nIts data: {result.data_path}")
