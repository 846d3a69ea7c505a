"""Naming strategies, rules and games in a chart's title and caption."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from simbattle.analysis.comparison import Comparison, Side
from simbattle.analysis.experiment import SectionFindings
from simbattle.analysis.summary import Summary
from simbattle.errors import counted
from simbattle.reports.charts.options import Name, Phrase
from simbattle.reports.wording.captions import caption
from simbattle.reports.wording.levels import bots_behind
from simbattle.runs.setup import Run

_MOST_NAMED = 3
_MOST_LETTERS = 88


def _if_few(word: str, names: Iterable[str], most: int) -> Phrase:
    """` under classic and russian`. Where they are many, the chart itself names them."""
    distinct = [Name(name) for name in dict.fromkeys(names) if name]
    if not 0 < len(distinct) <= most or sum(map(len, distinct)) > _MOST_LETTERS:
        return ""
    first, *others = distinct
    return f" {word} ", first, *((" and ", name) for name in others)


def under(rules: Iterable[str]) -> Phrase:
    return _if_few("under", rules, 2)


def titled(quantity: str, names: Iterable[str], rules: Iterable[str]) -> Phrase:
    """`Hit rate by shot for hard under classic`."""
    return quantity, _if_few("for", names, 1), under(rules)


def title_of(quantity: str, sides: Sequence[Side]) -> Phrase:
    return titled(quantity, (side.label for side in sides), (side.rules_name for side in sides))


def fewest_shots(comparison: Comparison) -> Phrase:
    """The finding, if one strategy is shown to be the best, and the bars of a chart show it too."""
    first, *others = comparison.ranking
    is_clear = others and all(first.headline.high < each.headline.low for each in others)
    if not (is_clear and comparison.best):
        return ""
    claim = "the fewest shots" if others[1:] else ("fewer shots than ", Name(others[0].label))
    return Name(first.label), " needs ", claim, under([comparison.rules_name])


def games_of(runs: Iterable[Run], with_bots: bool = True) -> Phrase:
    """A caption's first sentence. Several rule sets are named in the chart itself."""
    every = list(runs)
    rules = {run.rules_name for run in every}
    presets = {run.rules.preset for run in every}
    variants = f"Variants of {min(presets)}, " if len(presets) == 1 else ""
    named = (Name(*rules), ", ") if len(rules) == 1 else variants
    bots = bots_behind(every) if with_bots else ""
    return named, f"{caption(every, with_rules=False)}. {bots}".rstrip()


def all_games(findings: SectionFindings) -> Phrase:
    """Those that were played, and those of any tables."""
    played, tabled = games_of(each.run for each in findings.runs), findings.section.tabled
    if len(tabled) > _MOST_NAMED:
        return played, f" {len(tabled)} of the series are from tables."
    more = (
        (" ", Name(t.label), f" is a table of {counted(t.shots.games, 'game')}.") for t in tabled
    )
    return (played, *more) if tabled else played


def traced_games(runs: list[Summary], with_bots: bool = True) -> Phrase:
    return games_of((replace(each.run, games=len(each.traces.shots)) for each in runs), with_bots)
