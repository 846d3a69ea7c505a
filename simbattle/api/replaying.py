"""`replay`: one game, shot by shot."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack

from simbattle.analysis.recording import Recording, record, recorded
from simbattle.analysis.tournament.match import Side
from simbattle.api.arguments import (
    Options,
    chart_options_from,
    out_path,
    rules_from,
    run_from,
    strategy_from,
)
from simbattle.api.matches import is_match, match_from
from simbattle.api.options.commands import (
    ReplayOptions,
)
from simbattle.api.options.declaration import picked, takes_options
from simbattle.api.options.games import (
    FileName,
    RuleOptions,
    StrategyLike,
)
from simbattle.api.result import Charts, PicturedResult
from simbattle.api.running import RunResult, is_played, played_games
from simbattle.api.tournaments import TournamentResult
from simbattle.bots.interface import Strategy
from simbattle.errors import InputError, real_number, whole_number
from simbattle.files import as_path
from simbattle.reports.charts.options import FORMATS, ChartOptions
from simbattle.reports.report import Part
from simbattle.reports.tables import Table
from simbattle.reports.wording.matches import heading, verdict
from simbattle.runs.games import Games
from simbattle.runs.setup import MAX_GAMES, Run

if TYPE_CHECKING:
    import pandas as pd

_RANKED = ("best", "median", "worst")


class ReplayResult(PicturedResult):
    """If the bot failed, the game ends there, and `recording.failure` says why.

    In a tournament's match, `recording` is the entrant's game, and `sides` has both.
    """

    def __init__(
        self,
        recording: Recording,
        shot: int | None,
        chart_options: ChartOptions,
        sides: Sequence[Side] = (),
    ) -> None:
        self.recording, self._shot = recording, shot
        self.chart_options, self.sides = chart_options, sides

    def to_dict(self) -> dict[str, Any]:
        match = {"sides": [side.to_dict() for side in self.sides]} if self.sides else {}
        return self.recording.to_dict() | match | self._written()

    def moves(self) -> "pd.DataFrame":
        """A row for each shot, with what the bot was told."""
        return self.tables["moves"]

    def _parts(self) -> list[Part]:
        recording = self.recording
        rows = [
            {"game": recording.game, "shot": number} | shot.cell._asdict() | {"result": shot.result}
            for number, shot in enumerate(recording.views[-1].history, start=1)
        ]
        tables = {"moves": Table(recording.title, rows)} if rows else {}
        return [Part("", "", tables, [recording.ending, *self.verdict])]

    @property
    def games(self) -> list[tuple[str, Recording]]:
        """Its one game; or both of a match, each under a heading."""
        return [(heading(side), side.recording) for side in self.sides] or [("", self.recording)]

    @property
    def verdict(self) -> list[str]:
        """How the match ended, if the game is part of one."""
        return verdict(self.sides) if self.sides else []

    def _charts(self) -> Charts:
        from simbattle.reports.subjects.pictures import picture

        return {"game": lambda: picture(self.recording, self._shot)}


@takes_options
def replay(
    file: RunResult | TournamentResult | FileName | StrategyLike | None = None,
    **options: Unpack[ReplayOptions],
) -> ReplayResult:
    """One game, shot by shot.

    `out` is a picture, of the whole game or of the moment after `shot`; or a GIF, at `delay`
    seconds a shot.

    Args:
        file: A result, a parquet file of saved games, or a strategy as for `run`. With `entrant`
            and `against`, a tournament's folder or result.
    """
    delay, chart_options = (
        real_number("`delay`", options["delay"], 0, 60),
        chart_options_from(options),
    )
    files = {}
    if path := out_path(options["out"], "game.svg"):
        from simbattle.reports.chart_files import picture_files

        files = picture_files(path, chart_options, options["force"], (*FORMATS, "gif"))
    sides, shot = match_from(file, options) if is_match(file, options) else [], options["shot"]
    recording = sides[0].recording if sides else _recording(file, options)
    if shot is not None:
        shot = whole_number("`shot`", shot, 0, recording.shots)
    result = ReplayResult(recording, shot, chart_options, sides)
    if files:
        from simbattle.reports.subjects import pictures

        result.path, result.dark_path, _ = pictures.save(
            recording, files, shot, chart_options, delay
        )
    return result


def _recording(file: object, options: Options) -> Recording:
    strategy, folder = options["strategy"], as_path("`bot_folder`", options["bot_folder"])
    if not folder.is_dir():
        raise InputError(f"`bot_folder` must be a folder, and {folder} is none.")
    if is_played(file) or isinstance(file, os.PathLike):
        games = played_games(file)
        if strategy is not None:
            strategy = strategy_from(options, strategy, games.run.rules, str(folder))
        return _from_games(games, strategy, options)
    if file is not None and strategy is not None:
        raise InputError(f"give one strategy, not {file} and {strategy}.")
    rules, given = rules_from(options), next(s for s in (file, strategy, "hard") if s is not None)
    strategy = strategy_from(options, given, rules, str(folder))
    return record(run_from(options, strategy, rules), _number(options["game"], None))


def _number(game: object, games: Games | None) -> int:
    if isinstance(game, str):
        if (rank := game.strip().lower()) in _RANKED:
            if not games:
                raise InputError(
                    f"the {rank} game is chosen from saved games, so give a parquet file."
                )
            return games.first_game_with(games.histogram.percentile(50 * _RANKED.index(rank)))
        try:
            game = int(game)
        except ValueError:
            raise InputError(
                f"`game` is a number, or best, median or worst, not {game!r}."
            ) from None
    return whole_number("`game`", game, 0, (games.run.games if games else MAX_GAMES) - 1)


def _from_games(games: Games, strategy: Strategy | None, options: Options) -> Recording:
    """A user's bot plays again only if it is named, and is then held to its saved game."""
    run, index = games.run, _number(options["game"], games)
    needless_strategy = strategy is not None and run.setup.bot.traits.fixed
    has_rules = picked(options, RuleOptions)
    if has_rules or options["seed"] or options["fleets"] is not None or needless_strategy:
        raise InputError("saved games have their own rules, strategy and seed, so leave those out.")
    if strategy is None:
        return recorded(games, index)
    again = Run(replace(run.setup, bot=strategy.bot), strategy.label, run.games)
    return recorded(Games(again, games.source), index, play_again=True)
