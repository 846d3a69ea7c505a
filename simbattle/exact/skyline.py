"""Counting layouts exactly, by sweeping the board cell by cell.

A ship is laid when the sweep reaches its top left cell. All that the rest of the board needs to
know of a partial layout is then its *skyline*, how far down each column is taken, and its
*remainder*, the ships still to lay. Partial layouts that agree on both are merged into one count.
"""

from collections import Counter
from math import comb, gcd, prod
from typing import NamedTuple

import numpy as np

from simbattle.game.cells import ship_positions
from simbattle.game.rules import Rules
from simbattle.jit.kernels import Kernel, inlined

# The sweep's reach. The first two bound its memory, the last its time.
_RING_SIZE = 1 << 27
_MAX_WAITING_MOVES = 6_000_000
_MAX_STEPS = 5_000_000_000
_STEPS_PER_MOVE = 50  # sorting a move costs about as much as adding this many counts
_MAX_REMAINDERS = 1 << 16
_FIRST_MODULUS = 1 << 62
# A move carries the counts in ring[START:STOP] to SKYLINE, laying the length numbered LAID.
_SKYLINE, _START, _STOP, _LAID = range(4)


class _Sweep(NamedTuple):
    """The rules as the kernels read them. A skyline packs its depths into one integer."""

    width: int
    height: int
    margin: int  # the water that a ship keeps along its sides and at its ends: 0 or 1
    corner_margin: int  # and at its corners
    depth_bits: int
    lengths: np.ndarray
    # [length's number, remainder] -> remainder, or -1 if none is left. The last row lays nothing.
    after_laying: np.ndarray
    lengths_left: np.ndarray  # [remainder] -> a bit for each length's number
    area_needed: np.ndarray  # [remainder] -> cells, each ship with its corner margin on two sides


class _Ring(NamedTuple):
    """The counts of the last row's skylines, each skyline's side by side."""

    remainders: np.ndarray
    counts: np.ndarray
    sums: np.ndarray  # by remainder, for the skyline being added up


def sweep_count(rules: Rules) -> int | None:
    """The number of layouts, or None as soon as it is clear that the sweep can't finish.

    Counts are kept modulo a number that fits a machine word. If one ever wraps, the sweep is
    repeated with other moduli until the Chinese remainder theorem leaves a single answer.
    """
    sweep = _prepare(rules)
    if sweep is None:
        return None
    ring = _Ring(
        np.empty(_RING_SIZE, np.uint16),
        np.empty(_RING_SIZE, np.int64),
        np.zeros_like(sweep.area_needed),
    )
    layouts, known_modulo, modulus, steps_left = 0, 1, _FIRST_MODULUS, _MAX_STEPS
    while known_modulo <= _upper_bound(rules):
        outcome = _sweep_once(sweep, ring, modulus, steps_left)
        if outcome is None:
            return None
        residue, wrapped, steps_left = outcome
        if not wrapped:
            return residue
        layouts += known_modulo * ((residue - layouts) * pow(known_modulo, -1, modulus) % modulus)
        known_modulo *= modulus
        while gcd(modulus, known_modulo) > 1:
            modulus -= 1
    return layouts


def _upper_bound(rules: Rules) -> int:
    return prod(
        comb(len(ship_positions(length, rules.width, rules.height)), ships)
        for length, ships in Counter(rules.fleet).items()
    )


def _prepare(rules: Rules) -> _Sweep | None:
    width, height = sorted((rules.width, rules.height))
    margin, corner_margin = rules.margin, rules.corner_margin
    lengths, ships = np.unique(rules.fleet, return_counts=True)
    depth_bits = min(height, rules.fleet[0] + margin).bit_length()
    remainders = np.arange(min(prod(int(count) + 1 for count in ships), _MAX_REMAINDERS))
    if width * depth_bits > 63 or len(remainders) == _MAX_REMAINDERS:
        return None
    strides = np.cumprod([1, *(ships[:-1] + 1)])[:, None]
    left = remainders // strides % (ships[:, None] + 1)
    return _Sweep(
        width,
        height,
        margin,
        corner_margin,
        depth_bits,
        lengths,
        after_laying=np.vstack([np.where(left > 0, remainders - strides, -1), remainders]),
        lengths_left=(1 << np.arange(len(lengths))) @ (left > 0),
        area_needed=(lengths + corner_margin) * (1 + corner_margin) @ left,
    )


def _sweep_once(
    sweep: _Sweep, ring: _Ring, modulus: int, steps_left: int
) -> tuple[int, bool, int] | None:
    """The count modulo `modulus`, whether any sum wrapped, and the steps still left."""
    ring.remainders[0], ring.counts[0] = len(sweep.area_needed) - 1, 1
    written, layouts, wrapped = 1, 0, False
    cells = sweep.width * sweep.height
    # The work per cell keeps up until the middle, or until the longest ship no longer fits upright.
    easing = max(cells // 2, cells - sweep.width * sweep.lengths[-1])
    waiting = {0: [np.array([[0, 0, 1, len(sweep.lengths)]], np.int64)]}
    for cell in range(cells + sweep.width):
        if cell not in waiting:
            continue
        moves = np.concatenate(waiting.pop(cell))
        batches = [moves, *(batch for later in waiting.values() for batch in later)]
        oldest = min(batch[0, _START] for batch in batches)
        steps = (moves[:, _STOP] - moves[:, _START]).sum() + _STEPS_PER_MOVE * len(moves)
        if steps * max(1, easing - cell) > steps_left:
            return None
        if sum(map(len, batches)) > _MAX_WAITING_MOVES:
            return None
        steps_left -= steps
        moves = moves.take(np.argsort(moves[:, _SKYLINE]), axis=0)
        skylines, written, finished, wraps = _merge(sweep, cell, moves, ring, written, modulus)
        if written - oldest > _RING_SIZE:
            return None
        layouts += int(finished)
        wrapped |= wraps
        moves, distances = _moves_from(sweep, cell, moves[:skylines])
        for distance in np.flatnonzero(np.bincount(distances)):
            waiting.setdefault(cell + int(distance), []).append(moves[distances == distance])
    return layouts, wrapped, steps_left


def _moves_from(sweep: _Sweep, cell: int, merged: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The moves that start a ship on `cell` or leave it empty, and how far on each must wait."""
    moves = np.empty((len(merged) * (2 * len(sweep.lengths) + 1), 4), np.int64)
    distances = np.empty(len(moves), np.int8)
    made = _branch(sweep, cell, merged, moves, distances)
    return moves[:made], distances[:made]


@Kernel
def _merge(
    sweep: _Sweep, cell: int, moves: np.ndarray, ring: _Ring, written: int, modulus: int
) -> tuple[int, int, int, bool]:
    """Add up the sorted moves that reach each skyline, and put the sums in the ring.

    The first moves are replaced by a row for each skyline, ending in a bit for each length left.
    Returns their number, the ring's new end, the layouts completed, and whether a sum wrapped.
    """
    width, height, _, corner_margin, bits, _, after_laying, lengths_left, area_needed = sweep
    remainders, counts, sums = ring
    skylines, sums[0], wrapped = 0, 0, False
    for move in range(len(moves)):
        skyline, laid = moves[move, _SKYLINE], moves[move, _LAID]
        for entry in range(moves[move, _START], moves[move, _STOP]):
            left = after_laying[laid, remainders[entry & (_RING_SIZE - 1)]]
            if left >= 0:
                total = sums[np.uint64(left)] + counts[entry & (_RING_SIZE - 1)]
                if total >= modulus:
                    total, wrapped = total - modulus, True
                sums[np.uint64(left)] = total
        if move + 1 < len(moves) and moves[move + 1, _SKYLINE] == skyline:
            continue
        area = _free_area(skyline, width, height - cell // width, corner_margin, bits)
        start, any_left = written, 0
        for left in range(1, len(sums)):
            if sums[left] and area_needed[left] <= area:
                remainders[written & (_RING_SIZE - 1)] = left
                counts[written & (_RING_SIZE - 1)] = sums[left]
                any_left |= lengths_left[left]
                written += 1
            sums[left] = 0
        if written > start:
            _write(moves, skylines, skyline, start, written, any_left)
            skylines += 1
    return skylines, written, sums[0], wrapped


@Kernel
def _branch(
    sweep: _Sweep, cell: int, merged: np.ndarray, moves: np.ndarray, distances: np.ndarray
) -> int:
    width, height, margin, corner_margin, bits, lengths = sweep[:6]
    row, column = divmod(cell, width)
    made = 0
    for index in range(len(merged)):
        skyline, start, stop, any_left = merged[index]
        free = 0
        while column + free < width and _depth(skyline, column + free, bits) == 0:
            free += 1
        for choice in range(2 * len(lengths) + 1):
            laid, upright = choice >> 1, choice & 1
            if laid == len(lengths):
                raised = _raise(skyline, column, column + 1, 1, bits)
            else:
                across, down = (1, lengths[laid]) if upright else (lengths[laid], 1)
                fits = across <= free and row + down <= height
                if not fits or not any_left >> laid & 1 or (upright and down == 1):
                    continue
                first, last = max(0, column - margin), min(width, column + across + margin)
                raised = _raise(skyline, first, last, min(down + corner_margin, height - row), bits)
                if margin > corner_margin:
                    depth = min(down + margin, height - row)
                    raised = _raise(raised, column, column + across, depth, bits)
            distances[made], raised = _next_free_cell(raised, column, width, bits)
            _write(moves, made, raised, start, stop, laid)
            made += 1
    return made


@inlined
def _write(moves: np.ndarray, row: int, skyline: int, start: int, stop: int, laid: int) -> None:
    moves[row, _SKYLINE], moves[row, _START] = skyline, start
    moves[row, _STOP], moves[row, _LAID] = stop, laid


@inlined
def _depth(skyline: int, column: int, bits: int) -> int:
    return (skyline >> (column * bits)) & ((1 << bits) - 1)


@inlined
def _raise(skyline: int, first: int, stop: int, depth: int, bits: int) -> int:
    """The skyline with the columns from `first` up to `stop` taken to at least `depth`."""
    for column in range(first, stop):
        skyline += max(0, depth - _depth(skyline, column, bits)) << (column * bits)
    return skyline


@inlined
def _free_area(skyline: int, width: int, rows_left: int, margin: int, bits: int) -> int:
    """The cells that ships could still cover, with their margins below and to the right."""
    area = before = 0
    for column in range(width):
        free = rows_left - _depth(skyline, column, bits)
        free += margin if free else 0
        area += max(free, before * margin)
        before = free
    return area + before * margin


@inlined
def _next_free_cell(skyline: int, column: int, width: int, bits: int) -> tuple[int, int]:
    """How far on the next free cell is, a row at most, and the skyline as seen from there."""
    ahead = 0
    while ahead < width:
        ahead += 1
        column += 1
        if column == width:
            column = 0
            for each in range(width):
                skyline -= 1 << (each * bits)
        if _depth(skyline, column, bits) == 0:
            break
    return ahead, skyline
