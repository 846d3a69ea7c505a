"""The share of shots that hit, by shot."""

from simbattle.analysis.experiment import SectionFindings
from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.curves import Axis, Curve, Curves
from simbattle.reports.kinds.columns import names_of
from simbattle.reports.kinds.kind import Kind
from simbattle.reports.wording import failures
from simbattle.reports.wording.titles import title_of, traced_games


def chart(findings: SectionFindings) -> Chart:
    runs, curves = findings.runs, []
    for summary in runs:
        rates = summary.traces.hit_rates  # none, if the bot never fired
        rate, low, high = ([each[part] for each in rates] for part in range(3))
        shots = list(range(1, len(rate) + 1))
        curves.append(Curve(summary.label, names_of(summary), shots, rate, "line", (low, high)))
    return Curves(
        title_of("Hit rate by shot", runs),
        (
            traced_games(runs),
            " Each rate is among the games still going. The band is its 95% interval.",
        ),
        {"": curves},
        Axis("shot", "shot"),
        Axis("hit_rate", "shots that hit", "share"),
    )


KIND = Kind(
    chart=chart,
    for_each_rule_set=True,
    x_axis="shots",
    looks_inside_games=True,
    failed_games=failures.AS_PLAYED,
)
