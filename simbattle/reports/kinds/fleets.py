"""Where the ships lie."""

from dataclasses import replace

from simbattle.analysis.experiment import SectionFindings
from simbattle.reports.charts.boards import Board, Boards
from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.options import Name
from simbattle.reports.kinds.kind import Kind
from simbattle.reports.wording.titles import traced_games, under
from simbattle.runs.setup import Run


def chart(findings: SectionFindings) -> Chart:
    firsts = [comparison.runs[0] for comparison in findings.comparisons]
    runs = [first.run for first in firsts]
    boards = [
        Board(_variant(run, runs), first.traces.fleet_map.tolist(), of={"rules": run.rules_name})
        for first, run in zip(firsts, runs, strict=True)
    ]
    title = "Where the fleets lie", under(run.rules.preset for run in runs)
    return Boards(title, traced_games(firsts, with_bots=False), boards, "games with a ship here")


def _variant(run: Run, runs: list[Run]) -> str:
    """The placement, where that is all that sets the rule sets apart."""
    alike = len({replace(other.rules, placement="uniform") for other in runs}) == 1
    return run.rules.placement if alike and not run.setup.fleets else Name(run.rules_name)


KIND = Kind(chart=chart, looks_inside_games=True, failed_games="")
