"""Means with their intervals."""

from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.intervals import IntervalRow, Intervals
from simbattle.reports.charts.options import Name, Phrase
from simbattle.reports.kinds.kind import Kind
from simbattle.reports.kinds.series import Series, best_first, saying_adjustment, title_for, which
from simbattle.reports.wording.titles import fewest_shots


def chart(all_series: list[Series], about: Phrase) -> Chart:
    """Over rule sets and strategies both, the fewer are the headings."""
    rules, names = (
        [*dict.fromkeys(t.of[key] for t in all_series)] for key in ("rules", "strategy")
    )
    rows_are_rules = len(rules) > 1 and len(rules) >= len(names)
    headings = names if rows_are_rules else rules

    def row(each: Series) -> IntervalRow:
        heading, label = (each.name, each.rules) if rows_are_rules else (each.rules, each.name)
        return IntervalRow(
            Name(label),
            each.of | which(each.summary and each.summary.adjusted),
            each.mean,
            each.mean_text,
            each.name,
            heading=Name(heading) if len(headings) > 1 else "",
            is_luck_out=each.is_luck_out,
        )

    ordered = best_first(all_series)
    if rows_are_rules:
        ordered = sorted(all_series, key=lambda each: names.index(each.name))
    title = title_for("Mean shots to sink the fleet", all_series)
    about = about, " Each bar is a 95% interval, which may be narrower than its marker."
    rows = list(map(row, ordered))
    return saying_adjustment(Intervals(title, about, rows, "mean", "mean shots to sink the fleet"))


KIND = Kind(chart_of_series=chart, x_axis="shots", finding=fewest_shots)
