"""The options that say which games are played, by whom, and what is asked of them."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, TypedDict

from simbattle import defaults
from simbattle.api.options.declaration import FIGURES, MAIN, OUTPUT, PLAYING, RULES, Option, choices
from simbattle.bots.interface import BOT_TIMEOUT, Strategy
from simbattle.game.cells import COORDINATES
from simbattle.game.rules import (
    DEFAULT_GAMES,
    DEFAULT_PRESET,
    NUMBERS,
    PLACEMENTS,
    PRESETS,
    SUNK,
    Rules,
)

FileName = str | os.PathLike[str]
Out = FileName | bool | None
"""Where to write: nowhere, or with True under results/local/, as the commands do."""
StrategyLike = str | Callable[..., Any] | Strategy


class PlacementOption(TypedDict, total=False):
    placement: Annotated[
        str | None, Option(RULES, "KIND", choices("How fleets are drawn", PLACEMENTS))
    ]


class RuleSettings(PlacementOption, total=False):
    """Each overrides the preset's. `Rules` judges their values."""

    board: Annotated[
        str | int | Sequence[int] | None,
        Option(RULES, "WxH", "The board's width and height, such as 12x7."),
    ]
    fleet: Annotated[
        str | Sequence[int] | None,
        Option(RULES, "LENGTHS", "The ships' lengths, such as 5,4,3,3,2."),
    ]
    touching: Annotated[bool | None, Option(RULES, "", "Whether ships may touch.")]
    corners: Annotated[bool | None, Option(RULES, "", "Whether ships may meet only at corners.")]
    sunk: Annotated[str | None, Option(RULES, "KIND", choices("What a sinking tells", SUNK))]
    numbers: Annotated[
        str | None, Option(RULES, "KIND", choices("Which water shows a number", NUMBERS))
    ]
    named_hits: Annotated[bool | None, Option(RULES, "", "Whether a hit names its ship.")]
    open_water: Annotated[
        bool | None, Option(RULES, "", "Whether a sinking opens the water around it.")
    ]
    zeros_open: Annotated[bool | None, Option(RULES, "", "Whether a 0 opens its neighbours.")]
    shoot_again: Annotated[bool | None, Option(RULES, "", "Whether a hit earns a shot.")]
    repeats: Annotated[
        bool | None, Option(RULES, "", "Whether a shot at a closed cell is wasted, not refused.")
    ]
    max_shots: Annotated[
        int | None, Option(RULES, "SHOTS", "End a game after so many shots, unfinished.")
    ]


class RuleOptions(RuleSettings, total=False):
    rules: Annotated[
        str | Rules | None,
        Option(MAIN, "PRESET", choices("The rule set", PRESETS), default_text=DEFAULT_PRESET),
    ]


class GamesOption(TypedDict, total=False):
    games: Annotated[
        int | None,
        Option(MAIN, "N", "How many games each strategy plays.", default_text=str(DEFAULT_GAMES)),
    ]


class SeedOption(TypedDict, total=False):
    seed: Annotated[
        int | None, Option(MAIN, "N", "The same seed gives the same games.", default_text="0")
    ]


class CoordinatesOption(TypedDict, total=False):
    coordinates: Annotated[
        str | None,
        Option(RULES, "KIND", choices("How a file's bare numbers name a cell", COORDINATES)),
    ]


class FleetOptions(CoordinatesOption, total=False):
    fleets: Annotated[
        Any,
        Option(
            RULES,
            "FILE",
            "Play against your own layouts, from files or folders; - reads standard input.",
            repeats=True,
        ),
    ]
    lengths: Annotated[
        str | Sequence[int] | Mapping[str, int] | None,
        Option(
            RULES,
            "LENGTHS",
            'Lengths that `fleets` leaves out: 2,3,3,4,5 in its order, or "Sub=3,Patrol boat=2".',
        ),
    ]


class BotOptions(TypedDict, total=False):
    """How a user's bot is run."""

    bot_timeout: Annotated[
        float, Option(PLAYING, "SECONDS", "How long your own bot may take for a shot.", BOT_TIMEOUT)
    ]


class ConcurrencyOption(TypedDict, total=False):
    concurrency: Annotated[
        int, Option(PLAYING, "N", "How many games an async bot plays at once.", 1)
    ]


class FailureOption(TypedDict, total=False):
    on_failure: Annotated[
        str | None,
        Option(
            PLAYING,
            "KIND",
            "What your own bot's failure does: stop the run, or forfeit that game.",
            default_text="stop",
        ),
    ]


class GameOptions(SeedOption, FleetOptions, BotOptions, total=False):
    """What decides the games, beside the rules and the strategy."""


class AdjustOption(TypedDict, total=False):
    adjust: Annotated[
        bool | None,
        Option(FIGURES, "", "Take the luck out of means.", default_text="for slow bots and yours"),
    ]


class FigureOptions(AdjustOption, total=False):
    within: Annotated[
        int | None,
        Option(FIGURES, "SHOTS", "Also give the share of games finished within so many shots."),
    ]
    worst: Annotated[int, Option(FIGURES, "N", "List so many of the worst games, to replay.", 0)]
    misses: Annotated[
        bool, Option(FIGURES, "", "Split the misses into searching and finishing.", False)
    ]


class PrecisionOption(TypedDict, total=False):
    precision: Annotated[
        float | None,
        Option(
            FIGURES,
            "SHOTS",
            "Stop once every interval is within ± this; `games` is then the most to play.",
        ),
    ]


class StopOptions(PrecisionOption, total=False):
    until_decided: Annotated[
        bool, Option(FIGURES, "", "Stop once each pair has a better side, or is equivalent.", False)
    ]
    margin: Annotated[
        float,
        Option(
            FIGURES,
            "SHOTS",
            "With `until_decided`: the gap that counts as equivalent.",
            defaults.MARGIN,
        ),
    ]


class PlayOptions(TypedDict, total=False):
    """Who plays the games, and what becomes of those that were saved before."""

    workers: Annotated[
        int | None,
        Option(PLAYING, "N", "How many processes play.", default_text="all cores, for a long job"),
    ]
    scheduler: Annotated[Any, Option(PLAYING, "ADDRESS", "Play on this Dask cluster.")]
    scheduler_timeout: Annotated[
        float,
        Option(
            PLAYING, "SECONDS", "How long to wait for a Dask worker.", defaults.SCHEDULER_TIMEOUT
        ),
    ]
    reuse: Annotated[bool, Option(PLAYING, "", "Trust the saved games of your own bot.", False)]
    force: Annotated[
        bool,
        Option(
            OUTPUT,
            "",
            "Play again, set aside files in the way, and redraw charts that have a style.",
            False,
        ),
    ]
    progress: Annotated[bool, Option(OUTPUT, "", "Show a progress bar.", False, is_flag=False)]
