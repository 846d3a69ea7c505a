"""Options that several commands share. A group's fields are the public functions' keywords."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from simbattle.api import names
from simbattle.errors import InputError

SECTIONS = MAIN, FIGURES, RULES, OUTPUT, CHARTS, PLAYING = (
    "Main options",
    "Figures and when to stop",
    "Changing the rules",
    "Output",
    "Charts",
    "Workers and your own bot",
)
"""Those of `--help`, in order."""

FLAGS: set[str] = set()
"""All that have been declared."""


def option(section: str, flags: str, metavar: str | None, text: str, **more: Any) -> Any:
    FLAGS.update(flags.replace("/", " ").split())
    return typer.Option(*flags.split(), metavar=metavar, help=text, rich_help_panel=section, **more)


def out_option(metavar: str, text: str) -> Any:
    def path(typed: str) -> str:
        if metavar == "FILE" and typed.endswith(("/", os.sep)):
            raise typer.BadParameter(f"{typed} is a folder; give the name of a file.")
        return typed

    return option(MAIN, "--out", metavar, text, parser=path)


def _table_format(typed: str) -> str:
    try:
        return names.table_format(typed)
    except InputError as error:
        raise typer.BadParameter(str(error)) from None


def _switch(flag: str, text: str) -> Any:
    return option(RULES, f"--{flag}/--no-{flag}", None, text)


Placement = Annotated[
    str | None,
    option(RULES, "--placement", "NAME", f"How fleets are drawn: {', '.join(names.PLACEMENTS)}."),
]
Coordinates = Annotated[
    str | None,
    option(
        RULES,
        "--coordinates",
        "KIND",
        f"How a file's bare numbers name a cell: {', '.join(names.COORDINATES)}.",
    ),
]
Games = Annotated[int, option(MAIN, "--games", "N", "Games for each strategy.")]
GamesOrCap = Annotated[
    int | None, option(MAIN, "--games", "N", "Games for each strategy.", show_default="20000")
]
Seed = Annotated[
    int | None,
    option(MAIN, "--seed", "N", "The same seed gives the same games.", show_default="0"),
]
Precision = Annotated[
    float | None,
    option(
        FIGURES,
        "--precision",
        "SHOTS",
        "Stop once every interval is within ± this; --games is then the most to play.",
    ),
]
Adjust = Annotated[
    bool | None,
    option(
        FIGURES,
        "--adjust/--no-adjust",
        None,
        "Take the luck out of means.",
        show_default="for slow bots and yours",
    ),
]
BotTimeout = Annotated[
    float, option(PLAYING, "--bot-timeout", "SECONDS", "How long your own bot may take for a shot.")
]
OutFolder = Annotated[
    str | None, out_option("FOLDER", "Where to write; by default under results/local/.")
]
TableFormat = Annotated[
    str,
    option(
        OUTPUT,
        "--format",
        "KIND",
        "How tables are printed: text, markdown or csv.",
        parser=_table_format,
    ),
]
Labels = Annotated[
    list[str] | None, option(OUTPUT, "--label", "TEXT", "What to call them; repeat it, in order.")
]


def either(kind: str, argument: str | None, flagged: str | None, advice: str = "") -> str | None:
    """What may be given as an argument or as an option."""
    if argument is not None and flagged is not None:
        raise InputError(f"give one {kind}, not {argument} and {flagged}{advice}.")
    return flagged if argument is None else argument


@dataclass(frozen=True)
class OneStrategy:
    subject: Annotated[
        str | None,
        typer.Argument(
            metavar="[STRATEGY]",
            help='A level (hard), a bot (density:weight=20), bot.py:NAME or "exec:node bot.js".',
            show_default="hard",
        ),
    ] = None
    strategy: Annotated[
        str | None, option(MAIN, "--strategy --level", "S", "Another way to give STRATEGY.")
    ] = None

    @property
    def name(self) -> str:
        name = either("strategy", self.subject, self.strategy, "; or use compare")
        return "hard" if name is None else name


@dataclass(frozen=True)
class RuleOptions:
    rules: Annotated[
        str | None,
        option(MAIN, "--rules", "PRESET", f"{', '.join(names.PRESETS)}; the first is the default."),
    ] = None
    board: Annotated[
        str | None, option(RULES, "--board", "WxH", "Width and height, such as 12x7.")
    ] = None
    fleet: Annotated[
        str | None, option(RULES, "--fleet", "LENGTHS", "The ships, such as 5,4,3,3,2.")
    ] = None
    touching: Annotated[bool | None, _switch("touching", "Whether ships may touch.")] = None
    sunk: Annotated[
        str | None,
        option(RULES, "--sunk", "KIND", f"What a sinking tells: {', '.join(names.SUNK)}."),
    ] = None
    numbers: Annotated[
        str | None,
        option(
            RULES, "--numbers", "KIND", f"Water that shows a number: {', '.join(names.NUMBERS)}."
        ),
    ] = None
    named_hits: Annotated[bool | None, _switch("named-hits", "Whether a hit names its ship.")] = (
        None
    )
    open_water: Annotated[
        bool | None, _switch("open-water", "Whether a sinking opens the water around it.")
    ] = None
    zeros_open: Annotated[
        bool | None, _switch("zeros-open", "Whether a 0 opens its neighbours.")
    ] = None
    shoot_again: Annotated[bool | None, _switch("shoot-again", "Whether a hit earns a shot.")] = (
        None
    )
    placement: Placement = None


@dataclass(frozen=True)
class GameOptions:
    seed: Seed = None
    fleets: Annotated[
        list[str] | None,
        option(
            RULES,
            "--fleets",
            "FILE",
            "Play against your own layouts, from a file or a folder; - reads standard input. "
            "Repeat for more.",
        ),
    ] = None
    coordinates: Coordinates = None
    lengths: Annotated[
        str | None,
        option(
            RULES,
            "--lengths",
            "LIST",
            'Lengths that --fleets leaves out: 2,3,3,4,5 in its order, or "Sub=3,Patrol boat=2".',
        ),
    ] = None
    bot_timeout: BotTimeout = names.BOT_TIMEOUT

    def __post_init__(self) -> None:
        if self.fleets:  # a list of strings would be taken for the layouts themselves
            files = list(map(Path, self.fleets)) if len(self.fleets) > 1 else self.fleets[0]
            object.__setattr__(self, "fleets", files)


@dataclass(frozen=True)
class Until:
    precision: Precision = None
    until_decided: Annotated[
        bool,
        option(
            FIGURES,
            "--until-decided",
            None,
            "Stop once each pair has a better side, or is equivalent.",
        ),
    ] = False
    margin: Annotated[
        float,
        option(
            FIGURES, "--margin", "SHOTS", "With --until-decided: the gap that counts as equivalent."
        ),
    ] = 0.1


@dataclass(frozen=True)
class Questions:
    adjust: Adjust = None
    within: Annotated[
        int | None, option(FIGURES, "--within", "N", "The share of games finished within N shots.")
    ] = None
    worst: Annotated[
        int,
        option(FIGURES, "--worst", "N", "List the N worst games, to replay.", show_default=False),
    ] = 0
    misses: Annotated[
        bool, option(FIGURES, "--misses", None, "Split the misses into searching and finishing.")
    ] = False


@dataclass(frozen=True)
class PlayOptions:
    workers: Annotated[
        int | None,
        option(
            PLAYING,
            "--workers",
            "N",
            "Processes that play.",
            show_default="all cores, for a long job",
        ),
    ] = None
    scheduler: Annotated[
        str | None, option(PLAYING, "--scheduler", "ADDRESS", "Play on this Dask cluster.")
    ] = None
    scheduler_timeout: Annotated[
        float,
        option(PLAYING, "--scheduler-timeout", "SECONDS", "How long to wait for a worker there."),
    ] = names.SCHEDULER_TIMEOUT
    reuse: Annotated[
        bool, option(PLAYING, "--reuse", None, "Trust the saved games of your own bot.")
    ] = False
    force: Annotated[
        bool,
        option(
            OUTPUT,
            "--force",
            None,
            "Play again, set aside files in the way, and redraw charts that have a style.",
        ),
    ] = False


def keywords(*groups: Any) -> dict[str, Any]:
    """The options that were given."""
    return {
        name: value for group in groups for name, value in vars(group).items() if value is not None
    }
