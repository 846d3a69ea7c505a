"""Searching for the last ship by planning every shot up to the one that is sure to find it.

Until it is hit every answer is a miss, so a plan is just a list of cells, and its cost can be
summed over the ship's positions. Plans are made greedily under a bias for some cells: first for
each lattice, then for the best plan so far, shaken at random.
"""

import numpy as np

from simbattle.bots.expert.likelihood import Likelihood
from simbattle.bots.expert.search import SearchValues, lattice_through
from simbattle.engine.knowledge import Knowledge
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.jit.bits import Bits, count, nothing, only, size, stride
from simbattle.jit.kernels import inlined, routine
from simbattle.jit.streams import RandomBits, draw, fraction
from simbattle.jit.structs import Struct

_MAX_POSITIONS = 200  # with more, planning is too slow
_LATTICE_BIAS, _SHAKE = 0.3, 0.3
_MISSES_TO_SINK = 1.5  # after a first hit that leaves every position through it possible


class Endgame(Struct):
    def __init__(self, tables: Tables, plans: int) -> None:
        cells = tables.grid.size
        self.plans = plans
        # The cells that the ship may lie on. Arrays by cell have their values in this order.
        self.cells = np.zeros(cells, np.int64)
        self.cell_count = 0
        self.place = np.zeros(cells, np.int64)  # by grid index: where that cell is in `cells`
        self.bias = np.zeros(cells)
        self.odds = np.zeros(cells)
        self.uncovered = np.zeros(2 * cells)  # by direction and first cell: a position's chance
        self.plan = tables.grid.bits()
        self.opening = 0
        super().__init__(tables.grid)


@inlined
def is_endgame(view: Knowledge, search: SearchValues) -> bool:
    likelihood = search.likelihood
    if count(view.afloat) > 1 or likelihood.groups == 0:
        return False
    return likelihood.lengths[0] > 1 and likelihood.group_starts[1] <= _MAX_POSITIONS


@routine
def plan_last_search(
    rules: CompiledRules, search: SearchValues, endgame: Endgame, key: RandomBits
) -> Bits:
    """The first shot of the cheapest plan found. `value_search` has weighed the positions."""
    length, board = search.likelihood.lengths[0], rules.board
    endgame.cell_count = 0
    for cell in range(size(board)):
        if search.heat[cell] > 0:
            endgame.cells[endgame.cell_count], endgame.place[cell] = cell, endgame.cell_count
            endgame.cell_count += 1
    cheapest, best_plan, opening = np.inf, nothing(board), 0
    for trial in range(2 * length + endgame.plans):
        random_bits = draw(key, trial)
        for place in range(endgame.cell_count):
            cell = endgame.cells[place]
            if trial < 2 * length:
                on_lattice = lattice_through(board, cell, trial // length, length) == trial
                endgame.bias[place] = 1 + _LATTICE_BIAS if on_lattice else 1.0
            else:
                loyalty = fraction(random_bits) if best_plan & only(board, cell) else 0.0
                endgame.bias[place] = 1 + loyalty + _SHAKE * fraction(draw(random_bits, place))
        cost = _plan_greedily(rules, search.likelihood, endgame)
        if cost < cheapest:
            cheapest, best_plan, opening = cost, endgame.plan, endgame.opening
    return only(board, opening)


@inlined
def _plan_greedily(rules: CompiledRules, likelihood: Likelihood, endgame: Endgame) -> float:
    """Set `plan` and `opening`, and return the shots that it takes, less the ship's later hits."""
    length, positions = likelihood.lengths[0], likelihood.group_starts[1]
    for place in range(endgame.cell_count):
        endgame.odds[place] = 0
    for index in range(positions):
        position, chance = likelihood.positions[index], likelihood.weights[index]
        start, step = rules.starts[position], rules.steps[position]
        endgame.uncovered[size(rules.board) + start if step > 1 else start] = chance
        for offset in range(length):
            endgame.odds[endgame.place[start + offset * step]] += chance
    endgame.plan, cost, unfound = nothing(rules.board), 0.0, 1.0
    while positions:
        best, top = 0, -np.inf
        for place in range(endgame.cell_count):
            if endgame.odds[place] * endgame.bias[place] > top:
                best, top = place, endgame.odds[place] * endgame.bias[place]
        if not endgame.plan:
            endgame.opening = endgame.cells[best]
        endgame.plan |= only(rules.board, endgame.cells[best])
        chance = endgame.odds[best]
        covered = _cover(rules.board, endgame, endgame.cells[best], length)
        cost += unfound + _MISSES_TO_SINK * chance * (covered - 1) / (2 * length - 1)
        # Rounding may leave it a trace of odds, and it must not be chosen again.
        endgame.odds[best] = -1
        positions, unfound = positions - covered, unfound - chance
    return cost


@inlined
def _cover(board: Bits, endgame: Endgame, cell: int, length: int) -> int:
    """Rule out the positions through a cell, and return how many they were."""
    covered = 0
    for upright in range(2):
        step = stride(board) if upright else 1
        for start in range(cell, max(-1, cell - length * step), -step):
            chance = endgame.uncovered[upright * size(board) + start]
            if chance > 0:
                endgame.uncovered[upright * size(board) + start] = 0
                covered += 1
                for offset in range(length):
                    endgame.odds[endgame.place[start + offset * step]] -= chance
    return covered
