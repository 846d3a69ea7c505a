"""When a run may stop, and the intervals that hold however often it is looked at."""

import math
from itertools import count
from typing import Literal

from scipy.special import ndtr

from simbattle.stats import Estimate

Verdict = Literal["a", "b", "equivalent", "open"]

FIRST_LOOK = 100
_LOOKS = (100, 125, 160, 200, 250, 320, 400, 500, 640, 800)  # and these times each power of ten
_PRIOR_GAMES = 100  # the sequence is tightest at about ten times as many


def next_look(games: int) -> int:
    """The first number of games above `games` at which a run may stop."""
    looks = (look * 10**power for power in count() for look in _LOOKS)
    return next(look for look in looks if look > games)


def risk_at_each_look(risk: float, games: int) -> float:
    """What one interval may risk if all of them together, however many, may risk only `risk`.

    This is Robbins's normal mixture, a confidence sequence.
    """
    growth = 1 + games / _PRIOR_GAMES
    errors = math.sqrt(growth / (growth - 1) * math.log(growth / risk**2))
    return 2 * float(ndtr(-errors))


def is_precise(estimate: Estimate, games: int, span: int, precision: float) -> bool:
    """Whether both ends are within `precision`, and not by a lucky streak.

    One more game, even one that is longer by the whole `span`, must move the mean by no more.
    """
    reach = max(estimate.high - estimate.value, estimate.value - estimate.low, span / games)
    return games >= FIRST_LOOK and reach <= precision


def verdict(difference: Estimate, games: int, margin: float) -> Verdict:
    """Which side needs fewer shots, given a − b; or that they are within `margin`."""
    if games < FIRST_LOOK:
        return "open"
    if not difference.holds(0):
        return "a" if difference.value < 0 else "b"
    return "equivalent" if -margin <= difference.low and difference.high <= margin else "open"
