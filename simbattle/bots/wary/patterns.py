"""What the cells around a shot add to its worth: shots in step leave the rest cheap to cover."""

import numpy as np

from simbattle.bots.wary.weights import PATTERNS, STAGES, Weights
from simbattle.engine.geometry import around, beside, kept_clear
from simbattle.engine.knowledge import Knowledge
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.game.cells import Cell
from simbattle.jit.bits import Bits, earlier, later, stride
from simbattle.jit.kernels import inlined
from simbattle.jit.lanes import (
    Lanes,
    filled,
    keep,
    load,
    neighbour_sum,
    ones,
    shared_among,
    widened,
)
from simbattle.jit.streams import CERTAIN, RandomBits, below, draw
from simbattle.jit.structs import Struct

WHOLE = 256
"""A bonus is a logarithm, times this."""

_COUNT = len(PATTERNS)
(
    _ON_LATTICE,
    _ON_WIDER_LATTICE,
    _SUNK_BESIDE,
    _SUNK_AROUND,
    _SUNK_TWO_AWAY,
    _SUNK_AND_EDGE,
    _NOOK,
    _STRAIT,
    _CLOSED_BESIDE,
    _CLOSED_DIAGONAL,
    _CLOSED_TWO_AWAY,
    _CLOSED_KNIGHTS_MOVE,
    _NEAR_NUMBER,
    _NUMBER_CALLS,
) = range(_COUNT)


class Patterns(Struct):
    def __init__(self, tables: Tables) -> None:
        grid = tables.grid
        spacings = tables.rules.fleet[0] + 2
        cells = list(map(Cell._make, np.ndindex(tables.rules.shape)))
        boards = [
            grid.bits(cell for cell in cells if (cell.row + slope * cell.column) % spacing == phase)
            for spacing in range(1, spacings)
            for slope in (1, -1)
            for phase in range(spacing)
        ]
        lattices = grid.bits_array(len(boards))
        lattices[:] = boards
        self.lattices = lattices  # those of a spacing start at spacing × (spacing - 1)
        self.spacings = spacings
        self.chosen = grid.bits_array(spacings)  # by spacing: this game's lattice
        # By stage and pattern.
        self.leeway = np.rint(WHOLE * np.tile(list(PATTERNS.values()), len(STAGES))).astype(int)
        self.fitted = np.zeros_like(self.leeway)
        self.bonuses = np.zeros_like(self.leeway, np.int16)  # this game's
        super().__init__(grid)

    def adopt(self, weights: Weights) -> None:
        self.fitted[:] = np.rint(WHOLE * weights.named(*PATTERNS)).T.ravel()


@inlined
def choose_patterns(patterns: Patterns, random_bits: RandomBits) -> None:
    """By chance alone: a hider could steer a choice that followed the shots."""
    slope, offset = below(random_bits, 2), below(draw(random_bits, 0), CERTAIN)
    for spacing in range(1, patterns.spacings):
        lattice = spacing * (spacing - 1 + slope) + offset % spacing
        patterns.chosen[spacing] = patterns.lattices[lattice]
    for index in range(len(STAGES) * _COUNT):
        leeway = patterns.leeway[index]
        shift = below(draw(random_bits, 1 + index), 2 * leeway + 1) - leeway
        patterns.bonuses[index] = patterns.fitted[index] + shift


@inlined
def pattern_bonus(
    rules: CompiledRules, view: Knowledge, patterns: Patterns, stage: int, free: Bits, spacing: int
) -> Lanes:
    """Signed. `spacing` is that of a lattice which no ship afloat can avoid."""
    bonuses, start, closed = patterns.bonuses, stage * _COUNT, rules.board & ~free
    total = filled(patterns.chosen[spacing], bonuses[start + _ON_LATTICE])
    total += filled(patterns.chosen[spacing + 1], bonuses[start + _ON_WIDER_LATTICE])

    # Few positions pass through a nook between other ships, which is why a hider builds one.
    resolved = view.hits & ~view.unresolved
    if resolved:
        sunk = (resolved | kept_clear(rules, resolved)) & rules.board
        total += _sides(sunk) * bonuses[start + _SUNK_BESIDE]
        total += widened(neighbour_sum(ones(sunk)), np.uint16) * bonuses[start + _SUNK_AROUND]
        total += _sides(beside(sunk) & closed & ~sunk) * bonuses[start + _SUNK_TWO_AWAY]
        total += filled(beside(sunk) & rules.border, bonuses[start + _SUNK_AND_EDGE])
        near, ways_out = around(beside(sunk)), _sides(free)
        dead_ends = free & (ways_out == 1)
        total += filled(near & dead_ends & beside(dead_ends), bonuses[start + _NOOK])
        total += filled(near & (ways_out == 2), bonuses[start + _STRAIT])

    left, right, row = (
        earlier(closed, 1) & rules.board,
        later(closed, 1) & rules.board,
        stride(free),
    )
    far_left, far_right = earlier(left, 1) & rules.board, later(right, 1) & rules.board
    corners = _either_side(left, row) + _either_side(right, row)
    two_away = ones(far_left) + ones(far_right) + _either_side(closed, 2 * row)
    knights = _either_side(far_left, row) + _either_side(far_right, row)
    knights += _either_side(left, 2 * row) + _either_side(right, 2 * row)
    total += _sides(closed) * bonuses[start + _CLOSED_BESIDE]
    total += widened(corners, np.uint16) * bonuses[start + _CLOSED_DIAGONAL]
    total += widened(two_away, np.uint16) * bonuses[start + _CLOSED_TWO_AWAY]
    total += widened(knights, np.uint16) * bonuses[start + _CLOSED_KNIGHTS_MOVE]
    if rules.shows_numbers:
        need = keep(unmet(view), view.numbered)
        call = max(bonuses[start + _NUMBER_CALLS], 0)
        share = shared_among(call, neighbour_sum(ones(free)))
        total += neighbour_sum(share * widened(need, np.uint16))
        total += filled(around(view.numbered), bonuses[start + _NEAR_NUMBER])
    return total


@inlined
def unmet(view: Knowledge) -> Lanes:
    """On the cells that show a number: how many of its ship cells aren't yet hit."""
    return load(view.numbers) - neighbour_sum(ones(view.hits))


@inlined
def _sides(cells: Bits) -> Lanes:
    """For each cell, how many of `cells` share a side with it."""
    return widened(_either_side(cells, 1) + _either_side(cells, stride(cells)), np.uint16)


@inlined
def _either_side(cells: Bits, step: int) -> Lanes:
    return ones(earlier(cells, step)) + ones(later(cells, step))
