"""The misses while searching, and while finishing a ship."""

from simbattle.analysis.experiment import SectionFindings
from simbattle.reports.kinds.columns import (
    names_of,
    section_table,
)
from simbattle.reports.kinds.kind import Kind
from simbattle.reports.tables import Table
from simbattle.reports.wording.captions import (
    INTERVAL_NOTE,
    traced_note,
)


def table(findings: SectionFindings) -> Table:
    rows = [
        names_of(summary) | {"hits": sum(summary.run.rules.fleet)} | summary.traces.misses
        for summary in findings.runs
    ]
    note = (
        "Misses while searching, and while finishing a ship that was hit and still afloat. With "
        f"the hits they add up to the plain mean. {INTERVAL_NOTE}{traced_note(findings.runs)}"
    )
    return section_table("Where the shots go", findings, rows, note)


KIND = Kind(table=table, looks_inside_games=True)
