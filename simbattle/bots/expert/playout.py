"""Playing a position to its end in many layouts at once, to see how many misses that takes.

Layouts that have given the same answers so far form a *group*, and get the same next shot, which
the policy chooses from that group's odds. Each answer splits a group, until one layout is left.
"""

import numpy as np

from simbattle.bots.expert.playout_policy import PlayoutPolicy, score_cells
from simbattle.engine.geometry import around, kept_clear
from simbattle.engine.referee import told_of_sinking
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.exact.sampling import Sampler
from simbattle.jit.bits import Bits, count, end, first, nothing, only, rest
from simbattle.jit.kernels import inlined, routine
from simbattle.jit.lanes import filled, highest, load, store
from simbattle.jit.streams import draw
from simbattle.jit.structs import Struct

WHOLE = 1 << 30
"""About what the layouts' weights add up to."""
FEW = 4
"""A group of up to this many gets the likeliest cell, which is quicker and about as good."""


class Playout(Struct):
    def __init__(self, tables: Tables, layouts: Sampler) -> None:
        grid, capacity = tables.grid, layouts.wanted + 1
        self.policy = PlayoutPolicy(tables)
        self.layouts = layouts
        self.weights = np.zeros(capacity, np.uint32)
        self.shortest = grid.bits_array(capacity)  # the cells of a layout's shortest ships
        # A group is a stretch of `order`. Each layout's last answer lies beside it, as a hash.
        self.order = np.zeros(capacity, np.uint32)
        self.answers = np.zeros(capacity, np.int64)
        # The groups that are put off, and the cells that are open in each.
        self.groups = 0
        self.starts = np.zeros(capacity, np.int64)
        self.stops = np.zeros(capacity, np.int64)
        self.open = grid.bits_array(capacity)
        super().__init__(grid)


@routine
def prepare(rules: CompiledRules, playout: Playout, open_cells: Bits) -> None:
    """Call this once `playout.layouts` is filled."""
    layouts, total = playout.layouts, 0.0
    for layout in range(layouts.size):
        # Even where no sinking is told, the game's going on shows that a ship is afloat.
        if not layouts.cells[layout] & open_cells:
            layouts.weights[layout] = 0
        total += layouts.weights[layout]
    for layout in range(layouts.size):
        weight = layouts.weights[layout]
        playout.weights[layout] = 1 + weight / total * WHOLE if weight else 0
        playout.order[layout], playout.shortest[layout] = layout, nothing(open_cells)
        for ship in range(first(rules.alike[rules.ships - 1]), rules.ships):
            playout.shortest[layout] |= rules.covers[layouts.fleets[layout * rules.ships + ship]]


@routine
def play_out(rules: CompiledRules, playout: Playout, open_cells: Bits, opening: Bits) -> int:
    """The misses to come, summed by weight. The first shot is at `opening`, if that has a cell."""
    for layout in range(playout.layouts.size):
        playout.order[layout] = layout  # back in the order that is quickest to read
    misses = _play_group(rules, playout, 0, playout.layouts.size, open_cells, opening)
    while playout.groups:
        playout.groups -= 1
        start, stop = playout.starts[playout.groups], playout.stops[playout.groups]
        open_cells = playout.open[playout.groups]
        middle = _split(playout, start, stop)
        if middle == start:
            misses += _play_group(rules, playout, start, stop, open_cells, nothing(opening))
        else:
            _put_off(playout, start, middle, open_cells)
            _put_off(playout, middle, stop, open_cells)
    return misses


@routine
def _play_group(
    rules: CompiledRules, playout: Playout, start: int, stop: int, open_cells: Bits, target: Bits
) -> int:
    """Fire for as long as the layouts that are missed stay together, and put the others off."""
    cells, order, misses = playout.layouts.cells, playout.order, 0
    is_large = stop - start > FEW
    left = add_up_heat(playout, start, stop, open_cells, is_large)
    while stop - start > 1:
        if not target:
            heat = load(playout.policy.heat)
            sure = heat == left
            if not open_cells & ~(sure | (heat == 0)):
                break
            if sure:
                _note_hits(rules, playout, start, stop, open_cells, sure)
                break
            is_large = stop - start > FEW
            if is_large:
                score_cells(playout.policy, target, highest(heat), left)
                heat = load(playout.policy.scores)
            target = only(target, first(heat == highest(heat)))
        missed = start
        for place in range(start, stop):
            layout = order[place]
            order[place], order[missed] = order[missed], layout
            missed += bool(cells[layout] & target)
        _note_hits(rules, playout, start, missed, open_cells, target)
        if rules.shows_numbers:
            return _note_numbers(playout, missed, stop, open_cells, target)
        left -= _add_heat(playout, start, missed, open_cells, is_large, -1)
        misses += left
        start, open_cells, target = missed, open_cells ^ target, nothing(target)
    return misses


@inlined
def add_up_heat(playout: Playout, start: int, stop: int, open_cells: Bits, is_large: bool) -> int:
    """Give the policy a group's heat, and return the group's weight."""
    zeros = filled(nothing(open_cells), np.uint32(0))
    store(playout.policy.heat, zeros)
    if is_large:
        store(playout.policy.shortest_heat, zeros)
    return _add_heat(playout, start, stop, open_cells, is_large, 1)


@inlined
def _add_heat(
    playout: Playout, start: int, stop: int, open_cells: Bits, is_large: bool, sign: int
) -> int:
    """Add some layouts to the policy's heat, or take them off, and return their weight."""
    policy, order, weights, total = playout.policy, playout.order, playout.weights, 0
    heat, cells = load(policy.heat), playout.layouts.cells
    for place in range(start, stop):
        heat += filled(cells[order[place]] & open_cells, np.uint32(sign * weights[order[place]]))
        total += weights[order[place]]
    store(policy.heat, heat)
    if is_large:
        heat, cells = load(policy.shortest_heat), playout.shortest
        for place in range(start, stop):
            weight = np.uint32(sign * weights[order[place]])
            heat += filled(cells[order[place]] & open_cells, weight)
        store(policy.shortest_heat, heat)
    return total


@routine
def _note_hits(
    rules: CompiledRules, playout: Playout, start: int, stop: int, open_cells: Bits, hits: Bits
) -> None:
    """Note what these hits tell in each layout of a group, and put it off."""
    if stop - start <= 1:
        return
    layouts, still_open = playout.layouts, open_cells ^ hits
    for place in range(start, stop):
        layout = playout.order[place]
        cells = layouts.cells[layout]
        answer = np.int64(not cells & still_open)  # the game is over
        for ship in range(rules.ships):
            position = layouts.fleets[layout * rules.ships + ship]
            if rules.covers[position] & hits:
                answer ^= _answer_hash(rules, cells, ship, position, hits, still_open)
        playout.answers[place] = answer
    _put_off(playout, start, stop, still_open)


@inlined
def _note_numbers(playout: Playout, start: int, stop: int, open_cells: Bits, miss: Bits) -> int:
    """Note what a miss shows in each layout of a group, put it off, and return its weight."""
    cells, neighbours, total = playout.layouts.cells, around(miss), 0
    for place in range(start, stop):
        playout.answers[place] = count(cells[playout.order[place]] & neighbours)
        total += playout.weights[playout.order[place]]
    _put_off(playout, start, stop, open_cells ^ miss)
    return total


@inlined
def _answer_hash(
    rules: CompiledRules, cells: Bits, ship: int, position: int, hits: Bits, still_open: Bits
) -> np.int64:
    """A hash of what the referee tells of a ship that these hits strike, in the cells' order.

    Asking the referee itself would take a `Knowledge` for each layout, and so gigabytes. The tests
    hold playouts to the referee's games.

    It doesn't follow `zeros_open`, so it may count on a number from water that a zero has closed.
    """
    covers, length, told = rules.covers[position], rules.lengths[ship], np.uint64(0)
    named = covers & ~still_open if rules.named_hits else nothing(cells)
    while named:
        told, named = draw(draw(told, length), first(named)), rest(named)
    if rules.shows_sinkings and not covers & still_open:
        told_length, told_position = told_of_sinking(rules, length, position)
        told = draw(draw(draw(told, end(covers & hits)), told_length), told_position)
        if rules.numbers_opened_water:
            water = kept_clear(rules, covers) & still_open
            while water:
                told, water = draw(told, count(cells & around(water ^ rest(water)))), rest(water)
    return np.int64(told)


@inlined
def _put_off(playout: Playout, start: int, stop: int, open_cells: Bits) -> None:
    if stop - start > 1:
        playout.starts[playout.groups], playout.stops[playout.groups] = start, stop
        playout.open[playout.groups] = open_cells
        playout.groups += 1


@inlined
def _split(playout: Playout, start: int, stop: int) -> int:
    """Part the layouts by a bit in which their answers differ. Returns `start` if none does."""
    order, answers, differing = playout.order, playout.answers, 0
    for place in range(start, stop):
        differing |= answers[place] ^ answers[start]
    if not differing:
        return start
    bit, middle = differing & -differing, start
    for place in range(start, stop):
        layout, answer = order[place], answers[place]
        order[place], answers[place] = order[middle], answers[middle]
        order[middle], answers[middle] = layout, answer
        middle += answer & bit != 0
    return middle
