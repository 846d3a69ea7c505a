"""A batched bot's games go a shot at a time together, until each is over."""

from functools import partial
from itertools import count, islice
from time import perf_counter
from typing import Any

import numpy as np

from simbattle.engine.game import CompiledGame, has_ended, index_of, may_fire, set_up, take_shot
from simbattle.engine.knowledge import shots_taken
from simbattle.engine.referee import outcome_of
from simbattle.engine.tables import tables_for
from simbattle.errors import BotError
from simbattle.game.outcomes import Outcome
from simbattle.jit.kernels import Kernel
from simbattle.jit.pointers import at_address
from simbattle.user_bots.calls.batched import BatchShooter, KnownBoards
from simbattle.user_bots.loops.buffer import (
    PAUSE_SECONDS,
    ROW,
    ROWS,
    SHARING,
    GameBuffer,
    Rows,
    Steps,
)
from simbattle.user_bots.loops.failures import illegal_shot, over_budget

_numbers = count()
"""For `views.games`. None comes twice, so a bot never meets what it kept of an earlier game."""


class BatchedLoop:
    def __init__(self, buffer: GameBuffer, bot: BatchShooter, budget: float | None) -> None:
        self._buffer, self._bot, self._budget = buffer, bot, budget
        self._stride = tables_for(buffer.rules).grid.stride
        self._marks = np.zeros((ROWS, *buffer.rules.shape), np.uint8)
        self._struck = np.zeros(self._marks.shape, np.int8)
        self._afloat, self._numbers, self._addresses = np.zeros((3, ROWS), np.int64)
        self._boards: list[CompiledGame] = []
        self._add_boards(1)
        buffer.at_once[...] = ROWS
        # Compiled now, while no clock runs.
        state, rows = (self._boards[0], self._addresses, self._afloat), np.zeros(0, np.int64)
        self._set_up = partial(_set_up.compiled_for(*state, rows, buffer.fleets), *state)
        shots = rows, np.zeros((0, 2), np.int64), np.zeros(0, bool)
        records = buffer.log, buffer.shots, buffer.outcomes
        self._fire = partial(_fire.compiled_for(*state, *shots, *records), *state)

    def _add_boards(self, wanted: int) -> None:
        tables = tables_for(self._buffer.rules)
        for row in range(len(self._boards), wanted):
            self._boards.append(
                CompiledGame(tables, self._marks[row].ravel(), self._struck[row].ravel())
            )
            self._addresses[row] = self._boards[row]._address
            self._buffer.now[ROW] = row  # this is slow, and mustn't look like a bot that hangs

    def play(self, rows: Rows) -> Steps:
        buffer, shots, seconds = self._buffer, 0, 0.0
        self._add_boards(rows[-1] + 1)
        self._set_up(rows, buffer.fleets)
        buffer.outcomes[rows], self._numbers[rows] = SHARING, list(islice(_numbers, len(rows)))
        unchecked, paused = rows, perf_counter()
        while len(rows) and shots < buffer.most_shots:
            buffer.now[:], boards, asked = (
                (rows[0], shots),
                self._known(rows, shots),
                perf_counter(),
            )
            cells = self._bot.shoot(boards)
            seconds += (perf_counter() - asked) / len(rows)
            if self._budget and seconds > self._budget:
                failures, rows = [over_budget(self._budget, row, shots) for row in rows], rows[:0]
            else:
                failures, rows = self._take_shots(rows, cells, shots)
            shots += 1
            if failures or (len(rows) < len(unchecked) and asked > paused + PAUSE_SECONDS):
                self._check_chance(unchecked)
                yield from failures
                yield None
                unchecked, paused = rows, perf_counter()
        buffer.outcomes[rows] = Outcome.UNFINISHED
        self._check_chance(unchecked)

    def _known(self, rows: Rows, shots: int) -> KnownBoards:
        buffer = self._buffer
        return KnownBoards(
            self._numbers[rows],
            buffer.seeds[rows],
            self._marks.take(rows, axis=0),
            self._struck.take(rows, axis=0),
            self._afloat[rows],
            buffer.log[rows, :shots],
            self._stride,
        )

    def _take_shots(self, rows: Rows, cells: Any, shots: int) -> tuple[list[BotError], Rows]:
        """The failures, and the games that go on."""
        buffer, going_on, refused = self._buffer, rows.copy(), np.zeros(len(rows), bool)
        left = self._fire(going_on, cells, refused, buffer.log, buffer.shots, buffer.outcomes)
        places = np.flatnonzero(refused)
        return [illegal_shot(buffer, rows[i], shots, cells[i]) for i in places], going_on[:left]

    def _check_chance(self, rows: Rows) -> None:
        try:
            self._bot.check_chance()
        except BotError:
            self._buffer.outcomes[rows], self._buffer.now[:] = SHARING, (rows[0], 0)
            raise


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
    refused: Any,
    log: Any,
    shots: Any,
    outcomes: Any,
) -> int:
    """Moves the games that go on to the front of `rows`, and returns how many they are."""
    left = 0
    for place in range(len(rows)):
        row = rows[place]
        board = at_address(like, addresses[row])
        cell = cells[place, 0], cells[place, 1]
        if not may_fire(board, *cell):
            refused[place] = True
            continue
        log[row, shots_taken(board.knowledge)] = index_of(board, *cell)
        take_shot(board, *cell)
        afloat[row], shots[row] = board.knowledge.afloat, shots_taken(board.knowledge)
        if has_ended(board):
            outcomes[row] = outcome_of(board.secret)
        else:
            rows[left] = row
            left += 1
    return left
