"""`optimal`: looks each position up in a perfect strategy, which is worked out beforehand."""

from typing import Any

import numpy as np

from simbattle.bots import hunt
from simbattle.engine.game import RefereedGame
from simbattle.engine.knowledge import Knowledge
from simbattle.engine.players import Policy
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.exact.optimal import perfect_play
from simbattle.jit.bits import Bits, first, only, rest
from simbattle.jit.kernels import Kernel, inlined
from simbattle.jit.streams import RandomBits, draw
from simbattle.jit.structs import Struct


class State(Struct):
    def __init__(self, tables: Tables) -> None:
        games = perfect_play(tables.rules).shots
        game, plan = RefereedGame(tables.rules, next(iter(games))), {}
        for layout, shots in games.items():
            game.restart(layout)
            for cell in shots:
                plan[_fingerprint_of(tables.struct, game.compiled_view)] = tables.grid.index(cell)
                game.fire(cell)
        self.positions = len(plan)
        self.fingerprints = np.array(sorted(plan), np.uint64)
        self.cells = np.array([plan[fingerprint] for fingerprint in sorted(plan)], np.int64)
        super().__init__(tables.grid)


@inlined
def targets(rules: CompiledRules, view: Knowledge, state: State, random_bits: RandomBits) -> Bits:
    fingerprint, low, high = _fingerprint(rules, view), 0, state.positions
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if state.fingerprints[middle] <= fingerprint else (low, middle)
    if state.fingerprints[low] == fingerprint:
        return only(view.open, state.cells[low])
    return hunt.targets(rules, view, state, random_bits)  # asked about another player's game


@inlined
def _fingerprint(rules: CompiledRules, view: Knowledge) -> RandomBits:
    """A hash of all that the player has been told."""
    key, sinkings = _with(_with(np.uint64(0), view.open, view), view.hits, view), view.sinkings
    key = _with(key, view.numbered, view)
    for sinking in range(view.sinking_count):
        key = draw(draw(key, view.fired[sinkings.shots[sinking]]), sinkings.ships[sinking])
        key = _with(key, sinkings.reach[sinking], view)
    if rules.named_hits:
        for ship in range(rules.ships):
            key = _with(key, view.hits_on[ship], view)
    return key


@inlined
def _with(key: RandomBits, cells: Bits, view: Knowledge) -> RandomBits:
    """The hash, having taken in some cells and any numbers that they show."""
    while cells:
        key, cells = draw(key, first(cells) << 4 | view.numbers[first(cells)]), rest(cells)
    return draw(key, -1)


@Kernel
def _fingerprint_of(rules: CompiledRules, view: Knowledge) -> Any:
    return _fingerprint(rules, view)


POLICY = Policy(targets, State)
