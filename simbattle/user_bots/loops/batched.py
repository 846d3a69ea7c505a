"""A batched bot's games go a shot at a time together, until each is over."""

from functools import partial
from itertools import count
from time import perf_counter

import numpy as np

from simbattle.engine.game import CompiledGame
from simbattle.engine.seats import Seats, fire_together, seat_games
from simbattle.engine.tables import tables_for
from simbattle.errors import BotError
from simbattle.game.outcomes import Outcome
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

_batches = count()
"""For `views.games`. None comes twice, so a bot never meets what it kept of an earlier game."""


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
        none, fired = np.zeros(0, np.int64), np.zeros((0, 0), np.int16)
        self._set_up = seat_games.compiled_for(seats, none, buffer.fleets)
        records = buffer.log, buffer.shots, buffer.outcomes
        arguments = none, np.zeros((0, 2), np.int64), fired, 0, *records
        self._fire = partial(fire_together.compiled_for(seats, *arguments), seats)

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
        buffer, seats, shots, seconds = self._buffer, self._seats, 0, 0.0
        self._seat(rows)
        playing = unchecked = np.arange(len(rows))
        first_number, seeds = next(_batches) * BATCH, buffer.seeds[rows]
        afloat, has_left = seats.afloat[: len(rows)], seats.has_left
        # A bot may keep its views, so each batch has a log of its own.
        fired = np.zeros((buffer.rules.most_shots, len(rows)), np.int16)
        records = buffer.log, buffer.shots, buffer.outcomes
        while len(playing) and shots < int(buffer.most_shots):
            buffer.now[ROW], buffer.now[SHOT] = rows[playing[0]], shots
            boards = KnownBoards(
                first_number,
                seeds,
                self._marks.take(playing, axis=0),
                self._struck.take(playing, axis=0) if buffer.rules.named_hits else None,
                afloat.copy(),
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
                leaving, refusals = self._fire(playing, cells, fired, shots, *records)
                failures = [
                    illegal_shot(buffer, rows[playing[place]], shots, cells[place])
                    for place in (seats.refused[:refusals] if refusals else ())
                ]
                if leaving:
                    stays = ~has_left[: len(playing)].view(bool)
                    playing, seeds = playing[stays], seeds[stays]
            shots += 1
            if failures or (len(playing) < len(unchecked) and asked > self._paused + PAUSE_SECONDS):
                self._check_chance(rows[unchecked])
                yield from failures
                yield None
                unchecked, self._paused = playing, perf_counter()
        buffer.shots[rows[playing]], buffer.outcomes[rows[playing]] = shots, Outcome.UNFINISHED
        self._check_chance(rows[unchecked])

    def _check_chance(self, rows: Rows) -> None:
        try:
            self._bot.check_chance()
        except BotError:
            self._buffer.outcomes[rows], self._buffer.now[:] = SHARING, (rows[0], 0)
            raise
