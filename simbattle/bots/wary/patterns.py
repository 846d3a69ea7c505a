"""What the cells around a shot add to its worth: shots in step leave the rest cheap to cover."""

import numpy as np
from numpy.typing import NDArray

from simbattle.bots.wary.weights import PATTERNS, STAGES, Weights
from simbattle.engine.geometry import around, beside, kept_clear
from simbattle.engine.knowledge import Knowledge
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.game.cells import Cell
from simbattle.jit.bits import Bits, earlier, end, first, later, nothing, rest, size, stride
from simbattle.jit.grid import Grid
from simbattle.jit.kernels import inlined
from simbattle.jit.lanes import (
    Lanes,
    filled,
    keep,
    load,
    load_from,
    neighbour_sum,
    ones,
    shared_among,
    store,
    widened,
)
from simbattle.jit.planes import nth_plane, planes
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

_KINDS = 2
_CLOSED, _CLEARED = range(_KINDS)  # the latter are the closed cells beside a sunk ship
_SHAPES = {  # the square of the distance at which a cell counts
    _CLOSED_BESIDE: 1,
    _CLOSED_DIAGONAL: 2,
    _CLOSED_TWO_AWAY: 4,
    _CLOSED_KNIGHTS_MOVE: 5,
    _SUNK_TWO_AWAY: 1,
}
_REACH, _CENTRE = 2, 64  # of a shape: in rows or columns, and as an index in its plane


class Patterns(Struct):
    """A cell of each kind adds a *stamp* to the bonuses around it, once in each stage of a game."""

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
        columns = np.arange(grid.size) % grid.stride
        down, across = np.divmod(np.arange(grid.size) - _CENTRE + _REACH, grid.stride)
        squares = down**2 + (across - _REACH) ** 2
        self.shapes = _stacked(grid, [squares == _SHAPES.get(i) for i in range(_COUNT)])
        # By column, so that no stamp reaches round the end of a row.
        self.in_reach = _stacked(
            grid, [-1 * (abs(columns - at) <= _REACH) for at in range(grid.stride)]
        )
        self.stamps = planes(grid, 2 * len(STAGES) * _KINDS + 1, np.int16)  # between blank planes
        self.stamped = grid.bits_array(len(STAGES) * _KINDS)  # by stage and kind
        # By stage: the sum of those stamps and of what changes only with a sinking.
        self.sums = planes(grid, len(STAGES), np.int16)
        self.settled = planes(grid, len(STAGES), np.int16)
        self.shores = grid.bits_array(len(STAGES))  # beside sunk ships
        self.near = grid.bits_array(len(STAGES))  # around those
        self.settled_after = np.zeros(len(STAGES), np.int64)  # so many sinkings
        # By stage and pattern.
        self.leeway = np.zeros(len(STAGES) * _COUNT, np.int64)
        self.fitted = np.zeros_like(self.leeway)
        self.bonuses = np.zeros_like(self.leeway, np.int16)  # this game's
        super().__init__(grid)

    def adopt(self, weights: Weights) -> None:
        leeway = np.exp(weights.named("leeway")).T * list(PATTERNS.values())
        self.leeway[:] = np.rint(WHOLE * leeway).ravel()
        self.fitted[:] = np.rint(WHOLE * weights.named(*PATTERNS)).T.ravel()


def _stacked(grid: Grid, values: list[NDArray]) -> NDArray[np.int16]:
    stack = planes(grid, len(values), np.int16)
    stack[:] = np.ravel(values)
    return stack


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
    for stage in range(len(STAGES)):
        blank = filled(nothing(patterns.stamped[0]), np.int16(0))
        store(nth_plane(patterns.sums, stage), blank)
        patterns.settled_after[stage] = -1
        _make_stamp(patterns, stage, _CLOSED, _CLOSED_BESIDE, _CLOSED_KNIGHTS_MOVE)
        _make_stamp(patterns, stage, _CLEARED, _SUNK_TWO_AWAY, _SUNK_TWO_AWAY)


@inlined
def _make_stamp(patterns: Patterns, stage: int, kind: int, lowest: int, highest: int) -> None:
    """From the shapes of the patterns from `lowest` to `highest`."""
    index, none = stage * _KINDS + kind, nothing(patterns.stamped[0])
    stamp = filled(none, np.int16(0))
    for pattern in range(lowest, highest + 1):
        shape = load(nth_plane(patterns.shapes, pattern))
        stamp += shape * patterns.bonuses[stage * _COUNT + pattern]
    store(nth_plane(patterns.stamps, 2 * index + 1), stamp)
    patterns.stamped[index] = none


@inlined
def pattern_bonus(
    rules: CompiledRules, view: Knowledge, patterns: Patterns, stage: int, free: Bits
) -> Lanes:
    """Signed."""
    bonuses, start, closed = patterns.bonuses, stage * _COUNT, rules.board & ~free
    if patterns.settled_after[stage] != view.sinking_count:
        _settle(rules, view, patterns, stage)
    total = load(nth_plane(patterns.sums, stage))
    total = _restamped(total, patterns, stage * _KINDS + _CLOSED, closed)
    total = _restamped(total, patterns, stage * _KINDS + _CLEARED, patterns.shores[stage] & closed)
    store(nth_plane(patterns.sums, stage), total)
    total += load(nth_plane(patterns.settled, stage))

    # Few positions pass through a nook between other ships, which is why a hider builds one.
    near = patterns.near[stage]
    if near:
        one_way_out, two_ways_out = _beside_one_and_two(free)
        dead_ends = free & one_way_out
        total += filled(near & two_ways_out, bonuses[start + _STRAIT])
        nooks = near & dead_ends & beside(dead_ends)
        if nooks:
            total += filled(nooks, bonuses[start + _NOOK])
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
def _settle(rules: CompiledRules, view: Knowledge, patterns: Patterns, stage: int) -> None:
    """Work out what only a sinking changes."""
    bonuses, start, longer = patterns.bonuses, stage * _COUNT, view.afloat & ~rules.of_length[1]
    spacing = rules.lengths[end(longer) - 1] if longer else 1  # so that no ship avoids the lattice
    total = filled(patterns.chosen[spacing], bonuses[start + _ON_LATTICE])
    total += filled(patterns.chosen[spacing + 1], bonuses[start + _ON_WIDER_LATTICE])
    resolved = view.hits & ~view.unresolved
    sunk = (resolved | kept_clear(rules, resolved)) & rules.board
    if sunk:
        sides = ones(earlier(sunk, 1)) + ones(later(sunk, 1))
        sides += ones(earlier(sunk, stride(sunk))) + ones(later(sunk, stride(sunk)))
        total += widened(sides, np.uint16) * bonuses[start + _SUNK_BESIDE]
        total += widened(neighbour_sum(ones(sunk)), np.uint16) * bonuses[start + _SUNK_AROUND]
        total += filled(beside(sunk) & rules.border, bonuses[start + _SUNK_AND_EDGE])
    store(nth_plane(patterns.settled, stage), total)
    patterns.shores[stage], patterns.near[stage] = beside(sunk) & ~sunk, around(beside(sunk))
    patterns.settled_after[stage] = view.sinking_count


@inlined
def _restamped(total: Lanes, patterns: Patterns, index: int, cells: Bits) -> Lanes:
    """With this stamp on `cells`, in place of the cells that had it."""
    new, gone = cells & ~patterns.stamped[index], patterns.stamped[index] & ~cells
    patterns.stamped[index] = cells
    while new:
        total += _stamp_on_first(patterns, index, new)
        new = rest(new)
    while gone:
        total -= _stamp_on_first(patterns, index, gone)
        gone = rest(gone)
    return total


@inlined
def _stamp_on_first(patterns: Patterns, index: int, cells: Bits) -> Lanes:
    stamp = load_from(patterns.stamps, (2 * index + 1) * size(cells) + _CENTRE - first(cells))
    return stamp & load(nth_plane(patterns.in_reach, first(cells) % stride(cells)))


@inlined
def _beside_one_and_two(cells: Bits) -> tuple[Bits, Bits]:
    """What shares a side with just one of `cells`, and what with just two."""
    left, right = earlier(cells, 1), later(cells, 1)
    up, down = earlier(cells, stride(cells)), later(cells, stride(cells))
    odd = left ^ right ^ up ^ down
    two_or_three = (left & right) ^ (up & down) ^ ((left ^ right) & (up ^ down))
    return odd & ~two_or_three, two_or_three & ~odd
