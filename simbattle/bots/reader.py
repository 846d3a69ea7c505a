"""`reader`: one pass over the numbers shown, with `density` to settle what they leave open."""

import numpy as np

from simbattle.bots import hunt
from simbattle.bots.heat import Heat, heat_of
from simbattle.engine.geometry import around
from simbattle.engine.knowledge import Knowledge
from simbattle.engine.players import Policy
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.jit.bits import Bits, nothing, rest
from simbattle.jit.kernels import inlined
from simbattle.jit.lanes import (
    Lanes,
    filled,
    highest,
    keep,
    load,
    neighbour_sum,
    ones,
    shared_among,
    store,
    top_cells,
    widened,
)
from simbattle.jit.streams import RandomBits
from simbattle.jit.structs import Fixed, Struct

# Scores are whole numbers: gains count in 840ths, which any count of neighbours divides, and
# gains + fit × heat ÷ hottest is multiplied through by 4,200 × hottest. They stay below 2³².
_WHOLE = 840
_GAIN_SCALE, _FIT_SCALE = 4200 // _WHOLE, 4200 // 100


class State(Struct):
    def __init__(
        self, tables: Tables, fit: float, attention: float, repeat: bool, remember: bool
    ) -> None:
        self.attention = hunt.attention_threshold(attention)
        self.repeat = Fixed(repeat)
        self.remember = Fixed(remember)
        self.remembered = tables.grid.bits()  # the water proven when it last thought
        self.fit = round(fit * 100) * _FIT_SCALE
        self.heat = Heat(tables, weight=1)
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
    allowed, ships, unsure_need, open_neighbours = _read(view, view.open, nothing(view.open))
    unsure_before = view.open
    while state.repeat and allowed & ~ships != unsure_before:
        unsure_before = allowed & ~ships
        allowed, ships, unsure_need, open_neighbours = _read(view, allowed, ships)
    if state.remember:
        state.remembered = view.open & ~allowed
    candidates = ships or hunt.chase(view.unresolved, allowed, allowed)
    if not rest(candidates) and not state.keeps_scores:
        return candidates

    heat = heat_of(rules, state.heat, view, allowed)
    gains = neighbour_sum(shared_among(_WHOLE, open_neighbours) * widened(unsure_need, np.uint16))
    scale = _GAIN_SCALE * max(highest(heat), 1)
    if not state.keeps_scores:
        gains, heat = keep(gains, candidates), keep(heat, candidates)
    scores = widened(gains, np.uint32) * scale + widened(heat, np.uint32) * state.fit
    if state.keeps_scores:
        store(state.scores, scores)
        return top_cells(scores, candidates)
    return (scores == highest(scores)) & candidates


@inlined
def _read(view: Knowledge, allowed: Bits, ships: Bits) -> tuple[Bits, Bits, Lanes, Lanes]:
    """One pass, which narrows the open cells that may be ship and adds to those that must be.

    Also gives each number that proved nothing its need, and the count of its unsure neighbours.
    """
    unsure = allowed & ~ships
    # Two counts of up to 8 share a byte, and so one sum.
    both = neighbour_sum(ones(unsure) + filled(view.hits | ships, np.uint8(16)))
    neighbours, need = both & 15, load(view.numbers) - (both >> 4)
    satisfied = view.numbered & (need == 0)
    forced = view.numbered & (need == neighbours)
    return (
        allowed & ~(unsure & around(satisfied)),
        ships | unsure & around(forced),
        keep(need, view.numbered & ~satisfied & ~forced),
        neighbours,
    )


def _watch_scores(state: State) -> np.ndarray:
    state.keeps_scores = True
    return state.scores


POLICY = Policy(targets, State, _watch_scores)
