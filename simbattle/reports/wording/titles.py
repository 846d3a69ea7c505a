"""Naming strategies, rules and games in a chart's title and caption."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from simbattle.analysis.comparison import Side
from simbattle.analysis.experiment import SectionFindings
from simbattle.analysis.summary import Summary
from simbattle.errors import counted
from simbattle.reports.charts.options import Name, Phrase
from simbattle.reports.wording.captions import caption
from simbattle.reports.wording.levels import bots_behind
from simbattle.runs.setup import Run

_MOST_NAMED = 3
_MOST_LETTERS, _MOST_LETTERS_ALONE = 48, 88


def names_or_count(names: Iterable[str], plural: str) -> Phrase:
    """`normal and hard`, or `8 strategies`."""
    *others, last = distinct = [Name(name) for name in dict.fromkeys(names)]
    most_letters = _MOST_LETTERS if others else _MOST_LETTERS_ALONE
    if len(distinct) > _MOST_NAMED or sum(map(len, distinct)) > most_letters:
        return f"{len(distinct)} {plural}"
    with_commas = tuple(piece for name in others for piece in (", ", name))[1:]
    return (with_commas, " and ", last) if others else last


def under(rules: Iterable[str]) -> Phrase:
    names = list(filter(None, rules))
    return (" under ", names_or_count(names, "rule sets")) if names else ""


def subject(runs: Sequence[Side]) -> Phrase:
    """`normal and hard under classic`."""
    names = names_or_count((summary.label for summary in runs), "strategies")
    return names, under(summary.rules_name for summary in runs)


def games_of(runs: Iterable[Run]) -> Phrase:
    """A caption's first sentence. Several rule sets are named in the chart itself."""
    every = list(runs)
    rules = {run.rules_name for run in every}
    presets = {run.rules.preset for run in every}
    variants = f"Variants of {min(presets)}, " if len(presets) == 1 else ""
    named = (Name(*rules), ", ") if len(rules) == 1 else variants
    return named, f"{caption(every, with_rules=False)}. {bots_behind(every)}".rstrip()


def all_games(findings: SectionFindings) -> Phrase:
    """Those that were played, and those of any tables."""
    played, tabled = games_of(each.run for each in findings.runs), findings.section.tabled
    if len(tabled) > _MOST_NAMED:
        return played, f" {len(tabled)} of the series are from tables."
    more = (
        (" ", Name(t.label), f" is a table of {counted(t.shots.games, 'game')}.") for t in tabled
    )
    return (played, *more) if tabled else played


def traced_games(runs: list[Summary]) -> Phrase:
    return games_of(replace(summary.run, games=len(summary.traces.shots)) for summary in runs)
