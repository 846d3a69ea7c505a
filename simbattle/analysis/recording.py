"""One game of a run, shot by shot."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from simbattle.bots.registry import with_its_bot
from simbattle.engine.game import RefereedGame
from simbattle.engine.players import bot_stream
from simbattle.engine.tables import tables_for
from simbattle.errors import BotError, counted
from simbattle.game.cells import NO_CELL, Cell, Layout
from simbattle.game.outcomes import Cause, Failure, Outcome
from simbattle.game.view import View
from simbattle.runs.execution.chunks import changed_bot
from simbattle.runs.games import Games
from simbattle.runs.setup import Run, Setup


@dataclass(frozen=True)
class Recording:
    run: Run
    game: int
    layout: Layout
    cells: list[Cell]
    failure: BotError | None = None
    """What ended the game early, as it was played just now."""
    forfeit: Failure | None = None
    """What had ended it early, if it is from saved shots."""

    @cached_property
    def views(self) -> list[View]:
        """Before the first shot, and after each."""
        return [game.view for game in self._stages()]

    @cached_property
    def heat(self) -> list[list[list[float]] | None]:
        """For each view, the bot's heat map, if it has one."""
        setup = self.run.setup
        heat_map = setup.bot.heat_map(setup.rules)
        return [
            None
            if game.over or not heat_map
            else heat_map(game.compiled_view, bot_stream(setup.seed, self.game)).tolist()
            for game in self._stages()
        ]

    def _stages(self) -> Iterator[RefereedGame]:
        yield (game := RefereedGame(self.run.rules, self.layout))
        for cell in self.cells:
            game.fire(cell)
            yield game

    @property
    def shots(self) -> int:
        return len(self.cells)

    @cached_property
    def outcome(self) -> Outcome:
        *_, game = self._stages()
        return Outcome.FORFEITED if self.failure or self.forfeit else game.outcome

    @property
    def turns(self) -> int | None:
        if self.outcome == Outcome.FORFEITED:
            return None
        return self.shots + self.run.setup.turns_less_shots()

    @property
    def title(self) -> str:
        run = self.run
        strategy = with_its_bot(run.label, run.setup.bot.spec)
        return f"{strategy} under {run.rules_name}, seed {run.setup.seed}, game {self.game}"

    @property
    def ending(self) -> str:
        shots = counted(self.shots, "shot")
        if self.forfeit:
            return f"Forfeited after {shots} ({self.forfeit.cause}): {self.forfeit.in_brief}"
        if self.failure:
            return f"The bot failed after {shots}."
        if self.outcome == Outcome.UNFINISHED:
            return f"Unfinished at the limit of {shots}."
        again = self.run.rules.shoot_again
        turns = f" and {counted(self.turns, 'turn')}" if again and self.turns else ""
        return f"Fleet sunk in {shots}{turns}."

    def to_dict(self) -> dict[str, Any]:
        run, failure, error = self.run, self.forfeit, self.failure
        if error:
            failure = Failure(self.game, Cause(error.kind), error.cause, error.last_lines)
        return {
            "rules": run.rules_name,
            "strategy": run.label,
            "bot": run.setup.bot.spec,
            "seed": run.setup.seed,
            "game": self.game,
            "shots": self.shots,
            "turns": self.turns,
            "outcome": self.outcome.name.lower(),
            "failure": failure and failure.to_dict(),
            "fleet": [str(ship) for ship in self.layout],
            "moves": [str(shot) for shot in self.views[-1].history],
        }


def record(run: Run, index: int) -> Recording:
    """Play one game. A bot's failure ends the recording, and is kept in it."""
    run.setup.check_fleets()
    layout = tables_for(run.rules).layout(run.setup.fleets_of(index, index + 1)[0])
    return Recording(run, index, layout, *shots_against(run.setup, layout, index))


def recorded(games: Games, index: int, play_again: bool = False) -> Recording:
    """One of these games, from its saved shots if there are any."""
    run, [saved] = games.run, games.first(index + 1).batches(with_cells=True, start=index)
    if saved.cells is None or play_again:
        again = record(run, index)
        if not (again.failure or saved.failures) and again.shots != saved.shots[0]:
            raise changed_bot(index, saved.shots[0], again.shots)
        return again
    layout = tables_for(run.rules).layout(run.setup.fleets_of(index, index + 1)[0])
    cells = [*map(Cell._make, np.ndindex(run.rules.shape)), NO_CELL]
    fired, forfeit = [cells[place] for place in saved.cells], next(iter(saved.failures), None)
    return Recording(run, index, layout, fired, forfeit=forfeit)


def shots_against(setup: Setup, layout: Layout, index: int) -> tuple[list[Cell], BotError | None]:
    """Where the bot fires, with this game's random stream; and any failure that cut it short."""
    tables, log, failure = (
        tables_for(setup.rules),
        np.zeros((1, setup.rules.most_shots), np.int16),
        None,
    )
    with closing(setup.bot.player(setup.rules)) as player:
        try:
            [shots] = player.play(setup.seed, index, tables.fleet(layout)[np.newaxis], log).shots
        except BotError as error:
            shots, failure = error.shot - 1, error
    return [tables.grid.cell(fired) for fired in log[0, :shots]], failure
