"""Many games that go a shot at a time together, for a bot that answers them all in one call.

Their referees don't fit in the CPU's cache, so each is visited only for a shot that isn't plain.
"""

from typing import Any

import numpy as np

from simbattle.engine.game import (
    CompiledGame,
    has_ended,
    index_of,
    may_fire,
    set_up,
    take_shot,
)
from simbattle.engine.plain_shots import allow_plain_shots, catch_up
from simbattle.engine.referee import outcome_of
from simbattle.engine.tables import Tables
from simbattle.game.cells import HIT, MISS, OPEN
from simbattle.jit.kernels import Kernel, inlined, routine
from simbattle.jit.pointers import at_address
from simbattle.jit.prefetching import prefetch
from simbattle.jit.structs import Struct, local

_OPEN, _MISS, _HIT = map(ord, (OPEN, MISS, HIT))
_LEFT = -1  # in place of a seat


class Seats(Struct):
    """The games are at seats 0, 1 and so on, by which these arrays go."""

    def __init__(self, tables: Tables, like: CompiledGame, marks: Any, records: Any) -> None:
        """`records` has the `seeds`, `log`, `shots` and `outcomes`, with a row for each game."""
        seats, ships = len(marks), len(tables.rules.fleet)
        self.like = like
        self.boards = np.zeros(seats, np.int64)  # their addresses
        self.rows = np.zeros(seats, np.int64)
        self.afloat = np.zeros(seats, np.int64)
        self.marks = marks.ravel()
        self.ship_at = np.zeros(marks.size, np.uint8)  # numbered as in `Secret`
        self.plain_left = np.zeros(seats * (ships + 1), np.int16)
        # The seats in play come first, in order. The arrays after it are by place in it, or list
        # such places.
        self.playing = np.zeros(seats, np.int64)
        self.seeds = np.zeros(seats, np.int64)
        self.refereed = np.zeros(seats, np.int64)
        # Each refusal's seat, and its place in the answer.
        self.refused = np.zeros((seats, 2), np.int64)
        self.log, self.shots, self.outcomes = records.log.ravel(), records.shots, records.outcomes
        super().__init__(tables.grid)


@Kernel
def seat_games(shared: Seats, rows: Any, fleets: Any, seeds: Any) -> None:
    seats, rules = local(shared), local(shared.like.rules)
    for seat in range(len(rows)):
        board = at_address(seats.like, seats.boards[seat])
        set_up(board, fleets[rows[seat]])
        seats.rows[seat], seats.afloat[seat] = rows[seat], board.knowledge.afloat
        seats.playing[seat], seats.seeds[seat] = seat, seeds[rows[seat]]
        ship_at = board.secret.ship_at
        for row in range(rules.height):
            place = (seat * rules.height + row) * rules.width
            for column in range(rules.width):
                seats.ship_at[place + column] = ship_at[index_of(board, row, column)]
        allow_plain_shots(rules, seats.plain_left, seat * (rules.ships + 1))


@Kernel
def fire_together(shared: Seats, cells: Any, shot: int) -> tuple[int, int]:
    """A shot in each game in play. Returns how many go on, and how many were refused."""
    seats, refusals, leaving = local(shared), 0, False
    turns = _take_plain_shots(shared, cells, shot)
    for turn in range(turns):
        _fetch(at_address(seats.like, seats.boards[seats.playing[seats.refereed[turn]]]))
    for turn in range(turns):
        place = seats.refereed[turn]
        seat, row, column = seats.playing[place], cells[place, 0], cells[place, 1]
        board, game = at_address(seats.like, seats.boards[seat]), seats.rows[seat]
        if not may_fire(board, row, column):
            seats.refused[2 * refusals], seats.refused[2 * refusals + 1] = seat, place
            seats.playing[place], leaving, refusals = _LEFT, True, refusals + 1
            continue
        catch_up(board, seats.log, game * board.rules.most_shots, shot)
        seats.log[game * board.rules.most_shots + shot] = index_of(board, row, column)
        take_shot(board, row, column)
        seats.afloat[seat] = board.knowledge.afloat
        if has_ended(board):
            seats.shots[game], seats.outcomes[game] = shot + 1, outcome_of(board.secret)
            seats.playing[place], leaving = _LEFT, True
    return _close_up(seats, len(cells)) if leaving else len(cells), refusals


@routine
def _take_plain_shots(shared: Seats, cells: Any, shot: int) -> int:
    """Lists the others in `refereed`, and returns how many they are."""
    seats, rules, others = local(shared), local(shared.like.rules), 0
    width, height, is_last = rules.width, rules.height, shot + 1 >= rules.most_shots
    for place in range(len(cells)):
        seat, row, column = seats.playing[place], cells[place, 0], cells[place, 1]
        cell = (seat * height + row) * width + column
        if 0 <= row < height and 0 <= column < width and seats.marks[cell] == _OPEN and not is_last:
            ship = seats.ship_at[cell]
            if seats.plain_left[seat * (rules.ships + 1) + ship]:
                seats.plain_left[seat * (rules.ships + 1) + ship] -= 1
                seats.marks[cell] = _HIT if ship else _MISS
                index = index_of(seats.like, row, column)
                seats.log[seats.rows[seat] * rules.most_shots + shot] = index
                continue
        seats.refereed[others] = place
        others += 1
    return others


@inlined
def _close_up(seats: Seats, places: int) -> int:
    """Drop the seats that have left, and return how many remain."""
    kept = 0
    for place in range(places):
        seat = seats.playing[place]
        seats.playing[kept], seats.seeds[kept] = seat, seats.seeds[place]
        kept += seat != _LEFT
    return kept


@inlined
def _fetch(board: CompiledGame) -> None:
    """What a sinking needs. Asked for together, the games' memory comes far sooner."""
    secret, view, sinkings = board.secret, board.knowledge, board.knowledge.sinkings
    for line in range(2):
        prefetch(secret.ship_at, 64 * line)
        prefetch(secret.covers, 4 * line)
        prefetch(view.fired, view.shots + 32 * line)
    prefetch(secret.positions, 0)
    prefetch(sinkings.shots, 0)
    prefetch(sinkings.ships, 0)
    prefetch(sinkings.reach, 0)
    prefetch(sinkings.option_counts, 0)
    prefetch(sinkings.options, view.sinking_count)
