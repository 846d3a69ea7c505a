"""Asking for one shot at a time, as of a plain Python bot or a program."""

from collections.abc import Callable
from time import perf_counter

from simbattle.engine.game import RefereedGame
from simbattle.engine.tables import tables_for
from simbattle.errors import InputError
from simbattle.game.outcomes import Outcome
from simbattle.user_bots.calls.plain import Shooter
from simbattle.user_bots.loops.buffer import PAUSE_SECONDS, ROW, SHOT, GameBuffer, Rows, Steps
from simbattle.user_bots.loops.failures import over_budget, refused

NextCell = Callable[[], tuple[int, int]]


def any_game(buffer: GameBuffer) -> RefereedGame:
    """One to be restarted before it is played."""
    tables = tables_for(buffer.rules)
    return RefereedGame(buffer.rules, tables.layout(tables.struct.first_position))


class RowReferee:
    """Referees a row of the buffer at a time, and writes its shots there."""

    def __init__(self, buffer: GameBuffer, budget: float | None) -> None:
        self.game, self._buffer, self._budget = any_game(buffer), buffer, budget
        self._stride = tables_for(buffer.rules).grid.stride

    def start(self, row: int) -> int:
        """Returns the bot's seed. Its clock runs from now."""
        buffer = self._buffer
        # Quicker than arrays.
        self._now, self._most, self._log = (
            buffer.now.data,
            buffer.most_shots.data,
            buffer.log[row].data,
        )
        self._now[ROW] = self._row = row
        self._now[SHOT] = self.shots = 0
        self.game.restart_with(buffer.fleets[row])
        self._seconds, self.asked_at = 0.0, perf_counter()
        return int(buffer.seeds[row])

    def fire(self, cell: tuple[int, int]) -> bool:
        """Returns whether the bot is to be asked again."""
        if budget := self._budget:
            self._seconds += perf_counter() - self.asked_at
            if self._seconds > budget:
                raise over_budget(budget, self._row, self.shots)
        game, now, shots = self.game, self._now, self.shots
        try:
            game.fire(cell)
        except InputError as error:
            raise refused(error, self._row, shots) from None
        self._log[shots] = cell[0] * self._stride + cell[1]
        now[SHOT] = self.shots = shots = shots + 1
        now[ROW] = self._row
        if budget:
            self.asked_at = perf_counter()
        if game.over or shots >= self._most[()]:
            self._buffer.shots[self._row] = shots
            self._buffer.outcomes[self._row] = game.outcome
            return False
        return True


class SteppingLoop:
    def __init__(self, buffer: GameBuffer, budget: float | None) -> None:
        self._buffer, self._referee = buffer, RowReferee(buffer, budget)

    def play(self, rows: Rows) -> Steps:
        referee, fire, paused = self._referee, self._referee.fire, perf_counter()
        for row in rows.tolist():
            next_cell = self._begin(referee.start(row))
            while fire(next_cell()):
                pass
            if not referee.game.over:  # it was told to stop for good
                others = rows[rows > row]
                self._buffer.shots[others], self._buffer.outcomes[others] = 0, Outcome.UNFINISHED
                return
            self._end()
            if perf_counter() > paused + PAUSE_SECONDS:
                yield None
                paused = perf_counter()

    def _begin(self, seed: int) -> NextCell:
        """Returns the function that asks the bot for its next shot in this game."""
        raise NotImplementedError

    def _end(self) -> None:
        pass


class PlainLoop(SteppingLoop):
    def __init__(self, buffer: GameBuffer, bot: Shooter, budget: float | None) -> None:
        super().__init__(buffer, budget)
        self._bot = bot

    def _begin(self, seed: int) -> NextCell:
        shoot, game = self._bot.begin(seed), self._referee.game
        return lambda: shoot(game.view)
