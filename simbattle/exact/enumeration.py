"""Counting, for each cell, the layouts that fit a view and have a ship on it."""

import numpy as np
from numpy.typing import NDArray

from simbattle.engine.knowledge import Knowledge
from simbattle.engine.starts import position_at, starts_within
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.exact.estimates import Sampled
from simbattle.exact.explanations import Explanations, explain
from simbattle.jit.bits import Bits, count, first, rest, size, stride
from simbattle.jit.kernels import Kernel, inlined, routine
from simbattle.jit.lanes import load, ones, store, widened
from simbattle.jit.structs import Struct

# A step lays one ship, at a cost that grows with the bitboard. The last ship takes no step, as its
# positions are counted all at once.
_MAX_STEP_BITS = 400_000_000 * 128
_MAX_EXPLANATIONS = 1 << 20  # five lone hits on the usual five ships have up to 691,200


class Walk(Struct):
    def __init__(self, tables: Tables) -> None:
        grid, depths = tables.grid, len(tables.rules.fleet) + 1
        self.steps_left = _MAX_STEP_BITS // grid.size
        self.layouts = 0
        self.covering = grid.plane(np.int64)
        self.by_position = np.zeros(len(tables.positions), np.int64)
        # How often the last ship could start on each cell, since the explanation began.
        self.last_across = grid.plane(np.uint32)
        self.last_down = grid.plane(np.uint32)
        # By depth.
        self.ships = np.zeros(depths, np.int64)
        self.positions = np.zeros(depths, np.int64)
        self.layouts_before = np.zeros(depths, np.int64)
        self.free = grid.bits_array(depths)
        self.untried_across = grid.bits_array(depths)
        self.untried_down = grid.bits_array(depths)
        super().__init__(grid)


def within_reach(tables: Tables, sampled: Sampled | None) -> bool:
    """Whether an enumeration is worth starting, going by a sample of the same view."""
    return sampled is None or sampled.enumeration_steps < _MAX_STEP_BITS // tables.grid.size


def enumerate_layouts(tables: Tables, view: Knowledge) -> tuple[int, NDArray[np.int64]] | None:
    """How many layouts fit, and how many cover each cell; None if that takes too many steps."""
    grid, walk = tables.grid, Walk(tables)
    if not _enumerate(tables.struct, view, Explanations(tables, _MAX_EXPLANATIONS), walk):
        return None
    covering = grid.as_board(walk.covering, tables.rules.shape)
    for ship, layouts in zip(tables.positions, walk.by_position, strict=True):
        for cell in ship.cells:
            covering[cell] += layouts
    return walk.layouts, covering


@Kernel
def _enumerate(
    rules: CompiledRules, view: Knowledge, explanations: Explanations, walk: Walk
) -> bool:
    explain(rules, view, explanations, np.uint64(0))
    if explanations.thinnings:
        return False
    found = explanations.found
    for index in range(found.size):
        before = walk.layouts
        if found.unlaid[index]:
            _lay_the_rest(rules, walk, found.unlaid[index], found.free[index])
        else:
            walk.layouts += 1
        if walk.steps_left < 0:
            return False
        cells = found.covered[index]
        while cells:
            walk.covering[first(cells)] += walk.layouts - before
            cells = rest(cells)
    return True


@routine
def _lay_the_rest(rules: CompiledRules, walk: Walk, unlaid: int, free: Bits) -> None:
    last = count(unlaid) - 1
    begin_walk(rules, walk, unlaid, free)
    if last == 0:
        _count_last_ship(walk, walk.untried_across[0], walk.untried_down[0])
    depth = 0 if last else -1
    while depth >= 0 and walk.steps_left >= 0:
        if walk.untried_across[depth] | walk.untried_down[depth]:
            across, down = lay_next(rules, walk, depth)
            if depth + 1 < last:
                depth += 1
                walk.untried_across[depth], walk.untried_down[depth] = across, down
                continue
            _count_last_ship(walk, across, down)
        else:
            depth -= 1
        if depth >= 0:
            walk.by_position[walk.positions[depth]] += walk.layouts - walk.layouts_before[depth]
    for start in range(size(free)):
        for offset in range(rules.lengths[walk.ships[last]]):
            if walk.last_across[start]:
                walk.covering[start + offset] += walk.last_across[start]
            if walk.last_down[start]:
                walk.covering[start + offset * stride(free)] += walk.last_down[start]
        walk.last_across[start] = walk.last_down[start] = 0


@inlined
def begin_walk(rules: CompiledRules, walk: Walk, unlaid: int, free: Bits) -> None:
    for depth in range(count(unlaid)):
        walk.ships[depth], unlaid = first(unlaid), rest(unlaid)
    walk.free[0] = free
    walk.untried_across[0], walk.untried_down[0] = starts_within(free, rules.lengths[walk.ships[0]])


@inlined
def lay_next(rules: CompiledRules, walk: Walk, depth: int) -> tuple[Bits, Bits]:
    """Move the ship at this depth to its next position, and return where the next can start."""
    ship, following = walk.ships[depth], walk.ships[depth + 1]
    across, down = walk.untried_across[depth], walk.untried_down[depth]
    position = position_at(rules, ship, first(across or down), not across)
    across, down = rest(across), down if across else rest(down)
    walk.untried_across[depth], walk.untried_down[depth] = across, down
    walk.positions[depth], walk.layouts_before[depth] = position, walk.layouts
    walk.free[depth + 1] = walk.free[depth] & ~rules.blocks[position]
    walk.steps_left -= 1
    next_across, next_down = starts_within(walk.free[depth + 1], rules.lengths[following])
    if rules.lengths[following] == rules.lengths[ship]:
        # Equal ships are interchangeable, so they take their positions in rising order.
        return next_across & across, next_down & down
    return next_across, next_down


@inlined
def _count_last_ship(walk: Walk, across: Bits, down: Bits) -> None:
    walk.layouts += count(across) + count(down)
    store(walk.last_across, load(walk.last_across) + widened(ones(across), np.uint32))
    store(walk.last_down, load(walk.last_down) + widened(ones(down), np.uint32))
