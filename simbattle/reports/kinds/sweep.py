"""The mean by the value of an option."""

from simbattle.analysis.experiment import SectionFindings, SweepPoint
from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.curves import Axis, Curve, Curves
from simbattle.reports.kinds.columns import beside_headline, figures_table
from simbattle.reports.kinds.kind import Kind
from simbattle.reports.kinds.series import ADJUSTED_KEY, by_rules, which
from simbattle.reports.tables import Formatted, Table
from simbattle.reports.wording.captions import SEARCH_NOTE, caption
from simbattle.reports.wording.titles import games_of, titled


def table(findings: SectionFindings) -> Table:
    section = findings.section
    several = len({point.series[0] for point in section.points}) > 1
    rows = [
        ({"rules": point.series[0]} if several else {})
        | {"strategy": point.series[1], section.swept: Formatted(point.value, str(point.value))}
        | {"mean": findings.summaries[point.run].headline}
        | beside_headline(findings.summaries[point.run])
        for point in section.points
    ]
    rules = "" if several else f"{section.points[0].series[0]}, "
    about = f"{rules}{caption((summary.run for summary in findings.runs), with_rules=False)}"
    return figures_table(f"Mean shots by {section.swept} ({about})", rows)


def chart(findings: SectionFindings) -> Chart:
    """One strategy has a line for each rule set; several have a panel for each."""
    section, series = findings.section, dict[tuple[str, str], list[SweepPoint]]()
    for point in section.points:
        series.setdefault(point.series, []).append(point)
    rule_names, names = (list(dict.fromkeys(each)) for each in zip(*series, strict=True))
    lines_are_rules = len(names) == 1 < len(rule_names)
    numeric = not any(isinstance(point.value, str) for point in section.points)
    curves = []
    for (rules, strategy), as_given in series.items():
        points = sorted(as_given, key=lambda point: point.value) if numeric else as_given
        x = [point.value if numeric else str(point.value) for point in points]
        runs = [findings.summaries[point.run] for point in points]
        adjusted = any(summary.adjusted for summary in runs)
        note = "adjusted" if any(summary.is_luck_out for summary in runs) else ""
        mean, low, high = zip(*(summary.headline for summary in runs), strict=True)
        of = {"rules": rules, "strategy": strategy, "option": section.swept} | which(adjusted)
        name = rules if lines_are_rules else strategy
        if findings.hardest:
            found = (findings.hardest[point.run].found.finalists[0].shots for point in points)
            worst, below, above = zip(*found, strict=True)
            hard = of | which(False) | {"fleets": "hardest found"}
            curves.append(Curve(name, hard, x, worst, "hollow", (below, above), "hardest found"))
            of |= {"fleets": "usual"}
        curves.append(Curve(name, of, x, mean, "points", (low, high), note))
    values = {point.value for point in section.points}
    wide_span = numeric and len(values) <= 12 and 0 < 30 * min(values) < max(values)
    key = " The band is the 95% interval, which may be thinner than the line."
    if any(curve.note == "adjusted" for curve in curves):
        key += ADJUSTED_KEY
    if findings.hardest:
        key += f" {SEARCH_NOTE}"
    return Curves(
        titled(f"Mean shots by {section.swept}", names, rule_names),
        (games_of(each.run for each in findings.runs), key),
        {"": curves} if lines_are_rules else by_rules(curves),
        Axis("value", section.swept, "log" if wide_span else "linear"),
        Axis("mean", "mean shots"),
    )


KIND = Kind(
    table=table,
    chart=chart,
    x_axis="option",
    applies=lambda section: bool(section.swept),
    needs="a sweep with an option and its values",
)
