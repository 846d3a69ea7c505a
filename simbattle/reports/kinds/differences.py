"""Each pair of strategies, game by game."""

from dataclasses import replace
from typing import Any

from simbattle.analysis.comparison import Difference, overall_odds
from simbattle.analysis.experiment import SectionFindings
from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.intervals import IntervalRow
from simbattle.reports.charts.options import Name
from simbattle.reports.kinds.columns import beside_headline, percent, section_table, signed
from simbattle.reports.kinds.kind import Kind
from simbattle.reports.kinds.pairs import (
    ONLY_NEIGHBOURS,
    listed_pairs,
    most_comparisons,
    neighbours,
    pair_chart,
    pair_row,
    undecided,
)
from simbattle.reports.tables import Formatted, OnlyInCsv, Table, estimate_columns
from simbattle.reports.wording import failures
from simbattle.reports.wording.titles import under


def _row(pair: Difference) -> dict[str, Any]:
    difference = estimate_columns("difference", pair.headline)
    return {
        "rules": pair.a.rules_name,
        "a": pair.a.label,
        "b": pair.b.label,
        "a - b": Formatted(difference, signed(pair.headline).text),
        "finding": _finding(pair),
    } | beside_headline(pair)


def _finding(pair: Difference) -> Formatted:
    """People read the strategy's name, and programs can go by its column."""
    if not (better := pair.better):
        return Formatted({"finding": undecided(pair), "better": None}, undecided(pair))
    columns = {"finding": f"{'a' if better is pair.a else 'b'} is better", "better": better.label}
    return Formatted(columns, f"{better.label} is better")


def _table(findings: SectionFindings, rows: list[dict[str, Any]], note: str) -> Table:
    title = "Differences in shots" if findings.section.tabled else "Paired differences in shots"
    return section_table(title, findings, rows, note, most_comparisons(findings))


def table(findings: SectionFindings) -> Table:
    pairs = [each for comparison in findings.comparisons for each in listed_pairs(comparison)]
    rows = [_row(pair) if is_shown else OnlyInCsv(_row(pair)) for pair, is_shown in pairs]
    has_all = all(is_shown for _, is_shown in pairs)
    note = "" if has_all else f"{ONLY_NEIGHBOURS}; the CSV file has every pair."
    made = _table(findings, rows, note + failures.note(findings.runs))
    return made.with_turned(lambda: (_row(pair.turned()) for pair, _ in pairs))


def closest_pairs(findings: SectionFindings) -> Table:
    """The differences, for a terminal: from the baseline, or between neighbours in the ranking."""
    [comparison] = findings.comparisons
    shown = comparison.pairs if comparison.baseline else neighbours(comparison)
    rows = []
    for pair in shown:
        row, wins = _row(pair), percent(overall_odds(pair.a, pair.b))
        figures = {name: row[name] for name in ("a", "b", "a - b")}
        rows.append(figures | {"a wins %": wins, "finding": row["finding"]})
    note = "The wins are those of matches in which each side starts half of the time."
    if any(pair.is_luck_out for pair in shown):
        note += " The luck is taken out of the differences."
    if any(summary.histogram.failed for summary in findings.runs):
        note += " A game that wasn't finished is lost."
    if len(shown) < len(comparison.pairs):
        note += f" {ONLY_NEIGHBOURS}."
    return _table(findings, rows, note)


def chart(findings: SectionFindings) -> Chart:
    several = len(findings.comparisons) > 1
    drawn, undrawn = list[IntervalRow](), list[IntervalRow]()
    for group in findings.comparisons:
        for pair, is_shown in listed_pairs(group):
            label = Name(pair.a.label), " − ", Name(pair.b.label)
            row = pair_row(pair, label, Name(group.rules_name) if several else "", pair.b.label)
            (drawn if is_shown else undrawn).append(row)
    words = "Differences in mean shots" + ("" if findings.section.tabled else " on the same fleets")
    title = words, under(group.rules_name for group in findings.comparisons)
    axis = "difference in mean shots"
    whole = pair_chart(title, findings, drawn, axis, most_comparisons(findings))
    key = " Below 0, the first of a pair is better." + (f" {ONLY_NEIGHBOURS}." if undrawn else "")
    return replace(whole, caption=(whole.caption, key), undrawn=tuple(undrawn))


KIND = Kind(
    table=table,
    chart=chart,
    x_axis="difference",
    applies=lambda section: len(section.runs) + len(section.tabled) > len(section.groups),
    needs="two or more strategies under the same rules",
    pairs_games=True,
)
