"""`reader`: one pass over the numbers shown, with `density` to settle what they leave open."""

import numpy as np

from simbattle.bots import hunt
from simbattle.bots.heat import Heat, heat_of
from simbattle.engine.geometry import around
from simbattle.engine.knowledge import Knowledge
from simbattle.engine.players import Policy
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.jit.bits import Bits, count, first, nothing, rest, size, stride, where
from simbattle.jit.kernels import inlined
from simbattle.jit.lanes import (
    Lanes,
    filled,
    highest,
    keep,
    load,
    load_from,
    neighbour_sum,
    ones,
    shared_among,
    store,
    top_cells,
    widened,
)
from simbattle.jit.planes import nth_plane, planes
from simbattle.jit.streams import RandomBits
from simbattle.jit.structs import Fixed, Struct
from simbattle.jit.weighted import top_weighted

# Scores are whole numbers: gains count in 840ths, which any count of neighbours divides, and
# gains + fit × heat ÷ hottest is multiplied through by 4,200 × hottest. The heat and the fit, in
# hundredths, share their factor of 42 so that each stays below 2¹⁵, as `top_weighted` needs.
_WHOLE = 840
_GAIN_SCALE, _HEAT_SCALE, _FIT_SCALE = 4200 // _WHOLE, 14, 3
_FEW = 8  # so many candidates are quicker to score one by one


class State(Struct):
    def __init__(
        self, tables: Tables, fit: float, attention: float, repeat: bool, remember: bool
    ) -> None:
        self.attention = hunt.attention_threshold(attention)
        self.sees_numbers = Fixed(tables.rules.shows_numbers)
        self.repeat = Fixed(repeat)
        self.remember = Fixed(remember)
        self.remembered = tables.grid.bits()  # the water proven when it last thought
        self.fit = round(fit * 100) * _FIT_SCALE
        self.heat = Heat(tables, weight=1)
        # What each number adds to its neighbours, between two planes of 0 for those off the board.
        self.shares = planes(tables.grid, 3, np.uint16)
        self.scores = tables.grid.plane(np.uint32)
        self.keeps_scores = False
        super().__init__(tables.grid)


@inlined
def targets(rules: CompiledRules, view: Knowledge, state: State, random_bits: RandomBits) -> Bits:
    if state.remember and view.shots == 0:
        state.remembered = nothing(view.open)
    if hunt.is_distracted(state.attention, random_bits):
        allowed = view.open & ~state.remembered if state.remember else view.open
        return hunt.chase(view.unresolved, allowed, allowed)
    allowed, ships, undecided, need, neighbours = _read(state, view, view.open, nothing(view.open))
    unsure_before = view.open
    while state.repeat and allowed & ~ships != unsure_before:
        unsure_before = allowed & ~ships
        allowed, ships, undecided, need, neighbours = _read(state, view, allowed, ships)
    if state.remember:
        state.remembered = view.open & ~allowed
    candidates = ships or hunt.chase(view.unresolved, allowed, allowed)
    if not rest(candidates) and not state.keeps_scores:
        return candidates

    if undecided or state.keeps_scores:  # first, so that they reach memory before they are read
        shares = shared_among(_WHOLE, neighbours) * widened(keep(need, undecided), np.uint16)
        store(nth_plane(state.shares, 1), shares)
    heat = heat_of(rules, state.heat, view, allowed)
    if not undecided and not state.keeps_scores:
        return top_cells(heat, candidates) if state.fit else candidates
    scale = _GAIN_SCALE * max(highest(heat), 1)
    if count(candidates) <= _FEW and not state.keeps_scores:
        return _best_of_few(state, scale, candidates)
    return _best_of_many(state, scale, heat, candidates)


@inlined
def _best_of_few(state: State, scale: int, candidates: Bits) -> Bits:
    best, top = candidates, -1
    while candidates:
        cell, others, gain = first(candidates), rest(candidates), 0
        for step in _steps_around(candidates):
            gain += state.shares[size(candidates) + cell + step]
        score = gain * scale + state.heat.scores[cell] * _HEAT_SCALE * state.fit
        best = where(score <= top, best) | where(score >= top, candidates ^ others)
        top, candidates = max(top, score), others
    return best


@inlined
def _best_of_many(state: State, scale: int, heat: Lanes, candidates: Bits) -> Bits:
    # Reading the shares at an offset is quicker than moving them across registers.
    steps, start = _steps_around(candidates), size(candidates)
    gains = load_from(state.shares, start + steps[0])
    for step in steps[1:]:
        gains += load_from(state.shares, start + step)
    if state.keeps_scores:
        fits = widened(heat, np.uint32) * (_HEAT_SCALE * state.fit)
        store(state.scores, widened(gains, np.uint32) * scale + fits)
    fits = widened(keep(heat, candidates), np.uint16) * _HEAT_SCALE
    return top_weighted(keep(gains, candidates), scale, fits, state.fit) & candidates


@inlined
def _steps_around(like: Bits) -> tuple[int, ...]:
    down = stride(like)
    return -down - 1, -down, 1 - down, -1, 1, down - 1, down, down + 1


@inlined
def _read(
    state: State, view: Knowledge, allowed: Bits, ships: Bits
) -> tuple[Bits, Bits, Bits, Lanes, Lanes]:
    """One pass, which narrows the open cells that may be ship and adds to those that must be.

    Also gives the numbers that proved nothing, their needs, and their counts of unsure neighbours.
    """
    if not state.sees_numbers:
        return allowed, ships, nothing(ships), ones(ships), ones(ships)
    unsure = allowed & ~ships
    # Two counts of up to 8 share a byte, and so one sum.
    both = neighbour_sum(ones(unsure) + filled(view.hits | ships, np.uint8(16)))
    neighbours, need = both & 15, load(view.numbers) - (both >> 4)
    satisfied = view.numbered & (need == 0)
    forced = view.numbered & (need == neighbours)
    allowed, ships = allowed & ~(unsure & around(satisfied)), ships | unsure & around(forced)
    return allowed, ships, view.numbered & ~satisfied & ~forced, need, neighbours


def _watch_scores(state: State) -> np.ndarray:
    state.keeps_scores = True
    return state.scores


POLICY = Policy(targets, State, _watch_scores)
