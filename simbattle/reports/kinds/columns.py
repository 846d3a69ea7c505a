"""The cells, columns and notes that several kinds of table share."""

from typing import Any

from simbattle.analysis.comparison import Pair
from simbattle.analysis.experiment import SectionFindings
from simbattle.analysis.measure import Measure
from simbattle.analysis.summary import Summary
from simbattle.reports.tables import Formatted, Table
from simbattle.reports.wording.captions import caption
from simbattle.reports.wording.headlines import worth
from simbattle.stats import Estimate

_NOTES = {
    "plain": "Where a plain figure stands beside it, the main one has the luck taken out.",
    "these fleets": "These fleets: the interval for just the listed ones.",
}


def signed(estimate: Estimate) -> Formatted:
    return Formatted(estimate, estimate.text(sign="+"))


def beside_headline(of: Measure) -> dict[str, Any]:
    def shown(estimate: Estimate) -> Estimate | Formatted:
        return signed(estimate) if isinstance(of, Pair) else estimate

    if of.adjusted:
        return {
            "adjusted": of.headline,
            "games' worth": worth(of),
            "plain": shown(of.plain_estimate),
        }
    return {"these fleets": shown(of.on_these_fleets)} if of.repeats_fleets else {}


def figures_table(title: str, rows: list[dict[str, Any]], note: str) -> Table:
    """`adjusted` repeats the headline, so it is only for programs and markers that ask for it."""
    notes = [text for column, text in _NOTES.items() if any(column in row for row in rows)]
    return Table(title, rows, " ".join([note, *notes]).strip()).without("adjusted")


def section_table(
    title: str, findings: SectionFindings, rows: list[dict[str, Any]], note: str
) -> Table:
    """Rules that every row shares move from their column to the title."""
    same_rules = len(findings.section.groups) == 1
    shown = [{k: v for k, v in row.items() if k != "rules" or not same_rules} for row in rows]
    about = caption((summary.run for summary in findings.runs), same_rules)
    return figures_table(f"{title} ({about})", shown, note)


def percent(share: Estimate) -> Formatted:
    return Formatted(share.percent(), share.percent().text(1))


def names_of(summary: Summary) -> dict[str, Any]:
    return {"rules": summary.run.rules_name, "strategy": summary.label}
