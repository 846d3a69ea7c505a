"""The misses while searching, and while finishing a ship."""

from simbattle.analysis.experiment import SectionFindings
from simbattle.analysis.traces import Traces
from simbattle.reports.kinds.columns import names_of, section_table
from simbattle.reports.kinds.kind import Kind
from simbattle.reports.tables import Table
from simbattle.reports.wording import failures
from simbattle.reports.wording.captions import traced_note
from simbattle.stats import Estimate

_FORFEITS = "The sum includes the shots that forfeited games count as but left unfired."


def table(findings: SectionFindings) -> Table:
    rows = [
        names_of(summary) | {"hits": _hits(summary.traces)} | summary.traces.misses
        for summary in findings.runs
    ]
    repeats = any(summary.run.rules.repeats for summary in findings.runs)
    wasted = " A wasted shot counts as a miss." if repeats else ""
    has_forfeits = any(summary.games.tally.forfeited for summary in findings.runs)
    mean = "plain mean" if any(summary.is_luck_out for summary in findings.runs) else "mean"
    note = (
        "The misses are split into those while searching, and those while finishing a ship that "
        f"was hit. With the hits they add up to the {mean}.{wasted}{traced_note(findings.runs)}"
    )
    note += failures.note(findings.runs, _FORFEITS if has_forfeits else failures.AS_THE_MOST)
    return section_table("Where the shots go", findings, rows, note)


def _hits(traces: Traces) -> int | Estimate:
    """The fleet's cells, unless a game stopped short of them."""
    hits, ship_cells = traces.hit.sum(axis=1), sum(traces.rules.fleet)
    return ship_cells if (hits == ship_cells).all() else traces.mean(hits)


KIND = Kind(table=table, looks_inside_games=True)
