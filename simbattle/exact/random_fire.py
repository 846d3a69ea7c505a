"""Random fire when ships may touch: k ship cells among n, and no water opened for free."""

from collections import defaultdict
from fractions import Fraction
from math import comb

from simbattle.game.rules import Rules


def mean_shots(rules: Rules) -> Fraction:
    """It is k (n + 1) ÷ (k + 1), unless a limit cuts games short."""
    return sum((shot * chance for shot, chance in _chances(rules).items()), Fraction())


def finishing_chances(rules: Rules) -> dict[int, float]:
    """The chance that the game ends on each shot."""
    return {shot: float(chance) for shot, chance in _chances(rules).items()}


def _chances(rules: Rules) -> dict[int, Fraction]:
    ship_cells, chances = sum(rules.fleet), defaultdict[int, Fraction](Fraction)
    for shot in range(ship_cells, rules.cells + 1):
        ways = comb(shot - 1, ship_cells - 1)
        chances[min(shot, rules.most_shots)] += Fraction(ways, comb(rules.cells, ship_cells))
    return chances
