"""The one referee. It alone reads the fleet, and it alone decides what the player is told."""

from typing import Any

import numpy as np

from simbattle.engine.knowledge import (
    UNTOLD,
    Knowledge,
    forget,
    note_name,
    note_numbers,
    note_shot,
    note_sinking,
    shots_taken,
)
from simbattle.engine.tables import CompiledRules
from simbattle.game.outcomes import Outcome
from simbattle.game.rules import MAX_SHIPS
from simbattle.jit.bits import Bits, first, nothing
from simbattle.jit.grid import Grid
from simbattle.jit.kernels import inlined
from simbattle.jit.lanes import load, neighbour_sum, ones, store
from simbattle.jit.structs import Struct

_FINISHED, _UNFINISHED = Outcome.FINISHED.value, Outcome.UNFINISHED.value


class Secret(Struct):
    """The hidden fleet. Ships are numbered from 1 here, and 0 is the water."""

    def __init__(self, grid: Grid) -> None:
        covers = grid.bits_array(MAX_SHIPS + 1)
        # Water is a ship that never sinks, which saves a branch on every shot.
        covers[0] = np.void(b"\xff" * grid.dtype.itemsize)
        self.cells = grid.bits()
        self.ships_left = 0  # the game ends at none, whatever the player knows
        self.covers = covers
        self.positions = np.zeros(MAX_SHIPS + 1, np.int64)
        self.ship_at = grid.plane(np.uint8)
        self.numbers = grid.plane(np.uint8)
        super().__init__(grid)


@inlined
def start_game(rules: CompiledRules, secret: Secret, view: Knowledge, fleet: Any) -> None:
    secret.cells, secret.ships_left = nothing(rules.board), rules.ships
    store(secret.ship_at, ones(secret.cells))
    for ship in range(rules.ships):
        position = fleet[ship]
        secret.positions[ship + 1], secret.covers[ship + 1] = position, rules.covers[position]
        secret.cells |= rules.covers[position]
        cell, step = rules.starts[position], rules.steps[position]
        for offset in range(rules.lengths[ship]):
            secret.ship_at[cell + offset * step] = ship + 1
    if rules.shows_numbers:
        store(secret.numbers, neighbour_sum(ones(secret.cells)))
    forget(rules, view)


@inlined
def is_over(rules: CompiledRules, secret: Secret, view: Knowledge) -> bool:
    return not secret.ships_left or shots_taken(view) >= rules.most_shots


@inlined
def outcome_of(secret: Secret) -> int:
    """The `Outcome` of a game that stops here."""
    return _UNFINISHED if secret.ships_left else _FINISHED


@inlined
def fire(rules: CompiledRules, secret: Secret, view: Knowledge, target: Bits) -> bool:
    """Take a shot at `target`, which is one open cell. If this returns true, call `sink` next."""
    ship = secret.ship_at[first(target)]
    note_shot(view, target, target & secret.cells)
    if rules.shows_numbers:
        note_numbers(rules, view, target & ~secret.cells, load(secret.numbers))
    if rules.named_hits and ship:
        note_name(view, target, rules.lengths[ship - 1], name_of(rules, secret, view, ship))
    return not (secret.covers[ship] & view.open)


@inlined
def waste(view: Knowledge) -> None:
    """Under `repeats`: take a shot at a closed cell, or at none."""
    view.wasted += 1


@inlined
def name_of(rules: CompiledRules, secret: Secret, view: Knowledge, ship: int) -> int:
    """The index in the rules' fleet that a named hit gives.

    Equal ships take theirs in the order that they are first hit. Their order in the fleet itself
    could tell where they lie.
    """
    name = first(rules.alike[ship - 1])
    while view.hits_on[name] & ~secret.covers[ship]:
        name += 1
    return name


@inlined
def sink(rules: CompiledRules, secret: Secret, view: Knowledge) -> None:
    """Sink the ship that the last shot finished, and tell as much of it as the rules do."""
    secret.ships_left -= 1
    if not rules.shows_sinkings:
        return
    ship = secret.ship_at[view.fired[view.shots - 1]]
    length, position = told_of_sinking(rules, rules.lengths[ship - 1], secret.positions[ship])
    outline = nothing(view.open) if position == UNTOLD else secret.covers[ship]
    opened = note_sinking(rules, view, length, outline)
    if rules.numbers_opened_water:
        note_numbers(rules, view, opened, load(secret.numbers))


@inlined
def told_of_sinking(rules: CompiledRules, length: int, position: int) -> tuple[int, int]:
    """The length and the position that an announced sinking gives. Either may be `UNTOLD`."""
    return length if rules.shows_length else UNTOLD, position if rules.shows_outline else UNTOLD
