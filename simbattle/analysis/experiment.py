"""An experiment as data, and what its games show."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from threading import Event
from typing import TYPE_CHECKING, Any

from simbattle.analysis.claims import Check, Claim
from simbattle.analysis.comparison import Comparison, Pair
from simbattle.analysis.gate import Gate
from simbattle.analysis.settling import StopRule, settle
from simbattle.analysis.summary import MOST_ADJUSTED_UNASKED, Summary, SummaryOptions, compile_luck
from simbattle.analysis.tabled import Tabled
from simbattle.runs.runner import Runner
from simbattle.runs.setup import Run, Setup

if TYPE_CHECKING:
    from simbattle.analysis.hardest import Hardest


@dataclass(frozen=True)
class SweepPoint:
    series: tuple[str, str]
    """The rules and the strategy, apart from what is swept."""
    value: Any
    run: Run


@dataclass(frozen=True)
class Section:
    groups: list[list[Run]]
    """The runs of a group differ only in their strategy."""
    tables: tuple[str, ...]
    charts: tuple[str, ...]
    title: str = ""
    description: str = ""
    swept: str = ""
    points: tuple[SweepPoint, ...] = ()
    asked: SummaryOptions = field(default_factory=SummaryOptions)
    baseline: str | None = None
    chart_options: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The keywords for each kind of chart, and under "" those for all of them."""
    typed: dict[str, str] = field(default_factory=dict)
    """How the user spelt a strategy, by its label."""
    leads: bool = False
    """Whether it opens by saying which strategy is better."""
    until: StopRule = field(default_factory=StopRule)
    hide: int | None = None
    """The games for a search for each strategy's hardest fleets, if not the usual number."""
    tabled: tuple[Tabled, ...] = ()
    """Tables of shots that stand among the strategies of its one group."""

    @property
    def runs(self) -> list[Run]:
        return [run for group in self.groups for run in group]

    @property
    def searches(self) -> bool:
        """Whether it looks for each strategy's hardest fleets."""
        return "hardest" in self.tables + self.charts

    def adjusts(self, group: list[Run]) -> bool:
        """One slow bot decides for its group, so that all are ranked on one footing."""
        if self.asked.adjust is not None:
            return self.asked.adjust
        is_few = bool(self.until) or max(run.games for run in group) <= MOST_ADJUSTED_UNASKED
        return is_few and any(run.setup.bot.traits.slow for run in group)


@dataclass(frozen=True)
class Experiment:
    title: str
    sections: list[Section]
    claims: tuple[Claim, ...] = ()
    description: str = ""

    @property
    def runs(self) -> list[Run]:
        return [claim.run for claim in self.claims] + [r for s in self.sections for r in s.runs]

    @property
    def typed(self) -> dict[str, str]:
        return {label: text for each in self.sections for label, text in each.typed.items()}

    @cached_property
    def _adjusted(self) -> set[tuple[Setup, int]]:
        """The games whose luck is taken out somewhere, and those that are ranked beside them."""
        found = _games_of(claim.run for claim in self.claims if claim.adjust)
        undecided = []
        for section in self.sections:
            for group in section.groups:
                if section.adjusts(group):
                    found |= _games_of(group)
                elif section.asked.adjust is None:
                    undecided.append(_games_of(group))
        while joining := [games for games in undecided if games & found and games - found]:
            found.update(*joining)
        return found

    def asked_of(self, group: list[Run], asked: SummaryOptions) -> SummaryOptions:
        """The same games have one mean throughout, unless a section says otherwise."""
        if asked.adjust is None and _games_of(group) & self._adjusted:
            return replace(asked, adjust=True)
        return asked


def _games_of(runs: Iterable[Run]) -> set[tuple[Setup, int]]:
    return {(run.setup, run.games) for run in runs}


@dataclass(frozen=True)
class SectionFindings:
    section: Section
    summaries: dict[Run, Summary]
    """By the run that was asked for, which may have stopped early."""
    settled: Sequence[Comparison] = ()
    hardest: Mapping[Run, "Hardest"] = field(default_factory=dict)

    @property
    def runs(self) -> list[Summary]:
        return list(self.summaries.values())

    @cached_property
    def comparisons(self) -> list[Comparison]:
        groups = ([self.summaries[run] for run in group] for group in self.section.groups)
        baseline, tabled = self.section.baseline, self.section.tabled
        return list(self.settled or (Comparison(each, baseline, tabled=tabled) for each in groups))

    @property
    def gate(self) -> Gate | None:
        return self.section.until.gate(self.comparisons[0])

    def by_rule_set(self) -> list["SectionFindings"]:
        return [
            SectionFindings(
                replace(self.section, groups=[group]),
                {run: self.summaries[run] for run in group},
                [comparison],
            )
            for group, comparison in zip(self.section.groups, self.comparisons, strict=True)
        ]

    @property
    def is_precise(self) -> bool:
        """Whether any precision that was asked for was reached."""
        return all(
            self.section.until.is_precise(each, group.runs[0].run.setup)
            for group in self.comparisons
            for each in (*group.runs, *group.pairs)
        )

    @cached_property
    def changes(self) -> list[Pair]:
        """Each run against the same strategy under the first rules with the same preset."""
        firsts: dict[tuple[str, str], Summary] = {}
        couples = [(s, firsts.setdefault((s.run.rules.preset, s.label), s)) for s in self.runs]
        couples = [(summary, first) for summary, first in couples if summary is not first]
        return [Pair(summary, first, len(couples)) for summary, first in couples]


@dataclass(frozen=True)
class Findings:
    experiment: Experiment
    checks: list[Check]
    sections: list[SectionFindings]

    @property
    def ok(self) -> bool:
        gates = filter(None, (section.gate for section in self.sections))
        return all(check.ok for check in self.checks) and all(gate.ok for gate in gates)


def run_experiment(experiment: Experiment, runner: Runner) -> Findings:
    whole = [claim.run for claim in experiment.claims]
    whole += [run for section in experiment.sections if not section.until for run in section.runs]
    with _compiling_ahead(experiment, runner) as has_worker:
        games = dict(zip(whole, runner.play(whole), strict=True))
        sections = [_findings_of(each, experiment, runner) for each in experiment.sections]
        if has_worker.is_set():  # figures are lazy, and it may still be compiling for the luck
            for summary in (summary for each in sections for summary in each.runs):
                _ = summary.adjusted
    shown = {(s.run.setup, s.run.games): s for each in sections for s in each.runs}

    def summary_for(claim: Claim) -> Summary:
        run, asked = claim.run, SummaryOptions(adjust=claim.adjust)
        if claim.adjust is None and (run.setup, run.games) in shown:
            return shown[run.setup, run.games]
        return Summary(games[run], experiment.asked_of([run], asked))

    checks = [Check(claim, summary_for(claim)) for claim in experiment.claims]
    return Findings(experiment, checks, sections)


def run_section(section: Section, runner: Runner) -> SectionFindings:
    return run_experiment(Experiment("", [section]), runner).sections[0]


def _findings_of(section: Section, experiment: Experiment, runner: Runner) -> SectionFindings:
    settled, found = [], []
    for group in section.groups:
        asked = experiment.asked_of(group, section.asked)
        if section.until:
            settled.append(settle(group, asked, section.until, section.baseline, runner))
            found += settled[-1].runs
        else:
            found += [Summary(games, asked) for games in runner.play(group)]
    summaries, hardest = dict(zip(section.runs, found, strict=True)), {}
    if section.searches:
        from simbattle.analysis.hardest import budget_for, search

        hardest = {
            run: search(usual, budget_for(run.setup, section.hide), runner)
            for run, usual in summaries.items()
        }
    return SectionFindings(section, summaries, settled, hardest)


def _compiling_ahead(experiment: Experiment, runner: Runner) -> AbstractContextManager[Event]:
    groups = ((section, group) for section in experiment.sections for group in section.groups)
    adjusted = dict.fromkeys(group[0].rules for s, group in groups if s.adjusts(group))
    jobs = [partial(compile_luck, rules) for rules in adjusted]
    return runner.workers.compiling_ahead((run.setup for run in experiment.runs), jobs)
