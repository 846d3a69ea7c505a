"""A report's charts as a set: whose options apply to which, and one pen for each series."""

from collections.abc import Iterator
from dataclasses import replace

from simbattle.analysis.experiment import Findings, SectionFindings
from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.options import ChartOptions
from simbattle.reports.kinds.registry import CHARTS
from simbattle.reports.subjects.claims import claims_chart

Charts = dict[str, Chart]

_OWN_AXES = ChartOptions(x_limits=":", y_limits=":", x_lines=(), y_lines=())
"""Shuts out the limits and lines that were meant for other charts."""


def section_charts(findings: SectionFindings) -> Iterator[tuple[str, str, Chart]]:
    """Each with its kind, and its rules if there are several of that kind.

    Limits and lines that were given for many charts go to those with the first one's x axis.
    """
    section = findings.section
    first_axis = next(filter(None, (CHARTS[name].x_axis for name in section.charts)), "")
    for name in section.charts:
        kind, options = CHARTS[name], ChartOptions(**section.chart_options.get("", {}))
        if kind.x_axis != first_axis:
            options = options.overridden_by(_OWN_AXES)
        options = options.overridden_by(ChartOptions(**section.chart_options.get(name, {})))
        if kind.applies(section):
            for rules, chart in kind.charts(findings).items():
                yield name, rules, chart.with_options(options)


def of_claims(findings: Findings) -> Chart:
    return claims_chart(findings.checks).with_options(
        _OWN_AXES if findings.sections else ChartOptions()
    )


def as_a_set(
    parts: list[Charts], chart_options: ChartOptions, typed: dict[str, str]
) -> list[Charts]:
    """The charts of one report, in which a series has one pen throughout."""
    every = (chart for charts in parts for chart in charts.values())
    names = (name for chart in every for name in (*chart.company, *chart.series))
    company = tuple(dict.fromkeys(names))
    return [
        {
            name: replace(
                chart,
                company=company,
                options=chart_options.overridden_by(chart.options).as_typed(typed),
            )
            for name, chart in charts.items()
        }
        for charts in parts
    ]
