"""The columns that stand beside a headline figure in any table, and the note on them."""

from typing import Any

from simbattle.analysis.comparison import Pair
from simbattle.analysis.measure import Measure
from simbattle.reports.headlines import worth
from simbattle.reports.tables import Shown, Table
from simbattle.stats import Estimate

_NOTES = {
    "plain": "Where a plain figure stands beside it, the main one has the luck taken out.",
    "these fleets": "These fleets: the interval for just the listed ones.",
}


def signed(estimate: Estimate) -> Shown:
    return Shown(estimate, estimate.text(sign="+"))


def beside_headline(of: Measure) -> dict[str, Any]:
    def shown(estimate: Estimate) -> Estimate | Shown:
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
