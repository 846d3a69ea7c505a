"""Heat as `density` has it, but with a weight for each position: a hider prefers some to others."""

import numpy as np
from numpy.typing import NDArray

from simbattle.bots.wary.weights import CAUTIONS, LONG, PLACES, SHORT, STAGES, Weights
from simbattle.engine.geometry import flanking
from simbattle.engine.starts import one_longer
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.jit.bits import Bits, count, earlier, first, later, nothing, stride
from simbattle.jit.kernels import inlined
from simbattle.jit.lanes import Lanes, filled, load, moved_down, moved_right
from simbattle.jit.planes import nth_plane, planes
from simbattle.jit.structs import Struct

_ACROSS, _DOWN = 0, 1
_LEVELS = 4  # a position covers no hit, one, two, or more
_USUAL_PRIOR, _TOP_PRIOR = 64, 1 << 9
_TOP_TOTAL = np.iinfo(np.int32).max // _TOP_PRIOR  # so that heat fits a signed lane


class WeightedHeat(Struct):
    """A *slot* is a length and a direction: `2 * length + direction`."""

    def __init__(self, tables: Tables) -> None:
        grid, lengths = tables.grid, tables.rules.fleet[0] + 1
        self.lengths = lengths
        self.places = places_of(tables).ravel()
        self.priors = planes(grid, len(STAGES) * 2 * lengths, np.uint32)  # by stage and slot
        self.importance = np.zeros(len(STAGES) * lengths * _LEVELS)  # by stage, length and level
        # For the shot in hand.
        self.starts = grid.bits_array(2 * lengths * _LEVELS)  # by slot: of that level or higher
        self.worth = np.zeros(lengths * _LEVELS)
        self.copies = np.zeros(lengths, np.int64)
        super().__init__(grid)

    def adopt(self, weights: Weights) -> None:
        lengths = np.arange(self.lengths)
        places = self.places.reshape(self.lengths, len(PLACES), -1)
        logs = np.einsum("pl,lpc->lc", weights.places[:, lengths.clip(1, LONG) - 1], places)
        cautions = weights.named(*CAUTIONS)[(lengths > SHORT).astype(int)]
        logs = cautions.T[..., None] * logs
        self.priors[:] = np.clip(np.rint(_USUAL_PRIOR * np.exp(logs)), 1, _TOP_PRIOR).ravel()

        importance = self.importance.reshape(len(STAGES), self.lengths, _LEVELS)
        factors = "longer", "longer_through_hits", "through_no_hit", "further_hit"
        longer, longer_through_hits, no_hit, further_hit = weights.named(*factors)[..., None]
        importance[..., 0] = longer * (lengths - SHORT) + no_hit
        for level in range(1, _LEVELS):
            importance[..., level] = longer_through_hits * (lengths - SHORT) + further_hit * (
                level - 1
            )
        # In single precision, so that no platform's last digit shows.
        importance[:] = np.exp(importance).astype(np.float32)


def places_of(tables: Tables) -> NDArray[np.float64]:
    """By length, place, direction and first cell: 1 if the position lies so."""
    rules, grid = tables.rules, tables.grid
    lengths = np.arange(rules.fleet[0] + 1)[:, None, None]
    rows, columns = np.divmod(np.arange(grid.size), grid.stride)
    along, aside = np.array([columns, rows]), np.array([rows, columns])
    sides = np.array([[rules.width], [rules.height]])
    end = np.minimum(along, sides - lengths - along)
    side = np.broadcast_to(np.minimum(aside, sides[::-1] - 1 - aside), end.shape)
    lies = [side == line for line in range(3)] + [end == line for line in range(3)]
    lies += [(side == one) & (end == other) for one, other in np.ndindex(2, 2)]
    return np.stack(lies, axis=1).astype(float)


@inlined
def weighted_heat(
    rules: CompiledRules, heat: WeightedHeat, stage: int, free: Bits, hits: Bits, afloat: int
) -> Lanes:
    """For each cell, the worth of the positions through it that lie on `free` cells and `hits`."""
    longest = rules.lengths[first(afloat)]
    _find_starts(rules, heat, free, hits, longest, _ACROSS)
    _find_starts(rules, heat, free, hits, longest, _DOWN)
    _weigh_ships(rules, heat, stage, afloat)
    across = _spread(heat, stage, hits, longest, _ACROSS)
    return across + _spread(heat, stage, hits, longest, _DOWN)


@inlined
def _find_starts(
    rules: CompiledRules, heat: WeightedHeat, free: Bits, hits: Bits, longest: int, direction: int
) -> None:
    step, crossing_step = (1, stride(free)) if direction == _ACROSS else (stride(free), 1)
    fits, last_is_hit = free | hits, hits
    if not rules.touching:
        fits &= ~flanking(rules, hits, step, crossing_step)
    once = twice = thrice = unfinished = nothing(free)
    for length in range(1, longest + 1):
        thrice |= twice & last_is_hit
        twice |= once & last_is_hit
        once |= last_is_hit
        unfinished |= ~last_is_hit
        last_is_hit = earlier(last_is_hit, step)
        legal = fits if rules.touching else fits & ~later(hits, step) & ~last_is_hit
        legal &= unfinished
        start = (2 * length + direction) * _LEVELS
        heat.starts[start], heat.starts[start + 1] = legal, legal & once
        heat.starts[start + 2], heat.starts[start + 3] = legal & twice, legal & thrice
        fits = one_longer(fits, step)


@inlined
def _weigh_ships(rules: CompiledRules, heat: WeightedHeat, stage: int, afloat: int) -> None:
    """A ship is somewhere, so the fewer places it has left, the more each of them is worth."""
    longest, total = rules.lengths[first(afloat)], 0.0
    for length in range(1, longest + 1):
        heat.copies[length] = count(afloat & rules.of_length[length])
        room = 1
        for slot in range(2 * length, 2 * length + 2):
            room += count(heat.starts[slot * _LEVELS] ^ heat.starts[slot * _LEVELS + 1])
        share, top = heat.copies[length] / room, 0.0
        for level in range(_LEVELS):
            importance = heat.importance[(stage * heat.lengths + length) * _LEVELS + level]
            across = 2 * length * _LEVELS + level
            # A level that has no position must not set the scale, or the others would round to 0.
            occurs = heat.starts[across] | heat.starts[across + _LEVELS]
            heat.worth[length * _LEVELS + level] = worth = share * importance if occurs else 0.0
            top = max(top, worth)
        total += 2 * length * top
    scale = _TOP_TOTAL / total if total else 0.0
    for index in range(_LEVELS, (longest + 1) * _LEVELS):
        heat.worth[index] *= scale


@inlined
def _spread(heat: WeightedHeat, stage: int, hits: Bits, longest: int, direction: int) -> Lanes:
    """Each start counts on the cells that follow it, as far as its length, by Horner's rule."""
    long_enough = covered = filled(nothing(hits), np.uint32(0))
    for length in range(longest, 0, -1):
        if heat.copies[length]:
            slot, lower = 2 * length + direction, int(heat.worth[length * _LEVELS])
            worth = filled(heat.starts[slot * _LEVELS], np.uint32(lower))
            for level in range(1, min(count(hits) + 1, _LEVELS)):
                higher = int(heat.worth[length * _LEVELS + level])
                worth += filled(heat.starts[slot * _LEVELS + level], np.uint32(higher - lower))
                lower = higher
            long_enough += worth * load(nth_plane(heat.priors, stage * 2 * heat.lengths + slot))
        moved = moved_right(covered) if direction == _ACROSS else moved_down(covered)
        covered = moved + long_enough
    return covered
