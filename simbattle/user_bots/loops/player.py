"""A user's bot of any kind as a `Player`: a buffer at a time, a failure traced to its game."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from simbattle.engine.game import refusal
from simbattle.engine.tables import tables_for
from simbattle.errors import BotError
from simbattle.game.cells import Cell
from simbattle.game.outcomes import Results
from simbattle.jit.kernels import Kernel
from simbattle.jit.streams import BOT_STREAM, CERTAIN, below, draw, stream_key
from simbattle.user_bots.loops.buffer import GAMES, ROW, ROWS, SHOT, GameBuffer, Loop


class UserPlayer:
    def __init__(self, buffer: GameBuffer, loop: Loop) -> None:
        self._buffer, self._loop = buffer, loop
        self.games_at_once = max(int(buffer.at_once), 1)

    def play(
        self, seed: int, first_game: int, fleets: NDArray[np.int32], log: NDArray | None = None
    ) -> Results:
        buffer, results = self._buffer, Results.blank(len(fleets))
        for start in range(0, len(fleets), ROWS):
            games = min(ROWS, len(fleets) - start)
            buffer.fleets[:games] = fleets[start : start + games]
            _fill_seeds(seed, first_game + start, buffer.seeds[:games])
            try:
                self._play(0, games)
            except BotError as error:
                self.close()
                game, shot = first_game + start + int(buffer.now[ROW]), int(buffer.now[SHOT]) + 1
                raise BotError(error.cause, game, shot) from error.__cause__
            finally:
                if log is not None:
                    log[start : start + games] = buffer.log[:games]
            results.shots[start : start + games] = buffer.shots[:games]
            results.outcomes[start : start + games] = buffer.outcomes[:games]
        return results

    def stop_after(self, shots: int) -> None:
        """It needn't go on with a game beyond so many shots, and then plays no further game."""
        self._buffer.most_shots[...] = shots

    def _play(self, start: int, stop: int) -> None:
        buffer = self._buffer
        buffer.now[:] = start, 1, 0
        try:
            return self._loop.play(start, stop)
        except BotError as error:
            if buffer.now[GAMES] == 1:
                raise
            together, now, log = error, buffer.now.copy(), buffer.log.copy()
        # It failed on many games at once. The one to report is the first that fails by itself.
        for row in range(start, stop):
            self._play(row, row + 1)
        buffer.now[:], buffer.log[:] = now, log
        raise BotError(
            f"only when asked about {now[GAMES]} games at once, {together.cause}"
        ) from together.__cause__

    def close(self) -> None:
        self._loop.close()


def illegal_shot(buffer: GameBuffer, row: int, column: int) -> BotError:
    """The error for this shot, in the game that is now in play."""
    tables, game = tables_for(buffer.rules), buffer.now[ROW]
    fired = set(map(tables.grid.cell, buffer.log[game, : buffer.now[SHOT]]))
    layout, cell = tables.layout(buffer.fleets[game]), Cell(int(row), int(column))
    return BotError(str(refusal(buffer.rules, layout, fired, cell)))


@Kernel
def _fill_seeds(seed: int, first_game: int, seeds: Any) -> None:
    """32 bits, which every language can hold, and which are too few to give the fleet away."""
    for row in range(len(seeds)):
        seeds[row] = below(draw(stream_key(seed, first_game + row, BOT_STREAM), 0), CERTAIN)
