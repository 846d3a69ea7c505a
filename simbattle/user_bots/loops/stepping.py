"""Asking for one shot at a time, as of a plain Python bot."""

from collections.abc import Callable
from functools import partial
from operator import index
from typing import Any

from numpy.random import default_rng

from simbattle.engine.game import Game
from simbattle.engine.tables import tables_for
from simbattle.errors import BotError, InputError
from simbattle.game.cells import NO_CELL
from simbattle.user_bots.decorators import is_class
from simbattle.user_bots.loops.buffer import ROW, SHOT, GameBuffer
from simbattle.user_bots.loops.generators import seed_globals


def any_game(buffer: GameBuffer) -> Game:
    """One to be restarted before it is played."""
    tables = tables_for(buffer.rules)
    return Game(buffer.rules, tables.layout(tables.struct.first_position))


class SteppingLoop:
    def __init__(self, buffer: GameBuffer) -> None:
        self._buffer, self._tables, self._game = buffer, tables_for(buffer.rules), any_game(buffer)

    def play(self, start: int, stop: int) -> None:
        buffer, game, stride = self._buffer, self._game, self._tables.grid.stride
        now, most_shots = buffer.now.data, buffer.most_shots.data  # quicker than arrays
        for row in range(start, stop):
            now[ROW], now[SHOT], log, shots = row, 0, buffer.log[row].data, 0
            game.restart_with(buffer.fleets[row])
            next_cell = self._begin(int(buffer.seeds[row]))
            while not game.over and shots < most_shots[()]:
                cell = next_cell()
                try:
                    game.fire(cell)
                except InputError as error:
                    raise BotError(str(error)) from None
                log[shots] = cell[0] * stride + cell[1]
                now[SHOT] = shots = shots + 1
            buffer.shots[row], buffer.outcomes[row] = shots, game.outcome
            if not game.over:
                return
            self._end()

    def _begin(self, seed: int) -> Callable[[], tuple[int, int]]:
        """Returns the function that asks the bot for its next shot in this game."""
        raise NotImplementedError

    def _end(self) -> None:
        pass

    def close(self) -> None:
        pass


class PlainLoop(SteppingLoop):
    def __init__(self, buffer: GameBuffer, bot: Any, options: dict[str, Any]) -> None:
        super().__init__(buffer)
        self._bot = partial(bot, **options) if options else bot
        self._is_class = is_class(bot)

    def _begin(self, seed: int) -> Callable[[], tuple[int, int]]:
        seed_globals(seed)
        game, rng = self._game, default_rng(seed)
        bot = self._bot() if self._is_class else self._bot

        def next_cell() -> tuple[int, int]:
            answer = bot(game.view, rng)
            try:
                row, column = answer
                if type(row) is not bool and type(column) is not bool:
                    return index(row), index(column)
            except (TypeError, ValueError):
                pass
            if answer is None and game.rules.repeats:
                return NO_CELL
            fix = " With `repeats=True`, None is a wasted shot." if answer is None else ""
            raise BotError(
                f"it returned {answer!r:.60}; return (row, column) as whole numbers.{fix}"
            )

        return next_cell
