"""Statistics from histograms, so that no summary needs the games in memory."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, ndtri, stdtrit

RISK = 0.05
"""The chance that an interval misses. Several that must hold together share it (Bonferroni)."""
POWER = 0.8

_NEARLY_ALL = 0.9
_FEW_GAMES = 5


class Estimate(NamedTuple):
    """A value and its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def around(cls, value: float, margin: float) -> "Estimate":
        return cls(value, value - margin, value + margin)

    def text(self, decimals: int | None = None, sign: str = "") -> str:
        """`38.47 ± 0.08`, or with both ends if they aren't equally far."""
        decimals = self.decimals if decimals is None else decimals
        value, low, high = (f"{round(x, decimals) + 0.0:{sign}.{decimals}f}" for x in self)
        near, far = sorted([self.high - self.value, self.value - self.low])
        last_digit = 10**-decimals
        if far - near > last_digit:
            return f"{value} ({low} to {high})"
        return f"{value} ± {far and max(far, last_digit):.{decimals}f}"

    @property
    def ci95(self) -> list[float]:
        return [self.low, self.high]

    @property
    def margin(self) -> float:
        """Half the interval's width."""
        return (self.high - self.low) / 2

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high

    def negated(self) -> "Estimate":
        return Estimate(-self.value, -self.high, -self.low)

    def shifted(self, by: float) -> "Estimate":
        return Estimate(*(end + by for end in self))

    def percent(self) -> "Estimate":
        return Estimate(*(100 * share for share in self))

    @property
    def decimals(self) -> int:
        """Two, or as many as it takes to show a narrow interval, or that it leaves out 0."""
        decimals = max(2, -math.floor(math.log10(self.margin))) if self.margin > 0 else 2
        seems_to_reach_0 = round(abs(self.value), decimals) == round(self.margin, decimals)
        return decimals + 1 if seems_to_reach_0 and not self.holds(0) else decimals


class Room(NamedTuple):
    """How far below and above a mean a kind of game could lie that a run hasn't met yet."""

    below: float
    above: float


NO_ROOM = Room(0.0, 0.0)


@dataclass(frozen=True)
class Evidence:
    """What some games show of a mean. Every interval of a mean is made from one of these."""

    mean: float
    sd: float
    """Of one sample."""
    samples: int
    """The independent ones: games, or fleets that were each played several times."""
    limits: tuple[float, float] = (-math.inf, math.inf)
    room: Room = NO_ROOM
    freedom: float | None = None
    """Its degrees of freedom, if they aren't one fewer than the samples."""

    def less(self, other: "Evidence") -> "Evidence":
        """Of the difference of two means of independent games, by Welch's method."""
        samples = min(self.samples, other.samples)
        parts = [(each.sd**2 / each.samples, max(each.samples - 1, 1)) for each in (self, other)]
        variance = sum(part for part, _ in parts)
        doubt = sum(part**2 / freedom for part, freedom in parts)
        # A side's rare games are as rare as its own samples show.
        ours, theirs = samples / self.samples, samples / other.samples
        return Evidence(
            self.mean - other.mean,
            math.sqrt(variance * samples),
            samples,
            (self.limits[0] - other.limits[1], self.limits[1] - other.limits[0]),
            Room(
                max(ours * self.room.below, theirs * other.room.above),
                max(ours * self.room.above, theirs * other.room.below),
            ),
            variance**2 / doubt if doubt else None,
        )

    def interval(self, risk: float = RISK) -> Estimate:
        """Student's interval, widened on each side for games too rare to have turned up.

        One sample says nothing of the spread, so its interval is all that was possible.
        """
        lowest, highest = min(self.limits[0], self.mean), max(self.limits[1], self.mean)
        if self.samples == 1:
            return Estimate(self.mean, lowest, highest)
        usual = margin_of_mean(self.sd, self.samples, risk, self.freedom)
        if self.room == NO_ROOM:
            return Estimate.around(self.mean, usual)
        below, above = (math.hypot(usual, room * self.unseen_share(risk)) for room in self.room)
        return Estimate(self.mean, max(self.mean - below, lowest), min(self.mean + above, highest))

    def unseen_share(self, risk: float = RISK) -> float:
        """The most that a kind of game may make up and yet not be met: the rule of three."""
        return -math.log(risk) / self.samples

    def error_towards(self, value: float) -> float:
        """The standard error that the interval amounts to, on the side where this value lies."""
        room = self.room.above if value > self.mean else self.room.below
        unseen = room * self.unseen_share() / _normal_margin(RISK)
        return math.hypot(self.sd / math.sqrt(self.samples), unseen)

    def samples_to_establish(self, risk: float = RISK) -> int | None:
        """About how many would tell a true mean of this size from 0, four times in five."""
        if self.mean == 0 or self.samples == 1:
            return None
        size, room = abs(self.mean), self.room.below if self.mean > 0 else self.room.above
        # The size must exceed noise ÷ √n + unseen ÷ n, which is a quadratic in √n.
        noise = float(ndtri(1 - risk / 2) + ndtri(POWER)) * self.sd
        unseen = -math.log(risk) * room
        root = (noise + math.sqrt(noise**2 + 4 * size * unseen)) / (2 * size)
        return round(float(f"{max(root**2, 2 * self.samples):.2g}"))


@dataclass(frozen=True, eq=False)
class Histogram:
    """`counts[i]` games had the value `lowest + i`. It spans every value that was possible."""

    counts: NDArray[np.int64]
    lowest: int = 0
    any_bot: bool = False
    """Whether a bot played them that may have rare games quite unlike its others."""
    fleets: int | None = None
    """How many fleets they were played on, if those are a sample and may repeat."""
    failed: int = 0
    """How many of the games at the highest value only count as that: unfinished or forfeited."""
    risk: float = RISK
    """What the intervals of its median, its shares and its matches may risk."""

    @classmethod
    def of(cls, values: NDArray, lowest: int, highest: int) -> "Histogram":
        return cls.of_chunks([values], lowest, highest)

    @classmethod
    def of_chunks(cls, chunks: Iterable[NDArray], lowest: int, highest: int) -> "Histogram":
        return reduce(cls.with_more, chunks, cls(np.zeros(highest - lowest + 1, np.int64), lowest))

    def with_more(self, values: NDArray) -> "Histogram":
        more = np.bincount(values - self.lowest, minlength=len(self.counts))
        return replace(self, counts=self.counts + more)

    def shifted(self, by: int) -> "Histogram":
        return replace(self, lowest=self.lowest + by)

    @cached_property
    def values(self) -> NDArray[np.int64]:
        return np.arange(self.lowest, self.lowest + len(self.counts))

    @cached_property
    def games(self) -> int:
        return int(self.counts.sum())

    @property
    def samples(self) -> int:
        """The games that count as independent."""
        return min(self.games, self.fleets or self.games)

    @cached_property
    def shares(self) -> NDArray[np.float64]:
        return self.counts / self.games

    @cached_property
    def finished_counts(self) -> NDArray[np.int64]:
        return np.append(self.counts[:-1], self.counts[-1] - self.failed)

    def _moment(self, power: int) -> int:
        """In Python's integers, so that every platform prints the same digits."""
        pairs = zip(self.values.tolist(), self.counts.tolist(), strict=True)
        return sum(value**power * count for value, count in pairs if count)

    @cached_property
    def mean(self) -> float:
        return self._moment(1) / self.games

    @cached_property
    def sd(self) -> float:
        """The sample's standard deviation; 0 for a single game."""
        spread = self.games * self._moment(2) - self._moment(1) ** 2
        return math.sqrt(spread / (self.games * max(self.games - 1, 1)))

    @property
    def limits(self) -> tuple[float, float]:
        return float(self.values[0]), float(self.values[-1])

    @property
    def room(self) -> Room:
        return Room(self.mean - self.limits[0], self.limits[1] - self.mean)

    @property
    def is_nearly_constant(self) -> bool:
        """Then the spread rests on a few odd games, whoever played."""
        return bool(self.shares.max() >= _NEARLY_ALL)

    @property
    def evidence(self) -> Evidence:
        room = self.room if self.any_bot or self.is_nearly_constant else NO_ROOM
        return Evidence(self.mean, self.sd, self.samples, self.limits, room)

    def estimate(self, comparisons: int = 1) -> Estimate:
        return self.evidence.interval(RISK / comparisons)

    def ranked(self, rank: int) -> int:
        """The value that has `rank` games before it."""
        return self.lowest + int(np.searchsorted(np.cumsum(self.counts), rank, side="right"))

    def percentile(self, percent: int) -> int:
        """The least value that at least this share of the games don't exceed."""
        return self.ranked(max(-(-self.games * percent // 100) - 1, 0))

    @property
    def median(self) -> float:
        middle = self.ranked((self.games - 1) // 2) + self.ranked(self.games // 2)
        return middle / 2 if middle % 2 else middle // 2

    def middle(self, margin: float) -> Estimate:
        """The median, between the values that have a share `margin` more or less below them."""
        rank = math.floor(self.games * (0.5 - margin)) - 1
        if rank < 0:
            return Estimate(self.median, *self.limits)
        return Estimate(self.median, self.ranked(rank), self.ranked(self.games - 1 - rank))

    def median_estimate(self) -> Estimate:
        return self.middle(_normal_margin(self.risk) * 0.5 / math.sqrt(self.samples))

    def share_within(self, most: int) -> Estimate:
        """Wilson's interval is too sure of a few rare games, so for those it is made exact."""
        share = int(self.finished_counts[self.values <= most].sum()) / self.games
        within, beyond = share * self.samples, (1 - share) * self.samples
        _, low, high = share_of(within, self.samples, self.risk)
        if 0 < round(within) <= _FEW_GAMES:
            low = min(low, float(betaincinv(within, beyond + 1, self.risk / 2)))
        if 0 < round(beyond) <= _FEW_GAMES:
            high = max(high, float(betaincinv(within + 1, beyond, 1 - self.risk / 2)))
        return Estimate(share, low, high)

    def summary(self) -> dict[str, Any]:
        return {
            "games": self.games,
            "mean": self.mean,
            "sd": self.sd,
            "ci95": self.estimate().ci95,
            "median": self.median,
            "p10": self.percentile(10),
            "p90": self.percentile(90),
            "min": self.percentile(0),
            "max": self.percentile(100),
        }


def _normal_margin(risk: float) -> float:
    return float(ndtri(1 - risk / 2))


def margin_of_mean(sd: Any, samples: int, risk: float = RISK, freedom: float | None = None) -> Any:
    """Half the width of Student's interval."""
    return -float(stdtrit(freedom or samples - 1, risk / 2)) * sd / math.sqrt(samples)


def win_chance(
    starter: Histogram, second: Histogram, paired: Iterable[tuple[NDArray, NDArray]] = ()
) -> Estimate:
    """The chance that the starter needs no more turns than the other, on independent boards.

    A game that wasn't finished loses, and two such are a draw, which counts half.

    `paired` gives the two sides' values game by game, less their `lowest`, if they shared fleets; a
    game that wasn't finished is one past the highest. Results that rise and fall together only make
    the interval cautious; it is widened for those that are seen to move against each other.
    """
    shares, other_shares = (
        np.append(each.finished_counts, each.failed) / each.games for each in (starter, second)
    )
    # The starter's chance, given the length of its own game, and given that of the other's.
    at_least, at_most = np.cumsum(other_shares[::-1])[::-1], np.append(0, np.cumsum(shares[:-1]))
    given_own = at_least[np.searchsorted(second.values, starter.values)]
    given_own = np.append(given_own, other_shares[-1] / 2)
    given_other = at_most[np.searchsorted(starter.values, second.values, side="right")]
    given_other = np.append(given_other, 1 - shares[-1] / 2)
    chance = min(math.fsum(shares * given_own), 1.0)
    # How far a game of each length moves the chance.
    pull, other_pull = given_own - chance, given_other - chance
    spread, other_spread = shares @ pull**2, other_shares @ other_pull**2
    variance = spread / starter.samples + other_spread / second.samples
    samples = min(starter.samples, second.samples)
    covariance = sum(pull[one] @ other_pull[other] for one, other in paired)
    covariance /= min(starter.games, second.games)
    if covariance > 3 * math.sqrt(spread * other_spread / samples):
        variance += 2 * covariance / max(starter.samples, second.samples)
    # The second term keeps a few one-sided games from passing for certainty.
    risk = min(starter.risk, second.risk)
    margin = max(_normal_margin(risk) * math.sqrt(variance), 3 / samples)
    return Estimate(chance, max(chance - margin, 0.0), min(chance + margin, 1.0))


def share_of(successes: float, trials: int, risk: float = RISK) -> Estimate:
    """With Wilson's interval, which stays within 0 and 1 and is never empty."""
    share, spread = successes / trials, _normal_margin(risk) ** 2 / trials
    centre = (share + spread / 2) / (1 + spread)
    margin = math.sqrt(spread * (share * (1 - share) + spread / 4)) / (1 + spread)
    return Estimate(share, max(centre - margin, 0.0), min(centre + margin, 1.0))
