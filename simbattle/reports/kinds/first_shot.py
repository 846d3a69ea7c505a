"""Where each bot opens."""

from simbattle.analysis.experiment import SectionFindings
from simbattle.reports.charts.boards import Board, Boards
from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.options import Name
from simbattle.reports.kinds.columns import names_of
from simbattle.reports.kinds.kind import Kind
from simbattle.reports.wording import failures
from simbattle.reports.wording.titles import title_of, traced_games


def chart(findings: SectionFindings) -> Chart:
    runs = findings.runs
    boards = [Board(Name(s.label), s.traces.first_shot_map.tolist(), of=names_of(s)) for s in runs]
    title = title_of("Where the first shot falls", runs)
    return Boards(title, traced_games(runs), boards, "games that open here")


KIND = Kind(
    chart=chart, for_each_rule_set=True, looks_inside_games=True, failed_games=failures.AS_PLAYED
)
