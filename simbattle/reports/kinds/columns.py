"""The cells, columns and notes that several kinds of table share."""

from typing import Any

from simbattle.analysis.comparison import Difference, Side, Unpaired
from simbattle.analysis.experiment import SectionFindings
from simbattle.analysis.measure import Measure
from simbattle.analysis.summary import Summary
from simbattle.reports.tables import Formatted, Table
from simbattle.reports.wording import failures
from simbattle.reports.wording.captions import caption
from simbattle.reports.wording.headlines import worth
from simbattle.stats import Estimate

_NOTES = {
    "plain": "Where a plain figure stands beside it, the main one has the luck taken out.",
    "these fleets": "These fleets: the interval for just the listed ones.",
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
        return counts | {
            "adjusted": of.headline,
            "games' worth": None if isinstance(of, Unpaired) else worth(of),
            "plain": shown(of.plain_estimate),
        }
    return counts | ({"these fleets": shown(of.on_these_fleets)} if of.repeats_fleets else {})


def figures_table(title: str, rows: list[dict[str, Any]], note: str) -> Table:
    """`adjusted` repeats the headline, so it is only for programs and markers that ask for it."""
    columns = {column for row in rows for column in row}
    notes = dict.fromkeys(text for column, text in _NOTES.items() if column in columns)
    rows = [row | {name: row.get(name, 0) for name in _COUNTS if name in columns} for row in rows]
    return Table(title, rows, " ".join([note, *notes]).strip()).without("adjusted")


def section_table(
    title: str, findings: SectionFindings, rows: list[dict[str, Any]], note: str
) -> Table:
    """Rules that every row shares move from their column to the title."""
    same_rules = len(findings.section.groups) == 1
    shown = [{k: v for k, v in row.items() if k != "rules" or not same_rules} for row in rows]
    about = caption((summary.run for summary in findings.runs), same_rules)
    if findings.section.tabled:
        about += ", beside a table's games"
    return figures_table(f"{title} ({about})", shown, note)


def percent(share: Estimate) -> Formatted:
    return Formatted(share.percent(), share.percent().text(1))


def names_of(side: Side) -> dict[str, Any]:
    return {"rules": side.rules_name, "strategy": side.label}
