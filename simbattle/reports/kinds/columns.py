"""The cells, columns and notes that several kinds of table share."""

from typing import Any

from simbattle.analysis.comparison import Difference, Side, Unpaired
from simbattle.analysis.experiment import SectionFindings
from simbattle.analysis.measure import Measure
from simbattle.analysis.summary import Summary
from simbattle.reports.tables import Formatted, Table
from simbattle.reports.wording import failures
from simbattle.reports.wording.captions import caption, with_interval_note
from simbattle.reports.wording.headlines import worth
from simbattle.stats import Estimate

_NOTES = {
    "plain": "'Plain' is the simple average. The main figure beside it has the luck taken out.",
    "these fleets": "Under 'these fleets', the interval holds for the listed fleets alone.",
    "unfinished": failures.AS_THE_MOST,
    "forfeited": failures.AS_THE_MOST,
}
_COUNTS = ("unfinished", "forfeited")


def signed(estimate: Estimate) -> Formatted:
    return Formatted(estimate, estimate.text(sign="+"))


def beside_headline(of: Measure) -> dict[str, Any]:
    def shown(estimate: Estimate) -> Estimate | Formatted:
        return signed(estimate) if isinstance(of, Difference) else estimate

    counts = failures.counts(of.games.tally) if isinstance(of, Summary) else {}
    if of.adjusted:
        cells = {
            "adjusted": of.headline,
            "games' worth": None if isinstance(of, Unpaired) else worth(of),
            "plain": shown(of.plain_estimate),
        }
        return counts | (cells if of.is_luck_out else {k: _blank(v) for k, v in cells.items()})
    return counts | ({"these fleets": shown(of.on_these_fleets)} if of.repeats_fleets else {})


def _blank(cell: Any) -> Formatted:
    return Formatted(cell.value if isinstance(cell, Formatted) else cell, "")


def empty_columns(rows: list[dict[str, Any]]) -> set[str]:
    """Those in which a reader would see nothing."""
    cells = [(name, getattr(cell, "text", cell)) for row in rows for name, cell in row.items()]
    return {name for name, _ in cells} - {name for name, cell in cells if cell not in (None, "")}


def shown_columns(table: Table) -> set[str]:
    return {column for row in table.rows for column in row}.difference(table.only_in_csv)


def figures_table(
    title: str, rows: list[dict[str, Any]], note: str = "", comparisons: int = 1
) -> Table:
    """`adjusted` repeats the headline, so it is only for programs and markers that ask for it."""
    empty = empty_columns(rows)
    columns = {column for row in rows for column in row} - empty
    notes = dict.fromkeys(text for column, text in _NOTES.items() if column in columns)
    counts = [name for name in _COUNTS if name in columns]
    rows = [type(row)(row | {name: row.get(name, 0) for name in counts}) for row in rows]
    table = Table(title, rows, " ".join([note, *notes]).strip())
    return with_interval_note(table.without("adjusted", *sorted(empty)), comparisons)


def section_table(
    title: str,
    findings: SectionFindings,
    rows: list[dict[str, Any]],
    note: str = "",
    comparisons: int = 1,
) -> Table:
    """Rules that every row shares move from their column to the title."""
    same_rules = len(findings.section.groups) == 1
    shown = [
        type(row)({k: v for k, v in row.items() if k != "rules" or not same_rules}) for row in rows
    ]
    about = caption((summary.run for summary in findings.runs), same_rules)
    if findings.section.tabled:
        about += ", beside a table's games"
    return figures_table(f"{title} ({about})", shown, note, comparisons)


def percent(share: Estimate) -> Formatted:
    return Formatted(share.percent(), share.percent().text(1))


def names_of(side: Side) -> dict[str, Any]:
    return {"rules": side.rules_name, "strategy": side.label}
