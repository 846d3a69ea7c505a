"""`plot`: charts of games that were played already."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from simbattle.analysis.experiment import Section, SectionFindings, SweepPoint
from simbattle.analysis.summary import MOST_ADJUSTED_UNASKED, Summary
from simbattle.api.arguments import (
    chart_options_from,
    check_labels,
    out_path,
)
from simbattle.api.options.commands import (
    PlotOptions,
)
from simbattle.api.options.declaration import takes_options
from simbattle.api.options.games import (
    FileName,
)
from simbattle.api.result import Charts, PicturedResult
from simbattle.api.running import RunResult, load, played_games
from simbattle.bots.registry import LEVELS
from simbattle.bots.strategy import told_apart
from simbattle.errors import InputError, counted, known_name, some_text
from simbattle.files import as_path, digest
from simbattle.game.rules import PRESETS, RULE_OPTIONS, rule_text
from simbattle.readers.shot_tables import read_table, shot_counts
from simbattle.reports.chart_files import save_chart
from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.figures import render
from simbattle.reports.charts.options import ChartOptions
from simbattle.reports.kinds import ranking
from simbattle.reports.kinds.columns import figures_table
from simbattle.reports.kinds.registry import CHARTS
from simbattle.reports.kinds.series import Series
from simbattle.reports.report import Part
from simbattle.reports.tables import Formatted
from simbattle.runs.games import Games
from simbattle.runs.setup import Run
from simbattle.runs.storage.metadata import SETTINGS_KEY

Plottable = RunResult | FileName | pd.DataFrame


@dataclass(frozen=True)
class _Plotted:
    """Saved games, or rows of a table, under a name that no other has."""

    series: Series
    path: Path | None

    @property
    def summary(self) -> Summary | None:
        return self.series.summary

    def named(self, name: str) -> "_Plotted":
        summary = self.summary
        if summary and name != summary.label:
            games = Games(replace(summary.run, label=name), summary.games.source)
            summary = replace(summary, games=games)
        return _Plotted(replace(self.series, name=name, summary=summary), self.path)

    def with_adjust(self, adjust: bool) -> "_Plotted":
        if not self.summary:
            return self
        summary = replace(self.summary, asked=replace(self.summary.asked, adjust=adjust))
        return _Plotted(replace(self.series, summary=summary), self.path)


class PlotResult(PicturedResult):
    def __init__(self, plotted: list[_Plotted], kind: str, chart_options: ChartOptions) -> None:
        self._plotted, self._kind, self.chart_options = plotted, kind, chart_options
        self._runs = [each.summary for each in plotted if each.summary]
        self._has_table = len(self._runs) < len(plotted)

    def to_dict(self) -> dict[str, Any]:
        return self._written()

    def chart(self, name: str) -> Chart:
        kind = CHARTS[name]
        if self._has_table:
            if not kind.chart_of_series:
                others = ", ".join(n for n, each in CHARTS.items() if each.chart_of_series)
                raise InputError(
                    f"{name} needs games that simbattle saved. A table gives {others}."
                )
            return kind.chart_of_series(
                [each.series for each in self._plotted], self._about_tables()
            )
        if kind.pairs_games and len({run.run.setup.seed for run in self._runs}) > 1:
            raise InputError(f"{name} pairs the games, so give files that have one seed.")
        for summary in self._runs if kind.looks_inside_games else ():
            if summary.path and summary.path.exists():
                played_games(summary.path)  # refuses another engine's
        findings, fix = (
            self._swept() if name == "sweep" else self._findings,
            "give other files, or another `kind`.",
        )
        if not kind.applies(findings.section):
            raise InputError(f"{name} needs {kind.needs}; {fix}")
        if not kind.chart_of_series and len(kind.rule_sets(findings.section)) > 1:
            raise InputError(f"{name} needs games under one rule set; {fix}")
        return kind.one_chart(findings)

    @cached_property
    def _findings(self) -> SectionFindings:
        groups: dict[str, list[Run]] = {}
        for summary in self._runs:
            groups.setdefault(summary.run.rules_name, []).append(summary.run)
        return SectionFindings(Section([*groups.values()], (), ()), {s.run: s for s in self._runs})

    def _swept(self) -> SectionFindings:
        """As if the one option in which the runs of a bot differ had been swept."""
        runs = [summary.run for summary in self._runs]
        settings, seen = list(map(_settings, runs)), dict[tuple[Any, ...], set[Any]]()
        for run, options in zip(runs, settings, strict=True):
            for name, value in options.items():
                seen.setdefault((name, *_family(run)), set()).add(value)
        varied = {key[0] for key, values in seen.items() if len(values) > 1}
        if len(varied) != 1 or not all(varied <= options.keys() for options in settings):
            raise InputError(
                "a sweep needs games that differ in one option, of a bot or the rules."
            )
        [option] = varied
        points = tuple(
            SweepPoint(_family(run), options[option], run)
            for run, options in zip(runs, settings, strict=True)
        )
        section = replace(self._findings.section, swept=option, points=points)
        return replace(self._findings, section=section)

    def _about_tables(self) -> str:
        games = [each.series.shots.games for each in self._plotted]
        about = counted(max(games), "game")
        if min(games) < max(games):
            about = f"{min(games):,} to {about}"
        if len(games) > 1:
            about += " each"
        files = ", ".join(dict.fromkeys(each.path.name for each in self._plotted if each.path))
        return f"{about}, from {files}." if files else f"{about}."

    def _parts(self) -> list[Part]:
        if not self._has_table:
            return [Part("", "", {"ranking": ranking.table(self._findings)}, [])]
        all_series = sorted((each.series for each in self._plotted), key=lambda t: t.mean.value)
        rows = [
            t.of | {"mean": Formatted(t.mean, t.mean_text), "games": t.shots.games}
            for t in all_series
        ]
        return [Part("", "", {"ranking": figures_table("Shots to sink the fleet", rows)}, [])]

    def _charts(self) -> Charts:
        return {kind: partial(self.chart, kind) for kind in (self._kind, *CHARTS)}

    def _repr_mimebundle_(self, **_asked: Any) -> dict[str, str]:
        return {
            "image/png": b64encode(
                render(self.chart(self._kind), "png", self.chart_options)
            ).decode()
        }

    _repr_html_ = None  # type: ignore[assignment]  # a notebook would prefer it to the picture


def _family(run: Run) -> tuple[str, str]:
    """The preset, and the level or the bot without its options."""
    bot, level = run.setup.bot, re.split("[:,]", run.label)[0]
    return run.rules.preset, level if level in LEVELS else getattr(bot, "name", bot.spec)


def _settings(run: Run) -> dict[str, Any]:
    """The rule options, and those of a built-in bot, less what merely follows another option."""
    rules = {name: getattr(run.rules, name) for name in RULE_OPTIONS if name != "open_water"}
    for name in ("touching", "max_shots"):
        rules[name] = run.rules.overrides.get(name, getattr(PRESETS[run.rules.preset], name))
    options = rules | getattr(run.setup.bot, "options", {})
    return {k: v if type(v) in (int, float) else rule_text(v) for k, v in options.items()}


@takes_options
def plot(files: Plottable | Sequence[Plottable], **options: Unpack[PlotOptions]) -> PlotResult:
    """Chart games without playing any.

    Args:
        files: A result, a file of saved games or a table, or a list of them. A table is a
            DataFrame, or a CSV or parquet file, with a `shots` column.
    """
    kind = known_name("kind", str(options["kind"]).replace("_", "-"), CHARTS)
    by = None if options["by"] is None else some_text("`by`", options["by"])
    chart_options = chart_options_from(options)
    sources: Any = files if isinstance(files, list | tuple) else [files]
    if not sources:
        raise InputError("give at least one file of games to plot.")
    opened = [each for source in sources for each in _opened(source, by)]
    opened = _on_one_footing(opened, options["adjust"])
    plotted = _named(_with_shared_rules(opened), options["label"])
    chart_options.check_names([name for each in plotted for name in each.series.of.values()])
    result = PlotResult(plotted, kind, chart_options)
    chart = result.chart(kind)
    names = [[each.series.of, each.series.shots.counts.tolist()] for each in plotted]
    if path := out_path(options["out"], f"{kind}_{digest([names, repr(chart_options.given)])}.svg"):
        paths = [each.path for each in plotted if each.path]
        saved = save_chart(chart, path, chart_options, options["force"], paths)
        result.path, result.dark_path, result.data_path = saved
    return result


def _opened(source: object, by: str | None) -> list[_Plotted]:
    if isinstance(source, pd.DataFrame):
        return [_Plotted(Series(*each), None) for each in shot_counts(source, "the table", by)]
    if not isinstance(source, RunResult):
        if (table := read_table(path := as_path("`files`", source), SETTINGS_KEY)) is not None:
            return [_Plotted(Series(*each), path) for each in shot_counts(table, str(path), by)]
        source = load(path)
    return [_Plotted(Series.from_summary(source.summary), source.path)]


def _on_one_footing(plotted: list[_Plotted], adjust: bool | None) -> list[_Plotted]:
    """As in a comparison, the luck is taken out of all the means if it is out of one."""
    summaries = [each.summary for each in plotted if each.summary]
    is_few = all(summary.run.games <= MOST_ADJUSTED_UNASKED for summary in summaries)
    if adjust is None and is_few and any(summary.wants_luck_out for summary in summaries):
        adjust = True
    if adjust is None:
        return plotted
    return [each.with_adjust(adjust) for each in plotted]


def _with_shared_rules(plotted: list[_Plotted]) -> list[_Plotted]:
    """A table that names no rules joins the other games, if those are under one rule set."""
    if len(rules := {each.series.rules for each in plotted} - {""}) != 1:
        return plotted
    return [replace(each, series=replace(each.series, rules=min(rules))) for each in plotted]


def _named(plotted: list[_Plotted], label: object) -> list[_Plotted]:
    """By the labels given; and where two would read alike, with the seed or the file's name."""
    given = [] if label is None else label
    labels = given if isinstance(given, list | tuple) else [given]
    if len(labels) > len(plotted):
        raise InputError("there are more labels than series. Give a `label` for each, in order.")
    names = [some_text("`label`", each) for each in labels]
    check_labels(names, (each.series.name for each in plotted))
    names += [each.series.name for each in plotted[len(names) :]]
    rules = [each.series.rules for each in plotted]
    for details in (
        [f"seed {each.summary.run.setup.seed}" if each.summary else "table" for each in plotted],
        [e.path.stem if e.path else counted(e.series.shots.games, "game") for e in plotted],
        [str(each.path or "unsaved") for each in plotted],
    ):
        rows = list(zip(rules, names, details, strict=True))
        kinds = Counter(row[:2] for row in set(rows))
        names = [f"{name}, {text}" if kinds[r, name] > 1 else name for r, name, text in rows]
    distinct = {
        one: iter(told_apart(name for r, name in zip(rules, names, strict=True) if r == one))
        for one in rules
    }
    return [each.named(next(distinct[each.series.rules])) for each in plotted]
