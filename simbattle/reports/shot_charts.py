"""The charts that need only each game's shots, and so serve for any table of them."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from simbattle.analysis.summary import Summary
from simbattle.exact import random_fire
from simbattle.game.rules import Rules
from simbattle.reports.captions import caption
from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.curves import Axis, Curve, Curves
from simbattle.reports.charts.distributions import Distributions, bin_width_for
from simbattle.reports.charts.intervals import Intervals, Row
from simbattle.reports.charts.look import Name, Phrase
from simbattle.reports.levels import bots_behind
from simbattle.runs.setup import Run
from simbattle.stats import Estimate, Histogram

ADJUSTED_KEY = " Adjusted: with the luck taken out."
_MOST_NAMED = 3
_FEWEST_TO_BOUND_A_MEDIAN = 8


@dataclass(frozen=True)
class Tally:
    """One player's games under one rule set."""

    rules: str
    """Empty if a table doesn't say."""
    name: str
    shots: Histogram
    random_under: Rules | None = None
    """The rules, if this is random fire and its exact distribution is known."""
    summary: Summary | None = None
    """None for a table's rows."""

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
        return bool(self.summary and self.summary.adjusted)

    @property
    def mean_text(self) -> str:
        return self.mean.text() if self.shots.games > 1 else f"{self.shots.mean:g}, once"


def tally(summary: Summary) -> Tally:
    run = summary.run
    is_known = run.setup.bot.traits.at_random and run.rules.touching
    return Tally(
        run.rules_name,
        run.label,
        summary.histogram,
        run.rules if is_known else None,
        summary,
    )


def which(is_adjusted: object) -> dict[str, str]:
    """The column of a chart's data that says which estimate it has."""
    return {"estimate": "adjusted" if is_adjusted else "plain"}


def saying_adjustment(chart: Intervals) -> Intervals:
    """On the axis too, which stays where the caption is left out. Among plain rows, by a mark."""
    adjusted = [row.of["estimate"] == "adjusted" for row in chart.rows]
    if not any(adjusted):
        return chart
    mark = " †" * (not all(adjusted))
    marked = zip(chart.rows, adjusted, strict=True)
    return replace(
        chart,
        rows=[replace(row, note=row.note + mark * is_adjusted) for row, is_adjusted in marked],
        x_label=f"{chart.x_label},{mark} adjusted",
        caption=(chart.caption, ADJUSTED_KEY),
    )


def listed(names: Iterable[str], plural: str) -> Phrase:
    """`normal and hard`, or `8 strategies`."""
    *others, last = distinct = [Name(name) for name in dict.fromkeys(names)]
    if len(distinct) > _MOST_NAMED or sum(map(len, distinct)) > 48 + 40 * (not others):
        return f"{len(distinct)} {plural}"
    return _joined(others, ", "), " and " * bool(others), last


def _joined(names: Iterable[str], joint: str) -> Phrase:
    return tuple(piece for name in names for piece in (joint, Name(name)))[1:]


def under(rules: Iterable[str]) -> Phrase:
    names = list(filter(None, rules))
    return (" under ", listed(names, "rule sets")) if names else ""


def subject(runs: Sequence[Summary]) -> Phrase:
    """`normal and hard under classic`."""
    return _subject([summary.run.label for summary in runs], [s.run.rules_name for s in runs])


def _subject(names: list[str], rules: list[str]) -> Phrase:
    return listed(names, "strategies"), under(rules)


def games_of(runs: Iterable[Run]) -> Phrase:
    """A caption's first sentence. Several rule sets are named in the chart itself."""
    every = list(runs)
    rules = {run.rules_name for run in every}
    presets = {run.rules.preset for run in every}
    variants = f"Variants of {min(presets)}, " * (len(presets) == 1)
    named = (Name(*rules), ", ") if len(rules) == 1 else variants
    return named, f"{caption(every, with_rules=False)}. {bots_behind(every)}".rstrip()


def by_rules(curves: Iterable[Curve]) -> dict[str, list[Curve]]:
    panels: dict[str, list[Curve]] = {}
    for curve in curves:
        panels.setdefault(curve.of["rules"], []).append(curve)
    return panels


def _titled(words: str, tallies: list[Tally]) -> Phrase:
    return words, ": ", _subject([each.name for each in tallies], [each.rules for each in tallies])


def _curve(each: Tally, values: np.ndarray, **more: Any) -> Curve:
    shots = each.shots
    played = (shots.values >= shots.percentile(0)) & (shots.values <= shots.percentile(100))
    return Curve(each.name, each.of, shots.values[played].tolist(), values[played].tolist(), **more)


def distribution(tallies: list[Tally], about: Phrase) -> Chart:
    curves = [_curve(t, t.shots.shares, note=t.mean_text) for t in tallies]
    exact = {}
    for each in tallies:
        if each.random_under:
            x, y = zip(
                *sorted(random_fire.finishing_chances(each.random_under).items()), strict=True
            )
            exact[each.rules, each.name] = Curve(each.name, each.of, x, list(map(float, y)))
    key = " Beside each name: the mean and its 95% interval"
    adjusted = [each.name for each in tallies if each.is_adjusted]
    if len(adjusted) == len(tallies):
        key += ", with the luck taken out"
    elif adjusted:
        key += f", with the luck taken out for {len(adjusted)} of them"
    key += "."
    return Distributions(
        _titled("Shots to sink the fleet", tallies),
        (about, key, " Dots: random fire's exact chances." * bool(exact)),
        by_rules(curves),
        Axis("shots", "shots"),
        Axis("share", "share of games", "share"),
        usual_width=bin_width_for([(each.shots.sd, each.shots.games) for each in tallies]),
        exact=exact,
    )


def finished(tallies: list[Tally], about: Phrase) -> Chart:
    def curve(each: Tally) -> Curve:
        median, low, high = each.shots.median_estimate()
        is_bounded = low < high and each.shots.games >= _FEWEST_TO_BOUND_A_MEDIAN
        note = f"median {median:g}" + f" ({low:g} to {high:g})" * is_bounded
        shares = np.cumsum(each.shots.counts) / each.shots.games
        return _curve(each, shares, style="steps", note=note, dot=(median, 0.5))

    curves = list(map(curve, tallies))
    key = " In brackets: the median's 95% interval." * any("(" in each.note for each in curves)
    return Curves(
        _titled("Games finished by each shot", tallies),
        (about, key),
        by_rules(curves),
        Axis("shots", "shot"),
        Axis("finished", "games finished", "share"),
        level=(0.5, "median"),
    )


def means(tallies: list[Tally], about: Phrase) -> Chart:
    """Over rule sets and strategies both, the fewer are the headings."""
    rules, names = ([*dict.fromkeys(t.of[key] for t in tallies)] for key in ("rules", "strategy"))
    rows_are_rules = len(rules) > 1 and len(rules) >= len(names)
    headings = names if rows_are_rules else rules

    def row(each: Tally) -> Row:
        heading, label = (each.name, each.rules) if rows_are_rules else (each.rules, each.name)
        shown, of = Name(heading) if len(headings) > 1 else "", each.of | which(each.is_adjusted)
        return Row(Name(label), of, each.mean, each.mean_text, each.name, heading=shown)

    ordered = sorted(tallies, key=lambda t: headings.index(t.name if rows_are_rules else t.rules))
    title, about = _titled("Mean shots", tallies), (about, " The bars are 95% intervals.")
    rows = list(map(row, ordered))
    return saying_adjustment(Intervals(title, about, rows, "mean", "shots to sink the fleet"))


SHOT_CHARTS: dict[str, Callable[[list[Tally], Phrase], Chart]] = {
    "distribution": distribution,
    "finished": finished,
    "means": means,
}
