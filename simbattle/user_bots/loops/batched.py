"""A batched bot's games go a shot at a time together, until each is over."""

from itertools import count
from time import perf_counter
from typing import Any

import numpy as np

from simbattle.engine.game import (
    CompiledGame,
    has_ended,
    index_of,
    may_fire,
    plain_misses,
    set_up,
    take_shot,
)
from simbattle.engine.knowledge import shots_taken
from simbattle.engine.referee import fire, outcome_of
from simbattle.engine.tables import Tables, tables_for
from simbattle.errors import BotError
from simbattle.game.cells import MISS
from simbattle.game.outcomes import Outcome
from simbattle.jit.bits import only
from simbattle.jit.kernels import Kernel, inlined
from simbattle.jit.pointers import at_address
from simbattle.jit.structs import Struct, local
from simbattle.user_bots.calls.batched import BatchShooter, KnownBoards
from simbattle.user_bots.loops.buffer import (
    BATCH,
    PAUSE_SECONDS,
    ROW,
    SHARING,
    SHOT,
    GameBuffer,
    Rows,
    Steps,
    batches_of,
)
from simbattle.user_bots.loops.failures import illegal_shot, over_budget

_MISS = ord(MISS)
_batches = count()
"""For `views.games`. None comes twice, so a bot never meets what it kept of an earlier game."""


class Seats(Struct):
    """The games of a batch are at seats 0, 1 and so on. These arrays are by seat."""

    def __init__(self, tables: Tables, like: CompiledGame, marks: Any) -> None:
        self.like = like
        self.boards = np.zeros(BATCH, np.int64)  # their addresses
        self.marks = marks.ravel()
        self.plain_misses = tables.grid.bits_array(BATCH)
        self.rows = np.zeros(BATCH, np.int64)
        self.afloat = np.zeros(BATCH, np.int64)
        self.refused = np.zeros(BATCH, np.int64)  # but this lists places in the last answer
        super().__init__(tables.grid)


class BatchedLoop:
    def __init__(self, buffer: GameBuffer, bot: BatchShooter, budget: float | None) -> None:
        self._buffer, self._bot, self._budget = buffer, bot, budget
        self._tables = tables = tables_for(buffer.rules)
        self._marks = np.zeros((BATCH, *buffer.rules.shape), np.uint8)
        self._struck = np.zeros(self._marks.shape, np.int8)
        self._boards = [self._board_at(0)]
        self._seats = seats = Seats(tables, self._boards[0], self._marks)
        seats.boards[0], buffer.at_once[...] = self._boards[0]._address, BATCH
        # Compiled now, while no clock runs.
        none, fired = np.zeros(0, np.int64), np.zeros(0, np.int16)
        self._set_up = _set_up.compiled_for(seats, none, buffer.fleets)
        records = buffer.log, buffer.shots, buffer.outcomes
        self._fire = _fire.compiled_for(seats, none, np.zeros((0, 2), np.int64), fired, 0, *records)

    def _board_at(self, seat: int) -> CompiledGame:
        return CompiledGame(self._tables, self._marks[seat].ravel(), self._struck[seat].ravel())

    def _seat(self, rows: Rows) -> None:
        for seat in range(len(self._boards), len(rows)):
            self._boards.append(self._board_at(seat))
            self._seats.boards[seat] = self._boards[seat]._address
            self._buffer.now[ROW] = rows[seat]  # this is slow, and mustn't look like a hang
        self._set_up(self._seats, rows, self._buffer.fleets)
        self._buffer.outcomes[rows] = SHARING

    def play(self, rows: Rows) -> Steps:
        self._paused = perf_counter()
        for batch in batches_of(rows):
            yield from self._play_together(batch)
            if perf_counter() > self._paused + PAUSE_SECONDS:
                yield None
                self._paused = perf_counter()

    def _play_together(self, rows: Rows) -> Steps:
        buffer, shots, seconds = self._buffer, 0, 0.0
        self._seat(rows)
        playing = unchecked = np.arange(len(rows))
        games, seeds, afloat = (
            next(_batches) * BATCH + playing,
            buffer.seeds[rows],
            self._seats.afloat,
        )
        # A bot may keep its views, so each batch has a log of its own.
        fired = np.zeros((buffer.rules.most_shots, len(rows)), np.int16)
        while len(playing) and shots < int(buffer.most_shots):
            buffer.now[ROW], buffer.now[SHOT] = rows[playing[0]], shots
            boards = KnownBoards(
                games.take(playing),
                seeds.take(playing),
                self._marks.take(playing, axis=0),
                self._struck.take(playing, axis=0) if buffer.rules.named_hits else None,
                afloat.take(playing),
                fired[:shots],
                playing,
                self._tables.grid.stride,
            )
            asked = perf_counter()
            cells = self._bot.shoot(boards)
            seconds += (perf_counter() - asked) / len(playing)
            if self._budget and seconds > self._budget:
                failures = [over_budget(self._budget, row, shots) for row in rows[playing]]
                playing = playing[:0]
            else:
                failures, playing = self._take_shots(playing, cells, fired[shots], shots)
            shots += 1
            if failures or (len(playing) < len(unchecked) and asked > self._paused + PAUSE_SECONDS):
                self._check_chance(rows[unchecked])
                yield from failures
                yield None
                unchecked, self._paused = playing, perf_counter()
        buffer.shots[rows[playing]], buffer.outcomes[rows[playing]] = shots, Outcome.UNFINISHED
        self._check_chance(rows[unchecked])

    def _take_shots(
        self, playing: Rows, cells: Any, fired: Any, shots: int
    ) -> tuple[list[BotError], Rows]:
        """The failures, and the seats that go on."""
        buffer, seats, going_on = self._buffer, self._seats, playing.copy()
        records = buffer.log, buffer.shots, buffer.outcomes
        left, refusals = self._fire(seats, going_on, cells, fired, shots, *records)
        failures = [
            illegal_shot(buffer, seats.rows[playing[place]], shots, cells[place])
            for place in (seats.refused[:refusals] if refusals else ())
        ]
        return failures, going_on[:left]

    def _check_chance(self, rows: Rows) -> None:
        try:
            self._bot.check_chance()
        except BotError:
            self._buffer.outcomes[rows], self._buffer.now[:] = SHARING, (rows[0], 0)
            raise


@Kernel
def _set_up(seats: Seats, rows: Any, fleets: Any) -> None:
    for seat in range(len(rows)):
        board = at_address(seats.like, seats.boards[seat])
        set_up(board, fleets[rows[seat]])
        seats.rows[seat] = rows[seat]
        _take_note(seats, seat, board)


@Kernel
def _fire(
    shared_seats: Seats,
    playing: Any,
    cells: Any,
    fired: Any,
    shot: int,
    log: Any,
    shots: Any,
    outcomes: Any,
) -> tuple[int, int]:
    """Moves the seats that go on to the front. Returns how many do, and how many were refused.

    A batch's games don't fit in the CPU's cache. So a plain miss is only marked and logged, and
    the referee takes it when it is next needed in that game.
    """
    seats, left, refusals = local(shared_seats), 0, 0
    like, width, height = seats.like, seats.like.rules.width, seats.like.rules.height
    is_last = shot + 1 >= like.rules.most_shots
    for place in range(len(playing)):
        seat, row, column = playing[place], cells[place, 0], cells[place, 1]
        game, index, misses = (
            seats.rows[seat],
            index_of(like, row, column),
            seats.plain_misses[seat],
        )
        playing[left] = seat
        if (
            0 <= row < height
            and 0 <= column < width
            and misses & only(misses, index)
            and not is_last
        ):
            log[game, shot] = fired[seat] = index
            seats.plain_misses[seat] = misses ^ only(misses, index)
            seats.marks[(seat * height + row) * width + column] = _MISS
            left += 1
            continue
        board = at_address(like, seats.boards[seat])
        for missed in range(shots_taken(board.knowledge), shot):
            fire(board.rules, board.secret, board.knowledge, only(misses, log[game, missed]))
        if not may_fire(board, row, column):
            seats.refused[refusals] = place
            refusals += 1
            continue
        log[game, shot] = fired[seat] = index
        take_shot(board, row, column)
        _take_note(seats, seat, board)
        if has_ended(board):
            shots[game], outcomes[game] = shot + 1, outcome_of(board.secret)
        else:
            left += 1
    return left, refusals


@inlined
def _take_note(seats: Seats, seat: int, board: CompiledGame) -> None:
    seats.afloat[seat], seats.plain_misses[seat] = board.knowledge.afloat, plain_misses(board)
