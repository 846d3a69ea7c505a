"""The share of games that have ended by each shot."""

import numpy as np

from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.curves import Axis, Curve, Curves
from simbattle.reports.charts.options import Phrase
from simbattle.reports.kinds.kind import Kind
from simbattle.reports.kinds.series import Series, best_first, by_rules, title_for

_FEWEST_TO_BOUND_A_MEDIAN = 8


def chart(all_series: list[Series], about: Phrase) -> Chart:
    curves = list(map(_curve, best_first(all_series)))
    has_intervals = any(" to " in each.note for each in curves)
    return Curves(
        title_for("Share of games finished by each shot", all_series),
        (about, " In brackets is the median's 95% interval." if has_intervals else ""),
        by_rules(curves),
        Axis("shots", "shots fired"),
        Axis("finished", "games finished", "share"),
        level=(0.5, "median"),
    )


def _curve(series: Series) -> Curve:
    shots = series.shots
    shares = np.cumsum(shots.finished_counts) / shots.games
    if 2 * shots.failed >= shots.games:
        return series.curve(shares, style="steps", note=f"no median{series.failed_text}")
    median, low, high = shots.median_estimate()
    note = f"median {median:g}"
    if low < high and shots.games >= _FEWEST_TO_BOUND_A_MEDIAN:
        note += f" ({low:g} to {high:g})"
    return series.curve(shares, style="steps", note=note + series.failed_text)


KIND = Kind(
    chart_of_series=chart,
    for_each_rule_set=True,
    x_axis="shots",
    failed_games="The curves leave those out, and so end below 100%.",
)
