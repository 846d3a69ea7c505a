"""The chance of winning a match."""

from itertools import combinations_with_replacement

from simbattle.analysis.comparison import match_odds
from simbattle.analysis.experiment import SectionFindings
from simbattle.reports.charts.boards import MatchMatrix
from simbattle.reports.charts.chart import Chart
from simbattle.reports.kinds.columns import (
    percent,
    section_table,
)
from simbattle.reports.kinds.kind import Kind
from simbattle.reports.tables import Table
from simbattle.reports.wording import failures
from simbattle.reports.wording.titles import all_games, subject


def table(findings: SectionFindings) -> Table:
    rows = []
    for comparison in findings.comparisons:
        for a, b in combinations_with_replacement(comparison.ranking, 2):
            starting, second = map(percent, match_odds(a, b))
            names = {"rules": comparison.rules_name, "a": a.label, "b": b.label}
            rows.append(names | {"starts": starting, "second": second})
    note = f"Per cent, with 95% intervals.{failures.note(findings.runs, failures.AS_LOSSES)}"
    return section_table("a's chance of winning a match", findings, rows, note)


def chart(findings: SectionFindings) -> Chart:
    [comparison] = findings.comparisons
    runs = comparison.ranking
    odds = [[match_odds(a, b)[0] for b in runs] for a in runs]
    margin = max(max(odd.high - odd.value, odd.value - odd.low) for row in odds for odd in row)
    about = (
        all_games(findings),
        f" The 95% intervals are within {100 * margin:.1f} points.",
    )
    title = "The starter's chance of winning: ", subject(comparison.sides)
    return MatchMatrix(title, about, [summary.label for summary in runs], odds)


KIND = Kind(
    table=table,
    chart=chart,
    for_each_rule_set=True,
    pairs_games=True,
    failed_games=failures.AS_LOSSES,
)
