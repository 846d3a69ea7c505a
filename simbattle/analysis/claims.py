"""Published figures, and whether our games agree with them."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from simbattle.analysis.summary import Summary
from simbattle.exact import random_fire
from simbattle.runs.setup import Run
from simbattle.stats import Estimate, Histogram

KINDS = ("mean", "about", "exact", "formula", "within")
STATISTICS = ("mean", "median", "within")
BASES = ("derived", "calibrated")
FEWEST_GAMES = 2000
"""With fewer, a tolerance that comes from the samples is too wide for a pass to mean anything."""


@dataclass(frozen=True, kw_only=True)
class ClaimDetails:
    """What a claim may leave out. An experiment file has these keys."""

    statistic: str = "mean"
    shots: int | None = None
    """For the statistic `within`, which is the share of games finished within so many."""
    sample: int | None = None
    """For the kind `mean`: the games behind the figure."""
    tolerance: float | None = None
    """For the kind `within`."""
    basis: str = "derived"
    source: str = ""
    link: str = ""
    note: str = ""
    gap: str = ""
    """Why the figure is known not to be met."""


@dataclass(frozen=True)
class Claim(ClaimDetails):
    id: str
    run: Run
    published: float
    kind: str
    """How sure the figure is."""
    adjust: bool | None = None

    @property
    def target(self) -> float:
        """What the measured figure is held to."""
        is_formula = self.kind == "formula"
        return float(random_fire.mean_shots(self.run.rules)) if is_formula else self.published

    @property
    def rounding(self) -> float:
        """How far it may lie from the figure that was rounded to it."""
        is_whole_mean = self.statistic == "mean" and isinstance(self.published, int)
        return {"mean": 0.5 if is_whole_mean else 0.05, "about": 1}.get(self.kind, 0)

    @property
    def decimals(self) -> int:
        return len(f"{self.published:.12f}".rstrip("0").partition(".")[2])


@dataclass(frozen=True)
class Check:
    claim: Claim
    summary: Summary

    @property
    def shots(self) -> Histogram:
        return self.summary.histogram

    @cached_property
    def measured(self) -> Estimate:
        if self.claim.shots:
            return self.shots.share_within(self.claim.shots)
        is_median = self.claim.statistic == "median"
        return self.shots.median_estimate() if is_median else self.summary.headline

    @property
    def difference(self) -> Estimate:
        return self.measured.shifted(-self.claim.target)

    @property
    def tolerance(self) -> float:
        """The figure's rounding, and some standard errors of the two samples together."""
        claim = self.claim
        if claim.tolerance is not None:
            return claim.tolerance
        errors = 3 if claim.kind in ("mean", "about") else 4
        theirs = 1 / claim.sample if claim.sample else 0
        noise = errors * math.sqrt(1 / self.shots.samples + theirs)
        if claim.statistic == "within":
            share = (claim.published + self.measured.value) / 2
            return 0.5 * 10 ** -max(claim.decimals, 2) + noise * math.sqrt(share * (1 - share))
        if claim.statistic == "median":
            median, low, high = self.shots.middle(noise / 2)
            return claim.rounding + (median - low if claim.published < median else high - median)
        our_error = self.summary.evidence.error_towards(claim.target)
        return claim.rounding + errors * math.hypot(our_error, self.shots.sd * math.sqrt(theirs))

    @property
    def has_enough_games(self) -> bool:
        """Games that repeat a sample of fleets count only for what they tell."""
        shots, plain = self.shots, self.summary.plain
        if not self.summary.repeats_fleets or self.claim.statistic != "mean":
            return shots.samples >= FEWEST_GAMES
        is_as_precise = plain.sd**2 / plain.samples <= shots.sd**2 / FEWEST_GAMES
        return shots.games >= FEWEST_GAMES and is_as_precise

    @property
    def verdict(self) -> str:
        claim, (difference, low, high), allowed = self.claim, self.difference, self.tolerance
        miss = "gap" if claim.gap else "fail"
        if claim.tolerance is not None:  # it doesn't widen with noise, so the interval decides
            if -allowed <= low and high <= allowed:
                return "pass"
            return miss if high < -allowed or allowed < low else "inconclusive"
        if not self.has_enough_games:
            return "inconclusive"
        decimals = len(str(claim.published).partition(".")[2])
        rounds_to_it = claim.kind != "formula" or round(claim.target, decimals) == claim.published
        return "pass" if rounds_to_it and abs(difference) <= allowed else miss

    @property
    def ok(self) -> bool:
        return self.verdict in ("pass", "gap")

    def to_dict(self) -> dict[str, Any]:
        claim = self.claim
        return {
            "id": claim.id,
            "rules": claim.run.rules_name,
            "strategy": claim.run.label,
            "statistic": claim.statistic,
            "shots": claim.shots,
            "published": claim.published,
            "measured": self.measured.value,
            "ci95": self.measured.ci95,
            "difference": self.difference.value,
            "tolerance": self.tolerance,
            "basis": claim.basis,
            "verdict": self.verdict,
            "source": claim.source,
            "link": claim.link,
            "note": claim.note,
        } | self.summary.games.tally.to_dict()
