"""Strategies on the same fleets: their ranking, paired differences and match odds."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, pairwise
from typing import Any, Self

from numpy.typing import NDArray

from simbattle.analysis import stopping
from simbattle.analysis.measure import Measure, as_played
from simbattle.analysis.summary import Summary
from simbattle.analysis.tabled import Tabled
from simbattle.stats import NO_ROOM, RISK, Estimate, Evidence, Histogram, Room, win_chance

MOST_FOR_ALL_PAIRS = 100
"""Among more strategies, as in a long sweep, each is paired only with the next."""


Side = Summary | Tabled


@dataclass(frozen=True)
class Difference(Measure):
    """a's shots less b's."""

    a: Side
    b: Side
    comparisons: int
    """How many pairs share the 5% chance of a false finding."""
    margin: float | None = None
    """Where play went on until the pair was decided: the gap that counts as equivalent."""

    @property
    def can_tell_games_needed(self) -> bool:
        return False

    @property
    def verdict(self) -> stopping.Verdict | None:
        if self.margin is None:
            return None
        return stopping.verdict(self.headline, self.histogram.games, self.margin)

    @property
    def better(self) -> Side | None:
        """The side that is shown to need fewer shots."""
        if self.headline.holds(0) or self.verdict == "open":
            return None
        return self.a if self.headline.value < 0 else self.b

    def turned(self) -> Self:
        """As b sees it."""
        return replace(self, a=self.b, b=self.a)

    def other(self, side: Side) -> Side:
        return self.b if side is self.a else self.a

    def saved_by(self, side: Side) -> Estimate:
        """The shots that this side needs less than the other."""
        return self.headline.negated() if side is self.a else self.headline

    def to_dict(self) -> dict[str, Any]:
        first, second = match_odds(self.a, self.b)
        established = not self.plain_estimate.holds(0)
        can_tell = self.can_tell_games_needed and not established
        found = {"a": self.a.label, "b": self.b.label} | self.figures("difference")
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


@dataclass(frozen=True)
class Pair(Difference):
    """Game by game, as far as both runs go."""

    a: Summary
    b: Summary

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
    def can_tell_games_needed(self) -> bool:
        return not self.histogram.fleets

    def to_dict(self) -> dict[str, Any]:
        listed = {"ci95_these_fleets": self.on_these_fleets.ci95} if self.a.run.setup.fleets else {}
        return super().to_dict() | listed


@dataclass(frozen=True)
class Unpaired(Difference):
    """Of games on different fleets, as a table's are. The interval is Welch's."""

    @property
    def histogram(self) -> Histogram:
        """The shorter side's, since that limits what can be known."""
        return min(self.a.histogram, self.b.histogram, key=lambda shots: shots.games)

    @property
    def risk(self) -> float:
        return RISK / self.comparisons

    @property
    def repeats_fleets(self) -> bool:
        return False

    @cached_property
    def plain(self) -> Evidence:
        return self.a.plain.less(self.b.plain)

    @cached_property
    def adjusted(self) -> Evidence | None:
        return self.a.evidence.less(self.b.evidence) if self.a.adjusted or self.b.adjusted else None


def _side_by_side(a: Summary, b: Summary) -> Iterator[tuple[NDArray, NDArray]]:
    games = min(a.run.games, b.run.games)
    return zip(a.games.first(games).shots(), b.games.first(games).shots(), strict=True)


def _places(summary: Summary, games: int) -> Iterator[NDArray]:
    """Of its first games in its histogram, with those that weren't finished one past the end."""
    fewest, most = summary.run.setup.shot_range
    return (block.counted_shots(most + 1) - fewest for block in summary.games.first(games).blocks())


def match_odds(a: Side, b: Side) -> tuple[Estimate, Estimate]:
    """a's chance of winning when it starts, and when b does. A draw counts half."""

    def starting(one: Side, other: Side) -> Estimate:
        if isinstance(one, Tabled) or isinstance(other, Tabled):
            return win_chance(one.turns, other.turns)
        games = min(one.run.games, other.run.games)
        paired = zip(_places(one, games), _places(other, games), strict=True)
        return win_chance(one.turns, other.turns, paired)

    lost = starting(b, a)
    return starting(a, b), Estimate(1 - lost.value, 1 - lost.high, 1 - lost.low)


def overall_odds(a: Side, b: Side) -> Estimate:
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
    tabled: tuple[Tabled, ...] = ()

    @property
    def sides(self) -> list[Side]:
        """All that are compared, in the order given."""
        sides: list[Side] = [*self.runs]
        for each in self.tabled:
            sides.insert(each.place, each)
        return sides

    @property
    def rules_name(self) -> str:
        return self.runs[0].run.rules_name

    @property
    def ranking(self) -> list[Side]:
        return sorted(self.sides, key=lambda side: side.headline.value)

    @property
    def reference(self) -> Side:
        """The baseline, or else the best."""
        return next((s for s in self.sides if s.label == self.baseline), None) or self.ranking[0]

    @cached_property
    def pairs(self) -> list[Difference]:
        sides = self.sides
        few = len(sides) <= MOST_FOR_ALL_PAIRS
        couples = list(combinations(sides, 2) if few else pairwise(sides))
        if self.baseline is not None:
            baseline = self.reference
            couples = [(each, baseline) for each in sides if each is not baseline]
        return [
            Pair(a, b, len(couples), self.margin)
            if isinstance(a, Summary) and isinstance(b, Summary)
            else Unpaired(a, b, len(couples))
            for a, b in couples
        ]

    @property
    def best(self) -> Side | None:
        """The strategy that is shown to be ahead of every other."""
        leader = self.ranking[0]
        wins = sum(pair.better is leader for pair in self.pairs if leader in (pair.a, pair.b))
        return leader if wins == len(self.sides) - 1 else None

    def to_dict(self) -> dict[str, Any]:
        return {
            "rules": self.rules_name,
            "strategies": [side.to_dict() for side in self.sides],
            "pairs": [pair.to_dict() for pair in self.pairs],
        }
