"""Weighted samples of the layouts that fit a view, drawn from the view alone.

Each sample takes an explanation and lays the other ships one by one, each uniformly over the
positions still free. Its weight undoes that procedure's bias, so weights add up to an unbiased
estimate of the number of layouts, and then applies the bias of the rules' placement.
"""

from typing import Any

import numpy as np

from simbattle.engine.knowledge import Knowledge
from simbattle.engine.placement import (
    CANDIDATES,
    draw_legal_fleet,
    fleet_bias,
    is_biased,
    ways_to_place,
)
from simbattle.engine.starts import nth_position, room_within, starts_within
from simbattle.engine.tables import UNIFORM, CompiledRules, Tables
from simbattle.exact.explanations import ExplanationList, Explanations, explain
from simbattle.jit.bits import Bits, count, first, rest
from simbattle.jit.kernels import Kernel, inlined, routine
from simbattle.jit.streams import RandomBits, below, draw, fraction, stream_key
from simbattle.jit.structs import Struct, local

SAMPLING_STREAM, _RIVALS_STREAM = 3, 4
_RIVALS, _RIVALS_STEPS = 200_000, 100_000_000


class Sampler(Struct):
    def __init__(self, tables: Tables, samples: int, explanations: int) -> None:
        grid, ships = tables.grid, len(tables.rules.fleet)
        rival_scores, rivals = np.zeros(_RIVALS, np.int64), 0
        if is_biased(tables.struct):
            rivals = _score_rivals(tables.struct, np.zeros(ships, np.int32), rival_scores)
        self.explanations = Explanations(tables, explanations)
        self.wanted = samples
        self.size = 0
        # By sample. Those that ran into a dead end are left out.
        self.weights = np.zeros(samples + 1)
        self.cells = grid.bits_array(samples + 1)
        self.called_for = grid.bits_array(samples + 1)  # the cells of the explanation's ships
        self.last_room = np.zeros(samples + 1)  # the positions that the last ship chose from
        self.fleets = np.zeros((samples + 1) * ships, np.int16)
        self.fleet = np.zeros(ships, np.int32)
        self.rivals = rivals
        self.rival_scores = np.sort(rival_scores[:rivals])
        super().__init__(grid)


@Kernel
def _score_rivals(rules: CompiledRules, fleet: Any, scores: Any) -> int:
    """Score sequential fleets, such as a biased placement chooses among, and return how many."""
    step = 0
    for rival in range(len(scores)):
        step = draw_legal_fleet(rules, stream_key(0, 0, _RIVALS_STREAM), step, _RIVALS_STEPS, fleet)
        if step > _RIVALS_STEPS:
            return rival
        scores[rival] = fleet_bias(rules, fleet)
    return len(scores)


@routine
def sample_layouts(
    shared_rules: CompiledRules, view: Knowledge, shared: Sampler, key: RandomBits
) -> None:
    """Fill the sampler's arrays, sharing the samples among explanations by their promise."""
    explanations = shared.explanations
    explain(shared_rules, view, explanations, draw(key, 0))
    rules, sampler = local(shared_rules), local(shared)
    found, total = local(explanations.found), 0.0
    for index in range(found.size):
        explanations.promise[index] = found.weights[index] * rough_completions(rules, found, index)
        total += explanations.promise[index]
    shared.size = sampler.size = 0
    if total == 0:
        return
    drawn, due = 0, fraction(draw(key, 1))
    for index in range(found.size):
        share = explanations.promise[index] / total * sampler.wanted
        due += share
        while due >= 1:
            due, drawn = due - 1, drawn + 1
            weight = found.weights[index] / share
            _complete(rules, sampler, found, index, weight, draw(key, 1 + drawn))
    shared.size = sampler.size


@inlined
def rough_completions(rules: CompiledRules, found: ExplanationList, index: int) -> float:
    """The ways to lay the other ships if they didn't get in each other's way."""
    ways, unlaid = 1.0, found.unlaid[index]
    while unlaid:
        ship = first(unlaid)
        room = room_within(found.free[index], rules.lengths[ship])
        ways *= room / count(unlaid & rules.alike[ship])
        unlaid = rest(unlaid)
    return ways


@inlined
def _complete(
    rules: CompiledRules,
    sampler: Sampler,
    found: ExplanationList,
    index: int,
    weight: float,
    key: RandomBits,
) -> None:
    fleet = sampler.fleet
    free, cells, unlaid, room = found.free[index], found.covered[index], found.unlaid[index], 1
    for ship in range(rules.ships):
        fleet[ship] = found.fleets[index * rules.ships + ship]
    while unlaid:
        ship = first(unlaid)
        across, down = starts_within(free, rules.lengths[ship])
        room = count(across) + count(down)
        if room == 0:
            return
        position = nth_position(rules, ship, across, down, below(draw(key, ship), room))
        weight *= room / count(unlaid & rules.alike[ship])
        fleet[ship] = position
        free, cells = free & ~rules.blocks[position], cells | rules.covers[position]
        unlaid = rest(unlaid)
    sampler.last_room[sampler.size] = room
    sampler.called_for[sampler.size] = found.covered[index]
    keep_fleet(rules, sampler, cells, weight, key)


@inlined
def keep_fleet(
    rules: CompiledRules, sampler: Sampler, cells: Bits, weight: float, key: RandomBits
) -> None:
    """Add `sampler.fleet`, which lies on `cells`, and give its weight the placement's bias."""
    fleet, sample = sampler.fleet, sampler.size
    if rules.placement != UNIFORM:
        weight *= _sequential_chance(rules, fleet, draw(key, rules.ships))
        if is_biased(rules):
            weight *= _chance_of_winning(sampler, fleet_bias(rules, fleet))
    sampler.weights[sample], sampler.cells[sample] = weight, cells
    for ship in range(rules.ships):
        sampler.fleets[sample * rules.ships + ship] = fleet[ship]
    sampler.size += 1


@inlined
def _sequential_chance(rules: CompiledRules, fleet: Any, key: RandomBits) -> float:
    """The chance of drawing this fleet a ship at a time, its equal ships in a random order."""
    for ship in range(rules.ships):
        alike = count(rules.alike[ship] >> ship)
        if alike > 1:
            other = ship + below(draw(key, ship), alike)
            fleet[ship], fleet[other] = fleet[other], fleet[ship]
    return 1 / ways_to_place(rules, fleet, 0, rules.board)


@inlined
def _chance_of_winning(sampler: Sampler, score: int) -> float:
    """In proportion to the chance that a fleet with this score is the best of the candidates."""
    lower = _rivals_below(sampler, score) / (sampler.rivals + 1)
    no_higher = (_rivals_below(sampler, score + 1) + 1) / (sampler.rivals + 1)
    return (no_higher**CANDIDATES - lower**CANDIDATES) / (no_higher - lower)


@inlined
def _rivals_below(sampler: Sampler, score: int) -> int:
    low, high = 0, sampler.rivals
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if sampler.rival_scores[middle] < score else (low, middle)
    return low
