"""Each pair of strategies, game by game."""

from dataclasses import replace
from itertools import pairwise

from simbattle.analysis.comparison import overall_odds
from simbattle.analysis.experiment import SectionFindings
from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.options import Name
from simbattle.reports.kinds.columns import (
    beside_headline,
    percent,
    section_table,
    signed,
)
from simbattle.reports.kinds.kind import Kind
from simbattle.reports.kinds.pairs import finding, pair_chart, pair_row
from simbattle.reports.tables import Formatted, Table, estimate_columns
from simbattle.reports.wording import failures
from simbattle.reports.wording.captions import (
    FAMILY_NOTE,
)
from simbattle.reports.wording.titles import subject


def table(findings: SectionFindings) -> Table:
    rows = [
        {
            "rules": comparison.rules_name,
            "a": pair.a.label,
            "b": pair.b.label,
            "a - b": Formatted(
                estimate_columns("difference", pair.headline), signed(pair.headline).text
            ),
            "finding": finding(pair),
        }
        | beside_headline(pair)
        for comparison in findings.comparisons
        for pair in comparison.pairs
    ]
    title = "Differences in shots" if findings.section.tabled else "Paired differences in shots"
    note = FAMILY_NOTE + failures.note(findings.runs)
    return section_table(title, findings, rows, note)


def closest_pairs(findings: SectionFindings) -> Table:
    """The differences, for a terminal: from the baseline, or between neighbours in the ranking."""
    [comparison], whole = findings.comparisons, table(findings)
    rows = {
        frozenset([p.a, p.b]): (p, row) for p, row in zip(comparison.pairs, whole.rows, strict=True)
    }
    neighbours = [rows[key] for key in map(frozenset, pairwise(comparison.ranking)) if key in rows]
    shown = list(rows.values()) if comparison.baseline else neighbours
    first = dict.fromkeys(["a", "b", "a - b"])
    brief = [
        first | {"a wins %": percent(overall_odds(pair.a, pair.b))} | row for pair, row in shown
    ]
    note = f"{FAMILY_NOTE} Wins: in matches where each starts as often."
    if any(pair.adjusted for pair, _ in shown):
        note += " The luck is taken out of the differences."
    if any(summary.histogram.failed for summary in findings.runs):
        note += " A game that wasn't finished is lost."
    if len(shown) < len(rows):
        note += " The report has every pair."
    return replace(whole, rows=brief, note=note).without("games' worth", "plain", "these fleets")


def chart(findings: SectionFindings) -> Chart:
    several = len(findings.comparisons) > 1
    rows = [
        pair_row(
            pair,
            (Name(pair.a.label), " − ", Name(pair.b.label)),
            Name(group.rules_name) if several else "",
            pair.b.label,
        )
        for group in findings.comparisons
        for pair in group.pairs
    ]
    words = "Differences: " if findings.section.tabled else "Differences on the same fleets: "
    title = words, subject([side for group in findings.comparisons for side in group.sides])
    return pair_chart(title, findings, rows, "difference in mean shots")


KIND = Kind(
    table=table,
    chart=chart,
    x_axis="difference",
    applies=lambda section: len(section.runs) + len(section.tabled) > len(section.groups),
    needs="two or more strategies under the same rules",
    pairs_games=True,
)
