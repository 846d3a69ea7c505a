"""The bots, written slowly and obviously. Each gives the set of cells that it likes best."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

from tests import naive_referee
from tests.naive_referee import SIDES, around, kept_clear

positions = cache(naive_referee.positions)


def random(game, skip_diagonals, memory):
    if not memory:
        return set(product(range(game.rules.height), range(game.rules.width)))
    diagonals = {(r + dr, c + dc) for r, c in game.unresolved for dr in (-1, 1) for dc in (-1, 1)}
    return (game.open - diagonals if skip_diagonals else None) or game.open


def _follow_ups(hits, allowed):
    def hits_behind(cell, steps):
        return any(
            all((cell[0] + dr * i, cell[1] + dc * i) in hits for i in steps) for dr, dc in SIDES
        )

    line_ends = {cell for cell in allowed if hits_behind(cell, [1, 2])}
    return line_ends or {cell for cell in allowed if hits_behind(cell, [1])}


def hunt(game):
    return _follow_ups(game.unresolved, game.open) or game.open


def _lattice(game, spacing):
    return {cell for cell in game.open if sum(cell) % spacing == 0} or game.open


def parity(game, checkerboard):
    spacing = 2 if checkerboard else min(game.afloat)
    return _follow_ups(game.unresolved, game.open) or _lattice(game, spacing)


def stack(game, checkerboard):
    for row, column in reversed(game.fired):
        neighbours = {(row + dr, column + dc) for dr, dc in SIDES} & game.open
        if (row, column) in game.hits and neighbours:
            return neighbours
    return _lattice(game, 2 if checkerboard else 1)


def _ships_afloat(game):
    """Each one's length, and the hits that it is known to have taken."""
    if not game.rules.named_hits:
        return [(length, set()) for length in game.afloat]
    ships = [
        (length, {cell for cell in game.struck if game.struck[cell] == name})
        for name, length in enumerate(game.rules.fleet)
    ]
    return [(length, own) for length, own in ships if len(own) < length]


def heat(game, weight, allowed):
    scores, hits = Counter(), game.unresolved
    for length, own in _ships_afloat(game):
        free = allowed | (own if game.rules.named_hits else hits)
        for ship in positions(length, game.rules):
            if own <= ship <= free and not kept_clear(ship, game.rules) & game.hits:
                for cell in ship - hits:
                    scores[cell] += weight ** min(len(ship & hits), 4)
    return scores


def _top(scores, cells):
    best = max(scores[cell] for cell in cells)
    return {cell for cell in cells if scores[cell] == best}


def density(game, weight, attention):
    return _top(heat(game, weight, game.open), game.open) if attention else hunt(game)


def _read(game, water, ship):
    scores, more_water, more_ship = Counter(), set(water), set(ship)
    for cell, number in game.numbers.items():
        neighbours = around([cell]) & game.open - water - ship
        need = number - len(around([cell]) & (game.hits | ship))
        if need == 0:
            more_water |= neighbours
        elif need == len(neighbours):
            more_ship |= neighbours
        else:
            for neighbour in around([cell]):
                scores[neighbour] += Fraction(need, len(neighbours))
    return scores, more_water, more_ship


def reader(game, fit, attention, repeat, remember):
    if not attention:
        allowed = game.open - getattr(game, "remembered", set())
        return _follow_ups(game.unresolved, allowed) or allowed
    scores, water, ship = _read(game, set(), set())
    proven = set()
    while repeat and proven != water | ship:
        proven = water | ship
        scores, water, ship = _read(game, water, ship)
    allowed = game.open - water
    game.remembered = water if remember else set()
    densities = heat(game, 1, allowed)
    largest = max(densities.values(), default=0)
    for cell, value in densities.items():
        scores[cell] += Fraction(str(fit)) * value / largest
    return _top(scores, ship or _follow_ups(game.unresolved, allowed) or allowed)
