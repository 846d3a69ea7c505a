"""The tables that an experiment can ask for, by name."""

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations_with_replacement, pairwise
from typing import Any

from simbattle.analysis.comparison import Pair, match_odds, overall_odds
from simbattle.analysis.experiment import SectionOutcome
from simbattle.analysis.summary import Summary
from simbattle.analysis.worst import BadGame, worst_games
from simbattle.reports.captions import INTERVAL_NOTE, caption
from simbattle.reports.commands import replay_of
from simbattle.reports.figures import beside_headline, figures_table, signed
from simbattle.reports.hiding import hardest_table
from simbattle.reports.tables import Shown, Table, estimate_columns
from simbattle.stats import Estimate

Rows = list[dict[str, Any]]
_FAMILY = "± is a 95% interval, widened for the number of comparisons."


def _table(title: str, outcome: SectionOutcome, rows: Rows, note: str) -> Table:
    """Rules that every row shares move from their column to the title."""
    same_rules = len(outcome.section.groups) == 1
    shown = [{k: v for k, v in row.items() if k != "rules" or not same_rules} for row in rows]
    about = caption((summary.run for summary in outcome.runs), same_rules)
    return figures_table(f"{title} ({about})", shown, note)


def _percent(share: Estimate) -> Shown:
    return Shown(share.percent(), share.percent().text(1))


def _shots_row(summary: Summary) -> dict[str, Any]:
    shots, limit = summary.histogram, summary.limit
    low, high = shots.percentile(10), shots.percentile(90)
    return {
        "strategy": summary.label,
        "mean": summary.headline,
        "sd": shots.sd,
        "median": Shown(shots.median, f"{shots.median:g}"),
        "10th to 90th": Shown({"p10": low, "p90": high}, f"{low} to {high}"),
        "min": shots.percentile(0),
        "max": shots.percentile(100),
    } | ({f"% within {limit}": _percent(shots.share_within(limit))} if limit else {})


def _finding(pair: Pair, a_is_better: str = "a is better", b_is_better: str = "b is better") -> str:
    if pair.better:
        return a_is_better if pair.better is pair.a else b_is_better
    if pair.verdict:
        return pair.verdict
    if pair.histogram.mean == pair.histogram.sd == 0:
        return "not established; equal in every game"
    if pair.histogram.fleets and pair.histogram.samples == pair.histogram.fleets:
        return "not established; try more fleets"
    if needed := pair.evidence.samples_to_establish(pair.risk):
        return f"not established; about {needed:,} games would tell"
    return "not established; try more games"


def run_table(outcome: SectionOutcome) -> Table:
    """Of one run."""
    [only] = outcome.runs
    run = only.run
    notes = [INTERVAL_NOTE if run.games > 1 else "One game shows no spread: any mean is possible."]
    if run.rules.shoot_again:
        turns = only.headline.shifted(run.setup.turns_less_shots())
        notes.append(f"With shooting again, that is {turns.text()} turns.")
    row = _shots_row(only) | beside_headline(only)
    return briefly(_table("Shots to sink the fleet", outcome, [row], " ".join(notes)))


def ranking(outcome: SectionOutcome) -> Table:
    rows = [
        {"rules": comparison.rules_name} | _shots_row(summary) | beside_headline(summary)
        for comparison in outcome.comparisons
        for summary in comparison.ranking
    ]
    return _table("Shots to sink the fleet", outcome, rows, INTERVAL_NOTE)


def briefly(table: Table) -> Table:
    """Of means, for a terminal, where the figures beside the headline need the room."""
    if not any("plain" in row or "these fleets" in row for row in table.rows):
        return table
    return table.without("games' worth", "min", "max", "10th to 90th")


def closest_pairs(outcome: SectionOutcome) -> Table:
    """The differences, for a terminal: from the baseline, or between neighbours in the ranking."""
    [comparison], table = outcome.comparisons, differences(outcome)
    rows = {
        frozenset([p.a, p.b]): (p, row) for p, row in zip(comparison.pairs, table.rows, strict=True)
    }
    neighbours = [rows[key] for key in map(frozenset, pairwise(comparison.ranking)) if key in rows]
    shown = list(rows.values()) if comparison.baseline else neighbours
    first = dict.fromkeys(["a", "b", "a - b"])
    brief = [
        first | {"a wins %": _percent(overall_odds(pair.a, pair.b))} | row for pair, row in shown
    ]
    note = f"{_FAMILY} Wins: in matches where each starts as often."
    if any(pair.adjusted for pair, _ in shown):
        note += " The luck is taken out of the differences."
    if len(shown) < len(rows):
        note += " The report has every pair."
    return replace(table, rows=brief, note=note).without("games' worth", "plain", "these fleets")


def differences(outcome: SectionOutcome) -> Table:
    rows = [
        {
            "rules": comparison.rules_name,
            "a": pair.a.label,
            "b": pair.b.label,
            "a - b": Shown(
                estimate_columns("difference", pair.headline), signed(pair.headline).text
            ),
            "finding": _finding(pair),
        }
        | beside_headline(pair)
        for comparison in outcome.comparisons
        for pair in comparison.pairs
    ]
    return _table("Paired differences in shots", outcome, rows, _FAMILY)


def changes(outcome: SectionOutcome) -> Table:
    rows = [
        {
            "rules": pair.a.run.rules_name,
            "strategy": pair.a.label,
            "mean": pair.a.headline,
            "against": pair.b.run.rules_name,
            "change": signed(pair.headline),
            "finding": _finding(pair, "fewer shots", "more shots"),
        }
        | beside_headline(pair)
        for pair in outcome.changes
    ]
    return _table("What the rules change, in shots", outcome, rows, _FAMILY)


def matches(outcome: SectionOutcome) -> Table:
    rows = []
    for comparison in outcome.comparisons:
        for a, b in combinations_with_replacement(comparison.ranking, 2):
            row = {
                "rules": comparison.rules_name,
                "a": a.label,
                "b": b.label,
            }
            odds = [*match_odds(a, b, shoot_again=False), *match_odds(a, b, shoot_again=True)]
            headings = ["starts", "second", "starts, again", "second, again"]
            percents = map(_percent, odds)
            rows.append(row | dict(zip(headings, percents, strict=True)))
    note = (
        "Per cent, with 95% intervals. Shooting again after a hit takes as many turns off one side "
        "as off the other, so it never changes the winner."
    )
    table = _table("a's chance of winning a match", outcome, rows, note)
    return table.without("starts, again", "second, again")


def sweep(outcome: SectionOutcome) -> Table:
    section = outcome.section
    several = len({point.series[0] for point in section.points}) > 1
    rows = [
        ({"rules": point.series[0]} if several else {})
        | {"strategy": point.series[1], section.swept: Shown(point.value, str(point.value))}
        | {"mean": outcome.summaries[point.run].headline}
        | beside_headline(outcome.summaries[point.run])
        for point in section.points
    ]
    rules = "" if several else f"{section.points[0].series[0]}, "
    about = f"{rules}{caption((summary.run for summary in outcome.runs), with_rules=False)}"
    return figures_table(f"Mean shots by {section.swept} ({about})", rows, INTERVAL_NOTE)


def _traced_note(outcome: SectionOutcome) -> str:
    first = outcome.runs[0]
    traced = len(first.traces.shots)
    return f" From the first {traced:,} games." if traced < first.run.games else ""


def _names(summary: Summary) -> dict[str, Any]:
    return {"rules": summary.run.rules_name, "strategy": summary.label}


def first_hit(outcome: SectionOutcome) -> Table:
    rows = []
    for group in (comparison.runs for comparison in outcome.comparisons):
        games = min(len(summary.traces.shots) for summary in group)
        for summary in group:
            traces, change = summary.traces, None
            if summary is not group[0]:
                sooner = traces.found[:games, 0] - group[0].traces.found[:games, 0]
                change = signed(traces.mean(sooner, len(group) - 1))
            found = {"first hit": traces.mean(traces.found[:, 0]), "against the first row": change}
            rows.append(_names(summary) | found)
    note = _FAMILY + _traced_note(outcome)
    return _table("The shot that first hits the longest ship", outcome, rows, note)


def endings(outcome: SectionOutcome) -> Table:
    rows = [
        _names(summary)
        | {"games": name, "shots": found.shots, "ending": found.ending}
        | {"% with one": _percent(found.share_with_one)}
        for summary in outcome.runs
        for name, found in (
            ("all", summary.traces.ending(0)),
            ("longest tenth", summary.traces.ending(90)),
        )
    ]
    note = (
        "Ending: the shots fired when only the shortest ships were left. The longest tenth is the "
        f"games at or above the 90th percentile. {INTERVAL_NOTE}{_traced_note(outcome)}"
    )
    return _table("How games end", outcome, rows, note)


def misses(outcome: SectionOutcome) -> Table:
    rows = [
        _names(summary) | {"hits": sum(summary.run.rules.fleet)} | summary.traces.misses
        for summary in outcome.runs
    ]
    note = (
        "Misses while searching, and while finishing a ship that was hit and still afloat. With "
        f"the hits they add up to the plain mean. {INTERVAL_NOTE}{_traced_note(outcome)}"
    )
    return _table("Where the shots go", outcome, rows, note)


def bad_games(outcome: SectionOutcome) -> list[BadGame]:
    """A lone strategy's longest, or else each one's furthest behind the baseline or the best."""
    return [
        bad
        for group in outcome.comparisons
        for summary in group.runs
        if summary is not group.reference or len(group.runs) == 1
        for bad in worst_games(summary, None if summary is group.reference else group.reference)
    ]


def worst(outcome: SectionOutcome, with_commands: bool = False) -> Table:
    """An experiment's has no commands, which would depend on where it is run from."""
    rows = [
        _names(bad.of)
        | {"game": bad.game, "shots": bad.shots}
        | ({"against": bad.rival.label, "its shots": bad.rival_shots} if bad.rival else {})
        | (
            {"replay": replay_of(bad.of, bad.game)}
            if outcome.section.leads or with_commands
            else {}
        )
        for bad in bad_games(outcome)
    ]
    return _table("The worst games", outcome, rows, "")


TABLES: dict[str, Callable[[SectionOutcome], Table]] = {
    "ranking": ranking,
    "differences": differences,
    "matches": matches,
    "changes": changes,
    "sweep": sweep,
    "first-hit": first_hit,
    "endings": endings,
    "misses": misses,
    "worst": worst,
    "hardest": hardest_table,
}
