"""Heat as `density` has it, but with a weight for each position: a hider prefers some to others."""

import numpy as np
from numpy.typing import NDArray

from simbattle.bots.wary.weights import CAUTIONS, LINES, LONGEST, SHORT, STAGES, Weights
from simbattle.engine.geometry import flanking, kept_clear
from simbattle.engine.starts import one_longer
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.jit.bits import Bits, count, earlier, first, later, nothing, rest, size, stride
from simbattle.jit.kernels import inlined
from simbattle.jit.lanes import Lanes, filled, keep, load, load_from, store, widened
from simbattle.jit.planes import nth_plane, planes
from simbattle.jit.structs import Struct

_ACROSS, _DOWN = 0, 1
_LEVELS = 4  # a position covers no hit, one, two, or more
_USUAL_PRIOR, TOP_PRIOR = 64, 1 << 9
_TOP_TOTAL = np.iinfo(np.int32).max // TOP_PRIOR  # so that heat fits a signed lane


class WeightedHeat(Struct):
    """A *slot* is a length and a direction: `2 * length + direction`."""

    def __init__(self, tables: Tables) -> None:
        grid, lengths = tables.grid, tables.rules.fleet[0] + 1
        self.lengths = lengths
        self.places = _places_of(tables).ravel()
        # By stage and slot: on an empty board, and beside the game's walls.
        self.usual_priors = planes(grid, len(STAGES) * 2 * lengths, np.uint16)
        self.priors = planes(grid, len(STAGES) * 2 * lengths, np.uint16)
        self.importance = np.zeros(len(STAGES) * lengths * _LEVELS)  # by stage, length and level
        # For the shot in hand.
        self.starts = grid.bits_array(2 * lengths * _LEVELS)  # by slot: of that level or higher
        self.open_priors = planes(grid, 4 * lengths, np.uint16)  # by slot, each after a blank
        self.worth = np.zeros(lengths * _LEVELS)
        self.whole_worth = np.zeros(_LEVELS, np.int64)
        self.cells = grid.plane(np.int32)
        super().__init__(grid)

    def adopt(self, weights: Weights) -> None:
        lengths = np.arange(self.lengths)
        cautions = weights.named(*CAUTIONS)[(np.arange(1, LONGEST + 1) > SHORT).astype(int)]
        logs = cautions.T[..., None, None] * weights.positions
        priors = np.clip(np.rint(_USUAL_PRIOR * np.exp(logs)), 1, TOP_PRIOR).astype(np.uint16)
        self.usual_priors[:] = priors.reshape(len(STAGES), -1)[:, self.places].ravel()
        self.priors[:] = self.usual_priors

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


def coordinates(tables: Tables) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
    """By direction: how far each cell lies along it and to its side, and the board's length."""
    rows, columns = np.divmod(np.arange(tables.grid.size), tables.grid.stride)
    sides = np.array([[tables.rules.width], [tables.rules.height]])
    return np.array([columns, rows]), np.array([rows, columns]), sides


def _places_of(tables: Tables) -> NDArray[np.int64]:
    """By slot and first cell: where the position's weight is in `Weights.positions`."""
    lengths = np.arange(tables.rules.fleet[0] + 1)[:, None, None]
    along, aside, sides = coordinates(tables)
    end = np.minimum(along, sides - lengths - along)
    side = np.minimum(aside, sides[::-1] - 1 - aside)
    return np.ravel_multi_index((lengths - 1, side, end), (LONGEST, LINES, LINES), "clip")


@inlined
def weigh_cells(
    rules: CompiledRules, heat: WeightedHeat, stage: int, free: Bits, hits: Bits, afloat: int
) -> None:
    """Give each `free` cell the worth of the positions through it that lie on those and `hits`."""
    longest, slots = rules.lengths[first(afloat)], 0
    if hits:
        slots = _find_starts(rules, heat, free, hits, afloat, _ACROSS)
        slots |= _find_starts(rules, heat, free, hits, afloat, _DOWN)
    across = down = free & ~kept_clear(rules, hits)
    total, lengths, of_length = 0.0, 0, rules.of_length
    for length in range(1, longest + 1):
        copies = count(afloat & of_length[length])
        if copies:
            lengths |= 1 << length
            total += 2 * length * _weigh_ships(heat, stage, length, copies, across, down, slots)
            _keep_priors(heat, stage, 2 * length + _ACROSS, across)
            _keep_priors(heat, stage, 2 * length + _DOWN, down)
        across, down = one_longer(across, 1), one_longer(down, stride(free))
    scale = _TOP_TOTAL / total if total else 0.0
    store(heat.cells, _heat_of_open_positions(heat, lengths, scale, hits))
    if slots:
        _add_positions_through_hits(heat, stage, slots, scale, hits)


@inlined
def _find_starts(
    rules: CompiledRules, heat: WeightedHeat, free: Bits, hits: Bits, afloat: int, direction: int
) -> int:
    """Those of the positions through hits. Returns a bit for each slot afloat that has any."""
    step, crossing_step = (1, stride(free)) if direction == _ACROSS else (stride(free), 1)
    fits, last_is_hit, apart = free | hits, hits, nothing(hits)
    if not rules.touching:
        fits &= ~flanking(rules, hits, step, crossing_step)
        apart = ~apart
    once = twice = thrice = unfinished = nothing(free)
    starts, of_length, slots, after_hit = heat.starts, rules.of_length, 0, later(hits, step)
    for length in range(1, rules.lengths[first(afloat)] + 1):
        thrice |= twice & last_is_hit
        twice |= once & last_is_hit
        once |= last_is_hit
        unfinished |= ~last_is_hit
        last_is_hit = earlier(last_is_hit, step)
        if afloat & of_length[length]:
            slot, legal = 2 * length + direction, fits & once & unfinished
            legal &= ~(apart & (after_hit | last_is_hit))
            starts[slot * _LEVELS + 1] = legal
            starts[slot * _LEVELS + 2], starts[slot * _LEVELS + 3] = legal & twice, legal & thrice
            slots |= bool(legal) << slot
        fits = one_longer(fits, step)
    return slots


@inlined
def _weigh_ships(
    heat: WeightedHeat, stage: int, length: int, copies: int, across: Bits, down: Bits, slots: int
) -> float:
    """A ship is somewhere, so the fewer places it has left, the more each of them is worth.

    `across` and `down` start its positions that cover no hit. Returns the top worth of a level.
    """
    room, importances = 1 + count(across) + count(down), (stage * heat.lengths + length) * _LEVELS
    share, through_hits = copies / room, slots >> 2 * length & 3
    # A level that has no position must not set the scale, or the others would round to 0.
    top = share * heat.importance[importances] * (room + through_hits > 1)
    heat.worth[length * _LEVELS] = top
    if slots:
        for level in range(1, _LEVELS):
            start = 2 * length * _LEVELS + level
            occurs = bool(heat.starts[start] | heat.starts[start + _LEVELS])
            worth = share * heat.importance[importances + level] * occurs
            heat.worth[length * _LEVELS + level], top = worth, max(top, worth)
    return top


@inlined
def _keep_priors(heat: WeightedHeat, stage: int, slot: int, starts: Bits) -> None:
    priors = load(nth_plane(heat.priors, stage * 2 * heat.lengths + slot))
    store(nth_plane(heat.open_priors, 2 * slot + 1), keep(priors, starts))


@inlined
def _heat_of_open_positions(heat: WeightedHeat, lengths: int, scale: float, like: Bits) -> Lanes:
    """Each start counts on the cells that follow it. Lanes stay narrow until a length is done."""
    total = filled(nothing(like), np.uint32(0))
    while lengths:
        length, lengths = first(lengths), rest(lengths)
        across, down = (4 * length + 1) * size(like), (4 * length + 3) * size(like)
        covered = load_from(heat.open_priors, across) + load_from(heat.open_priors, down)
        backs = (1 << length) - 2  # as bits, or LLVM would unroll this short loop at a loss
        while backs:
            across, down, backs = across - 1, down - stride(like), rest(backs)
            covered += load_from(heat.open_priors, across) + load_from(heat.open_priors, down)
        total += widened(covered, np.uint32) * int(heat.worth[length * _LEVELS] * scale)
    return total


@inlined
def _add_positions_through_hits(
    heat: WeightedHeat, stage: int, slots: int, scale: float, hits: Bits
) -> None:
    """They are few, so they are taken one at a time."""
    cells, worths = heat.cells, heat.whole_worth
    while slots:
        slot, slots = first(slots), rest(slots)
        length, step = slot >> 1, 1 + (slot & _DOWN) * (stride(hits) - 1)
        for level in range(1, _LEVELS):
            worths[level] = int(heat.worth[length * _LEVELS + level] * scale)
        priors = nth_plane(heat.priors, stage * 2 * heat.lengths + slot)
        starts = heat.starts[slot * _LEVELS + 1]
        twice, thrice = heat.starts[slot * _LEVELS + 2], heat.starts[slot * _LEVELS + 3]
        while starts:
            cell, here, starts = first(starts), starts ^ rest(starts), rest(starts)
            worth = worths[1 + bool(twice & here) + bool(thrice & here)] * priors[cell]
            beyond = cell + length * step
            while cell < beyond:
                cells[cell] += worth
                cell += step
    while hits:
        cells[first(hits)], hits = 0, rest(hits)
