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
from simbattle.reports.wording.titles import titled
from simbattle.stats import Estimate, Histogram

ADJUSTED_KEY = " Adjusted figures have the luck taken out."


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
    def is_luck_out(self) -> bool:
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


def title_for(quantity: str, all_series: list[Series]) -> Phrase:
    return titled(quantity, (s.name for s in all_series), (s.rules for s in all_series))


def best_first(all_series: list[Series]) -> list[Series]:
    """Within each rule set, as in a ranking."""
    rules = [each.rules for each in all_series]
    return sorted(all_series, key=lambda each: (rules.index(each.rules), each.mean.value))


def which(is_adjusted: object) -> dict[str, str]:
    """The column of a chart's data that says which estimate it has.

    It names the row when a stored folder is checked, so it stays `adjusted` where that didn't help.
    """
    return {"estimate": "adjusted" if is_adjusted else "plain"}


def saying_adjustment(chart: Intervals) -> Intervals:
    """On the axis, which stays where the caption is left out. Among plain rows, by a mark."""
    if not any(row.is_luck_out for row in chart.rows):
        return chart
    mark, key = ("", "") if all(row.is_luck_out for row in chart.rows) else (" †", "† ")
    rows = [replace(row, note=row.note + mark * row.is_luck_out) for row in chart.rows]
    return replace(chart, rows=rows, x_label=f"{chart.x_label} ({key}with the luck taken out)")


def by_rules(curves: Iterable[Curve]) -> dict[str, list[Curve]]:
    panels: dict[str, list[Curve]] = {}
    for curve in curves:
        panels.setdefault(curve.of["rules"], []).append(curve)
    return panels
