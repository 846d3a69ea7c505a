"""A mean of shots, or of their differences, and the one figure that stands for it."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from simbattle.runs.setup import Setup
from simbattle.stats import Estimate, Evidence, Histogram, margin_of_mean


def as_played(histogram: Histogram, *setups: Setup) -> Histogram:
    """With what its intervals must know of the bots and the fleets."""
    fleets = [each.fleets.count for each in setups if each.fleets and each.fleets.is_sample]
    any_bot = not all(each.bot.traits.fixed for each in setups)
    return replace(histogram, any_bot=any_bot, fleets=min(fleets, default=None))


class Measure:
    """What a run and a pair of runs have in common.

    Text, tables, charts, claims, stopping and tuning all go by `headline`. Any other figure is
    shown only beside it, under its own name.
    """

    @property
    def histogram(self) -> Histogram:
        raise NotImplementedError

    @property
    def risk(self) -> float:
        """The chance that its interval may miss."""
        raise NotImplementedError

    def values(self) -> Iterable[NDArray]:
        """A number for each game, in order."""
        raise NotImplementedError

    def without_luck(self) -> Evidence | None:
        """None where the luck is left in."""
        raise NotImplementedError

    @property
    def by_game(self) -> Evidence:
        """With every game taken as fresh, which is right for just the fleets that were played."""
        return replace(self.histogram.evidence, samples=self.histogram.games)

    @property
    def repeats_fleets(self) -> bool:
        """Whether it has played a sample of fleets more than once."""
        return self.histogram.samples < self.histogram.games

    @cached_property
    def plain(self) -> Evidence:
        if not self.repeats_fleets:
            return self.by_game
        fleets = self.histogram.samples
        return replace(self.by_game, sd=_sd_of_fleets(self.values(), fleets), samples=fleets)

    @cached_property
    def adjusted(self) -> Evidence | None:
        fit = self.without_luck()
        return fit and replace(self.plain, mean=fit.mean, sd=fit.sd)

    @property
    def is_luck_out(self) -> bool:
        """Where taking it out wouldn't help, `adjusted` is only the plain figure again."""
        return self.adjusted is not None and not math.isclose(self.adjusted.sd, self.plain.sd)

    @property
    def evidence(self) -> Evidence:
        return self.adjusted or self.plain

    @property
    def headline(self) -> Estimate:
        return self.evidence.interval(self.risk)

    @property
    def plain_estimate(self) -> Estimate:
        return self.plain.interval(self.risk)

    @property
    def on_these_fleets(self) -> Estimate:
        return self.by_game.interval(self.risk)

    @property
    def gain(self) -> float:
        """How many times as many plain games it takes to get an interval as narrow as its own."""
        plain_margin = margin_of_mean(self.plain.sd, self.plain.samples, self.risk)
        margin = self.headline.margin
        return max((plain_margin / margin) ** 2, 1.0) if margin else 1.0

    def share_within(self, limit: int | None) -> dict[str, object]:
        """The JSON for the games that were finished within a limit, if there is one."""
        if not limit:
            return {}
        share = self.histogram.share_within(limit)
        return {"within": {"shots": limit, "share": share.value, "ci95": share.ci95}}

    def figures(self, name: str) -> dict[str, object]:
        """Its JSON, in which the figure is called `name`."""
        plain, headline = self.plain_estimate, self.headline
        stated = {name: headline.value, "ci95": headline.ci95}
        adjusted = stated | {"gain": self.gain} if self.adjusted else None
        return {name: plain.value, "ci95": plain.ci95, "adjusted": adjusted, "headline": stated}


def _sd_of_fleets(blocks: Iterable[NDArray], fleets: int) -> float:
    """The spread of the fleets' means. Game i was on fleet i, and they repeated in turn."""
    totals, counts, played = np.zeros(fleets), np.zeros(fleets), 0
    for values in blocks:
        fleet = np.arange(played, played + len(values)) % fleets
        totals += np.bincount(fleet, values, fleets)
        counts += np.bincount(fleet, minlength=fleets)
        played += len(values)
    excess = totals - counts * totals.sum() / played
    return float(excess.std(ddof=1) / counts.mean())
