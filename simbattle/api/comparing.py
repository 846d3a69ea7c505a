"""`compare`: several strategies on the same fleets."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

from simbattle.analysis.experiment import Experiment, Section
from simbattle.analysis.summary import SummaryOptions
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
from simbattle.api.experiments import ReportResult, carry_out
from simbattle.api.names import table_format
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
from simbattle.errors import InputError, some_text, unknown_name
from simbattle.files import digest, slug
from simbattle.reports.folder.contents import GAMES
from simbattle.reports.kinds import differences, ranking
from simbattle.runs.games import Games
from simbattle.runs.setup import Run, Setup
from simbattle.runs.storage.store import OtherFolders
from simbattle.user_bots.forms.absent import AbsentBot

Entry = StrategyLike | FileName | RunResult

_TABLES = ("ranking", "differences", "matches")
_CHARTS = ("distribution", "finished", "differences", "matches")


class CompareResult(ReportResult):
    def to_dict(self) -> dict[str, Any]:
        [section] = self.findings.sections
        return section.comparisons[0].to_dict() | extras(section) | self._written()

    @property
    def runs(self) -> dict[str, RunResult]:
        """Each strategy's games, by its label."""
        return {summary.label: RunResult(summary) for summary in self.findings.sections[0].runs}

    def text(self, format: str = "text") -> str:
        """As text it is brief; the other formats and the report have every table in full."""
        if table_format(format) != "text":
            return super().text(format)
        [part], [section] = self._parts(), self.findings.sections
        brief = {
            "ranking": ranking.briefly(ranking.table(section)),
            "differences": differences.closest_pairs(section),
        }
        tables = brief | {name: t for name, t in part.tables.items() if name not in _TABLES}
        return self._printed([replace(part, tables=tables)], "text")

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
            give the others their rules, seed, fleets and number. `baseline` is a strategy or a
            label; it joins the rest if it isn't among them.
    """
    until, asked = stop_rule_from(options), summary_options_from(options)
    chart_options, baseline, out = chart_options_from(options), options["baseline"], options["out"]
    entries, labels = _entries(strategies, options["label"])
    entries = entries or distinct_levels(rules_from(options).preset)
    is_among = baseline is None or baseline in entries or baseline in labels
    entries += [] if is_among else [baseline]
    if (
        labels
        and isinstance(baseline, str)
        and baseline.lower() in map(str.lower, labels)
        and not is_among
    ):
        raise unknown_name("baseline", baseline, labels)
    if len(entries) < 2:
        raise InputError("give two or more strategies to compare, or use run for one.")
    saved = {i: _as_played(each, i, asked) for i, each in enumerate(entries) if is_played(each)}
    runs = _runs(entries, saved, options)
    check_labels(labels, [run.label for run in runs] + [e for e in entries if isinstance(e, str)])
    names = told_apart([*labels, *(run.label for run in runs[len(labels) :])])
    runs = [replace(run, label=name) for run, name in zip(runs, names, strict=True)]
    if baseline is not None:
        baseline = names[labels.index(baseline) if baseline in labels else entries.index(baseline)]
    section = Section(
        [runs],
        _TABLES + asked.tables,
        _CHARTS,
        asked=asked,
        baseline=baseline,
        leads=True,
        until=until,
    )
    typed = {run.label: e for run, e in zip(runs, entries, strict=True) if isinstance(e, str)}
    section = replace(section, typed={k: v for k, v in typed.items() if k not in labels})
    experiment = Experiment(f"Strategies under {runs[0].rules_name}", [section])
    stem = f"compare_{slug(runs[0].rules_name)}"
    folder = out_path(out, f"{stem}_{digest([[run.setup.key, run.label] for run in runs])}")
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


def _entries(strategies: object, label: object) -> tuple[list[Any], list[Any]]:
    labels = [label] if isinstance(label, str) else label or []
    if isinstance(strategies, Mapping):
        strategies, labels = list(strategies.values()), labels or list(strategies)
    entries = [] if strategies is None else strategies
    if not isinstance(entries, list | tuple) or not isinstance(labels, list | tuple):
        raise InputError(
            "give the strategies, and any labels, as lists such as ['normal', 'hard']."
        )
    if len(labels) > len(entries):
        raise InputError(
            "there are more labels than strategies. Give a `label` for each, in order."
        )
    return list(entries), [some_text("a label", each) for each in labels]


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
                f"{name} holds only {theirs.games:,} games; lower `games`, or leave it out."
            )
    return runs
