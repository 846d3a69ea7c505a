"""A batched bot's games go a shot at a time together, until each is over."""

import weakref
from functools import partial
from itertools import count
from time import perf_counter

import numpy as np

from simbattle.engine.game import CompiledGame
from simbattle.engine.seats import Seats, fire_together, seat_games
from simbattle.engine.tables import tables_for
from simbattle.errors import BotError
from simbattle.game.outcomes import Outcome
from simbattle.user_bots.calls.batched import BatchShooter, KnownBoards, Seated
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

_batches = count()
"""For `views.games`. None comes twice, so a bot never meets what it kept of an earlier game."""


class BatchedLoop:
    def __init__(self, buffer: GameBuffer, bot: BatchShooter, budget: float | None) -> None:
        self._buffer, self._bot, self._budget = buffer, bot, budget
        self._tables = tables = tables_for(buffer.rules)
        self._marks = np.zeros((BATCH, *buffer.rules.shape), np.uint8)
        self._struck = np.zeros(self._marks.shape, np.int8)
        self._boards = [self._board_at(0)]
        self._seats = seats = Seats(tables, self._boards[0], self._marks, buffer)
        seats.boards[0], buffer.at_once[...] = self._boards[0]._address, BATCH
        # Compiled now, while no clock runs.
        none = np.zeros(0, np.int64)
        self._set_up = seat_games.compiled_for(seats, none, buffer.fleets, buffer.seeds)
        cells = np.zeros((0, 2), np.int64)
        self._fire = partial(fire_together.compiled_for(seats, cells, 0), seats)

    def _board_at(self, seat: int) -> CompiledGame:
        return CompiledGame(self._tables, self._marks[seat].ravel(), self._struck[seat].ravel())

    def _seat(self, rows: Rows) -> Seated:
        buffer, games = self._buffer, len(rows)
        for seat in range(len(self._boards), len(rows)):
            self._boards.append(self._board_at(seat))
            self._seats.boards[seat] = self._boards[seat]._address
            buffer.now[ROW] = rows[seat]  # this is slow, and mustn't look like a hang
        self._set_up(self._seats, rows, buffer.fleets, buffer.seeds)
        buffer.outcomes[rows] = SHARING
        return Seated(
            next(_batches) * BATCH + np.arange(games),
            self._marks[:games],
            self._struck if buffer.rules.named_hits else None,
            self._seats.afloat,
            rows,
            buffer.log,
            self._tables.grid.stride,
        )

    def play(self, rows: Rows) -> Steps:
        self._resume()
        for batch in batches_of(rows):
            yield from self._play_together(batch)
            if perf_counter() > self._paused + PAUSE_SECONDS:
                yield None
                self._resume()

    def _resume(self) -> None:
        self._paused, self._is_resumed = perf_counter(), True

    def _play_together(self, rows: Rows) -> Steps:
        buffer, seated, shots, seconds = self._buffer, self._seat(rows), 0, 0.0
        playing, seeds = self._seats.playing[: len(rows)], self._seats.seeds[: len(rows)]
        # A pause within a batch hands its games over in scraps, so only a slow batch has any.
        unchecked, now, pause_at = rows, buffer.now, perf_counter() + PAUSE_SECONDS
        now[ROW] = rows[0]
        while len(playing) and shots < int(buffer.most_shots):
            now[SHOT], asked = shots, perf_counter()
            cells = self._ask(shots, playing, seeds, seated)
            seconds += (perf_counter() - asked) / len(playing)
            if self._budget and seconds > self._budget:
                left, failures = 0, [over_budget(self._budget, row, shots) for row in rows[playing]]
            else:
                left, refusals = self._fire(cells, shots)
                failures = self._refusals(rows, refusals, shots, cells) if refusals else []
            if left < len(playing):
                playing, seeds = playing[:left], seeds[:left]
                now[ROW] = rows[playing[0]] if left else now[ROW]
            shots += 1
            if failures or (left < len(unchecked) and asked > pause_at):
                self._check_chance(unchecked)
                yield from failures
                yield None
                unchecked, pause_at = rows[playing], perf_counter() + PAUSE_SECONDS
                self._resume()
        buffer.shots[rows[playing]], buffer.outcomes[rows[playing]] = shots, Outcome.UNFINISHED
        self._check_chance(unchecked)

    def _ask(self, shots: int, playing: Rows, seeds: Rows, seated: Seated) -> Rows:
        """The boards are copied only for a bot that keeps its views."""
        boards = KnownBoards(shots, playing, seeds, seated, self._is_resumed)
        kept, self._is_resumed = weakref.ref(boards), False
        try:
            return self._bot.shoot(boards)
        finally:
            del boards
            if outliving := kept():
                outliving.detach()

    def _refusals(self, rows: Rows, count: int, shots: int, cells: Rows) -> list[BotError]:
        refused = self._seats.refused[:count]
        return [illegal_shot(self._buffer, rows[seat], shots, cells[at]) for seat, at in refused]

    def _check_chance(self, rows: Rows) -> None:
        try:
            if not self._is_resumed:
                self._bot.check_chance()
        except BotError:
            self._buffer.outcomes[rows], self._buffer.now[:] = SHARING, (rows[0], 0)
            raise
