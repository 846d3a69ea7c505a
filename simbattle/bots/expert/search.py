"""What each cell is worth in the search for the ships not yet hit.

The likeliest cell is not the best: a game lasts until its last ship is found, so a shot should
also leave the rest of the board cheap to cover. The weights were fitted by playing games with
each weight shifted at random, on the 10×10 board with the fleet 5,4,3,3,2.
"""

import numpy as np

from simbattle.bots.expert.likelihood import Likelihood, weigh_positions
from simbattle.engine.geometry import kept_clear
from simbattle.engine.knowledge import Knowledge
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.jit.bits import Bits, count, first, rest, size, stride
from simbattle.jit.kernels import inlined, routine
from simbattle.jit.structs import Struct, local

# How much less a ship counts for each cell that it is longer than the shortest.
_LONGER_IF_APART, _LONGER_IF_TOUCHING = 0.3, 0.7
# For a position: how far an unlikely one counts like the others, since all must be covered, and
# the gain for having one cell much hotter than its others.
_EVENNESS, _PEAK = 0.35, 1.4
# For a cell: lying on diagonals that the shortest ship can't avoid, and being crossed by many of
# that ship's positions. Both matter more as the game goes on.
_LATTICE, _LATTICE_BY_LATENESS = 0.32, 0.28
_CROSSINGS, _CROSSINGS_BY_LATENESS = 0.16, 0.38
# For a cell, from each cell nearby. They keep the shots in step, and off the very edge.
_OFFSETS = (0, 1), (1, 1), (0, 2), (1, 2)
_NEAR_HEAT = 0.12, -0.03, 0.15, 0.01
_NEAR_CLOSED = -0.13, 0.055, 0.0, 0.015
_NEAR_OUTSIDE = -0.12, 0.0, -0.05, 0.0
_NEARBY = np.array(
    [
        (down, across, kind)
        for kind, offset in enumerate(_OFFSETS)
        for down in range(-2, 3)
        for across in range(-2, 3)
        if tuple(sorted((abs(down), abs(across)))) == offset
    ]
)
_REACH = 2  # of the offsets


class SearchValues(Struct):
    def __init__(self, tables: Tables) -> None:
        cells = tables.grid.size
        self.likelihood = Likelihood(tables)
        self.worth = np.zeros(cells)  # the result, from 0 to 1
        self.heat = np.zeros(cells)  # the odds of the ships afloat, the shorter counting more
        self.shortest_odds = np.zeros(cells)
        self.crossings = np.zeros(cells)
        self.diagonals = np.zeros(2 * tables.rules.fleet[0])
        # These are for the board within a frame of `_REACH` cells, row by row. `near` has what a
        # cell adds to the bonus of those at each kind of offset from it.
        self.framed_width = tables.rules.width + 2 * _REACH
        self.framed_cells = self.framed_width * (tables.rules.height + 2 * _REACH)
        self.bonus = np.zeros(self.framed_cells)
        self.near = np.repeat(_NEAR_OUTSIDE, self.framed_cells)
        super().__init__(tables.grid)


@inlined
def ships_to_find(view: Knowledge) -> int:
    return count(view.afloat) - bool(view.unresolved)


@inlined
def lateness(unfound: int) -> float:
    """From -0.5 with many ships left to find, to 0.5 with one."""
    return 1 / max(1, unfound) - 0.5


@routine
def value_search(
    shared_rules: CompiledRules, view: Knowledge, shared: SearchValues, ships: int, unfound: int
) -> None:
    """Fill `search.worth`, for finding `unfound` of these `ships`."""
    rules, search = local(shared_rules), local(shared)
    for cell in range(size(view.open)):
        search.worth[cell] = search.heat[cell] = 0
        search.shortest_odds[cell] = search.crossings[cell] = 0
    if not unfound:
        return
    open_cells = view.open & ~view.beside_sunk
    free = open_cells & ~kept_clear(rules, view.unresolved)
    weigh_positions(shared_rules, search.likelihood, free, ships)
    search.likelihood = local(search.likelihood)
    if search.likelihood.groups:
        _add_heat(rules, search)
        _add_positions(rules, search)
        _favour_patterns(rules, search, open_cells, free, lateness(unfound))
        _scale_to_one(search.worth, size(free))


@inlined
def _importance(rules: CompiledRules, likelihood: Likelihood, group: int) -> float:
    extra_cells = likelihood.lengths[group] - likelihood.lengths[likelihood.groups - 1]
    discount = _LONGER_IF_TOUCHING if rules.touching else _LONGER_IF_APART
    return likelihood.ships[group] / (1 + discount * extra_cells)


@inlined
def _add_heat(rules: CompiledRules, search: SearchValues) -> None:
    likelihood = search.likelihood
    for group in range(likelihood.groups):
        importance, length = _importance(rules, likelihood, group), likelihood.lengths[group]
        for index in range(likelihood.group_starts[group], likelihood.group_starts[group + 1]):
            position, chance = likelihood.positions[index], likelihood.weights[index]
            start, step = rules.starts[position], rules.steps[position]
            for offset in range(length):
                cell = start + offset * step
                search.heat[cell] += importance * chance
                if group == likelihood.groups - 1:
                    search.shortest_odds[cell] += chance
                    search.crossings[cell] += 0.5 / length
    _scale_to_one(search.heat, size(rules.board))


@inlined
def _add_positions(rules: CompiledRules, search: SearchValues) -> None:
    """Give each cell the worth of covering the positions through it."""
    likelihood = search.likelihood
    for group in range(likelihood.groups):
        importance, length = _importance(rules, likelihood, group), likelihood.lengths[group]
        start, stop = likelihood.group_starts[group], likelihood.group_starts[group + 1]
        for index in range(start, stop):
            position, chance = likelihood.positions[index], likelihood.weights[index]
            cell, step = rules.starts[position], rules.steps[position]
            hottest = total = 0.0
            for offset in range(length):
                hottest = max(hottest, search.heat[cell + offset * step])
                total += search.heat[cell + offset * step]
            worth = importance * (chance + _EVENNESS * (1 / (stop - start) - chance))
            worth *= 1 + _PEAK * (hottest * length / total - 1)
            for offset in range(length):
                search.worth[cell + offset * step] += worth


@inlined
def _favour_patterns(
    rules: CompiledRules, search: SearchValues, open_cells: Bits, cells: Bits, late: float
) -> None:
    spacing = search.likelihood.lengths[search.likelihood.groups - 1]
    lattice, unscored = _best_lattice(search, cells, spacing), cells
    while unscored:
        cell, unscored = first(unscored), rest(unscored)
        bonus = (_CROSSINGS + _CROSSINGS_BY_LATENESS * late) * search.crossings[cell]
        if lattice_through(cells, cell, lattice // spacing, spacing) == lattice:
            bonus += _LATTICE + _LATTICE_BY_LATENESS * late
        search.bonus[_framed(search, cells, cell)] = bonus
    _add_nearby(search, open_cells, rules.board & ~open_cells)
    while cells:
        # Close to exp(bonus), but rounded alike on every platform.
        search.worth[first(cells)] *= (
            1 + search.bonus[_framed(search, cells, first(cells))] / 4
        ) ** 4
        cells = rest(cells)


@inlined
def _framed(search: SearchValues, like: Bits, cell: int) -> int:
    row, column = divmod(cell, stride(like))
    return (row + _REACH) * search.framed_width + column + _REACH


@inlined
def _add_nearby(search: SearchValues, open_cells: Bits, closed: Bits) -> None:
    """To `bonus`, one offset at a time for the whole board, which the CPU does in vectors."""
    while open_cells:
        cell, open_cells = first(open_cells), rest(open_cells)
        for kind in range(len(_OFFSETS)):
            place = kind * search.framed_cells + _framed(search, closed, cell)
            search.near[place] = _NEAR_HEAT[kind] * search.heat[cell]
    while closed:
        cell, closed = first(closed), rest(closed)
        for kind in range(len(_OFFSETS)):
            place = kind * search.framed_cells + _framed(search, closed, cell)
            search.near[place] = _NEAR_CLOSED[kind]
    corner = _framed(search, closed, 0)
    for index in range(len(_NEARBY)):
        down, across, kind = _NEARBY[index, 0], _NEARBY[index, 1], _NEARBY[index, 2]
        apart = kind * search.framed_cells + down * search.framed_width + across
        for place in range(corner, search.framed_cells - corner):
            search.bonus[place] += search.near[place + apart]


@inlined
def lattice_through(like: Bits, cell: int, falling: int, spacing: int) -> int:
    """The number of the lattice through a cell, among the rising or the falling diagonals."""
    row, column = divmod(cell, stride(like))
    return falling * spacing + (row - column if falling else row + column) % spacing


@inlined
def _best_lattice(search: SearchValues, cells: Bits, spacing: int) -> int:
    """The lattice on which the shortest ship's odds are most concentrated."""
    for lattice in range(2 * spacing):
        search.diagonals[lattice] = 0
    while cells:
        for falling in range(2):
            lattice = lattice_through(cells, first(cells), falling, spacing)
            search.diagonals[lattice] += search.shortest_odds[first(cells)] ** 2
        cells = rest(cells)
    best = 0
    for lattice in range(2 * spacing):
        if search.diagonals[lattice] > search.diagonals[best]:
            best = lattice
    return best


@inlined
def highest_cell(scores: np.ndarray, cells: Bits) -> int:
    best = first(cells)
    while cells:
        best = first(cells) if scores[first(cells)] > scores[best] else best
        cells = rest(cells)
    return best


@inlined
def _scale_to_one(values: np.ndarray, cells: int) -> None:
    top = 0.0
    for cell in range(cells):
        top = max(top, values[cell])
    for cell in range(cells):
        values[cell] /= top
