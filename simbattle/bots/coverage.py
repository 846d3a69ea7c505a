"""How many positions of the ships afloat cover each cell, for the whole board at once."""

from typing import Any

import numpy as np

from simbattle.engine.geometry import flanking
from simbattle.engine.starts import one_longer
from simbattle.engine.tables import Tables
from simbattle.jit.bits import Bits, count, earlier, first, later, nothing, stride
from simbattle.jit.kernels import inlined
from simbattle.jit.lanes import Lanes, filled, moved_down, moved_right
from simbattle.jit.structs import Struct


class Coverage(Struct):
    def __init__(self, tables: Tables) -> None:
        fleet, grid = tables.rules.fleet, tables.grid
        self.lengths = tables.struct.lengths
        self.of_length = tables.struct.of_length
        # Each number of ships, in the type that the counts need.
        self.numbers = np.arange(len(fleet) + 1, dtype=np.min_scalar_type(2 * sum(fleet)))
        # By length: the cells where a ship could start. A one-cell ship lies across.
        self.starts_across = grid.bits_array(fleet[0] + 1)
        self.starts_down = grid.bits_array(fleet[0] + 1)
        super().__init__(grid)


@inlined
def coverage_of(coverage: Coverage, free: Bits, afloat: int) -> Lanes:
    """For each cell, the positions that cover it and lie on `free` cells alone."""
    _find_starts(coverage, free, free, _longest(coverage, afloat))
    return _spread(coverage, afloat)


@inlined
def coverage_apart(rules: Any, coverage: Coverage, free: Bits, hits: Bits, afloat: int) -> Lanes:
    """The same where ships can't touch: a position may cover `hits`, but not lie next to one."""
    step, usable, longest = stride(free), free | hits, _longest(coverage, afloat)
    by_rows, by_columns = flanking(rules, hits, 1, step), flanking(rules, hits, step, 1)
    _find_starts(coverage, usable & ~by_rows, usable & ~by_columns, longest)
    hit_left, hit_above, hit_right, hit_below = later(hits, 1), later(hits, step), hits, hits
    for length in range(1, longest + 1):
        hit_right, hit_below = earlier(hit_right, 1), earlier(hit_below, step)
        coverage.starts_across[length] &= ~(hit_left | hit_right)
        coverage.starts_down[length] &= ~(hit_above | hit_below)
    return _spread(coverage, afloat)


@inlined
def _find_starts(coverage: Coverage, across: Bits, down: Bits, longest: int) -> None:
    """From the cells that a ship may cover, lying each way."""
    starts_across, starts_down = coverage.starts_across, coverage.starts_down
    starts_across[1] = across
    for length in range(2, longest + 1):
        across, down = one_longer(across, 1), one_longer(down, stride(down))
        starts_across[length], starts_down[length] = across, down


@inlined
def _spread(coverage: Coverage, afloat: int) -> Lanes:
    """Each start counts on the cells that follow it, as far as its length, by Horner's rule."""
    singles = coverage.starts_across[1]
    across = down = long_across = long_down = filled(nothing(singles), coverage.numbers[0])
    for length in range(_longest(coverage, afloat), 1, -1):
        copies = _copies(coverage, afloat, length)
        long_across += filled(coverage.starts_across[length], copies)
        long_down += filled(coverage.starts_down[length], copies)
        across, down = moved_right(across + long_across), moved_down(down + long_down)
    total = across + down + (long_across + long_down)
    if coverage.of_length[1]:
        total += filled(singles, _copies(coverage, afloat, 1))
    return total


@inlined
def _longest(coverage: Coverage, afloat: int) -> int:
    return coverage.lengths[first(afloat)] if afloat else 0


@inlined
def _copies(coverage: Coverage, afloat: int, length: int) -> Any:
    return coverage.numbers[count(afloat & coverage.of_length[length])]
