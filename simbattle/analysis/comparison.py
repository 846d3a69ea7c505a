"""Strategies on the same fleets: their ranking, paired differences and match odds."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, pairwise
from typing import Any

from numpy.typing import NDArray

from simbattle.analysis import stopping
from simbattle.analysis.measure import Measure, as_played
from simbattle.analysis.summary import Summary
from simbattle.stats import NO_ROOM, RISK, Estimate, Evidence, Histogram, Room, win_chance

MOST_FOR_ALL_PAIRS = 100
"""Among more strategies, as in a long sweep, each is paired only with the next."""


@dataclass(frozen=True)
class Pair(Measure):
    """a's shots less b's, game by game, as far as both runs go."""

    a: Summary
    b: Summary
    comparisons: int
    """How many pairs share the 5% chance of a false finding."""
    margin: float | None = None
    """Where play went on until the pair was decided: the gap that counts as equivalent."""

    def values(self) -> Iterator[NDArray]:
        return (one - other for one, other in _side_by_side(self.a, self.b))

    @cached_property
    def histogram(self) -> Histogram:
        a, b = self.a.run.setup, self.b.run.setup
        (a_least, a_most), (b_least, b_most) = a.shot_range, b.shot_range
        return as_played(
            Histogram.of_chunks(self.values(), a_least - b_most, a_most - b_least), a, b
        )

    @property
    def risk(self) -> float:
        risk, games = RISK / self.comparisons, self.histogram.games
        return stopping.risk_at_each_look(risk, games) if self.a.is_watched else risk

    @property
    def is_one_bot(self) -> bool:
        return self.a.run.setup == self.b.run.setup

    @property
    def by_game(self) -> Evidence:
        """A rare game of either side moves the difference only as far as it moves that side."""
        a, b = self.a.by_game.room, self.b.by_game.room
        if self.histogram.is_nearly_constant:
            a, b = self.a.histogram.room, self.b.histogram.room
        room = NO_ROOM if self.is_one_bot else Room(max(a.below, b.above), max(a.above, b.below))
        return replace(super().by_game, room=room)

    def without_luck(self) -> Evidence | None:
        a, b, games = self.a, self.b, self.histogram.games
        if not (a.takes_out_luck and b.takes_out_luck):
            return None
        from simbattle.analysis.luck import adjusted_difference

        a_shots, b_shots = (side.games.first(games).all_shots() for side in (a, b))
        return adjusted_difference(a_shots, a.luck[:games], b_shots, b.luck[:games])

    @property
    def verdict(self) -> stopping.Verdict | None:
        if self.margin is None:
            return None
        return stopping.verdict(self.headline, self.histogram.games, self.margin)

    @property
    def better(self) -> Summary | None:
        """The side that is shown to need fewer shots."""
        if self.headline.holds(0) or self.verdict == "open":
            return None
        return self.a if self.headline.value < 0 else self.b

    def other(self, side: Summary) -> Summary:
        return self.b if side is self.a else self.a

    def saved_by(self, side: Summary) -> Estimate:
        """The shots that this side needs less than the other."""
        return self.headline.negated() if side is self.a else self.headline

    def to_dict(self) -> dict[str, Any]:
        first, second = match_odds(self.a, self.b)
        established = not self.plain_estimate.holds(0)
        can_tell = not (established or self.histogram.fleets)
        found = {"a": self.a.label, "b": self.b.label} | self.figures("difference")
        if self.a.run.setup.fleets:
            found["ci95_these_fleets"] = self.on_these_fleets.ci95
        found |= {
            "better": self.better and self.better.label,
            "established": established,
            "games_needed": self.plain.samples_to_establish(self.risk) if can_tell else None,
            "win_first": first.value,
            "win_first_ci95": first.ci95,
            "win_second": second.value,
            "win_second_ci95": second.ci95,
        }
        if self.verdict:
            found |= {"verdict": self.verdict, "games": self.histogram.games}
        return found


def _side_by_side(a: Summary, b: Summary) -> Iterator[tuple[NDArray, NDArray]]:
    games = min(a.run.games, b.run.games)
    return zip(a.games.first(games).shots(), b.games.first(games).shots(), strict=True)


def match_odds(a: Summary, b: Summary) -> tuple[Estimate, Estimate]:
    """a's chance of winning when it starts, and when b does."""

    def starting(one: Summary, other: Summary) -> Estimate:
        lowest = one.histogram.lowest, other.histogram.lowest
        games = ((x - lowest[0], y - lowest[1]) for x, y in _side_by_side(one, other))
        return win_chance(one.turns, other.turns, games)

    lost = starting(b, a)
    return starting(a, b), Estimate(1 - lost.value, 1 - lost.high, 1 - lost.low)


def overall_odds(a: Summary, b: Summary) -> Estimate:
    """a's chance of winning when each side starts half of the matches."""
    return Estimate(*((one + other) / 2 for one, other in zip(*match_odds(a, b), strict=True)))


@dataclass(frozen=True)
class Comparison:
    """Runs that differ only in their strategy."""

    runs: list[Summary]
    baseline: str | None = None
    """The label of the one that all others are paired with."""
    margin: float | None = None
    """As for a `Pair`."""

    @property
    def rules_name(self) -> str:
        return self.runs[0].run.rules_name

    @property
    def ranking(self) -> list[Summary]:
        return sorted(self.runs, key=lambda summary: summary.headline.value)

    @property
    def reference(self) -> Summary:
        """The baseline, or else the best."""
        return next((s for s in self.runs if s.label == self.baseline), None) or self.ranking[0]

    @cached_property
    def pairs(self) -> list[Pair]:
        few = len(self.runs) <= MOST_FOR_ALL_PAIRS
        couples = list(combinations(self.runs, 2) if few else pairwise(self.runs))
        if self.baseline is not None:
            baseline = self.reference
            couples = [(each, baseline) for each in self.runs if each is not baseline]
        return [Pair(a, b, len(couples), self.margin) for a, b in couples]

    @property
    def best(self) -> Summary | None:
        """The strategy that is shown to be ahead of every other."""
        leader = self.ranking[0]
        wins = sum(pair.better is leader for pair in self.pairs if leader in (pair.a, pair.b))
        return leader if wins == len(self.runs) - 1 else None

    def to_dict(self) -> dict[str, Any]:
        return {
            "rules": self.rules_name,
            "strategies": [summary.to_dict() for summary in self.runs],
            "pairs": [pair.to_dict() for pair in self.pairs],
        }
