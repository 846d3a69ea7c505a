"""The fewest misses in which a set of layouts can be sunk, by branch and bound.

Every game has the same hits, so only misses count, each times the weight of its layout. A position
is the layouts that still fit, and the open cells. Positions are remembered by a 64-bit hash, which
mirror images share.
"""

from typing import Any

import numpy as np

from simbattle.exact.optimal.layouts import BYTES, Layouts
from simbattle.jit.bits import first, rest
from simbattle.jit.grid import Grid
from simbattle.jit.kernels import Kernel, inlined, routine
from simbattle.jit.routines import recursive
from simbattle.jit.streams import draw
from simbattle.jit.structs import Struct

UNBOUNDED = 1 << 61
_FIRST_SLOTS = 1 << 14
_signed: Any = np.int64


class MemoFull(Exception):
    """Call `grow`, and ask again: nothing that was worked out is lost."""


class Solver(Struct):
    """Each depth has a row in the arrays. A position's layouts are a stretch of its row."""

    def __init__(self, layouts: Layouts, grid: Grid) -> None:
        depths = layouts.cell_count + layouts.ship_count + 2
        self.layouts = layouts
        self.first_shot = 0
        self.members = np.zeros(depths * layouts.count, np.int64)
        self.group_ends = np.zeros(depths * layouts.count, np.int64)
        self.group_misses = np.zeros(depths * layouts.count, np.int64)
        self.labels = np.zeros(layouts.count, np.int64)
        self.hit_weights = np.zeros(depths * layouts.cell_count, np.int64)  # by cell
        self.shots = np.zeros(depths * layouts.cell_count, np.int64)  # the likeliest first
        self.implied = np.zeros(layouts.cell_count, np.int64)
        # Pairs: a hash, then twice a lower bound, plus one if that is exact.
        self.memo = np.zeros(2 * _FIRST_SLOTS, np.int64)
        self.slots = _FIRST_SLOTS
        self.remembered = 0
        super().__init__(grid)

    def best_shot(self, members: list[int], open_cells: int) -> int:
        self.members[: len(members)] = members
        _solve(self, len(members), open_cells)
        return self.first_shot

    def grow(self) -> None:
        old, self.slots = self.memo, 2 * self.slots
        self.memo = np.zeros(2 * self.slots, np.int64)
        _refill(self, old)


@Kernel
def _solve(solver: Solver, members: int, open_cells: int) -> int:
    return _fewest_misses(solver, _signed(0), _signed(0), members, open_cells, _signed(UNBOUNDED))


@recursive
def _fewest_misses(
    solver: Solver, depth: int, start: int, stop: int, open_cells: int, limit: int
) -> int:
    """Exact if that is below `limit`; otherwise a lower bound that isn't."""
    layouts, below = solver.layouts, (depth + 1) * solver.layouts.count
    live, afloat, weight = _survey(solver, start, stop, open_cells)
    if depth and (not live or stop - start == 1):
        return 0
    slot = _slot(solver, _hash(solver, start, stop, open_cells, live, afloat))
    bound = solver.memo[slot] >> 1
    if depth and solver.memo[slot] and (solver.memo[slot] & 1 or bound >= limit):
        return bound

    if depth and not solver.memo[slot] and afloat > 1 and not layouts.shows_numbers:
        # Being told where one ship lies can't do harm.
        groups, begin = _split_by_ship(solver, start, stop, open_cells, below), below
        for group in range(below, below + groups):
            end, ship = solver.group_ends[group], _first_afloat(solver, begin, open_cells)
            bound += _fewest_misses(
                solver, depth + 1, begin, end, open_cells & ~ship, _signed(UNBOUNDED)
            )
            begin = end
        solver.memo[slot] = 2 * bound + (groups == 1)
        if groups == 1 or bound >= limit:
            return bound

    row = depth * layouts.cell_count
    shots = _list_shots(solver, row, start, stop, open_cells, live, afloat)
    bound = max(bound, _misses_before_a_hit(solver, row, shots, weight))
    best = bound if bound >= limit else UNBOUNDED
    for rank in range(row, row + shots):
        if best <= bound:
            break
        cell, target = solver.shots[rank], min(best, limit)
        misses = weight - solver.hit_weights[row + cell]
        groups = _split_by_answer(solver, start, stop, open_cells, cell, below)
        if groups == 1 and misses == weight:
            continue
        # The quick bound of each answer comes first, and may spare the search of all.
        for thorough in range(2):
            begin = below
            for group in range(below, below + groups):
                if misses >= target:
                    break
                enough = _signed(0)
                if thorough:
                    misses -= solver.group_misses[group]
                    enough = target - misses
                end, still_open = solver.group_ends[group], _after(solver, begin, open_cells, cell)
                solver.group_misses[group] = _fewest_misses(
                    solver, depth + 1, begin, end, still_open, enough
                )
                misses, begin = misses + solver.group_misses[group], end
        if misses < best:
            best = misses
            if depth == 0:
                solver.first_shot = cell
    solver.memo[slot] = 2 * max(best, bound) + (best < limit)
    return max(best, bound)


@inlined
def _survey(solver: Solver, start: int, stop: int, open_cells: int) -> tuple[int, int, int]:
    """The open cells where a ship may be, the most ships that may be afloat, and the weight."""
    layouts, live, most_afloat, weight = solver.layouts, 0, 0, 0
    for member in range(start, stop):
        layout, afloat = solver.members[member], 0
        for ship in range(layouts.ship_count):
            afloat += layouts.ships[layout * layouts.ship_count + ship] & open_cells != 0
        live |= layouts.cells[layout]
        most_afloat, weight = max(most_afloat, afloat), weight + layouts.weights[layout]
    return live & open_cells, most_afloat, weight


@inlined
def _hash(solver: Solver, start: int, stop: int, open_cells: int, live: int, afloat: int) -> int:
    layouts, least, symmetry = solver.layouts, UNBOUNDED, 0
    cells = open_cells if layouts.shows_numbers else live
    for each in range(layouts.symmetries):
        image = 0
        for place in range((layouts.cell_count + 7) // 8):
            image |= layouts.images[(each * BYTES + place) * 256 + (cells >> 8 * place & 255)]
        if image < least:
            least, symmetry = image, each
    key = draw(least, 1)
    for member in range(start, stop):
        layout = solver.members[member]
        mirrored = symmetry * layouts.count + layout
        if afloat > 1 or layouts.shows_numbers:
            key += layouts.identities[mirrored]
        else:  # of the last ship only its open cells matter, so many more positions are alike
            key += draw(layouts.cells[mirrored] & least, 0) * np.uint64(layouts.weights[layout])
    return _signed(key) | 1


@inlined
def _slot(solver: Solver, key: int) -> int:
    """Where the memo has the position's bound, which is 0 if it is new."""
    slot = _find(solver, key)
    if not solver.memo[slot]:
        if 4 * solver.remembered >= 3 * solver.slots:
            raise MemoFull
        solver.memo[slot] = key
        solver.remembered += 1
    return slot + 1


@inlined
def _find(solver: Solver, key: int) -> int:
    last = 2 * solver.slots - 2
    slot = key >> 16 & last
    while solver.memo[slot] and solver.memo[slot] != key:
        slot = slot + 2 & last
    return slot


@Kernel
def _refill(solver: Solver, old: Any) -> None:
    for entry in range(0, len(old), 2):
        if old[entry]:
            slot = _find(solver, old[entry])
            solver.memo[slot], solver.memo[slot + 1] = old[entry], old[entry + 1]


@routine
def _list_shots(
    solver: Solver, row: int, start: int, stop: int, open_cells: int, live: int, afloat: int
) -> int:
    """Fill the row's `hit_weights` and `shots`, and return how many shots are worth trying."""
    layouts, weights, implied = solver.layouts, solver.hit_weights, solver.implied
    for cell in range(layouts.cell_count):
        weights[row + cell], implied[cell] = 0, live
    for member in range(start, stop):
        layout = solver.members[member]
        cells = layouts.cells[layout] & open_cells
        while cells:
            weights[row + first(cells)] += layouts.weights[layout]
            implied[first(cells)] &= layouts.cells[layout]
            cells = rest(cells)
    # A cell that is hit whenever another is can go before it, so a sure hit goes before all.
    # That fails where the order changes what is told: by a number, or by which shot sinks a ship.
    in_any_order = not layouts.shows_numbers and (afloat == 1 or not layouts.sinkings_leave_doubt)
    cells, shots = open_cells if layouts.shows_numbers else live, 0
    while cells:
        cell, cells = first(cells), rest(cells)
        rivals = implied[cell] & ~(1 << cell) if in_any_order else 0
        while (
            rivals and first(rivals) > cell and weights[row + first(rivals)] == weights[row + cell]
        ):
            rivals = rest(rivals)
        if not rivals:
            rank, shots = row + shots, shots + 1
            while rank > row and weights[row + solver.shots[rank - 1]] < weights[row + cell]:
                solver.shots[rank], rank = solver.shots[rank - 1], rank - 1
            solver.shots[rank] = cell
    return shots


@inlined
def _misses_before_a_hit(solver: Solver, row: int, shots: int, weight: int) -> int:
    """At best, the likeliest cells share no layout. Numbers could steer all but the first."""
    misses = 0
    for rank in range(row, row + (1 if solver.layouts.shows_numbers else shots)):
        weight -= solver.hit_weights[row + solver.shots[rank]]
        misses += max(weight, 0)
    return misses


@inlined
def _first_afloat(solver: Solver, member: int, open_cells: int) -> int:
    layouts = solver.layouts
    ships = solver.members[member] * layouts.ship_count
    for ship in range(ships, ships + layouts.ship_count):
        if layouts.ships[ship] & open_cells:
            return layouts.ships[ship]
    return 0


@inlined
def _shot(layouts: Layouts, layout: int, open_cells: int, cell: int) -> int:
    place = layout * layouts.cell_count + cell
    return 2 * place + (layouts.ship_at[place] & open_cells == 1 << cell)


@inlined
def _after(solver: Solver, member: int, open_cells: int, cell: int) -> int:
    layouts = solver.layouts
    return open_cells & ~layouts.closes[_shot(layouts, solver.members[member], open_cells, cell)]


@routine
def _split_by_ship(solver: Solver, start: int, stop: int, open_cells: int, row: int) -> int:
    for member in range(start, stop):
        ship = _first_afloat(solver, member, open_cells)
        solver.labels[member - start] = _with_ending(solver, member, ship, open_cells & ~ship)
    return _group(solver, start, stop, row)


@routine
def _split_by_answer(
    solver: Solver, start: int, stop: int, open_cells: int, cell: int, row: int
) -> int:
    layouts = solver.layouts
    for member in range(start, stop):
        layout = solver.members[member]
        shot = _shot(layouts, layout, open_cells, cell)
        label, numbered = layouts.answers[shot], layouts.numbers[shot] & open_cells
        if layouts.named_hits:  # a name tells which earlier hits were on the same ship
            label = _signed(draw(label, layouts.ship_at[shot >> 1] & ~open_cells))
        while numbered:  # opened water shows what a miss there would
            miss = _shot(layouts, layout, open_cells, first(numbered))
            label, numbered = _signed(draw(label, layouts.answers[miss])), rest(numbered)
        solver.labels[member - start] = _with_ending(solver, member, label, open_cells ^ 1 << cell)
    return _group(solver, start, stop, row)


@inlined
def _with_ending(solver: Solver, member: int, label: int, open_cells: int) -> int:
    """A game that ends is told apart from one that goes on, even if no sinking is announced."""
    return 2 * label + (solver.layouts.cells[solver.members[member]] & open_cells == 0)


@inlined
def _group(solver: Solver, start: int, stop: int, row: int) -> int:
    """Copy the members to `row`, those with one label together, and return how many groups."""
    labels, members, groups, done = solver.labels, solver.members, 0, 0
    for place in range(stop - start):
        members[row + place] = members[start + place]
    while done < stop - start:
        wanted = labels[done]
        for place in range(done, stop - start):
            if labels[place] == wanted:
                labels[place] = labels[done]
                members[row + place], members[row + done] = (
                    members[row + done],
                    members[row + place],
                )
                done += 1
        solver.group_ends[row + groups], groups = row + done, groups + 1
    return groups
