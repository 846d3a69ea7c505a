"""The sinkings that a player has been told of: which hits and ships they are sure to account for.

A *laying* gives each sinking its own ship, through the cell that sank it, on hits made by then.
"""

import numpy as np

from simbattle.engine.geometry import kept_clear
from simbattle.engine.starts import starts_within
from simbattle.engine.tables import CompiledRules
from simbattle.game.rules import MAX_SHIPS, MAX_SIDE
from simbattle.jit.bits import Bits, count, end, first, has, later, nothing, only, rest, stride
from simbattle.jit.grid import Grid
from simbattle.jit.kernels import inlined, routine
from simbattle.jit.structs import Struct

MAX_OPTIONS = MAX_SIDE * (MAX_SIDE + 2) // 2  # the stretches through a cell, across and down
# Without lengths, every sinking competes with every other for ships, and a large fleet's layings
# are too many to try. What this many steps don't prove stays in doubt.
_STEPS_WITHOUT_LENGTHS, _NO_LIMIT = 20_000, 1 << 62


class Sinkings(Struct):
    """Arrays by sinking, in order. The view says how many there are."""

    def __init__(self, grid: Grid, ships: int = MAX_SHIPS) -> None:
        self.shots = np.zeros(MAX_SHIPS, np.int64)  # the index of the shot that sank it
        self.ships = np.zeros(MAX_SHIPS, np.int64)  # a bit for each ship of the length told, or all
        self.reach = grid.bits_array(MAX_SHIPS)  # every cell that it may cover
        # Its positions, at `sinking` and then `spacing` apart, so that the usual few lie together.
        self.spacing = ships
        self.options = grid.bits_array(ships * MAX_OPTIONS)
        self.option_counts = np.zeros(MAX_SHIPS, np.int64)
        # For the search in `_lay`; the arrays are by depth.
        self.steps_left = 0
        self.chosen = np.zeros(MAX_SHIPS, np.int64)
        self.tried = np.zeros(MAX_SHIPS, np.int64)
        self.taken = grid.bits_array(MAX_SHIPS + 1)
        self.spare = np.zeros(MAX_SHIPS + 1, np.int64)
        super().__init__(grid)


@inlined
def pin_down(sinkings: Sinkings, newest: int, ships: int, outline: Bits) -> None:
    sinkings.ships[newest] = ships
    sinkings.reach[newest] = sinkings.options[newest] = outline
    sinkings.option_counts[newest] = 1


@routine
def account_for(
    rules: CompiledRules, sinkings: Sinkings, newest: int, ships: int, cell: int, hits: Bits
) -> Bits:
    """After one of `ships` sank at `cell`: the unresolved `hits` that every laying covers."""
    sinkings.ships[newest] = ships
    _list_options(rules, sinkings, newest, cell, hits)
    group, sinkings.steps_left = _entangled(sinkings, newest), _NO_LIMIT
    if sinkings.ships[newest] != rules.alike[first(sinkings.ships[newest])]:
        group, sinkings.steps_left = (2 << newest) - 1, _STEPS_WITHOUT_LENGTHS
    if count(group) == 1 and sinkings.option_counts[newest] == 1:
        return sinkings.reach[newest]
    certain = only(hits, cell)
    untested = _lay(rules, sinkings, group, nothing(hits), 0) & hits & ~certain
    while untested:
        tested = untested ^ rest(untested)
        laid_elsewhere = _lay(rules, sinkings, group, tested, 0)
        if not laid_elsewhere and sinkings.steps_left >= 0:
            certain |= tested
        untested &= laid_elsewhere or ~tested
    return certain


@routine
def maybe_afloat(rules: CompiledRules, sinkings: Sinkings, newest: int, afloat: int) -> int:
    """Of the ships `afloat` before: as many of each length as some laying still leaves over."""
    sinkings.steps_left, group, untested = _STEPS_WITHOUT_LENGTHS, (2 << newest) - 1, afloat
    while untested:
        alike = afloat & rules.alike[first(untested)]
        if _lay(rules, sinkings, group, nothing(rules.board), alike) or sinkings.steps_left < 0:
            untested &= ~alike
        else:
            afloat, untested = afloat ^ (1 << first(untested)), rest(untested)
    return afloat


@inlined
def _list_options(
    rules: CompiledRules, sinkings: Sinkings, newest: int, cell: int, hits: Bits
) -> None:
    """The ship lies through `cell`, on hits made by now that no earlier sinking is sure of."""
    found, reach, ships = 0, nothing(hits), sinkings.ships[newest]
    while ships:
        length = rules.lengths[first(ships)]
        ships &= ~rules.of_length[length]
        across, down = starts_within(hits, length)
        while across | down:  # the last first, and those across before those down
            start = end(across or down) - 1
            option = only(hits, start)
            if across:
                across, option = across ^ option, _stretched(option, 1, length)
            else:
                down, option = down ^ option, _stretched(option, stride(hits), length)
            if has(option, cell) and not kept_clear(rules, option) & hits & ~option:
                sinkings.options[found * sinkings.spacing + newest] = option
                found, reach = found + 1, reach | option
    sinkings.option_counts[newest] = found
    sinkings.reach[newest] = reach


@inlined
def _stretched(cells: Bits, step: int, length: int) -> Bits:
    for _ in range(length - 1):
        cells |= later(cells, step)
    return cells


@inlined
def _entangled(sinkings: Sinkings, newest: int) -> int:
    """A bit for each sinking that competes for hits with the newest, directly or through others."""
    group, reach, grew = 1 << newest, sinkings.reach[newest], True
    while grew:
        grew = False
        for sinking in range(newest):
            if not has(group, sinking) and sinkings.reach[sinking] & reach:
                group, reach, grew = group | 1 << sinking, reach | sinkings.reach[sinking], True
    return group


@routine
def _lay(rules: CompiledRules, sinkings: Sinkings, group: int, avoid: Bits, afloat: int) -> Bits:
    """The cells of a laying of the group, off `avoid` and without the ships `afloat`; else none."""
    sinkings.taken[0], sinkings.spare[0] = avoid, ~afloat
    depth, descending = 0, True
    while depth >= 0 and sinkings.steps_left >= 0:
        sinkings.steps_left -= 1
        taken = sinkings.taken[depth]
        if descending:
            if group == 0:
                return taken ^ avoid
            sinkings.chosen[depth] = _most_constrained(rules, sinkings, group, depth)
            sinkings.tried[depth] = 0
            group ^= 1 << sinkings.chosen[depth]
        sinking = sinkings.chosen[depth]
        descending = False
        while not descending and sinkings.tried[depth] < sinkings.option_counts[sinking]:
            option = sinkings.options[sinkings.tried[depth] * sinkings.spacing + sinking]
            ship = _ship_for(rules, sinkings, option, depth)
            sinkings.tried[depth] += 1
            sinkings.taken[depth + 1] = taken | option
            sinkings.spare[depth + 1] = sinkings.spare[depth] ^ ship
            descending = ship != 0
        if not descending:
            group |= 1 << sinking
        depth += 1 if descending else -1
    return nothing(avoid)


@inlined
def _ship_for(rules: CompiledRules, sinkings: Sinkings, option: Bits, depth: int) -> int:
    """The bit of a spare ship that can lie on `option`, or 0."""
    ships = sinkings.spare[depth] & rules.of_length[count(option)]
    return 0 if option & sinkings.taken[depth] else ships ^ rest(ships)


@inlined
def _most_constrained(rules: CompiledRules, sinkings: Sinkings, group: int, depth: int) -> int:
    best, fewest = 0, MAX_OPTIONS + 1
    while group:
        sinking, free = first(group), 0
        for index in range(sinkings.option_counts[sinking]):
            option = sinkings.options[index * sinkings.spacing + sinking]
            free += _ship_for(rules, sinkings, option, depth) != 0
        if free < fewest:
            best, fewest = sinking, free
        group = rest(group)
    return best
