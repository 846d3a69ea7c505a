"""The scores of `density`: each position of a ship afloat adds `weight`^hits to its cells.

Positions that cover no hit are counted for the whole board at once (see `coverage`). The others lie
in the few runs of free cells that hold a hit. A run's scores are remembered, since the same runs
recur in every game. The result depends on the arguments alone, never on what was asked before.
"""

from typing import Any

import numpy as np

from simbattle.bots.coverage import Coverage, coverage_apart, coverage_of
from simbattle.engine.geometry import flanking, kept_clear, sideways
from simbattle.engine.knowledge import Knowledge
from simbattle.engine.starts import position_at, starts_within
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.game.cells import Cell
from simbattle.game.rules import MAX_SIDE
from simbattle.jit.bits import (
    Bits,
    before_first,
    choose,
    count,
    end,
    first,
    folded,
    has,
    later,
    nothing,
    rest,
    rotated,
    several,
    size,
    stride,
)
from simbattle.jit.grid import aligned_zeros
from simbattle.jit.kernels import inlined, routine
from simbattle.jit.lanes import Lanes, keep, load, ones, store, widened_like
from simbattle.jit.streams import swapped_halves
from simbattle.jit.structs import Fixed, Struct

MAX_COUNTED_HITS = 4
_signed: Any = np.int64  # numba would mix unsigned and signed integers into floats
_MEMO_BITS = 14
_LINE, _SHIPS, _TOP_SCORE, _TOP_CELLS, _ENTRY = range(5)  # the words of a memo entry
_HITS_OFFSET = 32  # in a folded line, from a cell's free bit to its hit bit


class Heat(Struct):
    def __init__(self, tables: Tables, weight: int) -> None:
        rules, grid = tables.rules, tables.grid
        gains = [weight ** min(hits, MAX_COUNTED_HITS) for hits in range(rules.fleet[0])]
        dtype = np.min_scalar_type(2 * sum(rules.fleet) * gains[-1])
        if weight > 1:  # each type is compiled apart, so nearly all weights share one
            dtype = np.promote_types(dtype, np.uint32)
        self.touching = rules.touching
        self.corners = Fixed(rules.corners)
        self.named_hits = Fixed(rules.named_hits)
        self.infers_water = Fixed(not (rules.touching or rules.open_water))
        self.weight = weight
        self.hits_add_nothing = Fixed(weight == 1)  # then `coverage` counts every position
        self.gains = np.array(gains, np.int64)
        self.lengths = tables.struct.lengths
        self.coverage = Coverage(tables)
        self.across = Orientation(tables, Cell(0, 1), dtype)
        self.down = Orientation(tables, Cell(1, 0), dtype)
        self.scores = grid.plane(dtype)
        super().__init__(grid)


class Orientation(Struct):
    def __init__(self, tables: Tables, step: Cell, dtype: np.dtype) -> None:
        rules, grid = tables.rules, tables.grid
        before, onward = grid.bits_array(grid.size), grid.bits_array(grid.size)
        for row, column in np.ndindex(rules.height, rules.width):
            place, length = (row, rules.height) if step.row else (column, rules.width)
            offsets = range(-place, length - place)
            line = [
                Cell(row + offset * step.row, column + offset * step.column) for offset in offsets
            ]
            index = grid.index(Cell(row, column))
            before[index], onward[index] = grid.bits(line[:place]), grid.bits(line[place:])
        self.step = Fixed(grid.index(step))
        self.crossing_step = Fixed(grid.stride + 1 - grid.index(step))
        # By cell: the cells of its line before it, and from it onward.
        self.before = before
        self.onward = onward
        self.memo = aligned_zeros(_ENTRY << _MEMO_BITS, np.int64)
        self.memo_scores = aligned_zeros(MAX_SIDE << _MEMO_BITS, dtype)
        super().__init__(grid)


@inlined
def room_for_ships(heat: Heat, view: Any, open_cells: Bits) -> Bits:
    """Less the water beside sunk ships, where the referee leaves it open."""
    return open_cells & ~view.beside_sunk if heat.infers_water else open_cells


@inlined
def clear_of_hits(heat: Heat, open_cells: Bits, hits: Bits) -> Bits:
    """Where a position that covers no hit may lie."""
    return open_cells & ~kept_clear(heat, hits)


@inlined
def hitless_heat(heat: Heat, open_cells: Bits, hits: Bits, afloat: int) -> Lanes:
    """The part of each score that comes from positions that cover no hit."""
    return coverage_of(heat.coverage, clear_of_hits(heat, open_cells, hits), afloat)


@inlined
def heat_of(rules: CompiledRules, heat: Heat, view: Knowledge, allowed: Bits) -> Lanes:
    """Each open cell's score, and 0 elsewhere. Of the open cells, ships lie only on `allowed`.

    They are left in `heat.scores` too.
    """
    open_cells, hits, afloat = room_for_ships(heat, view, allowed), view.unresolved, view.afloat
    if not heat.named_hits:
        return unnamed_heat(heat, open_cells, hits, afloat)
    struck = 0
    for ship in range(rules.ships):
        struck |= bool(view.hits_on[ship]) << ship
    hitless = hitless_heat(heat, open_cells, hits, afloat & ~struck)
    store(heat.scores, widened_like(hitless, heat.scores))
    _add_struck_ships(rules, heat, view.hits_on, open_cells, hits, afloat & struck)
    return load(heat.scores)


@inlined
def unnamed_heat(heat: Heat, open_cells: Bits, hits: Bits, afloat: int) -> Lanes:
    """`heat_of`, where a hit doesn't say which ship it struck."""
    if not heat.hits_add_nothing:
        counts = hitless_heat(heat, open_cells, hits, afloat)
        return _with_runs(heat, counts, open_cells, hits, afloat)
    if heat.touching or not hits:
        counts = keep(coverage_of(heat.coverage, open_cells | hits, afloat), open_cells)
    else:
        counts = keep(coverage_apart(heat, heat.coverage, open_cells, hits, afloat), open_cells)
    store(heat.scores, widened_like(counts, heat.scores))
    return load(heat.scores)


@inlined
def heat_through_hits(heat: Heat, open_cells: Bits, hits: Bits, afloat: int) -> Lanes:
    """The part of `unnamed_heat` that isn't `hitless_heat`."""
    return _with_runs(heat, ones(nothing(hits)), open_cells, hits, afloat)


@inlined
def _with_runs(heat: Heat, counts: Lanes, open_cells: Bits, hits: Bits, afloat: int) -> Lanes:
    store(heat.scores, widened_like(counts, heat.scores))
    _add_runs(heat, heat.across, open_cells, hits, afloat)
    _add_runs(heat, heat.down, open_cells, hits, afloat)
    return load(heat.scores)


@routine
def _add_struck_ships(
    rules: CompiledRules, heat: Heat, hits_on: Any, open_cells: Bits, hits: Bits, ships: int
) -> None:
    """Where hits are named, a ship covers all of its own and none of another's."""
    while ships:
        ship, ships = first(ships), rest(ships)
        own, length = hits_on[ship], rules.lengths[ship]
        free = open_cells & ~kept_clear(rules, hits & ~own)
        across, down = starts_within(free | own, length)
        for upright in range(2):
            step, starts = (stride(own), down) if upright else (1, across)
            for start in range(first(own), max(-1, first(own) - length * step), -step):
                if not has(starts, start):
                    continue
                covers = rules.covers[position_at(rules, ship, start, upright == 1)]
                unshot = covers & ~own
                while unshot and not own & ~covers:
                    heat.scores[first(unshot)] += heat.gains[count(own)]
                    unshot = rest(unshot)


@inlined
def _add_runs(
    heat: Heat, direction: Orientation, open_cells: Bits, hits: Bits, afloat: int
) -> None:
    pending, scores, remembered = hits, heat.scores, direction.memo_scores
    while pending:
        run, origin = _run_through(heat, direction, first(pending), open_cells, hits)
        line = rotated(_line(run, hits & run), origin)
        start = _look_up(heat, direction, line, afloat) * MAX_SIDE
        for place in range(count(run)):
            scores[origin + place * direction.step] += remembered[start + place]
        pending = rest(pending) & ~run


@inlined
def in_reach(heat: Heat, open_cells: Bits, hits: Bits) -> tuple[Bits, Bits]:
    """The cells that a ship through a hit could cover, lying across and lying down."""
    row = column = hits
    for _ in range(heat.lengths[0] - 1):
        row |= sideways(row, 1) & open_cells
        column |= sideways(column, stride(hits)) & open_cells
    return row, column


@inlined
def sole_run(cells: Bits, hits: Bits, step: int) -> tuple[Any, Any]:
    """The `_line` of cells `in_reach`, or 0 unless they are one run; and its first cell, folded."""
    starts = cells & ~later(cells, step)
    more = several(starts)
    none = nothing(cells)
    return _line(choose(more, none, cells), choose(more, none, hits)), folded(starts)


@inlined
def best_through_hits(heat: Heat, row: Any, column: Any, afloat: int) -> tuple[int, int]:
    """Of each `sole_run`, the folded cells that gain most from hits; none if that isn't settled.

    The weight must exceed any count of positions, so that a further hit outweighs all else.
    """
    row_score, row_cells = _top_of_run(heat, heat.across, row, afloat)
    column_score, column_cells = _top_of_run(heat, heat.down, column, afloat)
    return row_cells & -(row_score >= column_score), column_cells & -(column_score >= row_score)


@inlined
def _top_of_run(heat: Heat, direction: Orientation, run: Any, afloat: int) -> tuple[int, int]:
    line, origin = run[0], first(run[1])
    entry = _look_up(heat, direction, rotated(line, origin), afloat) * _ENTRY
    return direction.memo[entry + _TOP_SCORE], rotated(direction.memo[entry + _TOP_CELLS], -origin)


@inlined
def _run_through(
    heat: Heat, direction: Orientation, cell: int, open_cells: Bits, hits: Bits
) -> tuple[Bits, int]:
    """The unbroken stretch of a line, through `cell`, on which a ship may lie; and its start."""
    blocked = ~(open_cells | hits)
    if not heat.touching:
        blocked |= flanking(heat, hits, direction.step, direction.crossing_step)
    before = direction.before[cell]
    obstacle = end(before & blocked)
    origin = obstacle - 1 + direction.step if obstacle else cell - count(before) * direction.step
    onward = direction.onward[origin]
    return onward & before_first(onward & blocked), origin


@inlined
def _line(run: Bits, hits: Bits) -> Any:
    """A run and its hits in one word. With an odd stride, no two of them land on one bit."""
    return folded(run) | swapped_halves(folded(hits))


@inlined
def _look_up(heat: Heat, direction: Orientation, line: int, afloat: int) -> int:
    """The slot of a `_line` that starts at bit 0 in the memo, filled in if it wasn't."""
    # The same line with other short ships afloat lies close by, which the CPU's caches like.
    mixed = np.uint64(line ^ afloat >> 8) * np.uint64(0x9E3779B97F4A7C15)
    slot, memo = _signed(mixed >> np.uint64(64 - _MEMO_BITS)) ^ afloat & 255, direction.memo
    if memo[slot * _ENTRY + _LINE] != line or memo[slot * _ENTRY + _SHIPS] != afloat:
        _remember(heat, direction, slot, line, afloat)
    return slot


@routine
def _remember(heat: Heat, direction: Orientation, slot: int, line: int, afloat: int) -> None:
    scores, start, step = direction.memo_scores, slot * MAX_SIDE, direction.step
    like = direction.onward[0]
    places = stride(like) - 1 if step == 1 else min(size(like) // step, MAX_SIDE)
    free = hits = 0
    for place in range(places):
        free |= has(line, place * step % 64) << place
        hits |= has(line, (place * step + _HITS_OFFSET) % 64) << place
        scores[start + place] = 0
    _score_line(heat, scores, start, free, hits, afloat)
    top_score = top_cells = 0
    for place in range(places):
        score = _signed(scores[start + place])
        if score >= top_score:
            top_cells = (top_cells if score == top_score else 0) | 1 << place * step % 64
            top_score = score
    if top_score < (heat.weight**2 if rest(hits) else 1):  # a crossing line may score as much
        top_score = top_cells = 0
    memo, entry = direction.memo, slot * _ENTRY
    memo[entry + _LINE], memo[entry + _SHIPS] = line, afloat
    memo[entry + _TOP_SCORE], memo[entry + _TOP_CELLS] = top_score, top_cells


@inlined
def _score_line(heat: Heat, scores: Any, start: int, free: int, hits: int, ships: int) -> None:
    """Add the gains of the positions through `hits`; here bit i is the line's i-th cell."""
    while ships:
        length = heat.lengths[first(ships)]
        ships = rest(ships)
        starts = free
        for offset in range(1, length):
            starts &= free >> offset
        while starts:
            position = ((1 << length) - 1) << first(starts)
            starts = rest(starts)
            borders_hit = (position << 1 | position >> 1) & ~position & hits
            if position & hits and (heat.touching or not borders_hit):
                unshot = position & ~hits
                while unshot:
                    scores[start + first(unshot)] += heat.gains[count(position & hits)]
                    unshot = rest(unshot)
