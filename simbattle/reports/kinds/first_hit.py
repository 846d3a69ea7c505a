"""When the longest ship is first hit."""

from simbattle.analysis.experiment import SectionFindings
from simbattle.reports.kinds.columns import names_of, section_table, signed
from simbattle.reports.kinds.kind import Kind
from simbattle.reports.tables import Table
from simbattle.reports.wording import failures
from simbattle.reports.wording.captions import traced_note

_NEVER_HIT = "A ship that was never hit counts as hit by the last shot allowed."


def table(findings: SectionFindings) -> Table:
    rows = []
    for group in (comparison.runs for comparison in findings.comparisons):
        games = min(len(summary.traces.shots) for summary in group)
        for summary in group:
            traces, change = summary.traces, None
            if summary is not group[0]:
                sooner = traces.found[:games, 0] - group[0].traces.found[:games, 0]
                change = signed(traces.mean(sooner, len(group) - 1))
            found = {"first hit": traces.mean(traces.found[:, 0]), "against the first row": change}
            rows.append(names_of(summary) | found)
    note = traced_note(findings.runs) + failures.note(findings.runs, _NEVER_HIT)
    others = max(len(comparison.runs) - 1 for comparison in findings.comparisons)
    return section_table("The shot that first hits the longest ship", findings, rows, note, others)


KIND = Kind(table=table, looks_inside_games=True)
