"""Each strategy on the hardest fleet that a search finds."""

from simbattle.analysis.experiment import SectionFindings
from simbattle.game.layouts import layout_text
from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.intervals import IntervalRow, Intervals
from simbattle.reports.charts.options import Name
from simbattle.reports.kinds.kind import Kind
from simbattle.reports.tables import Table
from simbattle.reports.wording import failures
from simbattle.reports.wording.captions import (
    INTERVAL_NOTE,
    SEARCH_NOTE,
)
from simbattle.reports.wording.titles import games_of


def table(findings: SectionFindings) -> Table:
    any_failed = any(each.found.finalists[0].failed for each in findings.hardest.values())
    rows = [
        {"rules": run.rules_name, "strategy": run.label, "usual": each.usual.headline}
        | {"hardest": each.found.finalists[0].shots, "games": each.found.games}
        | ({"not finished": each.found.finalists[0].failed} if any_failed else {})
        | {"fleet": layout_text(each.found.finalists[0].layout)}
        for run, each in findings.hardest.items()
    ]
    note = (
        f"Games: those of the search, whose best is measured afresh. {INTERVAL_NOTE} {SEARCH_NOTE}"
    )
    note += failures.note(each.usual for each in findings.hardest.values())
    return Table("Mean shots on drawn fleets, and on the hardest fleet found", rows, note)


def chart(findings: SectionFindings) -> Chart:
    rows = [
        IntervalRow(
            Name(run.label),
            {"rules": run.rules_name, "strategy": run.label},
            each.found.finalists[0].shots,
            f"{each.usual.headline.text()} to {each.found.finalists[0].shots.text()}"
            + failures.beside_count(each.found.finalists[0].failed),
            run.label,
            heading=Name(run.rules_name) if len(findings.section.groups) > 1 else "",
            start=each.usual.headline.value,
        )
        for run, each in findings.hardest.items()
    ]
    about = games_of(each.usual.run for each in findings.hardest.values())
    title = "Mean shots on drawn fleets, and on the hardest fleet found"
    key = (
        f"Each line runs from the usual mean to the hardest fleet's and its interval. {SEARCH_NOTE}"
    )
    return Intervals(title, (about, " ", key), rows, "hardest", "shots to sink the fleet")


KIND = Kind(
    table=table,
    chart=chart,
    x_axis="shots",
    applies=lambda section: section.searches,
    needs="a search, which an experiment makes",
)
