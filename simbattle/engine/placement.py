"""Drawing fleets. A fleet is a row of position numbers, one per ship (see `tables`)."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simbattle.engine.starts import room_within
from simbattle.engine.tables import (
    CLUSTERED,
    EDGES,
    SHORTEST_FIRST,
    SPREAD,
    UNIFORM,
    CompiledRules,
    Tables,
)
from simbattle.jit.bits import Bits, bitboards_in, count, nothing
from simbattle.jit.kernels import Kernel, inlined, routine
from simbattle.jit.streams import FLEET_STREAM, RandomBits, below, delayed, draw, stream_key
from simbattle.jit.structs import local

CANDIDATES = 50
"""A biased placement keeps the best of this many sequential fleets."""

NO_LIMIT = 1 << 62
_GUESSES = 24  # blind tries at one ship before its legal positions are listed
_FEWEST_TOGETHER, _MOST_TOGETHER = 64, 512
_KEYS, _TRYING, _PLACED, _FAILED, _LISTS = range(5)  # each game's stream, and three lists of games
_DISTANCE_UNIT = 1 << 20  # distances are summed as integers, so that all platforms agree


@inlined
def is_biased(rules: CompiledRules) -> bool:
    return rules.placement in (EDGES, CLUSTERED, SPREAD)


@inlined
def ship_in_turn(rules: CompiledRules, placed: int) -> int:
    """The ship that is placed after this many others."""
    return rules.ships - 1 - placed if rules.placement == SHORTEST_FIRST else placed


@inlined
def ways_to_place(rules: CompiledRules, fleet: Any, first_turn: int, free: Bits) -> float:
    """The product of the ships' numbers of choices from a turn on, when `free` cells are left.

    From the first turn, a fleet's chance of being drawn is in proportion to 1 ÷ this, since
    redrawing at dead ends scales all fleets alike. A biased placement draws its candidates so.
    """
    ways = 1.0
    if rules.placement != UNIFORM:
        for turn in range(first_turn, rules.ships):
            ship = ship_in_turn(rules, turn)
            ways *= room_within(free, rules.lengths[ship])
            free &= ~rules.blocks[fleet[ship]]
    return ways


@inlined
def _scan_positions(rules: CompiledRules, ship: int, blocked: Bits, random_bits: RandomBits) -> int:
    """One of the ship's legal positions, or -1 if it has none."""
    start = rules.first_position[ship]
    end = start + rules.position_count[ship]
    legal = 0
    for position in range(start, end):
        legal += not (rules.covers[position] & blocked)
    skip = below(random_bits, legal)
    for position in range(start, end):
        if not (rules.covers[position] & blocked):
            if skip == 0:
                return position
            skip -= 1
    return -1


@inlined
def draw_legal_fleet(
    rules: CompiledRules, key: RandomBits, step: int, limit: int, fleet: Any
) -> int:
    """Fill `fleet` uniformly if the rules say so, else a ship at a time.

    A step is one position tried, and also the index into the stream. Returns the next step, which
    is past `limit` if the search gave up.
    """
    uniform = rules.placement == UNIFORM
    placed, blocked, misses = 0, nothing(rules.board), 0
    while placed < rules.ships:
        ship, random_bits = ship_in_turn(rules, placed), draw(key, step)
        position = rules.first_position[ship] + below(random_bits, rules.position_count[ship])
        step += 1
        if rules.covers[position] & blocked:
            misses += 1
            if not uniform and misses < _GUESSES:
                continue
            # Starting afresh at any clash is what makes every layout equally likely.
            position = -1
            if not uniform:
                position = _scan_positions(rules, ship, blocked, draw(key, step))
                step += rules.position_count[ship]
            if position < 0:
                if step > limit:
                    break
                placed, blocked, misses = 0, nothing(blocked), 0
                continue
        fleet[ship] = position
        placed, blocked, misses = placed + 1, blocked | rules.blocks[position], 0
    return step


@inlined
def fleet_bias(rules: CompiledRules, fleet: Any) -> int:
    """The score that a biased placement maximises."""
    score = 0
    for ship in range(rules.ships):
        position = fleet[ship]
        if rules.placement == EDGES:
            score += count(rules.covers[position] & rules.border)
            continue
        for earlier in range(ship):
            down = rules.twice_row[position] - rules.twice_row[fleet[earlier]]
            across = rules.twice_column[position] - rules.twice_column[fleet[earlier]]
            distance = int(math.sqrt(down * down + across * across) * _DISTANCE_UNIT)
            score += distance if rules.placement == SPREAD else -distance
    return score


@routine
def _draw_biased_fleet(
    rules: CompiledRules, key: RandomBits, limit: int, fleet: Any, candidate: Any
) -> int:
    step, best = 0, -NO_LIMIT
    for _ in range(CANDIDATES):
        step = draw_legal_fleet(rules, key, step, limit, candidate)
        if step > limit:
            break
        score = fleet_bias(rules, candidate)
        if score > best:
            best = score
            for ship in range(rules.ships):
                fleet[ship] = candidate[ship]
    return step


@inlined
def _draw_together(
    rules: CompiledRules, seed: int, first_game: int, fleets: Any, lists: Any, blocked: Any
) -> None:
    """The fleets that `draw_legal_fleet` gives, a ship at a time for many games.

    A CPU can't foresee a clash, so instead of branching on one, this sorts the games into lists.
    """
    uniform, failed = rules.placement == UNIFORM, len(fleets)
    for game in range(failed):
        lists[_KEYS, game] = stream_key(seed, first_game + game, FLEET_STREAM)
        lists[_FAILED, game] = game
    while failed:
        trying, failed = failed, 0
        for index in range(trying):
            lists[_TRYING, index] = game = lists[_FAILED, index]
            blocked[game] = nothing(rules.board)
        for turn in range(rules.ships):
            ship, placed, guesses = ship_in_turn(rules, turn), 0, 1 if uniform else _GUESSES
            while trying and guesses:
                trying, placed = _guess(rules, ship, fleets, lists, blocked, trying, placed)
                guesses -= 1
            for index in range(trying):
                lists[_FAILED, failed + index] = lists[_TRYING, index]
            trying, failed = placed, failed + trying
            for index in range(placed):
                lists[_TRYING, index] = game = lists[_PLACED, index]
                blocked[game] |= rules.blocks[fleets[game, np.uint64(ship)]]
        while failed and not uniform:  # these few need their positions listed
            failed -= 1
            row: Any = np.int64(lists[_FAILED, failed])
            key = stream_key(seed, first_game + row, FLEET_STREAM)
            draw_legal_fleet(rules, key, 0, NO_LIMIT, fleets[row])


@inlined
def _guess(
    rules: CompiledRules, ship: int, fleets: Any, lists: Any, blocked: Any, trying: int, placed: int
) -> tuple[int, int]:
    """One step for each game that is trying. Returns the new lengths of the two lists."""
    start, positions, clashed = rules.first_position[ship], rules.position_count[ship], 0
    for index in range(trying):
        game = lists[_TRYING, index]
        key = lists[_KEYS, game]
        position = start + below(draw(key, 0), positions)
        clashes = bool(rules.covers[position] & blocked[game])
        lists[_KEYS, game], fleets[game, np.uint64(ship)] = delayed(key, -1), position
        lists[_TRYING, np.uint64(clashed)] = lists[_PLACED, np.uint64(placed)] = game
        clashed, placed = clashed + clashes, placed + 1 - clashes
    return clashed, placed


@Kernel
def _draw_fleets(
    shared_rules: CompiledRules,
    seed: int,
    first_game: int,
    limit: int,
    fleets: Any,
    spare: Any,
    lists: Any,
    boards: Any,
) -> int:
    rules = local(shared_rules)
    if len(fleets) >= _FEWEST_TOGETHER and limit == NO_LIMIT and not is_biased(rules):
        blocked = bitboards_in(rules.board, boards)
        for row in range(0, len(fleets), _MOST_TOGETHER):
            together = fleets[row : row + _MOST_TOGETHER]
            _draw_together(rules, seed, first_game + row, together, lists, blocked)
        return len(fleets)
    for row in range(len(fleets)):
        key = stream_key(seed, first_game + row, FLEET_STREAM)
        if is_biased(rules):
            limit -= _draw_biased_fleet(shared_rules, key, limit, fleets[row], spare)
        else:
            limit -= draw_legal_fleet(rules, key, 0, limit, fleets[row])
        if limit < 0:
            return row
    return len(fleets)


def draw_fleets(
    tables: Tables, seed: int, first_game: int, games: int, step_limit: int = NO_LIMIT
) -> NDArray[np.int32]:
    """The fleets of these games, or as many as were drawn within the limit on all their steps.

    Without a limit, call `fit.check_drawable` first: a fleet that can't fit never ends.
    """
    ships = len(tables.rules.fleet)
    fleets, spare = np.empty((games, ships), np.int32), np.empty(ships, np.int32)
    lists = np.empty((_LISTS, _MOST_TOGETHER), np.uint64)
    boards = tables.grid.bits_array(_MOST_TOGETHER).view(np.uint8)
    drawn = _draw_fleets(tables.struct, seed, first_game, step_limit, fleets, spare, lists, boards)
    return fleets[:drawn]
