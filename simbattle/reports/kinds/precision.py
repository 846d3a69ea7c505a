"""How each mean's interval narrows as games are added."""

from dataclasses import replace

import numpy as np

from simbattle.analysis.experiment import SectionFindings
from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.curves import Axis, Curve, Curves
from simbattle.reports.kinds.columns import names_of
from simbattle.reports.kinds.kind import Kind
from simbattle.reports.kinds.series import which
from simbattle.reports.wording.titles import games_of, title_of

_FEWEST_FOR_PRECISION, _STEPS_TO_A_TENFOLD = 100, 3


def chart(findings: SectionFindings) -> Chart:
    curves = []
    for summary in findings.runs:
        games = summary.run.games
        fewest = _FEWEST_FOR_PRECISION if games >= 10 * _FEWEST_FOR_PRECISION else min(10, games)
        steps = round(_STEPS_TO_A_TENFOLD * np.log10(games / fewest)) + 1
        sizes = sorted({games, *np.geomspace(fewest, games, steps).round().astype(int).tolist()})
        firsts = list(map(summary.first, sizes))
        widths, of = [2 * first.plain_estimate.margin for first in firsts], names_of(summary)
        plain = Curve(summary.label, of | which(False), sizes, widths, "points")
        if not summary.adjusted:
            curves.append(plain)
            continue
        adjusted = {
            first.run.games: 2 * first.headline.margin for first in firsts if first.adjusted
        }
        curves += [
            replace(plain, style="hollow", note="plain"),
            replace(
                plain, of=of | which(True), x=[*adjusted], y=[*adjusted.values()], note="adjusted"
            ),
        ]
    key = " Each point is from the run's first games."
    if any(curve.note for curve in curves):
        key += " Hollow points are plain, and filled ones have the luck taken out."
    return Curves(
        title_of("Precision of the mean by number of games", findings.runs),
        (games_of(each.run for each in findings.runs), key),
        {"": curves},
        Axis("games", "games", "log"),
        Axis("width", "95% interval's width, in shots", "log"),
    )


KIND = Kind(chart=chart, for_each_rule_set=True, x_axis="games")
