"""`compare`: several strategies on the same fleets."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Union, Unpack

from simbattle.analysis.experiment import Experiment, Section
from simbattle.analysis.summary import SummaryOptions
from simbattle.analysis.tabled import Tabled
from simbattle.api.arguments import (
    Options,
    chart_options_from,
    check_labels,
    fleets_from,
    out_path,
    rules_from,
    stop_rule_from,
    strategy_from,
    summary_options_from,
)
from simbattle.api.contestants import entries_and_labels, lined_up
from simbattle.api.experiments import ReportResult, carry_out
from simbattle.api.options.commands import (
    CompareOptions,
)
from simbattle.api.options.declaration import takes_options
from simbattle.api.options.games import (
    FileName,
    StrategyLike,
)
from simbattle.api.result import Charts
from simbattle.api.running import RunResult, charts_of, extras, is_played, played_games
from simbattle.bots.registry import distinct_levels
from simbattle.bots.strategy import told_apart
from simbattle.errors import InputError
from simbattle.files import digest, slug
from simbattle.reports.folder.contents import GAMES
from simbattle.reports.kinds import differences, ranking
from simbattle.reports.report import Part
from simbattle.runs.games import Games
from simbattle.runs.setup import Run, Setup
from simbattle.runs.storage.store import OtherFolders
from simbattle.user_bots.forms.absent import AbsentBot

if TYPE_CHECKING:
    import pandas as pd

Entry = Union[StrategyLike, FileName, RunResult, "pd.DataFrame"]

_TABLES = ("ranking", "differences", "matches")
_CHARTS = ("means", "distribution", "finished", "differences", "matches")


class CompareResult(ReportResult):
    def to_dict(self) -> dict[str, Any]:
        [section] = self.findings.sections
        passed = {"ok": self.ok} if section.gate else {}
        return section.comparisons[0].to_dict() | extras(section) | passed | self._written()

    @property
    def runs(self) -> dict[str, RunResult]:
        """Each strategy's games, by its label."""
        return {summary.label: RunResult(summary) for summary in self.findings.sections[0].runs}

    def _printed_parts(self, format: str) -> list[Part]:
        """As text it is brief; the other formats and the report have every table."""
        if format != "text":
            return self._parts()
        [part], [section] = self._parts(), self.findings.sections
        brief = {
            "ranking": ranking.briefly(ranking.table(section)),
            "differences": differences.closest_pairs(section),
        }
        tables = brief | {name: t for name, t in part.tables.items() if name not in _TABLES}
        return [replace(part, tables=tables)]

    def _charts(self) -> Charts:
        return charts_of(self.findings.sections[0])


@takes_options
def compare(
    strategies: Sequence[Entry] | Mapping[str, Entry] | None = None,
    **options: Unpack[CompareOptions],
) -> CompareResult:
    """Play strategies on the same fleets, and say which is better.

    Args:
        strategies: A list of strategies as for `run`, or a dict of them by label; by default the
            levels. Games already played (a parquet file or a result) may be among them, and then
            give the others their rules, seed, fleets and number. So may a table of shot counts, as
            `plot` takes it. `baseline` is a strategy or a label; it joins the rest if it isn't
            among them.
    """
    until = replace(stop_rule_from(options), fail_if_worse=options["fail_if_worse"])
    asked, chart_options = summary_options_from(options), chart_options_from(options)
    baseline, out = options["baseline"], options["out"]
    if until.fail_if_worse is not None and baseline is None:
        raise InputError("`fail_if_worse` needs a `baseline`: the strategy to be no worse than.")
    entries, labels = entries_and_labels(strategies, options["label"])
    entries = entries or distinct_levels(rules_from(options).preset)
    contestants, baseline = lined_up(entries, labels, baseline, options["by"])
    if len(contestants) < 2:
        raise InputError("give two or more strategies to compare, or use run for one.")
    playing = [each for each in contestants if not each.counts]
    if not playing:
        raise InputError("add a strategy to compare the table with, or use plot for tables alone.")
    if until and len(playing) < len(contestants):
        raise InputError(
            "a table has no more games to give, so leave out `precision` and `until_decided=True`."
        )
    entries = [each.given for each in playing]
    saved = {i: _as_played(each, i, asked) for i, each in enumerate(entries) if is_played(each)}
    runs = _runs(entries, saved, options)
    check_labels(labels, [run.label for run in runs] + [e for e in entries if isinstance(e, str)])
    own_labels = {each: run.label for each, run in zip(playing, runs, strict=True)}
    usual = (own_labels[each] if each.label is None else each.label for each in contestants)
    names = dict(zip(contestants, told_apart(usual), strict=True))
    runs = [replace(run, label=names[each]) for each, run in zip(playing, runs, strict=True)]
    tabled = tuple(
        Tabled.of(
            each.counts._replace(name=names[each]), each.source, runs[0].setup, asked.within, i
        )
        for i, each in enumerate(contestants)
        if each.counts
    )
    section = Section(
        [runs],
        _TABLES + asked.tables,
        _CHARTS,
        asked=asked,
        baseline=names[baseline] if baseline else None,
        typed={names[c]: c.given for c in playing if isinstance(c.given, str) and c.label is None},
        leads=True,
        until=until,
        tabled=tabled,
    )
    experiment = Experiment(f"Strategies under {runs[0].rules_name}", [section])
    stem = f"compare_{slug(runs[0].rules_name)}"
    keys = [[run.setup.key, run.label] for run in runs] + [[t.source, t.label] for t in tabled]
    folder = out_path(out, f"{stem}_{digest(keys)}")
    for each in saved.values():
        path = None if each.run.setup.bot.traits.fixed else each.source.path
        if folder and path and path.resolve().parent == (folder / GAMES).resolve():
            raise InputError(
                f"playing again would replace {path}. Copy it, or choose another `out`."
            )
    related = OtherFolders(f"{stem}_*/{GAMES}", same_bots=True) if out is True else None
    return CompareResult(
        *carry_out(experiment, folder, chart_options, options, related, saved.values())
    )


def _as_played(entry: object, place: int, asked: SummaryOptions) -> Games:
    """A user's bot may have changed since, so its games stand for no bot that is at hand."""
    games = played_games(entry)
    setup, name = games.run.setup, str(games.source.path or games.run.label)
    if setup.bot.traits.fixed:
        return games
    absent = replace(setup, bot=AbsentBot(setup.bot.spec, name, place))
    games = Games(replace(games.run, setup=absent), games.source)
    if asked.misses and not games.has_logs:
        raise InputError(f"{name} was saved without its shots, so leave out `misses=True`.")
    return games


def _runs(entries: list[Any], saved: dict[int, Games], options: Options) -> list[Run]:
    model = next((each.run.setup for each in saved.values()), None)
    rules = rules_from(options, model.rules) if model else rules_from(options)
    fleets = fleets_from(options, rules) or (model.fleets if model else None)
    seed, games, runs = options["seed"], options["games"], []
    if seed is None:
        seed = model.seed if model else 0
    if games is None:
        usual = stop_rule_from(options).usual_games(fleets)
        games = min((each.run.games for each in saved.values()), default=usual)
    for index, entry in enumerate(entries):
        if index not in saved:
            strategy = strategy_from(options, entry, rules)
            runs.append(Run(Setup(rules, strategy.bot, seed, fleets), strategy.label, games))
            continue
        theirs = saved[index].run
        name = theirs.label if isinstance(entry, RunResult) else os.fspath(entry)
        runs.append(Run(Setup(rules, theirs.setup.bot, seed, fleets), name, games))
        if runs[-1].setup != theirs.setup:
            raise InputError(
                f"{name} holds other games ({theirs}). All must have the same rules, seed and "
                "fleets; leave those options out to take the file's."
            )
        if games > theirs.games and isinstance(theirs.setup.bot, AbsentBot):
            raise InputError(
                f"{name} holds only {theirs.games:,} games. Leave `games` out, or run that bot "
                f"again for {games:,} games and save those."
            )
    return runs
