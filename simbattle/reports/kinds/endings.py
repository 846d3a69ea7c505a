"""The shots spent on the shortest ships alone."""

from simbattle.analysis.experiment import SectionFindings
from simbattle.reports.kinds.columns import names_of, percent, section_table
from simbattle.reports.kinds.kind import Kind
from simbattle.reports.tables import Table
from simbattle.reports.wording import failures
from simbattle.reports.wording.captions import traced_note

_CUT_SHORT = f"{failures.AS_THE_MOST} It has no ending if a longer ship was still afloat."


def table(findings: SectionFindings) -> Table:
    rows = [
        names_of(summary)
        | {"games": name, "shots": found.shots, "ending": found.ending}
        | {"% with one": percent(found.share_with_one)}
        for summary in findings.runs
        for name, found in (
            ("all", summary.traces.ending(0)),
            ("longest tenth", summary.traces.ending(90)),
        )
    ]
    note = (
        "A game's ending is the shots fired when only the shortest ships were left. The longest "
        f"tenth is the games at or above the 90th percentile.{traced_note(findings.runs)}"
    )
    note += failures.note(findings.runs, _CUT_SHORT)
    return section_table("How games end", findings, rows, note)


KIND = Kind(table=table, looks_inside_games=True)
