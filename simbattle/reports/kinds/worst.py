"""The games furthest behind the baseline or the best."""

from simbattle.analysis.experiment import SectionFindings
from simbattle.analysis.summary import Summary
from simbattle.analysis.worst import BadGame, worst_games
from simbattle.reports.kinds.columns import names_of, section_table
from simbattle.reports.kinds.kind import Kind
from simbattle.reports.tables import Table
from simbattle.reports.wording.commands import replay_of


def _bad_games(findings: SectionFindings) -> list[BadGame]:
    """A lone strategy's longest, or else each one's furthest behind the baseline or the best."""
    found = []
    for group in findings.comparisons:
        played = (side for side in (group.reference, *group.ranking) if isinstance(side, Summary))
        rival = next(played)
        if len(group.runs) == 1:
            found += worst_games(rival)
        found += [
            bad for each in group.runs if each is not rival for bad in worst_games(each, rival)
        ]
    return found


def table(findings: SectionFindings, with_commands: bool = False) -> Table:
    """An experiment's has no commands, which would depend on where it is run from."""
    rows = []
    for bad in _bad_games(findings):
        behind = {"behind by": bad.shots - bad.rival_shots} if bad.rival else {}
        row = names_of(bad.of) | behind | {"shots": bad.shots, "game": bad.game}
        if any(each.histogram.failed for each in findings.runs):
            row["outcome"] = bad.outcome.name.lower()
        if bad.rival:
            row |= {"against": bad.rival.label, "its shots": bad.rival_shots}
        if findings.section.leads or with_commands:
            row["replay"] = replay_of(bad.of, bad.game)
        rows.append(row)
    return section_table("The worst games", findings, rows)


KIND = Kind(table=table, applies=lambda section: section.asked.worst > 0, needs="`worst`")
