"""The ways to account for everything that a player has seen.

An *explanation* lays just the ships that the view calls for: the sunk ones, those on the hits and
those that the numbers count. Every layout that fits the view extends exactly one explanation, by
laying the other ships anywhere on its free cells. Explanations are grown a ship at a time, side by
side. When they outgrow their list, a fair sample is kept and weighted to stand for the rest.
"""

import numpy as np

from simbattle.engine.geometry import around
from simbattle.engine.knowledge import Knowledge
from simbattle.engine.starts import position_at, room_within, starts_within
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.jit.bits import Bits, count, first, has, nothing, only, rest, stride
from simbattle.jit.kernels import inlined, routine
from simbattle.jit.streams import RandomBits, draw, fraction
from simbattle.jit.structs import Struct


class ExplanationList(Struct):
    def __init__(self, tables: Tables, capacity: int) -> None:
        self.size = 0
        self.covered = tables.grid.bits_array(capacity)
        self.free = tables.grid.bits_array(capacity)  # where other ships may lie, hits included
        self.unlaid = np.zeros(capacity, np.int64)  # a bit per ship
        self.weights = np.zeros(capacity)  # how many explanations each stands for
        self.fleets = np.zeros(capacity * len(tables.rules.fleet), np.int16)
        super().__init__(tables.grid)


class Explanations(Struct):
    def __init__(self, tables: Tables, capacity: int) -> None:
        grid, ships = tables.grid, len(tables.rules.fleet)
        self.found = ExplanationList(tables, capacity)
        self.parents = ExplanationList(tables, capacity)
        self.capacity = capacity
        self.thinnings = 0  # none: `found` holds every explanation
        self.key = 0
        self.promise = np.zeros(capacity)
        self.room = np.zeros(ships)  # by ship: about how many positions it has if it is left unlaid
        super().__init__(grid)


@routine
def explain(
    rules: CompiledRules, view: Knowledge, explanations: Explanations, key: RandomBits
) -> None:
    """Fill `explanations.found`. It is empty only if no layout fits, or thinning lost them all."""
    explanations.key, explanations.thinnings = key, 0
    root = explanations.found
    root.size, root.weights[0], root.unlaid[0] = 1, 1.0, (1 << rules.ships) - 1
    unmet, water = _numbers_against_hits(view)
    root.covered[0], root.free[0] = nothing(view.open), view.open & ~water | view.hits
    for ship in range(rules.ships):
        explanations.room[ship] = 1 + room_within(view.open, rules.lengths[ship]) / 2

    hit_so_far, shot = nothing(view.open), 0
    for sinking in range(view.sinking_count):
        while shot <= view.sinkings.shots[sinking]:
            hit_so_far |= only(view.hits, view.fired[shot]) & view.hits
            shot += 1
        _next_generation(explanations)
        for parent in range(explanations.parents.size):
            _lay_sunk_ship(rules, view, explanations, parent, sinking, hit_so_far)

    growing = True
    while growing:
        _next_generation(explanations)
        growing = False
        for parent in range(explanations.parents.size):
            growing |= _lay_called_for_ship(rules, view, explanations, parent, unmet)


@inlined
def _numbers_against_hits(view: Knowledge) -> tuple[Bits, Bits]:
    """The numbers that the hits alone don't meet, and the cells that the others prove water."""
    unmet, numbers = nothing(view.open), view.numbered
    while numbers:
        cell = numbers ^ rest(numbers)
        if view.numbers[first(cell)] != count(around(cell) & view.hits):
            unmet |= cell
        numbers ^= cell
    return unmet, around(view.numbered & ~unmet)


@inlined
def _next_generation(explanations: Explanations) -> None:
    explanations.parents, explanations.found = explanations.found, explanations.parents
    explanations.found.size = 0


@inlined
def _lay_sunk_ship(
    rules: CompiledRules,
    view: Knowledge,
    explanations: Explanations,
    parent: int,
    sinking: int,
    hit_so_far: Bits,
) -> None:
    """It lies through the cell that sank it, on cells that had been hit by then."""
    sinkings, free = view.sinkings, explanations.parents.free[parent]
    within = free & hit_so_far & sinkings.reach[sinking]
    shot = only(free, view.fired[sinkings.shots[sinking]])
    ships = explanations.parents.unlaid[parent] & sinkings.ships[sinking]
    while ships:
        _lay_through(
            rules, view, explanations, parent, first(ships), first(shot), within, shot, free
        )
        ships &= ~rules.alike[first(ships)]


@inlined
def _lay_called_for_ship(
    rules: CompiledRules, view: Knowledge, explanations: Explanations, parent: int, numbers: Bits
) -> bool:
    """Branch on a ship that a hit or a number calls for. False if there is none to lay."""
    covered, unlaid = explanations.parents.covered[parent], explanations.parents.unlaid[parent]
    possible, free, suspects = _read_numbers(
        view, numbers, covered, explanations.parents.free[parent]
    )
    uncovered = view.hits & ~covered
    if not possible or uncovered & ~free:
        return False
    if uncovered:
        suspects = uncovered ^ rest(uncovered)
    if not suspects:
        _add_child(rules, explanations, parent, free)
        return False
    # Had a ship no open cell left, its sinking would have been told, if any is.
    meeting = view.open if rules.shows_sinkings else rules.board
    while suspects:
        cell, ships = first(suspects), unlaid
        while ships:
            _lay_through(rules, view, explanations, parent, first(ships), cell, free, meeting, free)
            ships &= ~rules.alike[first(ships)]
        # Later branches take this cell for water, so that no layout is reached twice.
        free &= ~only(free, cell)
        suspects = rest(suspects)
    return True


@inlined
def _read_numbers(
    view: Knowledge, numbers: Bits, covered: Bits, free: Bits
) -> tuple[bool, Bits, Bits]:
    """Whether the numbers can still be met, the cells left free by those that are, and the
    fewest cells among which one that isn't needs a ship."""
    suspects, fewest = nothing(free), 9
    while numbers:
        neighbours = around(numbers ^ rest(numbers))
        need = np.int64(view.numbers[first(numbers)]) - count(neighbours & (covered | view.hits))
        unknown = neighbours & free & view.open
        if need < 0 or need > count(unknown):
            return False, free, suspects
        if need == 0:
            free &= ~unknown
        elif count(unknown) - need < fewest:
            suspects, fewest = unknown, count(unknown) - need
        numbers = rest(numbers)
    return not suspects or bool(suspects & free), free, suspects & free


@routine
def _lay_through(
    rules: CompiledRules,
    view: Knowledge,
    explanations: Explanations,
    parent: int,
    ship: int,
    cell: int,
    within: Bits,
    meeting: Bits,
    free: Bits,
) -> None:
    """Add a child for each position through `cell` that is all `within` and partly on `meeting`."""
    length = rules.lengths[ship]
    across, down = starts_within(within, length)
    for upright in range(2):
        step, starts = (stride(free), down) if upright else (1, across)
        for start in range(cell, max(-1, cell - length * step), -step):
            if not has(starts, start):
                continue
            position = position_at(rules, ship, start, upright == 1)
            if rules.covers[position] & meeting and _suits_names(rules, view, position, length):
                child = _add_child(rules, explanations, parent, free & ~rules.blocks[position])
                explanations.found.covered[child] |= rules.covers[position]
                explanations.found.unlaid[child] ^= 1 << ship
                explanations.found.fleets[child * rules.ships + ship] = position


@inlined
def _suits_names(rules: CompiledRules, view: Knowledge, position: int, length: int) -> bool:
    """Whether the named hits on a position are of its length, and are all of one ship's."""
    if not rules.named_hits:
        return True
    covers, names = rules.covers[position], 0
    for ship in range(rules.ships):
        if rules.lengths[ship] != length and covers & view.hits_on_length[rules.lengths[ship]]:
            return False
        if covers & view.hits_on[ship]:
            names += 1
            if names > 1 or view.hits_on[ship] & ~covers:
                return False
    return True


@inlined
def _add_child(rules: CompiledRules, explanations: Explanations, parent: int, free: Bits) -> int:
    found = explanations.found
    if found.size == explanations.capacity:
        _thin(rules, explanations)
    _copy(rules, explanations.parents, parent, found, found.size)
    found.free[found.size] = free
    found.size += 1
    return found.size - 1


@inlined
def _copy(
    rules: CompiledRules, source: ExplanationList, index: int, target: ExplanationList, place: int
) -> None:
    target.covered[place], target.free[place] = source.covered[index], source.free[index]
    target.unlaid[place], target.weights[place] = source.unlaid[index], source.weights[index]
    for ship in range(rules.ships):
        target.fleets[place * rules.ships + ship] = source.fleets[index * rules.ships + ship]


@routine
def _thin(rules: CompiledRules, explanations: Explanations) -> None:
    """Keep at most half of the list, the more promising the likelier, without biasing any sum."""
    found, total = explanations.found, 0.0
    for index in range(found.size):
        promise, unlaid = found.weights[index], found.unlaid[index]
        while unlaid:
            ship = first(unlaid)
            promise *= explanations.room[ship] / count(unlaid & rules.alike[ship])
            unlaid = rest(unlaid)
        explanations.promise[index] = promise
        total += promise
    explanations.thinnings += 1
    kept, due = 0, fraction(draw(np.uint64(explanations.key), explanations.thinnings))
    for index in range(found.size):
        chance = min(1.0, explanations.promise[index] / total * (found.size // 2))
        due += chance
        if due >= 1:
            due -= 1
            _copy(rules, found, index, found, kept)
            found.weights[kept] /= chance
            kept += 1
    found.size = kept
