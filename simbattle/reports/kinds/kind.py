"""What a kind of table or chart declares."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from simbattle.analysis.comparison import Comparison
from simbattle.analysis.experiment import Section, SectionFindings
from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.options import Phrase
from simbattle.reports.kinds.series import Series
from simbattle.reports.tables import Table
from simbattle.reports.wording import failures
from simbattle.reports.wording.titles import all_games


@dataclass(frozen=True, kw_only=True)
class Kind:
    table: Callable[[SectionFindings], Table] | None = None
    chart: Callable[[SectionFindings], Chart] | None = None
    chart_of_series: Callable[[list[Series], Phrase], Chart] | None = None
    """In place of `chart`, if it needs only the numbers of shots, which anyone's table has."""
    finding: Callable[[Comparison], Phrase] = lambda comparison: ""
    """What its chart shows of one rule set's strategies, if anything. That is then its title."""
    for_each_rule_set: bool = False
    """Whether a section gets a chart for each rule set, rather than one for all."""
    x_axis: str = ""
    """Charts with the same one share the limits and lines that a section sets."""
    applies: Callable[[Section], bool] = lambda section: True
    needs: str = ""
    """What `applies` asks for, in words."""
    pairs_games: bool = False
    looks_inside_games: bool = False
    failed_games: str = failures.AS_THE_MOST
    """What its chart makes of games that weren't finished, in words."""

    @property
    def has_chart(self) -> bool:
        return bool(self.chart or self.chart_of_series)

    def one_chart(self, findings: SectionFindings) -> Chart:
        if self.chart_of_series:
            all_series = list(map(Series.from_summary, findings.runs))
            for each in findings.section.tabled:
                all_series.insert(each.place, Series(each.rules_name, each.label, each.shots))
            chart = self.chart_of_series(all_series, all_games(findings))
            # Pens go by the order given, so that they don't change with the ranking.
            chart = replace(chart, company=tuple(each.name for each in all_series))
        else:
            assert self.chart, "only a kind with a chart is asked for one"
            chart = self.chart(findings)
        if len(findings.comparisons) == 1 and (found := self.finding(findings.comparisons[0])):
            chart = replace(chart, title=found)
        if self.failed_games and (said := failures.caption(findings.runs, self.failed_games)):
            return replace(chart, caption=(chart.caption, said))
        return chart

    def rule_sets(self, section: Section) -> list[str]:
        """Those that name its charts, or just "" if it has one chart for the section."""
        if self.for_each_rule_set and len(section.groups) > 1:
            return [group[0].rules_name for group in section.groups]
        return [""]

    def charts(self, findings: SectionFindings) -> dict[str, Chart]:
        """By `rule_sets`."""
        names = self.rule_sets(findings.section)
        parts = findings.by_rule_set() if len(names) > 1 else [findings]
        return dict(zip(names, map(self.one_chart, parts), strict=True))
