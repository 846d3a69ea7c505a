"""What a player knows, and how each thing that they are told adds to it.

The referee notes a game with these functions, and `exact.position` notes a typed position.
"""

from typing import Any

import numpy as np

from simbattle.engine.geometry import around, kept_clear
from simbattle.engine.sinkings import Sinkings, account_for, maybe_afloat, pin_down
from simbattle.engine.tables import CompiledRules
from simbattle.game.rules import MAX_SHIPS, MAX_SIDE
from simbattle.jit.bits import Bits, first, has, nothing, rest
from simbattle.jit.grid import Grid
from simbattle.jit.kernels import inlined
from simbattle.jit.lanes import Lanes, keep, ones, store
from simbattle.jit.structs import Struct

UNTOLD = -1
"""In place of a length or a ship that the player wasn't given."""


class Knowledge(Struct):
    """All that a player has learnt in a game."""

    def __init__(self, grid: Grid, ships: int = MAX_SHIPS) -> None:
        self.open = grid.bits()
        self.hits = grid.bits()
        self.unresolved = grid.bits()  # the hits that no sunk ship accounts for
        self.beside_sunk = grid.bits()  # water, as ships can't touch, that the referee left open
        self.numbered = grid.bits()
        self.numbers = grid.plane(np.uint8)  # 0 where none is shown
        # A bit per ship of the rules that may be afloat. Of equal ships, the first goes first,
        # unless hits are named.
        self.afloat = 0
        self.shots = 0  # but for those wasted, which tell nothing
        self.wasted = 0
        self.fired = np.zeros(grid.size, np.int16)  # the cell of each of `shots`
        self.sinking_count = 0
        self.sinkings = Sinkings(grid, ships)
        # Where hits are named: those on each ship, and those on a ship of each length.
        self.hits_on = grid.bits_array(MAX_SHIPS)
        self.hits_on_length = grid.bits_array(MAX_SIDE + 1)
        super().__init__(grid)


@inlined
def forget(rules: CompiledRules, view: Knowledge) -> None:
    empty = nothing(rules.board)
    view.open = rules.board
    view.hits = view.unresolved = view.beside_sunk = view.numbered = empty
    view.afloat = (1 << rules.ships) - 1
    view.shots = view.wasted = view.sinking_count = 0
    if rules.shows_numbers:
        store(view.numbers, ones(empty))
    if rules.named_hits:
        for ship in range(rules.ships):
            view.hits_on[ship] = view.hits_on_length[rules.lengths[ship]] = empty


@inlined
def shots_taken(view: Knowledge) -> int:
    return view.shots + view.wasted


@inlined
def note_shot(view: Knowledge, target: Bits, hit: Bits) -> None:
    """`hit` is the target too, or nothing after a miss."""
    view.fired[view.shots] = first(target)
    view.shots += 1
    view.open &= ~target
    view.hits |= hit
    view.unresolved |= hit


@inlined
def note_numbers(rules: CompiledRules, view: Knowledge, water: Bits, numbers: Lanes) -> None:
    """The cells of `water` show their `numbers`."""
    view.numbered |= water
    store(view.numbers, keep(numbers, view.numbered))
    if rules.zeros_open:
        view.open &= ~around(water & (numbers == 0))


@inlined
def note_name(view: Knowledge, hit: Bits, length: int, ship: int) -> None:
    view.hits_on_length[length] |= hit
    if ship != UNTOLD:
        view.hits_on[ship] |= hit


@inlined
def note_sinking(rules: CompiledRules, view: Knowledge, length: int, outline: Bits) -> Bits:
    """The last shot sank a ship, whose `outline` is empty if untold. Returns the water opened."""
    sinkings, newest, cell = view.sinkings, view.sinking_count, view.fired[view.shots - 1]
    view.sinking_count += 1
    sinkings.shots[newest] = view.shots - 1
    ships = (1 << rules.ships) - 1 if length == UNTOLD else rules.of_length[length]
    resolved = outline
    if outline:
        pin_down(sinkings, newest, ships, outline)
    else:
        resolved = account_for(rules, sinkings, newest, ships, cell, view.unresolved)
    if length == UNTOLD:
        view.afloat = maybe_afloat(rules, sinkings, newest, view.afloat)
    else:
        alike = view.afloat & rules.of_length[length]
        while rules.named_hits and rest(alike) and not has(view.hits_on[first(alike)], cell):
            alike = rest(alike)
        view.afloat = after_loss(view.afloat, alike)
    return _note_resolved(rules, view, resolved)


@inlined
def after_loss(afloat: Any, ships: Any) -> Any:
    """One of these equal ships has sunk: the first that was afloat."""
    alike = afloat & ships
    return afloat ^ alike ^ rest(alike)


@inlined
def _note_resolved(rules: CompiledRules, view: Knowledge, resolved: Bits) -> Bits:
    """These hits are a sunk ship's. Returns the water opened."""
    view.unresolved &= ~resolved
    if rules.touching:
        return nothing(resolved)
    water = kept_clear(rules, resolved) & view.open
    if rules.open_water:
        view.open ^= water
        return water
    view.beside_sunk |= water
    return nothing(water)
