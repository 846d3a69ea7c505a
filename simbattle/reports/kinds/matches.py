"""The chance of winning a match."""

from itertools import combinations, combinations_with_replacement, pairwise
from typing import Any

from simbattle.analysis.comparison import Side, match_odds
from simbattle.analysis.experiment import SectionFindings
from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.cross_table import CrossTable
from simbattle.reports.kinds.columns import percent, section_table
from simbattle.reports.kinds.kind import Kind
from simbattle.reports.kinds.pairs import ONLY_NEIGHBOURS, are_too_many
from simbattle.reports.tables import OnlyInCsv, Table
from simbattle.reports.wording import failures
from simbattle.reports.wording.titles import all_games, title_of


def _row(a: Side, b: Side) -> dict[str, Any]:
    starting, second = map(percent, match_odds(a, b))
    return {"rules": a.rules_name, "a": a.label, "b": b.label, "starts": starting, "second": second}


def table(findings: SectionFindings) -> Table:
    rows, more = list[dict[str, Any]](), ""
    for comparison in findings.comparisons:
        shown = list(combinations(comparison.ranking, 2))
        if are_too_many(shown, comparison):
            shown = list(pairwise(comparison.ranking))
            more = f" {ONLY_NEIGHBOURS}; the CSV file has every pair."
        rows += [
            _row(*pair) if pair in shown else OnlyInCsv(_row(*pair))
            for pair in combinations_with_replacement(comparison.ranking, 2)
        ]
    note = "Under 'starts' a fires first, and under 'second' b does."
    note += more + failures.note(findings.runs, failures.AS_LOSSES)
    made = section_table("Per cent of matches that a wins against b", findings, rows, note)
    pairs = [pair for each in findings.comparisons for pair in combinations(each.ranking, 2)]
    return made.with_turned(lambda: (_row(b, a) for a, b in pairs))


def chart(findings: SectionFindings) -> Chart:
    [comparison] = findings.comparisons
    runs = comparison.ranking
    return CrossTable(
        title_of("The starter's chance of winning", runs),
        all_games(findings),
        [summary.label for summary in runs],
        [[match_odds(a, b)[0] for b in runs] for a in runs],
        ("first", "second", "win"),
        "goes second",
        "starts",
    ).with_precision()


KIND = Kind(
    table=table,
    chart=chart,
    for_each_rule_set=True,
    pairs_games=True,
    failed_games=failures.AS_LOSSES,
)
