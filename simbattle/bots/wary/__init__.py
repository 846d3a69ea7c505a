"""`wary`: expects ships where a hider would put them, and mixes its play so that none is safe.

Its choice depends on the rules, the view and the random bits of the game and of the shot.
"""

import numpy as np
from numpy.typing import NDArray

from simbattle.bots.wary.heat import WeightedHeat, weigh_cells
from simbattle.bots.wary.patterns import WHOLE, Patterns, choose_patterns, pattern_bonus, unmet
from simbattle.bots.wary.walls import Walls, forget_walls, heed_walls
from simbattle.bots.wary.weights import (
    CHASE,
    LONG_SHIPS_LEFT,
    SEARCH,
    SHORT,
    SHORT_SHIPS_LEFT,
    STAGES,
    Weights,
    family_of,
    fitted,
)
from simbattle.engine.geometry import around, beside, sideways
from simbattle.engine.knowledge import Knowledge
from simbattle.engine.players import Policy
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.jit.bits import Bits, end, first, nothing, size, stride
from simbattle.jit.kernels import inlined
from simbattle.jit.lanes import highest, load, neighbour_sum, ones, store, top_cells
from simbattle.jit.streams import RandomBits, below, draw
from simbattle.jit.structs import Struct

_NOISE_STARTS = 1 << 14  # a shot's noise is a stretch of one fixed table, from a random start
_NOISE_UNIT = 16
_USUAL_ROOT, _LEAST_ROOT = np.float32(4 * WHOLE), np.float32(WHOLE)


class State(Struct):
    def __init__(self, tables: Tables, caution: float) -> None:
        grid = tables.grid
        self.heat = WeightedHeat(tables)
        self.patterns = Patterns(tables)
        self.walls = Walls(tables)
        self.noise = _noise_table(_NOISE_STARTS + grid.size)
        self.usual_noise = np.zeros(len(STAGES), np.float32)
        self.opening_noise = np.zeros(len(STAGES), np.float32)
        self.bonus = grid.plane(np.int16)
        self.scores = grid.plane(np.float32)
        self.ranks = self.scores.view(np.uint32)  # positive floats are in the order of their bits
        super().__init__(grid)
        self.adopt(fitted(family_of(tables.rules), caution))

    def adopt(self, weights: Weights) -> None:
        self.heat.adopt(weights)
        self.patterns.adopt(weights)
        self.walls.adopt(weights)
        noise = np.exp(weights.named("noise", "opening_noise")) * WHOLE / _NOISE_UNIT
        self.usual_noise[:], self.opening_noise[:] = noise


def _noise_table(length: int) -> NDArray[np.int8]:
    """Gumbel's distribution, whose long tail leaves no cell sure to be tried last."""
    quantiles = -np.log(-np.log((np.arange(length) + 0.5) / length))
    shuffled = quantiles[np.argsort(np.random.PCG64(0).random_raw(length))]
    return np.rint(_NOISE_UNIT * shuffled).clip(max=127).astype(np.int8)


@inlined
def begin(state: State, random_bits: RandomBits) -> None:
    choose_patterns(state.patterns, random_bits)
    forget_walls(state.walls)


@inlined
def targets(rules: CompiledRules, view: Knowledge, state: State, random_bits: RandomBits) -> Bits:
    free, sure = _deduce(rules, view)
    hits = view.unresolved if beside(view.unresolved) & free else nothing(free)
    stage = CHASE if hits else _search_stage(rules, view.afloat)
    if state.walls.matter:
        heed_walls(rules, view, state.walls, state.heat, stage, hits)
    store(state.bonus, pattern_bonus(rules, view, state.patterns, stage, free))
    loudness = state.usual_noise[stage] + state.opening_noise[stage] / np.float32(1 + view.shots)
    start = below(draw(random_bits, 0), _NOISE_STARTS)
    weigh_cells(rules, state.heat, stage, free, hits, view.afloat)

    heat, bonus, noise, scores = state.heat.cells, state.bonus, state.noise, state.scores
    for cell in range(size(free)):
        # Nearly in proportion to exp(bonus + noise), but rounded alike on every platform.
        root = np.float32(bonus[cell]) + loudness * np.float32(noise[start + cell])
        root = max(_USUAL_ROOT + root, _LEAST_ROOT)
        scores[cell] = np.float32(heat[cell]) * ((root * root) * (root * root))
    if sure:
        return top_cells(load(state.ranks), sure)
    return (load(state.ranks) == highest(load(state.ranks))) & free  # the others have no heat


@inlined
def _deduce(rules: CompiledRules, view: Knowledge) -> tuple[Bits, Bits]:
    """The open cells that aren't plainly water, and those that a number proves to be ship."""
    free, sure = view.open & ~view.beside_sunk, nothing(view.open)
    if not (rules.touching or rules.corners):
        free &= ~sideways(sideways(view.hits, 1), stride(free))
    if rules.shows_numbers:
        need = unmet(view)
        free &= ~around(view.numbered & (need == 0))
        sure = free & around(view.numbered & (need == neighbour_sum(ones(free))))
    return free, sure


@inlined
def _search_stage(rules: CompiledRules, afloat: int) -> int:
    if rules.lengths[first(afloat)] <= SHORT:
        return SHORT_SHIPS_LEFT
    return SEARCH if rules.lengths[end(afloat) - 1] <= SHORT else LONG_SHIPS_LEFT


POLICY = Policy(targets, State, lambda state: state.scores, begin=begin)
