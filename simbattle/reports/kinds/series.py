"""One player's shots under one rule set, which is all that some charts need."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from simbattle.analysis.summary import Summary
from simbattle.game.rules import Rules
from simbattle.reports.charts.curves import Curve
from simbattle.reports.charts.intervals import Intervals
from simbattle.reports.charts.options import Phrase
from simbattle.reports.wording import failures
from simbattle.reports.wording.titles import names_or_count, under
from simbattle.stats import Estimate, Histogram

ADJUSTED_KEY = " Adjusted: with the luck taken out."


@dataclass(frozen=True)
class Series:
    """One player's games under one rule set."""

    rules: str
    """Empty if a table doesn't say."""
    name: str
    shots: Histogram
    summary: Summary | None = None
    """None for a table's rows."""

    @classmethod
    def from_summary(cls, summary: Summary) -> "Series":
        return cls(summary.run.rules_name, summary.label, summary.histogram, summary)

    @property
    def random_under(self) -> Rules | None:
        """The rules, if this is random fire and its exact distribution is known."""
        run = self.summary and self.summary.run
        return run.rules if run and run.setup.bot.traits.at_random and run.rules.touching else None

    @property
    def of(self) -> dict[str, str]:
        return {"rules": self.rules, "strategy": self.name}

    @property
    def mean(self) -> Estimate:
        """One game gives no interval."""
        mean = self.summary.headline if self.summary else self.shots.estimate()
        return mean if self.shots.games > 1 else Estimate(mean.value, math.nan, math.nan)

    @property
    def is_adjusted(self) -> bool:
        return bool(self.summary and self.summary.is_luck_out)

    @property
    def mean_text(self) -> str:
        mean = self.mean.text() if self.shots.games > 1 else f"{self.shots.mean:g}, once"
        return mean + self.failed_text

    @property
    def failed_text(self) -> str:
        if self.summary:
            return failures.beside(self.summary.games.tally)
        return failures.beside_count(self.shots.failed)

    def curve(self, values: np.ndarray, **more: Any) -> Curve:
        """From a value for each number of shots, over the range that was played."""
        shots = self.shots
        played = (shots.values >= shots.percentile(0)) & (shots.values <= shots.percentile(100))
        return Curve(
            self.name, self.of, shots.values[played].tolist(), values[played].tolist(), **more
        )


def title_of(words: str, all_series: list[Series]) -> Phrase:
    names = names_or_count((each.name for each in all_series), "strategies")
    return words, ": ", names, under(each.rules for each in all_series)


def which(is_adjusted: object) -> dict[str, str]:
    """The column of a chart's data that says which estimate it has."""
    return {"estimate": "adjusted" if is_adjusted else "plain"}


def saying_adjustment(chart: Intervals) -> Intervals:
    """On the axis too, which stays where the caption is left out. Among plain rows, by a mark."""
    adjusted = [row.of["estimate"] == "adjusted" for row in chart.rows]
    if not any(adjusted):
        return chart
    mark = "" if all(adjusted) else " †"
    marked = zip(chart.rows, adjusted, strict=True)
    return replace(
        chart,
        rows=[
            replace(row, note=row.note + mark) if is_adjusted else row
            for row, is_adjusted in marked
        ],
        x_label=f"{chart.x_label},{mark} adjusted",
        caption=(chart.caption, ADJUSTED_KEY),
    )


def by_rules(curves: Iterable[Curve]) -> dict[str, list[Curve]]:
    panels: dict[str, list[Curve]] = {}
    for curve in curves:
        panels.setdefault(curve.of["rules"], []).append(curve)
    return panels
