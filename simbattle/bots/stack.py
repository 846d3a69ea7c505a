"""`stack`: shoot every side-neighbour of every hit, the latest hit first, whatever has sunk.

From Nick Berry, "Battleship", DataGenetics, 2011.
"""

from typing import Any

from simbattle.bots.parity import lattice, open_on
from simbattle.engine.geometry import beside
from simbattle.engine.knowledge import Knowledge
from simbattle.engine.lockstep import GAMES, InLockstep, LockstepView
from simbattle.engine.players import Policy
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.jit.bits import Bits, choose, nothing, only, prefer, where
from simbattle.jit.kernels import inlined
from simbattle.jit.lockstep_bits import lanes_for
from simbattle.jit.streams import RandomBits
from simbattle.jit.structs import Struct


class State(Struct):
    def __init__(self, tables: Tables, checkerboard: bool) -> None:
        self.searched = lattice(tables, 2 if checkerboard else 1)
        # In lockstep, by group: the hits so far, the latest with an open neighbour, and each binary
        # digit of how many hits came after each.
        lanes = lanes_for(tables.grid)
        self.digits = (sum(tables.rules.fleet) - 1).bit_length()
        self.hits = tables.grid.bits_array(GAMES // lanes, lanes)
        self.latest = tables.grid.bits_array(GAMES // lanes, lanes)
        self.ages = tables.grid.bits_array(GAMES // lanes * self.digits, lanes)
        super().__init__(tables.grid)


@inlined
def targets(rules: CompiledRules, view: Knowledge, state: State, random_bits: RandomBits) -> Bits:
    unfinished, shot = view.hits & beside(view.open), view.shots
    latest = nothing(unfinished)
    while unfinished and not latest:
        shot -= 1
        latest = only(unfinished, view.fired[shot]) & unfinished
    return _follow(latest, view, state)


@inlined
def targets_in_lockstep(
    rules: CompiledRules, view: LockstepView, state: State, random_bits: RandomBits
) -> Bits:
    group, ages = view.group, state.ages
    fresh, state.hits[group] = view.hits & ~state.hits[group], view.hits
    latest, start = prefer(fresh, state.latest[group]), group * state.digits
    if not latest:
        return open_on(state.searched, view)
    if fresh:
        carry = where(fresh, view.hits ^ fresh)  # a new hit adds 1 to the age of the others
        for digit in range(start, start + state.digits):
            before = ages[digit] & ~fresh
            ages[digit], carry = before ^ carry, before & carry
    unfinished = view.hits & beside(view.open)
    latest &= unfinished
    if choose(latest, nothing(latest), unfinished):  # some game goes back to an older hit
        latest = unfinished
        for digit in range(start + state.digits - 1, start - 1, -1):
            latest = prefer(latest & ~ages[digit], latest)
    state.latest[group] = latest
    return _follow(latest, view, state)


@inlined
def _follow(latest: Bits, view: Any, state: State) -> Bits:
    return prefer(beside(latest) & view.open, open_on(state.searched, view))


POLICY = Policy(targets, State, in_lockstep=lambda _: InLockstep(targets_in_lockstep))
