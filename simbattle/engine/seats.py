"""Many games that go a shot at a time together, for a bot that answers them all in one call.

Their referees don't fit in the CPU's cache. So a *plain* shot, which changes nothing but its own
cell, is only marked and logged. A referee catches up when its game next has a shot that isn't.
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
from simbattle.engine.knowledge import shots_taken
from simbattle.engine.referee import fire, outcome_of
from simbattle.engine.sinkings import MAX_OPTIONS
from simbattle.engine.tables import Tables
from simbattle.game.cells import HIT, MISS, OPEN
from simbattle.jit.bits import only
from simbattle.jit.kernels import Kernel, inlined
from simbattle.jit.pointers import at_address
from simbattle.jit.prefetching import prefetch
from simbattle.jit.structs import Struct, local

_OPEN, _MISS, _HIT = map(ord, (OPEN, MISS, HIT))


class Seats(Struct):
    """The games are at seats 0, 1 and so on, by which these arrays go."""

    def __init__(self, tables: Tables, like: CompiledGame, marks: Any) -> None:
        seats, ships = len(marks), len(tables.rules.fleet)
        self.like = like
        self.boards = np.zeros(seats, np.int64)  # their addresses
        self.rows = np.zeros(seats, np.int64)  # where the caller keeps each game's record
        self.afloat = np.zeros(seats, np.int64)
        self.marks = marks.ravel()
        self.ship_at = np.zeros(marks.size, np.uint8)  # numbered as in `Secret`
        self.plain_left = np.zeros(seats * (ships + 1), np.int16)  # at the water and at each ship
        # These are by place among those that were playing, or list such places.
        self.has_left = np.zeros(seats, np.uint8)
        self.refereed = np.zeros(seats, np.int64)
        self.refused = np.zeros(seats, np.int64)
        super().__init__(tables.grid)


@Kernel
def seat_games(shared: Seats, rows: Any, fleets: Any) -> None:
    seats, rules = local(shared), local(shared.like.rules)
    for seat in range(len(rows)):
        board = at_address(seats.like, seats.boards[seat])
        set_up(board, fleets[rows[seat]])
        seats.rows[seat], seats.afloat[seat] = rows[seat], board.knowledge.afloat
        ship_at, first_index = board.secret.ship_at, index_of(board, 1, 0)
        for row in range(rules.height):
            place = (seat * rules.height + row) * rules.width
            for column in range(rules.width):
                seats.ship_at[place + column] = ship_at[row * first_index + column]
        water = seat * (rules.ships + 1)
        seats.plain_left[water] = 0 if rules.shows_numbers else rules.height * rules.width
        for ship in range(rules.ships):
            seats.plain_left[water + 1 + ship] = 0 if rules.named_hits else rules.lengths[ship] - 1


@Kernel
def fire_together(
    shared: Seats,
    playing: Any,
    cells: Any,
    fired: Any,
    shot: int,
    log: Any,
    shots: Any,
    outcomes: Any,
) -> tuple[int, int]:
    """A shot in each game. Returns how many games have left, and how many of those were refused."""
    seats, leaving, refusals = local(shared), 0, 0
    turns = _take_plain_shots(seats, playing, cells, fired, shot, log)
    for turn in range(turns):
        _fetch(at_address(seats.like, seats.boards[playing[seats.refereed[turn]]]))
    for turn in range(turns):
        place = seats.refereed[turn]
        seat, row, column = playing[place], cells[place, 0], cells[place, 1]
        board, game = at_address(seats.like, seats.boards[seat]), seats.rows[seat]
        rules, secret, view = board.rules, board.secret, board.knowledge
        if not may_fire(board, row, column):
            seats.refused[refusals], seats.has_left[place] = place, True
            leaving, refusals = leaving + 1, refusals + 1
            continue
        for plain in range(shots_taken(view), shot):
            fire(rules, secret, view, only(rules.board, log[game, plain]))
        log[game, shot] = fired[shot, seat] = index_of(board, row, column)
        take_shot(board, row, column)
        seats.afloat[seat] = view.afloat
        if has_ended(board):
            shots[game], outcomes[game] = shot + 1, outcome_of(secret)
            seats.has_left[place], leaving = True, leaving + 1
    return leaving, refusals


@inlined
def _take_plain_shots(
    seats: Seats, playing: Any, cells: Any, fired: Any, shot: int, log: Any
) -> int:
    """Lists the others in `refereed`, and returns how many they are."""
    rules, others = local(seats.like.rules), 0
    width, height, is_last = rules.width, rules.height, shot + 1 >= rules.most_shots
    for place in range(len(playing)):
        seat, row, column = playing[place], cells[place, 0], cells[place, 1]
        cell, seats.has_left[place] = (seat * height + row) * width + column, False
        if 0 <= row < height and 0 <= column < width and seats.marks[cell] == _OPEN and not is_last:
            ship = seats.ship_at[cell]
            if seats.plain_left[seat * (rules.ships + 1) + ship]:
                seats.plain_left[seat * (rules.ships + 1) + ship] -= 1
                seats.marks[cell] = _HIT if ship else _MISS
                log[seats.rows[seat], shot] = fired[shot, seat] = index_of(seats.like, row, column)
                continue
        seats.refereed[others] = place
        others += 1
    return others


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
    prefetch(sinkings.options, view.sinking_count * MAX_OPTIONS)
