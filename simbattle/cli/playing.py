"""The commands that play one strategy: `run`, `tune`, `hide` and `bench`."""

from typing import Annotated

import typer

import simbattle
from simbattle.api import names
from simbattle.cli.options import (
    MAIN,
    OUTPUT,
    Adjust,
    BotTimeout,
    GameOptions,
    GamesOrCap,
    OneStrategy,
    OutFolder,
    PlayOptions,
    Precision,
    Questions,
    RuleOptions,
    Seed,
    TableFormat,
    keywords,
    option,
    out_option,
)
from simbattle.cli.output import Output


def run(
    *,
    strategy: OneStrategy,
    label: Annotated[str | None, option(OUTPUT, "--label", "TEXT", "What to call it.")] = None,
    rules: RuleOptions,
    games: GamesOrCap = None,
    precision: Precision = None,
    game: GameOptions,
    asked: Questions,
    out: Annotated[
        str | None, out_option("FILE", "The parquet file; by default under results/local/.")
    ] = None,
    format: TableFormat = "text",
    playing: PlayOptions,
    output: Output,
) -> None:
    """Play one strategy, print its summary and save its games.

    \b
    Examples:
      simbattle run hard --rules battlesweeper
      simbattle run density:weight=20 --board 12x7 --games 1000000
      simbattle run bot.py:shoot --games 2000 --out mine.parquet
    """
    options = keywords(rules, game, asked, playing) | output.progress
    result = simbattle.run(
        strategy.name, label=label, games=games, precision=precision, out=out or True, **options
    )
    output.show(result, format)
    output.say(f"Games: {result.path}")


def tune(
    *,
    strategy: OneStrategy,
    target: Annotated[
        float, option(MAIN, "--target", "NUMBER", "The mean shots that you want, or the chance.")
    ],
    tuned: Annotated[
        str, option(MAIN, "--option", "NAME", "The bot's option to tune.")
    ] = "attention",
    span: Annotated[
        str | None,
        option(MAIN, "--range", "LOW:HIGH", "Its values; by default all that it allows."),
    ] = None,
    against: Annotated[
        str | None,
        option(MAIN, "--against", "S", "Aim at a chance, 0 to 1, of beating this strategy."),
    ] = None,
    rules: RuleOptions,
    games: GamesOrCap = None,
    game: GameOptions,
    adjust: Adjust = None,
    out: OutFolder = None,
    playing: PlayOptions,
    output: Output,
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
    goal = {"target": target, "option": tuned, "range": span, "against": against, "adjust": adjust}
    options = keywords(rules, game, playing) | output.progress
    result = simbattle.tune(strategy.name, games=games, out=out or True, **goal, **options)
    output.show(result)
    output.say(f"Games: {result.path}")
    if not result.ok:
        raise typer.Exit(1)


def hide(
    *,
    strategy: OneStrategy,
    rules: RuleOptions,
    games: Annotated[
        int | None,
        option(
            MAIN,
            "--games",
            "N",
            "The most games that the strategy plays in all.",
            show_default="2000000, or 4000 for a slow bot or yours",
        ),
    ] = None,
    seed: Seed = None,
    bot_timeout: BotTimeout = names.BOT_TIMEOUT,
    out: Annotated[
        str | None, out_option("FILE", "The fleets, for --fleets; by default under results/local/.")
    ] = None,
    format: TableFormat = "text",
    playing: PlayOptions,
    output: Output,
) -> None:
    """Search for the fleets on which a strategy does worst.

    \b
    Examples:
      simbattle hide density --rules classic --out hardest.txt
      simbattle hide bot.py:shoot --games 2000
    """
    from simbattle.terminal.hiding import print_fleets

    options = (
        keywords(rules, playing) | output.progress | {"seed": seed, "bot_timeout": bot_timeout}
    )
    result = simbattle.hide(strategy.name, games=games, out=out or True, **options)
    output.show(result, format)
    if not output.json and format == "text":
        print_fleets(result.hardest)
    output.say(f"Fleets: {result.path}")


def bench(
    *,
    strategies: Annotated[
        list[str] | None,
        typer.Argument(metavar="[STRATEGY]...", help="Time just these, which may be yours."),
    ] = None,
    strategy: Annotated[
        list[str] | None, option(MAIN, "--strategy --level", "S", "Another way to give a STRATEGY.")
    ] = None,
    seconds: Annotated[float, option(MAIN, "--seconds", "SECONDS", "The time for each bot.")] = 1.0,
    games: Annotated[
        int | None, option(MAIN, "--games", "N", "Or the games in each trial.")
    ] = None,
    rules: RuleOptions,
    game: GameOptions,
    out: Annotated[str | None, out_option("FOLDER", "Also save bench.json there.")] = None,
    format: TableFormat = "text",
    playing: PlayOptions,
    output: Output,
) -> None:
    """Measure games per second, and the gain from more workers.

    Unless rules are given, reader plays battlesweeper and the others sea-battle-touching. The slow
    bots are timed only when named.

    \b
    Examples:
      simbattle bench
      simbattle bench density --board 26x26 --workers 1
    """
    from simbattle.api.benchmark import bench

    options = keywords(rules, game, playing)
    strategies = [*(strategies or ()), *(strategy or ())]
    output.show(bench(strategies, seconds=seconds, games=games, out=out, **options), format)
