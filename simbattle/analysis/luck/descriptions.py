"""The numbers that describe a game as one ship's answer would leave it.

They must never depend on where that ship really lies, however indirectly. So nothing here is handed
the fleet, the referee or the true answer, and nothing reads another ship's weights or free cells.
After any change, fit the networks again with experiments/training/luck.py.
"""

import math
from typing import NamedTuple

import numpy as np

from simbattle.analysis.luck.chances import (
    Candidates,
    Starts,
    covered,
    how_many,
    listed,
    meeting,
    possible,
    slot,
    without,
)
from simbattle.engine.geometry import around, beside, sideways
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.jit.bits import Bits, count, nothing, rest, stride
from simbattle.jit.kernels import inlined, routine
from simbattle.jit.structs import Struct

FEATURES = 48
SHOT, NUMBER, NEARNESS = range(3)  # the kinds of question


class Situation(Struct):
    """A game before a question, as a player would know it if every answer named its ship."""

    def __init__(self, tables: Tables) -> None:
        grid, ships = tables.grid, len(tables.rules.fleet)
        self.candidates = Candidates(tables)
        self.open = grid.bits()
        self.unsure = grid.bits()  # the open cells that no spent number proves to be water
        self.clued = grid.bits()  # those of them beside a number
        self.nearby = grid.bits()  # the cells round the one in question
        self.sensed = np.zeros(ships, np.int64)  # whether a hit or a number has found the ship
        self.hits = grid.bits_array(ships)
        self.unhit = np.zeros(ships, np.int64)
        self.unhit_nearby = np.zeros(ships, np.int64)  # not yet told: only for describing others
        self.met = np.zeros(ships)  # the share of a ship's candidates that the question meets
        # A hidden ship's *load*, its candidates times this, goes with the shots needed to find it.
        self.scales = np.array(tables.rules.fleet) ** -1.5
        super().__init__(grid)


class Others(NamedTuple):
    """The other ships that are afloat. A hidden one has not been sensed."""

    reach: Bits
    rival: int  # the hidden one with the most load; -1 if there is none
    features: tuple[float, ...]
    load: float
    stake: float  # 0 if the question concerns none of them


@routine
def survey(rules: CompiledRules, situation: Situation, ship: int) -> Others:
    load = most = roots = at_stake = hidden = shortness = cells = found = chased = 0.0
    nearby = vagueness = 0.0
    rival, reach = -1, nothing(situation.open)
    for other in range(rules.ships):
        if other == ship or not situation.unhit[other]:
            continue
        reach |= situation.candidates.reach[other]
        nearby += situation.unhit_nearby[other]
        if situation.sensed[other]:
            found += 1
            vagueness += math.sqrt(how_many(listed(situation.candidates, other))) - 1
            chased += situation.met[other]
            continue
        its_load = how_many(listed(situation.candidates, other)) * situation.scales[other]
        load += its_load
        roots += math.sqrt(its_load)
        at_stake += its_load * situation.met[other]
        hidden += 1
        shortness += 1 / rules.lengths[other]
        cells += rules.lengths[other]
        if its_load > most:
            most, rival = its_load, other
    reach &= situation.open
    features = (
        load,
        most,
        roots,
        at_stake,
        hidden,
        shortness,
        cells,
        found,
        chased,
        nearby,
        vagueness,
    )
    return Others(reach, rival, features, load, at_stake + chased)


@routine
def describe(
    rules: CompiledRules,
    situation: Situation,
    others: Others,
    ship: int,
    kind: int,
    answer: int,
    hit: Bits,
    left: Starts,
    chance: float,
) -> tuple[float, ...]:
    """`FEATURES` numbers, none negative, for an answer that adds `hit` and leaves `left`."""
    candidates, length, open_cells = situation.candidates, rules.lengths[ship], situation.open
    hits, before = situation.hits[ship] | hit, listed(candidates, ship)
    reach = covered(left, length) & open_cells
    ends = _line_ends(hits, 1) | _line_ends(hits, stride(hits))
    load = how_many(before) * situation.scales[ship]
    unsure, clued = situation.unsure & open_cells, situation.clued & open_cells
    sensed = bool(situation.sensed[ship]) or kind != NEARNESS
    counts = (
        length,
        count(hits),
        length - count(hits),
        count(covered(without(before, left), length) & open_cells),
        int(kind == NUMBER),
        int(kind == NEARNESS),
        answer,
        how_many(left),
        how_many(possible(candidates, ship, left)),
        count(reach),
        count(reach & ~others.reach),
        count(beside(hits) & open_cells),
        count(ends & open_cells),
        count(open_cells),
        count(others.reach),
        int(sensed),
        situation.sensed[ship],
        count(unsure),
        count(clued),
        count(reach & clued),
        count(reach & unsure),
        count(situation.nearby & unsure),
        count(situation.nearby & clued),
        count(situation.nearby & situation.hits[ship]),
        count(around(reach) & unsure),
    )
    shares = (
        chance,
        how_many(left) / how_many(before),
        how_many(possible(candidates, ship, before)) / how_many(before),
        situation.met[ship],
        load,
        0.0 if sensed else how_many(left) * situation.scales[ship],
        0.0 if situation.sensed[ship] else load / (load + others.load),
    )
    surroundings = 0.0, 0.0, 0.0, 0.0, 0.0
    if sensed:
        surroundings = _surroundings(
            rules, situation, others, ship, possible(candidates, ship, left)
        )
    return counts + shares + surroundings + others.features


@inlined
def _line_ends(hits: Bits, step: int) -> Bits:
    ends = sideways(hits, step)
    return ends if ends & hits else nothing(hits)


@inlined
def _surroundings(
    rules: CompiledRules, situation: Situation, others: Others, ship: int, left: Starts
) -> tuple[float, float, float, float, float]:
    """What lies round the ship, and what its sinking would rule out, on average over `left`."""
    candidates, open_cells = situation.candidates, situation.open
    total = sides = halo = open_halo = wanted = crowded = 0.0
    for is_down, starts in enumerate(left):
        while starts:
            index, starts = slot(ship, is_down, starts), rest(starts)
            weight, position = candidates.weights[index], candidates.positions[index]
            covers, blocks = rules.covers[position], rules.blocks[position]
            total += weight
            sides += weight * count(beside(covers) & ~covers & open_cells)
            halo += weight * count(blocks & ~covers)
            open_halo += weight * count(blocks & ~covers & open_cells)
            wanted += weight * count(blocks & others.reach)
            if others.rival >= 0:
                crowded += weight * how_many(meeting(candidates, others.rival, blocks))
    if others.rival >= 0:
        crowded /= how_many(listed(candidates, others.rival))
    return sides / total, halo / total, open_halo / total, wanted / total, crowded / total
