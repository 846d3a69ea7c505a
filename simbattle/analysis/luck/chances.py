"""Where each ship might lie, and with what exact chance if the others stay where they are."""

from typing import Any

import numpy as np

from simbattle.engine.placement import ship_in_turn, ways_to_place
from simbattle.engine.starts import starts_within
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.jit.bits import Bits, count, earlier, first, later, nothing, only, rest, size, stride
from simbattle.jit.kernels import inlined, routine
from simbattle.jit.structs import Struct

Starts = tuple[Bits, Bits]
"""Some positions of a ship, by their first cells: those lying across, and those lying down."""


class Candidates(Struct):
    """For each ship, the positions that fit what the shots have found of it.

    A position that clashes with another ship's true place stays listed, with a weight of 0. So the
    lists give no ship's place away, and may describe the game to any ship. The weights may not.
    """

    def __init__(self, tables: Tables) -> None:
        grid, ships = tables.grid, len(tables.rules.fleet)
        self.lengths = np.array(tables.rules.fleet, np.int64)
        self.across = grid.bits_array(ships)
        self.down = grid.bits_array(ships)
        self.reach = grid.bits_array(ships)  # the cells that they cover
        self.free = grid.bits_array(ships)  # the cells that the other ships leave
        self.totals = np.zeros(ships)
        # By `slot`. Weights are in proportion to chances.
        self.positions = np.zeros(ships * 2 * grid.size, np.int32)
        self.weights = np.zeros(ships * 2 * grid.size)
        super().__init__(grid)


@inlined
def slot(ship: int, is_down: int, starts: Bits) -> int:
    """That of the first of these positions."""
    return (2 * ship + is_down) * size(starts) + first(starts)


@inlined
def listed(candidates: Candidates, ship: int) -> Starts:
    return candidates.across[ship], candidates.down[ship]


@inlined
def how_many(starts: Starts) -> int:
    return count(starts[0]) + count(starts[1])


@inlined
def common(these: Starts, those: Starts) -> Starts:
    return these[0] & those[0], these[1] & those[1]


@inlined
def without(these: Starts, those: Starts) -> Starts:
    return these[0] & ~those[0], these[1] & ~those[1]


@inlined
def covered(starts: Starts, length: int) -> Bits:
    across, down = starts
    for _ in range(length - 1):
        across, down = across | later(across, 1), down | later(down, stride(down))
    return across | down


@inlined
def meeting(candidates: Candidates, ship: int, cells: Bits) -> Starts:
    """The candidates that cover any of these cells."""
    return without(listed(candidates, ship), starts_within(~cells, candidates.lengths[ship]))


@inlined
def answering(candidates: Candidates, ship: int, cells: Bits, answer: int) -> Starts:
    """The candidates that cover just this many of the cells; none covers more than 3."""
    length = candidates.lengths[ship]
    return (
        candidates.across[ship] & _covering(cells, length, 1, answer),
        candidates.down[ship] & _covering(cells, length, stride(cells), answer),
    )


@inlined
def _covering(cells: Bits, length: int, step: int, answer: int) -> Bits:
    ones, twos = cells, nothing(cells)
    for _ in range(length - 1):
        cells = earlier(cells, step)
        ones, twos = ones ^ cells, twos | ones & cells
    return (ones if answer & 1 else ~ones) & (twos if answer & 2 else ~twos)


@inlined
def possible(candidates: Candidates, ship: int, starts: Starts) -> Starts:
    """Those of these positions that clash with no other ship."""
    return common(starts, starts_within(candidates.free[ship], candidates.lengths[ship]))


@inlined
def is_in_doubt(candidates: Candidates, ship: int, starts: Starts) -> bool:
    """Whether the ship may lie at one of these candidates, but needn't."""
    everywhere = possible(candidates, ship, listed(candidates, ship))
    return 0 < how_many(common(starts, everywhere)) < how_many(everywhere)


@inlined
def chance_of(candidates: Candidates, ship: int, starts: Starts) -> float:
    """That the ship lies at one of these candidates."""
    return _weight_of(candidates, ship, starts) / candidates.totals[ship]


@routine
def _weight_of(candidates: Candidates, ship: int, starts: Starts) -> float:
    weight = 0.0
    for is_down, left in enumerate(possible(candidates, ship, starts)):
        while left:
            weight += candidates.weights[slot(ship, is_down, left)]
            left = rest(left)
    return weight


@routine
def narrow(candidates: Candidates, ship: int, kept: Starts) -> None:
    dropped = without(listed(candidates, ship), kept)
    if how_many(dropped) < how_many(kept):
        candidates.totals[ship] -= _weight_of(candidates, ship, dropped)
    else:
        candidates.totals[ship] = _weight_of(candidates, ship, kept)
    candidates.across[ship], candidates.down[ship] = kept
    candidates.reach[ship] = covered(kept, candidates.lengths[ship])


@routine
def list_candidates(rules: CompiledRules, candidates: Candidates, fleet: Any) -> None:
    """Every position of every ship, before the first shot."""
    before = rules.board  # the cells that the ships placed earlier leave
    for turn in range(rules.ships):
        ship, free = ship_in_turn(rules, turn), rules.board
        for other in range(rules.ships):
            if other != ship:
                free &= ~rules.blocks[fleet[other]]
        total, start = 0.0, rules.first_position[ship]
        for position in range(start, start + rules.position_count[ship]):
            weight = 0.0
            if not rules.covers[position] & ~free:
                # Only the later ships' choices depend on this one's position.
                weight = 1 / ways_to_place(rules, fleet, turn + 1, before & ~rules.blocks[position])
            index = slot(ship, rules.steps[position] > 1, only(free, rules.starts[position]))
            candidates.positions[index], candidates.weights[index] = position, weight
            total += weight
        candidates.across[ship], candidates.down[ship] = starts_within(
            rules.board, rules.lengths[ship]
        )
        candidates.reach[ship], candidates.free[ship] = rules.board, free
        candidates.totals[ship] = total
        before &= ~rules.blocks[fleet[ship]]
