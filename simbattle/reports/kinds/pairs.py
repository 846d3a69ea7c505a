"""What the tables and charts of paired differences share."""

from simbattle.analysis.comparison import Difference, Unpaired
from simbattle.analysis.experiment import SectionFindings
from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.intervals import IntervalRow, Intervals
from simbattle.reports.charts.options import Phrase
from simbattle.reports.kinds.columns import (
    names_of,
)
from simbattle.reports.kinds.series import saying_adjustment, which
from simbattle.reports.wording.titles import all_games


def finding(
    pair: Difference, a_is_better: str = "a is better", b_is_better: str = "b is better"
) -> str:
    if pair.better:
        return a_is_better if pair.better is pair.a else b_is_better
    if pair.verdict:
        return pair.verdict
    if isinstance(pair, Unpaired):
        return "not established; try more games"
    if pair.histogram.mean == pair.histogram.sd == 0:
        return "not established; equal in every game"
    if pair.histogram.fleets and pair.histogram.samples == pair.histogram.fleets:
        return "not established; try more fleets"
    if needed := pair.evidence.samples_to_establish(pair.risk):
        return f"not established; about {needed:,} games would tell"
    return "not established; try more games"


def pair_row(pair: Difference, label: Phrase, heading: Phrase, against: str) -> IntervalRow:
    verdict = "established" if pair.better else "not established"
    verdict = "equivalent" if pair.verdict == "equivalent" else verdict
    of, note = (
        names_of(pair.a) | {"against": against} | which(pair.adjusted),
        pair.headline.text(sign="+"),
    )
    return IntervalRow(label, of, pair.headline, note, verdict=verdict, heading=heading)


def pair_chart(
    title: Phrase, findings: SectionFindings, rows: list[IntervalRow], axis: str
) -> Chart:
    widened = ", widened for the number of comparisons" if len(rows) > 1 else ""
    about = all_games(findings), f" The bars are 95% intervals{widened}."
    chart = Intervals(title, about, rows, "difference", axis, around_zero=True)
    return saying_adjustment(chart)
