"""The charts that an experiment can ask for, by name."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from simbattle.analysis.comparison import Comparison, Pair, match_odds
from simbattle.analysis.experiment import Outcome, SectionOutcome, SweepPoint
from simbattle.analysis.summary import Summary
from simbattle.game.rules import RULE_OPTIONS
from simbattle.reports.charts.boards import Board, Boards, MatchMatrix
from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.curves import Axis, Curve, Curves
from simbattle.reports.charts.intervals import Intervals, Row
from simbattle.reports.charts.look import Look, Name, Phrase
from simbattle.reports.claims import claims_chart
from simbattle.reports.hiding_charts import usual_and_hardest
from simbattle.reports.shot_charts import (
    ADJUSTED_KEY,
    SHOT_CHARTS,
    by_rules,
    games_of,
    listed,
    saying_adjustment,
    subject,
    tally,
    under,
    which,
)
from simbattle.runs.setup import Run

Charts = dict[str, Chart]
"""By the name of the rules that each is about, or by "" for the whole section."""

_ALONG_X = {
    **dict.fromkeys(["distribution", "finished", "means", "hardest", "hit-rate"], "shots"),
    **dict.fromkeys(["differences", "changes"], "difference"),
    "sweep": "option",
    "precision": "games",
}
_OWN_AXES = Look(x_limits=":", y_limits=":", x_lines=(), y_lines=())
"""Shuts out the limits and lines that were meant for other charts."""
_FEWEST_FOR_PRECISION, _STEPS_TO_A_TENFOLD = 100, 3


@dataclass(frozen=True)
class ForEachGroup:
    chart: Callable[[Comparison], Chart]

    def __call__(self, outcome: SectionOutcome) -> Charts:
        return {group.rules_name: self.chart(group) for group in outcome.comparisons}


def of_shots(kind: str, runs: list[Summary]) -> Chart:
    return SHOT_CHARTS[kind](list(map(tally, runs)), _games(runs))


def _games(runs: list[Summary]) -> Phrase:
    return games_of(summary.run for summary in runs)


def _traced_games(runs: list[Summary]) -> Phrase:
    return games_of(replace(summary.run, games=len(summary.traces.shots)) for summary in runs)


def _of(summary: Summary) -> dict[str, str]:
    return {"rules": summary.run.rules_name, "strategy": summary.label}


def _pair_row(pair: Pair, label: Phrase, heading: Phrase, against: str) -> Row:
    verdict = "established" if pair.better else "not established"
    verdict = "equivalent" if pair.verdict == "equivalent" else verdict
    of, note = (
        _of(pair.a) | {"against": against} | which(pair.adjusted),
        pair.headline.text(sign="+"),
    )
    return Row(label, of, pair.headline, note, verdict=verdict, heading=heading)


def _pair_chart(title: Phrase, outcome: SectionOutcome, rows: list[Row], axis: str) -> Charts:
    widened = ", widened for the number of comparisons" * (len(rows) > 1)
    about = _games(outcome.runs), f" The bars are 95% intervals{widened}."
    chart = Intervals(title, about, rows, "difference", axis, around_zero=True)
    return {"": saying_adjustment(chart)} if rows else {}


def differences(outcome: SectionOutcome) -> Charts:
    several = len(outcome.comparisons) > 1
    rows = [
        _pair_row(
            pair,
            (Name(pair.a.label), " − ", Name(pair.b.label)),
            Name(group.rules_name) if several else "",
            pair.b.label,
        )
        for group in outcome.comparisons
        for pair in group.pairs
    ]
    title = "Differences on the same fleets: ", subject(outcome.runs)
    return _pair_chart(title, outcome, rows, "difference in mean shots")


def changes(outcome: SectionOutcome) -> Charts:
    rows, changed = [], dict[str, None]()
    for pair in outcome.changes:
        now, before = pair.a.run, pair.b.run
        heading = Name(before.rules_name), " → ", Name(now.rules_name)
        rows.append(_pair_row(pair, Name(now.label), heading, before.rules_name))
        changed |= dict.fromkeys(_what_differs(now, before))
    title = f"What changing {' and '.join(changed)} does to mean shots"
    presets = under(summary.run.rules.preset for summary in outcome.runs)
    return _pair_chart((title, presets), outcome, rows, "change in mean shots")


def _what_differs(one: Run, other: Run) -> list[str]:
    ours, theirs = one.rules.overrides, other.rules.overrides
    options = [
        name.replace("_", "-") for name in RULE_OPTIONS if ours.get(name) != theirs.get(name)
    ]
    return options or ["the fleets"]


def matches(comparison: Comparison) -> Chart:
    runs = comparison.ranking
    odds = [[match_odds(a, b)[0] for b in runs] for a in runs]
    margin = max(max(odd.high - odd.value, odd.value - odd.low) for row in odds for odd in row)
    about = _games(runs), f" The 95% intervals are within {100 * margin:.1f} points."
    title = "The starter's chance of winning: ", subject(comparison.runs)
    return MatchMatrix(title, about, [summary.label for summary in runs], odds)


def sweep(outcome: SectionOutcome) -> Charts:
    """One strategy has a line for each rule set; several have a panel for each."""
    section, series = outcome.section, dict[tuple[str, str], list[SweepPoint]]()
    for point in section.points:
        series.setdefault(point.series, []).append(point)
    rule_names, names = (list(dict.fromkeys(each)) for each in zip(*series, strict=True))
    lines_are_rules = len(names) == 1 < len(rule_names)
    numeric = not any(isinstance(point.value, str) for point in section.points)
    curves = []
    for (rules, strategy), as_given in series.items():
        points = sorted(as_given, key=lambda point: point.value) if numeric else as_given
        x = [point.value if numeric else str(point.value) for point in points]
        runs = [outcome.summaries[point.run] for point in points]
        adjusted = any(summary.adjusted for summary in runs)
        mean, low, high = zip(*(summary.headline for summary in runs), strict=True)
        of = {"rules": rules, "strategy": strategy, "option": section.swept} | which(adjusted)
        name = rules if lines_are_rules else strategy
        curves.append(Curve(name, of, x, mean, "points", (low, high), "adjusted" * adjusted))
    values = {point.value for point in section.points}
    wide_span = numeric and len(values) <= 12 and 0 < 30 * min(values) < max(values)
    key = " The band is the 95% interval, which may be thinner than the line."
    key += ADJUSTED_KEY * any(curve.note for curve in curves)
    chart = Curves(
        (f"Mean shots by {section.swept}: ", listed(names, "strategies"), under(rule_names)),
        (_games(outcome.runs), key),
        {"": curves} if lines_are_rules else by_rules(curves),
        Axis("value", section.swept, "log" if wide_span else "linear"),
        Axis("mean", "mean shots"),
    )
    return {"": chart}


def precision(comparison: Comparison) -> Chart:
    curves = []
    for summary in comparison.runs:
        games = summary.run.games
        fewest = _FEWEST_FOR_PRECISION if games >= 10 * _FEWEST_FOR_PRECISION else min(10, games)
        steps = round(_STEPS_TO_A_TENFOLD * np.log10(games / fewest)) + 1
        sizes = sorted({games, *np.geomspace(fewest, games, steps).round().astype(int).tolist()})
        firsts = list(map(summary.first, sizes))
        widths, of = [2 * first.plain_estimate.margin for first in firsts], _of(summary)
        plain = Curve(summary.label, of | which(False), sizes, widths, "points")
        if not summary.adjusted:
            curves.append(plain)
            continue
        adjusted = {
            first.run.games: 2 * first.headline.margin for first in firsts if first.adjusted
        }
        curves += [
            replace(plain, style="hollow", note="plain"),
            replace(
                plain, of=of | which(True), x=[*adjusted], y=[*adjusted.values()], note="adjusted"
            ),
        ]
    key = " Each point is from the run's first games."
    return Curves(
        ("Precision of the mean: ", subject(comparison.runs)),
        (_games(comparison.runs), key, ADJUSTED_KEY * any(curve.note for curve in curves)),
        {"": curves},
        Axis("games", "games", "log"),
        Axis("width", "95% interval's width, in shots", "log"),
    )


def fleets(outcome: SectionOutcome) -> Charts:
    firsts = [comparison.runs[0] for comparison in outcome.comparisons]
    runs = [first.run for first in firsts]
    boards = [
        Board(_variant(run, runs), first.traces.fleet_map.tolist(), of={"rules": run.rules_name})
        for first, run in zip(firsts, runs, strict=True)
    ]
    title = "Where the fleets lie", under(run.rules.preset for run in runs)
    return {"": Boards(title, _traced_games(firsts), boards, "games with a ship here")}


def _variant(run: Run, runs: list[Run]) -> str:
    """The placement, where that is all that sets the rule sets apart."""
    alike = len({replace(other.rules, placement="uniform") for other in runs}) == 1
    return run.rules.placement if alike and not run.setup.fleets else Name(run.rules_name)


def first_shot(comparison: Comparison) -> Chart:
    runs = comparison.runs
    boards = [Board(Name(s.label), s.traces.first_shot_map.tolist(), of=_of(s)) for s in runs]
    title = "Where the first shot falls: ", subject(runs)
    return Boards(title, _traced_games(runs), boards, "games that open here")


def hit_rate(comparison: Comparison) -> Chart:
    runs, curves = comparison.runs, []
    for summary in runs:
        rate, low, high = zip(*summary.traces.hit_rates, strict=True)
        shots = list(range(1, len(rate) + 1))
        curves.append(Curve(summary.label, _of(summary), shots, rate, "line", (low, high)))
    return Curves(
        ("Hit rate by shot: ", subject(runs)),
        (_traced_games(runs), " Among the games still going; the band is the 95% interval."),
        {"": curves},
        Axis("shot", "shot"),
        Axis("hit_rate", "shots that hit", "share"),
    )


CHARTS: dict[str, Callable[[SectionOutcome], Charts]] = {
    "distribution": ForEachGroup(lambda group: of_shots("distribution", group.runs)),
    "finished": ForEachGroup(lambda group: of_shots("finished", group.runs)),
    "means": lambda outcome: {"": of_shots("means", outcome.runs)},
    "differences": differences,
    "changes": changes,
    "matches": ForEachGroup(matches),
    "sweep": sweep,
    "precision": ForEachGroup(precision),
    "hardest": usual_and_hardest,
    "fleets": fleets,
    "first-shot": ForEachGroup(first_shot),
    "hit-rate": ForEachGroup(hit_rate),
}


def section_charts(outcome: SectionOutcome) -> Iterator[tuple[str, str, Chart]]:
    """Each with its kind, and its rules if there are several of that kind.

    Limits and lines that were given for many charts go to those with the first one's x axis.
    """
    section = outcome.section
    first = next(filter(None, map(_ALONG_X.get, section.charts)), None)
    for kind in section.charts:
        look = Look(**section.looks.get("", {}))
        look = look if _ALONG_X.get(kind) == first else look.overridden_by(_OWN_AXES)
        look, charts = (
            look.overridden_by(Look(**section.looks.get(kind, {}))),
            CHARTS[kind](outcome),
        )
        for rules, chart in charts.items():
            yield kind, rules * (len(charts) > 1), chart.with_look(look)


def of_claims(outcome: Outcome) -> Chart:
    return claims_chart(outcome.checks).with_look(_OWN_AXES if outcome.sections else Look())


def as_a_set(parts: list[Charts], look: Look, typed: dict[str, str]) -> list[Charts]:
    """The charts of one report, in which a series has one pen throughout."""
    names = (name for charts in parts for chart in charts.values() for name in chart.series)
    company = tuple(dict.fromkeys(names))
    return [
        {
            name: replace(
                chart, company=company, look=look.overridden_by(chart.look).as_typed(typed)
            )
            for name, chart in charts.items()
        }
        for charts in parts
    ]
