"""`@simbattle.batched`: the games of a buffer go a shot at a time together, until each is over."""

from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simbattle.engine.game import CompiledGame, has_ended, index_of, may_fire, set_up, take_shot
from simbattle.engine.knowledge import shots_taken
from simbattle.engine.referee import outcome_of
from simbattle.engine.tables import tables_for
from simbattle.errors import BotError
from simbattle.game.view import ARRAYS
from simbattle.jit.kernels import Kernel
from simbattle.jit.pointers import at_address
from simbattle.user_bots.decorators import is_class
from simbattle.user_bots.loops.batched_rng import BatchedGenerator, DrawOrder
from simbattle.user_bots.loops.buffer import ROW, ROWS, GameBuffer
from simbattle.user_bots.loops.generators import globals_fingerprint, seed_globals
from simbattle.user_bots.loops.player import illegal_shot


class Views:
    """A `View`'s arrays for many games, all after as many shots. Each is made when read."""

    def __init__(self, loop: "BatchedLoop", rows: NDArray[np.int64], shots: int) -> None:
        self.rules = rules = loop.buffer.rules
        self.width, self.height = rules.width, rules.height
        self._loop, self._rows, self._shots = loop, rows, shots
        self._marks = loop.marks.take(rows, axis=0)

    def __len__(self) -> int:
        return len(self._rows)

    def __getattr__(self, name: str) -> NDArray:
        if name not in ARRAYS:
            names = ", ".join([*ARRAYS, "struck, afloat, history, rules, width and height"])
            raise AttributeError(f"views has no {name}; it has {names}")
        return vars(self).setdefault(name, _frozen(ARRAYS[name](self._marks)))

    @cached_property
    def struck(self) -> NDArray[np.int8]:
        return _frozen(self._loop.struck.take(self._rows, axis=0))

    @cached_property
    def afloat(self) -> NDArray[np.int64]:
        """Games × ships: the lengths, longest first, and then a 0 for each ship that has sunk."""
        fleet = np.array(self.rules.fleet)
        is_afloat = self._loop.afloat[self._rows, np.newaxis] >> np.arange(len(fleet)) & 1
        return -np.sort(-fleet * is_afloat)

    @cached_property
    def history(self) -> NDArray[np.int64]:
        """Games × shots × 2: the row and the column of each shot so far."""
        fired = self._loop.buffer.log[self._rows, : self._shots].astype(np.int64)
        return np.stack(np.divmod(fired, tables_for(self.rules).grid.stride), axis=-1)


def _frozen(array: NDArray) -> NDArray:
    array.flags.writeable = False
    return array


class BatchedLoop:
    def __init__(self, buffer: GameBuffer, bot: Any, options: dict[str, Any]) -> None:
        self.buffer, self._order = buffer, DrawOrder()
        self._bot, self._is_class = partial(bot, **options), is_class(bot)
        self.marks = np.zeros((ROWS, *buffer.rules.shape), np.uint8)
        self.struck = np.zeros(self.marks.shape, np.int8)
        self.afloat = np.zeros(ROWS, np.int64)
        self._boards: list[CompiledGame] = []
        self._addresses = np.zeros(ROWS, np.int64)
        self._add_boards(1)
        buffer.at_once[...] = ROWS
        # Compiled now, while no clock runs.
        state, rows = (self._boards[0], self._addresses, self.afloat), np.zeros(0, np.int64)
        self._set_up = partial(_set_up.compiled_for(*state, rows, buffer.fleets), *state)
        marking = (rows, np.zeros((0, 2), np.int64), buffer.log, buffer.shots, buffer.outcomes)
        self._fire = partial(_fire.compiled_for(*state, *marking), *state)

    def make_bot(self) -> None:
        if self._is_class:
            seed_globals(0)
            self._bot = self._bot()

    def _add_boards(self, wanted: int) -> None:
        tables = tables_for(self.buffer.rules)
        for row in range(len(self._boards), wanted):
            self._boards.append(
                CompiledGame(tables, self.marks[row].ravel(), self.struck[row].ravel())
            )
            self._addresses[row] = self._boards[row]._address
            self.buffer.now[ROW] = row  # this is slow, and mustn't look like a bot that hangs

    def play(self, start: int, stop: int) -> None:
        buffer, rows, shots = self.buffer, np.arange(start, stop), 0
        self._add_boards(stop)
        self._set_up(rows, buffer.fleets)
        untouched = globals_fingerprint()
        while len(rows) and shots < buffer.most_shots:
            # A failure is put down to one game only if no other has shared its calls.
            buffer.now[:] = rows[0], stop - start, shots
            rng = BatchedGenerator(buffer.seeds[rows], shots, self._order)
            cells = _checked(self._bot(Views(self, rows, shots), rng), len(rows))
            rows = rows.copy()
            if (left := self._fire(rows, cells, buffer.log, buffer.shots, buffer.outcomes)) < 0:
                buffer.now[:] = rows[~left], 1, shots
                raise illegal_shot(buffer, *cells[~left])
            rows, shots = rows[:left], shots + 1
        if globals_fingerprint() != untouched:
            buffer.now[:] = start, 1, 0
            raise BotError(
                "it drew from Python's or NumPy's global generator, which can't give each game "
                "of a batch numbers of its own. Draw from rng."
            )

    def close(self) -> None:
        pass


def _checked(answer: Any, games: int) -> NDArray[np.int64]:
    try:
        cells = np.asarray(answer)
    except ValueError:
        cells = np.asarray(None)
    if cells.shape != (games, 2) or cells.dtype.kind not in "iu":
        found = f"{cells.dtype} of shape {cells.shape}" if cells.ndim else f"{answer!r:.60}"
        raise BotError(
            f"it returned {found}; return games × 2 whole numbers, here of shape {(games, 2)}, "
            "as np.column_stack([rows, columns]) does."
        )
    return np.array(cells, np.int64, order="C")


@Kernel
def _set_up(like: CompiledGame, addresses: Any, afloat: Any, rows: Any, fleets: Any) -> None:
    for row in rows:
        board = at_address(like, addresses[row])
        set_up(board, fleets[row])
        afloat[row] = board.knowledge.afloat


@Kernel
def _fire(
    like: CompiledGame,
    addresses: Any,
    afloat: Any,
    rows: Any,
    cells: Any,
    log: Any,
    shots: Any,
    outcomes: Any,
) -> int:
    """Moves the games that go on to the front of `rows`, and returns how many they are.

    If a shot is illegal, it returns the complement of that game's place instead.
    """
    left = 0
    for place in range(len(rows)):
        row = rows[place]
        board = at_address(like, addresses[row])
        cell = cells[place, 0], cells[place, 1]
        if not may_fire(board, *cell):
            return ~place
        log[row, shots_taken(board.knowledge)] = index_of(board, *cell)
        take_shot(board, *cell)
        afloat[row], shots[row] = board.knowledge.afloat, shots_taken(board.knowledge)
        if has_ended(board):
            outcomes[row] = outcome_of(board.secret)
        else:
            rows[left] = row
            left += 1
    return left
