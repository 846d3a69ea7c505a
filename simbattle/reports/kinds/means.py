"""Means with their intervals."""

from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.intervals import IntervalRow, Intervals
from simbattle.reports.charts.options import Name, Phrase
from simbattle.reports.kinds.kind import Kind
from simbattle.reports.kinds.series import Series, saying_adjustment, title_of, which


def chart(all_series: list[Series], about: Phrase) -> Chart:
    """Over rule sets and strategies both, the fewer are the headings."""
    rules, names = (
        [*dict.fromkeys(t.of[key] for t in all_series)] for key in ("rules", "strategy")
    )
    rows_are_rules = len(rules) > 1 and len(rules) >= len(names)
    headings = names if rows_are_rules else rules

    def row(each: Series) -> IntervalRow:
        heading, label = (each.name, each.rules) if rows_are_rules else (each.rules, each.name)
        shown, of = Name(heading) if len(headings) > 1 else "", each.of | which(each.is_adjusted)
        return IntervalRow(Name(label), of, each.mean, each.mean_text, each.name, heading=shown)

    ordered = sorted(
        all_series, key=lambda t: headings.index(t.name if rows_are_rules else t.rules)
    )
    title, about = title_of("Mean shots", all_series), (about, " The bars are 95% intervals.")
    rows = list(map(row, ordered))
    return saying_adjustment(Intervals(title, about, rows, "mean", "shots to sink the fleet"))


KIND = Kind(chart_of_series=chart, x_axis="shots")
