"""Saying how many games weren't finished, wherever a figure includes them."""

from collections.abc import Iterable

from simbattle.analysis.summary import Summary
from simbattle.errors import counted
from simbattle.reports.charts.options import Name
from simbattle.runs.tally import Tally

AS_THE_MOST = "A game that wasn't finished counts as the most shots that the rules allow."
AS_LOSSES = "Such a game loses a match, and two of them draw."
AS_PLAYED = "Only the shots that were fired in them count."
_MOST_NAMED = 4


def counts(*tallies: Tally) -> dict[str, int]:
    """The unfinished and the forfeited games, where there are any."""
    both = {
        "unfinished": sum(tally.unfinished for tally in tallies),
        "forfeited": sum(tally.forfeited for tally in tallies),
    }
    return {outcome: games for outcome, games in both.items() if games}


def counts_text(*tallies: Tally) -> str:
    """`2 unfinished and 3 forfeited`, or nothing."""
    return " and ".join(f"{games:,} {outcome}" for outcome, games in counts(*tallies).items())


def beside(tally: Tally) -> str:
    """To follow a mean."""
    return f" ({counts_text(tally)})" if tally.histogram.failed else ""


def beside_count(games: int) -> str:
    """The same, where the two outcomes aren't told apart."""
    return f" ({games:,} not finished)" if games else ""


def caption(runs: Iterable[Summary], treatment: str = AS_THE_MOST) -> tuple[str, ...]:
    """Sentences to follow others, if any are needed; in pieces, so that names can be relabelled."""
    every = list(dict.fromkeys(runs))
    failing = [each for each in every if each.histogram.failed]
    if not failing:
        return ()
    if len(every) == 1 or len(failing) > _MOST_NAMED:
        total = counts_text(*(each.games.tally for each in failing))
        return (f" The games include {total}. {treatment}",)
    pieces, rule_sets = [], {each.run.rules_name for each in every}
    for each in failing:
        pieces += ["; ", Name(each.label)]
        if len(rule_sets) > 1:
            pieces += [" under ", Name(each.run.rules_name)]
        pieces.append(f" has {counts_text(each.games.tally)}")
    return " Among the games, ", *pieces[1:], f". {treatment}"


def note(runs: Iterable[Summary], treatment: str = AS_THE_MOST) -> str:
    """The same as plain text."""
    return "".join(caption(runs, treatment))


def causes(summary: Summary) -> list[str]:
    """A line for each cause of its forfeits, with the first case."""
    return [
        f"{summary.label} forfeited {counted(games, 'game')} ({first.cause}), the first being "
        f"game {first.game}: {first.in_brief}"
        for first, games in summary.games.tally.failures
    ]
