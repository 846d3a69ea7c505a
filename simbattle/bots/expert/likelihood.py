"""How likely each position is for a ship that has not been hit yet, without sampling.

A position's weight is its prior, which carries the placement's bias, times the chance that each
other ship afloat leaves it clear. Sampled odds would be too noisy to rank the near-equal cells of
a search.
"""

import numpy as np
from numpy.typing import NDArray

from simbattle.engine.placement import draw_fleets
from simbattle.engine.starts import position_at, starts_within
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.jit.bits import Bits, count, first, rest, size, stride
from simbattle.jit.kernels import Kernel, inlined, routine
from simbattle.jit.structs import Struct, local

_PRIOR_SEED = -1  # no run has a negative seed, so these are no game's fleets
_PRIOR_FLEETS, _PRIOR_STEPS = 400_000, 20_000_000
_FITTING_ROUNDS = 3
_LEAST_CLEARANCE = 1e-4  # a ship that seems to be in the way may be the one already hit


class Likelihood(Struct):
    def __init__(self, tables: Tables) -> None:
        grid, positions, ships = tables.grid, len(tables.positions), len(tables.rules.fleet)
        self.prior = np.ones(positions)
        # By position: its first row and column, and its last.
        self.ends = np.array(tables.positions, np.int16).ravel()
        # The positions still possible, grouped by length. Each group's weights add up to 1.
        self.positions = np.zeros(positions, np.int64)
        self.weights = np.zeros(positions)
        self.groups = 0
        self.group_starts = np.zeros(ships + 1, np.int64)
        self.lengths = np.zeros(ships, np.int64)
        self.ships = np.zeros(ships, np.int64)
        # For each direction, a group's prior summed over the starts above and left of each corner.
        self.sums = np.zeros(2 * (grid.rows + 1) * grid.stride)
        super().__init__(grid)
        if tables.rules.placement != "uniform":
            seen = _positions_drawn(tables)
            for _ in range(_FITTING_ROUNDS):
                _weigh_empty_board(tables.struct, self)
                self.prior *= seen / self.weights


def _positions_drawn(tables: Tables) -> NDArray[np.float64]:
    """Each position's share among those of its length, in fleets that the placement draws."""
    rules = tables.rules
    fleets = draw_fleets(tables, _PRIOR_SEED, 0, _PRIOR_FLEETS, _PRIOR_STEPS)
    drawn = np.bincount(fleets.ravel(), minlength=len(tables.positions)) + 1
    # Mirror images are equally likely, so pooling them takes out noise.
    pools: dict[object, list[int]] = {}
    for number, ship in enumerate(tables.positions):
        rows = min(ship.first.row, rules.height - 1 - ship.last.row), ship.last.row - ship.first.row
        columns = (
            min(ship.first.column, rules.width - 1 - ship.last.column),
            ship.last.column - ship.first.column,
        )
        place = frozenset((rows, columns)) if rules.width == rules.height else (rows, columns)
        pools.setdefault(place, []).append(number)
    lengths = np.array([ship.length for ship in tables.positions])
    shares = np.zeros(len(drawn))
    for pool in pools.values():
        shares[pool] = drawn[pool].sum() / len(pool) / drawn[lengths == lengths[pool[0]]].sum()
    return shares


@Kernel
def _weigh_empty_board(rules: CompiledRules, likelihood: Likelihood) -> None:
    weigh_positions(rules, likelihood, rules.board, (1 << rules.ships) - 1)


@routine
def weigh_positions(
    shared_rules: CompiledRules, shared: Likelihood, free: Bits, afloat: int
) -> None:
    """List and weigh the positions that the ships `afloat` have within `free`."""
    _list_positions(shared_rules, shared, free, afloat)
    rules, likelihood = local(shared_rules), local(shared)
    starts, weights = likelihood.group_starts, likelihood.weights
    for rival in range(likelihood.groups):
        total, reach = _sum_priors(rules, likelihood, rival), likelihood.lengths[rival] - 1
        for group in range(likelihood.groups):
            rivals = likelihood.ships[rival] - 1 if group == rival else likelihood.ships[rival]
            if not rivals:
                continue
            for index in range(starts[group], starts[group + 1]):
                in_the_way = _prior_in_the_way(
                    rules, likelihood, likelihood.positions[index], reach
                )
                clearance = max(1 - in_the_way / total, _LEAST_CLEARANCE)
                for _ in range(rivals):
                    weights[index] *= clearance
    for group in range(likelihood.groups):
        total = 0.0
        for index in range(starts[group], starts[group + 1]):
            total += weights[index]
        for index in range(starts[group], starts[group + 1]):
            weights[index] /= total


@inlined
def _list_positions(rules: CompiledRules, likelihood: Likelihood, free: Bits, afloat: int) -> None:
    listed = groups = 0
    while afloat:
        ship = first(afloat)
        across, down = starts_within(free, rules.lengths[ship])
        for upright in range(2):
            starts = down if upright else across
            while starts:
                position = position_at(rules, ship, first(starts), upright == 1)
                likelihood.positions[listed] = position
                likelihood.weights[listed] = likelihood.prior[position]
                listed, starts = listed + 1, rest(starts)
        if across | down:
            likelihood.lengths[groups] = rules.lengths[ship]
            likelihood.ships[groups] = count(afloat & rules.alike[ship])
            groups += 1
            likelihood.group_starts[groups] = listed
        afloat &= ~rules.alike[ship]
    likelihood.groups = groups


@inlined
def _corner(board: Bits, upright: int, row: int, column: int) -> int:
    """Where `sums` has the top left corner of a cell."""
    return (upright * (size(board) // stride(board) + 1) + row) * stride(board) + column


@inlined
def _sum_priors(rules: CompiledRules, likelihood: Likelihood, group: int) -> float:
    """Fill `sums` for a group, and return its whole prior."""
    sums, board, down = likelihood.sums, rules.board, stride(rules.board)
    for corner in range(_corner(board, 2, 0, 0)):
        sums[corner] = 0
    for index in range(likelihood.group_starts[group], likelihood.group_starts[group + 1]):
        position = likelihood.positions[index]
        upright = int(rules.steps[position] > 1)
        sums[_corner(board, upright, 1, 1) + rules.starts[position]] = likelihood.prior[position]
    total = 0.0
    for upright in range(2):
        for row in range(1, rules.height + 1):
            in_row = 0.0
            for column in range(1, rules.width + 1):
                corner = _corner(board, upright, row, column)
                in_row += sums[corner]
                sums[corner] = sums[corner - down] + in_row
            total += in_row
    return total


@inlined
def _prior_in_the_way(
    rules: CompiledRules, likelihood: Likelihood, position: int, reach: int
) -> float:
    """The prior in `sums` that clashes with a position. Those ships `reach` so far past a start."""
    margin = rules.margin
    if not rules.corners:
        return _prior_within(rules, likelihood, position, reach, margin, margin)
    above_or_below = _prior_within(rules, likelihood, position, reach, margin, 0)
    left_or_right = _prior_within(rules, likelihood, position, reach, 0, margin)
    overlapping = _prior_within(rules, likelihood, position, reach, 0, 0)
    return above_or_below + left_or_right - overlapping


@inlined
def _prior_within(
    rules: CompiledRules, likelihood: Likelihood, position: int, reach: int, rows: int, columns: int
) -> float:
    """The prior of those that come within so many rows and so many columns of it."""
    sums, board, ends = likelihood.sums, rules.board, likelihood.ends
    row, column = ends[4 * position], ends[4 * position + 1]
    last_row, last_column = ends[4 * position + 2], ends[4 * position + 3]
    bottom = min(rules.height, last_row + rows + 1)
    right = min(rules.width, last_column + columns + 1)
    clashing = 0.0
    for upright in range(2):
        top = max(0, row - rows - (reach if upright else 0))
        left = max(0, column - columns - (0 if upright else reach))
        clashing += sums[_corner(board, upright, bottom, right)]
        clashing -= sums[_corner(board, upright, top, right)]
        clashing -= sums[_corner(board, upright, bottom, left)]
        clashing += sums[_corner(board, upright, top, left)]
    return clashing
