"""`replay`: one game, shot by shot."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simbattle.analysis.recording import Recording, record, recorded
from simbattle.api.grouping import grouped
from simbattle.api.options import GameOptions, Out, RuleOptions, out_path
from simbattle.api.result import Charts, Result, written
from simbattle.api.running import is_played, played_games
from simbattle.bots.interface import Strategy
from simbattle.errors import InputError, real_number, switch, whole_number
from simbattle.files import as_path
from simbattle.reports.charts.options import FORMATS, ChartOptions
from simbattle.reports.report import Part
from simbattle.reports.tables import Table
from simbattle.runs.games import Games
from simbattle.runs.setup import MAX_GAMES, Run
from simbattle.user_bots.parsing import parse_strategy

if TYPE_CHECKING:
    import pandas as pd

_RANKED = ("best", "median", "worst")


class ReplayResult(Result):
    """If the bot failed, the game ends there, and `recording.failure` says why."""

    def __init__(
        self, recording: Recording, shot: int | None, path: Path | None, chart_options: ChartOptions
    ) -> None:
        self.recording, self._shot, self.path, self.chart_options = (
            recording,
            shot,
            path,
            chart_options,
        )

    def to_dict(self) -> dict[str, Any]:
        return self.recording.to_dict() | written(path=self.path)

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
        return [Part("", "", tables, [recording.ending])]

    def _charts(self) -> Charts:
        from simbattle.reports.subjects.pictures import picture

        return {"game": lambda: picture(self.recording, self._shot)}


@grouped
def replay(
    file: object = None,
    *,
    strategy: object = None,
    game: int | str = 0,
    rule_options: RuleOptions,
    game_options: GameOptions,
    bot_folder: str | os.PathLike[str] = ".",
    out: Out = None,
    shot: int | None = None,
    delay: float = 0.4,
    force: bool = False,
    chart_options: ChartOptions,
) -> ReplayResult:
    """One of the games in a file or a result, or else one of a strategy's, which may come first.

    `game` is a number, or `best`, `median` or `worst` of games already played. `out` is a picture,
    of the whole game or of the moment after `shot`; or a GIF, at `delay` seconds a shot.
    `force` sets aside a file there that simbattle didn't write, or that was edited.
    A user's bot is found in `bot_folder`, and starts there.
    """
    delay, path = real_number("`delay`", delay, 0, 60), out_path(out, "game.svg")
    force, picture = switch("`force`", force), None
    if path:
        from simbattle.reports.chart_files import picture_file

        picture = picture_file(path, (*FORMATS, "gif"))
        picture.check(force)
    folder = as_path("`bot_folder`", bot_folder)
    if not folder.is_dir():
        raise InputError(f"`bot_folder` must be a folder, and {folder} is none.")

    def parsed(given: object, preset: str) -> Strategy:
        return parse_strategy(given, preset, str(folder), game_options.bot_timeout)

    if is_played(file) or isinstance(file, os.PathLike):
        games = played_games(file)
        named = None if strategy is None else parsed(strategy, games.run.rules.preset)
        recording = _from_games(games, game, named, rule_options, game_options)
    elif file is not None and strategy is not None:
        raise InputError(f"give one strategy, not {file} and {strategy}.")
    else:
        rules = rule_options.make()
        named = parsed(next(s for s in (file, strategy, "hard") if s is not None), rules.preset)
        recording = record(game_options.run(rules, named, 1), _number(game, None))
    if shot is not None:
        shot = whole_number("`shot`", shot, 0, recording.shots)
    if picture:
        from simbattle.reports.subjects import pictures

        pictures.save(recording, picture, shot, chart_options, delay)
    return ReplayResult(recording, shot, path, chart_options)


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


def _from_games(
    games: Games, game: object, strategy: Strategy | None, rules: RuleOptions, options: GameOptions
) -> Recording:
    """A user's bot plays again only if it is named, and is then held to its saved game."""
    run, index = games.run, _number(game, games)
    needless_strategy = strategy is not None and run.setup.bot.traits.fixed
    if rules.given or options.seed or options.fleets is not None or needless_strategy:
        raise InputError("saved games have their own rules, strategy and seed, so leave those out.")
    if strategy is None:
        return recorded(games, index)
    again = Run(replace(run.setup, bot=strategy.bot), strategy.label, run.games)
    return recorded(Games(again, games.source), index, play_again=True)
