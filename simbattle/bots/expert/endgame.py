"""Searching for the last ship by planning every shot up to the one that is sure to find it.

Until it is hit every answer is a miss, so a plan is just a list of cells, and its cost can be
summed over the ship's positions. Plans are made greedily under a bias for some cells: first for
each lattice, then for the best plan so far, shaken at random.
"""

import numpy as np

from simbattle.bots.expert.search import SearchValues, lattice_through
from simbattle.engine.knowledge import Knowledge
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.jit.bits import Bits, count, nothing, only, size, stride
from simbattle.jit.kernels import inlined, routine
from simbattle.jit.products import BLOCK, highest_product
from simbattle.jit.streams import RandomBits, draw, fraction
from simbattle.jit.structs import Struct, local

_MAX_POSITIONS = 200  # with more, planning is too slow
_LATTICE_BIAS, _SHAKE = 0.3, 0.3
_MISSES_TO_SINK = 1.5  # after a first hit that leaves every position through it possible
_ROUNDING = 1e-6  # far more than a plan's cost can be out by


class Endgame(Struct):
    def __init__(self, tables: Tables, plans: int) -> None:
        cells = tables.grid.size
        self.plans = plans
        # The cells that the ship may lie on. Arrays by cell have their values in this order.
        self.cells = np.zeros(cells, np.int64)
        self.cell_count = 0
        # By grid index, and as far again: where that cell is in `cells`; else any place there.
        self.place = np.zeros(2 * cells, np.int64)
        self.bias = np.ones(cells + BLOCK)
        self.first_odds = np.zeros(cells + BLOCK)
        self.odds = np.zeros(cells + BLOCK)
        # By direction and first cell: a position's chance; and the same until a plan covers it.
        self.chances = np.zeros(2 * cells)
        self.uncovered = np.zeros(2 * cells)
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
    rules: CompiledRules, search: SearchValues, shared: Endgame, key: RandomBits
) -> Bits:
    """The first shot of the cheapest plan found. `value_search` has weighed the positions."""
    length, board, endgame = search.likelihood.lengths[0], rules.board, local(shared)
    positions = search.likelihood.group_starts[1]
    _lay_out(rules, search, endgame)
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
        # The last ship is mostly a short one, whose loops are unrolled this way.
        if length == 2:
            cost = _plan_greedily(board, endgame, 2, positions, cheapest)
        elif length == 3:
            cost = _plan_greedily(board, endgame, 3, positions, cheapest)
        else:
            cost = _plan_greedily(board, endgame, length, positions, cheapest)
        if cost < cheapest:
            cheapest, best_plan, opening = cost, endgame.plan, endgame.opening
    return only(board, opening)


@inlined
def _lay_out(rules: CompiledRules, search: SearchValues, endgame: Endgame) -> None:
    """Set what every plan starts from."""
    likelihood, cells = search.likelihood, size(rules.board)
    endgame.cell_count = 0
    for cell in range(cells):
        endgame.chances[cell] = endgame.chances[cells + cell] = 0
        if search.heat[cell] > 0:
            endgame.cells[endgame.cell_count], endgame.place[cell] = cell, endgame.cell_count
            endgame.cell_count += 1
    for place in range(endgame.cell_count + BLOCK):
        endgame.first_odds[place] = 0 if place < endgame.cell_count else -np.inf
    for index in range(likelihood.group_starts[1]):
        position, chance = likelihood.positions[index], likelihood.weights[index]
        start, step = rules.starts[position], rules.steps[position]
        endgame.chances[cells + start if step > 1 else start] = chance
        for offset in range(likelihood.lengths[0]):
            endgame.first_odds[endgame.place[start + offset * step]] += chance


@inlined
def _plan_greedily(
    board: Bits, endgame: Endgame, length: int, positions: int, to_beat: float
) -> float:
    """Set `plan` and `opening`, and return the shots that it takes, less the ship's later hits."""
    for place in range(endgame.cell_count + BLOCK):
        endgame.odds[place] = endgame.first_odds[place]
    for start in range(2 * size(board)):
        endgame.uncovered[start] = endgame.chances[start]
    endgame.plan, cost, unfound = nothing(board), 0.0, 1.0
    while positions:
        best = highest_product(endgame.odds, endgame.bias, endgame.cell_count)
        chance = endgame.odds[best]
        # No bias is below 1, so no shot from here on has a better chance than `most`. That gives
        # the least that the rest can cost.
        most = chance * endgame.bias[best]
        if unfound * (unfound + most) > 2 * most * (to_beat - cost) + _ROUNDING:
            return np.inf
        if not endgame.plan:
            endgame.opening = endgame.cells[best]
        endgame.plan |= only(board, endgame.cells[best])
        covered = _cover(board, endgame, endgame.cells[best], length)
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
        for back in range(length):
            start = cell - back * step
            if start >= 0:
                # Taking away 0 is quicker than guessing whether there is a position.
                chance = endgame.uncovered[upright * size(board) + start]
                endgame.uncovered[upright * size(board) + start] = 0
                covered += chance > 0
                for offset in range(length):
                    if offset != back:
                        endgame.odds[endgame.place[start + offset * step]] -= chance
    return covered
