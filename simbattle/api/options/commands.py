"""The options of each function and its command: the shared groups, and then its own."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, TypedDict

from simbattle import defaults
from simbattle.api.options.charts import AxesOptions, PictureOptions, ReportChartOptions
from simbattle.api.options.declaration import FIGURES, MAIN, OUTPUT, PLAYING, Option
from simbattle.api.options.games import (
    AdjustOption,
    BotOptions,
    ConcurrencyOption,
    CoordinatesOption,
    FailureOption,
    FigureOptions,
    FileName,
    FleetOptions,
    GameOptions,
    GamesOption,
    Out,
    PlacementOption,
    PlayOptions,
    PrecisionOption,
    RuleOptions,
    RuleSettings,
    SeedOption,
    StopOptions,
    StrategyLike,
)

_LOCAL = "under results/local/, but nowhere from Python"


class FolderOption(TypedDict, total=False):
    out: Annotated[Out, Option(MAIN, "FOLDER", "Where to write the results.", default_text=_LOCAL)]


class ForceOption(TypedDict, total=False):
    force: Annotated[
        bool, Option(OUTPUT, "", "Set aside an edited or foreign file in the way.", False)
    ]


class LabelsOption(TypedDict, total=False):
    label: Annotated[
        str | Sequence[str] | None,
        Option(OUTPUT, "TEXT", "What to call each strategy, in order.", repeats=True),
    ]


class ByOption(TypedDict, total=False):
    by: Annotated[
        str | None,
        Option(
            MAIN, "COLUMN", "What tells a table's series apart.", default_text="strategy or player"
        ),
    ]


class VerifyOptions(
    PlacementOption, GamesOption, SeedOption, FolderOption, ReportChartOptions, PlayOptions
):
    pass


class SimulateOptions(
    RuleSettings,
    PrecisionOption,
    FleetOptions,
    BotOptions,
    FailureOption,
    FigureOptions,
    ConcurrencyOption,
    PlayOptions,
    total=False,
):
    label: Annotated[str | None, Option(OUTPUT, "TEXT", "What to call the strategy.")]
    out: Annotated[
        Out, Option(MAIN, "FILE", "Where to save the games, as parquet.", default_text=_LOCAL)
    ]


class RunOptions(RuleOptions, GamesOption, SeedOption, SimulateOptions):
    pass


class CompareOptions(
    RuleOptions,
    GamesOption,
    StopOptions,
    GameOptions,
    FailureOption,
    FigureOptions,
    ByOption,
    LabelsOption,
    FolderOption,
    ReportChartOptions,
    ConcurrencyOption,
    PlayOptions,
    total=False,
):
    baseline: Annotated[Any, Option(MAIN, "STRATEGY", "Compare the rest with this one only.")]
    fail_if_worse: Annotated[
        float | None,
        Option(
            FIGURES,
            "SHOTS",
            "Fail unless each is shown to need at most so many shots more than `baseline`.",
        ),
    ]


class _Target(TypedDict):
    target: Annotated[
        float, Option(MAIN, "NUMBER", "The mean shots that you want, or with `against` the chance.")
    ]


class _TunedOption(_Target, total=False):
    option: Annotated[str, Option(MAIN, "NAME", "The bot's option to tune.", "attention")]
    range: Annotated[
        str | Sequence[float] | None,
        Option(
            MAIN,
            "LOW:HIGH",
            "The values that `option` may take.",
            default_text="all that it allows",
        ),
    ]
    against: Annotated[
        StrategyLike | None,
        Option(MAIN, "STRATEGY", "Aim at a chance, 0 to 1, of beating this strategy."),
    ]


class TuneOptions(
    _TunedOption,
    RuleOptions,
    GamesOption,
    GameOptions,
    FailureOption,
    AdjustOption,
    FolderOption,
    ConcurrencyOption,
    PlayOptions,
):
    pass


class HideOptions(
    RuleOptions, SeedOption, BotOptions, FailureOption, ConcurrencyOption, PlayOptions, total=False
):
    games: Annotated[
        int | None,
        Option(
            MAIN,
            "N",
            "The most games that the strategy plays in all.",
            default_text="2000000, or 4000 for a slow bot or yours",
        ),
    ]
    out: Annotated[
        Out, Option(MAIN, "FILE", "Where to save the fleets, for `fleets`.", default_text=_LOCAL)
    ]


class TournamentOptions(
    RuleOptions,
    CoordinatesOption,
    BotOptions,
    FolderOption,
    ReportChartOptions,
    PlayOptions,
    total=False,
):
    games: Annotated[
        int | None,
        Option(MAIN, "N", "How many matches each pair plays.", default_text=str(defaults.MATCHES)),
    ]
    seed: Annotated[
        int | None,
        Option(MAIN, "N", "The same seed gives the same matches.", default_text="a fresh secret"),
    ]
    hides: Annotated[
        str | Sequence[str] | Mapping[str, Any] | None,
        Option(
            MAIN,
            "NAME=HOW",
            "An entrant's fleets: a placement such as edges, or a file of layouts.",
            repeats=True,
        ),
    ]
    on_failure: Annotated[
        str,
        Option(
            PLAYING,
            "KIND",
            "What an entrant's failure does: stop the tournament, or forfeit that match.",
            "forfeit",
        ),
    ]
    game_seconds: Annotated[
        float | None,
        Option(
            PLAYING, "SECONDS", "A bot's time for all of a game's shots.", default_text="no limit"
        ),
    ]


class ExperimentOptions(
    AdjustOption,
    BotOptions,
    FailureOption,
    FolderOption,
    ReportChartOptions,
    ConcurrencyOption,
    PlayOptions,
    total=False,
):
    check: Annotated[bool, Option(MAIN, "", "Change nothing, and find out what is stale.", False)]
    games: Annotated[
        int | None,
        Option(MAIN, "N", "How many games each strategy plays.", default_text="the file's"),
    ]
    seed: Annotated[
        int | None,
        Option(MAIN, "N", "The same seed gives the same games.", default_text="the file's"),
    ]


class PlotOptions(ByOption, LabelsOption, AdjustOption, AxesOptions, ForceOption, total=False):
    kind: Annotated[
        str,
        Option(
            MAIN,
            "KIND",
            "The chart: distribution, finished or means. Saved games give more, such as "
            "differences, matches, sweep and first-shot.",
            "distribution",
        ),
    ]
    out: Annotated[
        Out,
        Option(
            MAIN, "FILE", "Where to draw the chart, as .svg, .png or .pdf.", default_text=_LOCAL
        ),
    ]


class OddsOptions(RuleOptions, CoordinatesOption, PictureOptions, ForceOption, total=False):
    file: Annotated[
        FileName | None, Option(MAIN, "FILE", "A file with the position.", is_flag=False)
    ]
    marks: Annotated[
        str | Mapping[str, str] | None,
        Option(MAIN, "LIST", "What a grid's marks mean, such as x=miss,h=hit,z=sunk."),
    ]
    player: Annotated[
        str | None, Option(MAIN, "NAME", "Whose shots to read from a log of two players.")
    ]
    samples: Annotated[
        int,
        Option(MAIN, "N", "How many layouts to sample, where it can't count them all.", 2_000_000),
    ]
    seed: Annotated[int, Option(MAIN, "N", "The same seed gives the same samples.", 0, "0")]
    out: Annotated[Out, Option(MAIN, "FILE", "Also draw a chart there, as .svg, .png or .pdf.")]


class ReplayOptions(RuleOptions, GameOptions, PictureOptions, ForceOption, total=False):
    strategy: Annotated[
        StrategyLike | None,
        Option(
            MAIN,
            "STRATEGY",
            "Another way to give the strategy. With saved games, it plays your bot again.",
            other_names=("level",),
        ),
    ]
    game: Annotated[
        int | str,
        Option(
            MAIN, "N", "Which game: a number from 0, or of saved games best, median or worst.", "0"
        ),
    ]
    entrant: Annotated[
        str | None, Option(MAIN, "NAME", "In a tournament's folder: the side that plays `game`.")
    ]
    against: Annotated[str | None, Option(MAIN, "NAME", "The other side of that match.")]
    bot_folder: Annotated[
        FileName, Option(PLAYING, "FOLDER", "Where your own bot is, and starts.", ".", "here")
    ]
    out: Annotated[
        Out, Option(MAIN, "FILE", "Draw the game there, as .svg, .png, .pdf or a moving .gif.")
    ]
    shot: Annotated[int | None, Option(OUTPUT, "N", "Picture the game after this many shots.")]
    delay: Annotated[float, Option(OUTPUT, "SECONDS", "The time for each shot.", 0.4)]


class GameAgainstBotOptions(RuleOptions, BotOptions, total=False):
    seed: Annotated[
        int | None, Option(MAIN, "N", "The same seed gives the same game, which sets no record.")
    ]


class BenchOptions(RuleOptions, GameOptions, ConcurrencyOption, PlayOptions, total=False):
    seconds: Annotated[float, Option(MAIN, "SECONDS", "The time for each bot.", 1.0)]
    games: Annotated[
        int | None, Option(MAIN, "N", "How many games a trial plays, in place of `seconds`.")
    ]
    out: Annotated[Out, Option(MAIN, "FOLDER", "Also save bench.json there.")]
