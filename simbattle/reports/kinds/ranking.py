"""Each strategy's mean, spread and percentiles, best first."""

from typing import Any

from simbattle.analysis.comparison import Side
from simbattle.analysis.experiment import SectionFindings
from simbattle.reports.kinds.columns import beside_headline, percent, section_table, shown_columns
from simbattle.reports.kinds.kind import Kind
from simbattle.reports.tables import Formatted, Table


def _shots_row(summary: Side) -> dict[str, Any]:
    shots, limit = summary.histogram, summary.limit
    low, high = shots.percentile(10), shots.percentile(90)
    return {
        "strategy": summary.label,
        "mean": summary.headline,
        "sd": shots.sd,
        "median": Formatted(shots.median, f"{shots.median:g}"),
        "10th to 90th": Formatted({"p10": low, "p90": high}, f"{low} to {high}"),
        "min": shots.percentile(0),
        "max": shots.percentile(100),
    } | ({f"% within {limit}": percent(shots.share_within(limit))} if limit else {})


def table(findings: SectionFindings) -> Table:
    rows = [
        {"rules": comparison.rules_name} | _shots_row(summary) | beside_headline(summary)
        for comparison in findings.comparisons
        for summary in comparison.ranking
    ]
    return section_table("Shots to sink the fleet", findings, rows)


def run_table(findings: SectionFindings) -> Table:
    """Of one run."""
    [only] = findings.runs
    run = only.run
    notes = [] if run.games > 1 else ["One game shows no spread: any mean is possible."]
    if run.rules.shoot_again:
        turns = only.headline.shifted(run.setup.turns_less_shots())
        notes.append(f"With shooting again, that is {turns.text()} turns.")
    row = _shots_row(only) | beside_headline(only)
    return briefly(section_table("Shots to sink the fleet", findings, [row], " ".join(notes)))


def briefly(table: Table) -> Table:
    """Of means, for a terminal, where the figures beside the headline need the room."""
    if not shown_columns(table) & {"plain", "these fleets", "unfinished", "forfeited"}:
        return table
    return table.without("games' worth", "min", "max", "10th to 90th")


KIND = Kind(table=table)
