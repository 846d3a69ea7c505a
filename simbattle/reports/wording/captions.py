"""Saying which games a table or a chart is of."""

from collections.abc import Iterable

from simbattle.analysis.summary import Summary
from simbattle.runs.setup import Run

INTERVAL_NOTE = "± is the 95% interval."
FAMILY_NOTE = "± is a 95% interval, widened for the number of comparisons."
SEARCH_NOTE = "Any search may miss a harder fleet."


def caption(runs: Iterable[Run], with_rules: bool = True) -> str:
    """`sea-battle, 20,000 games, seed 0`, or lists of these where the runs differ."""
    listed = list(runs)

    def each(texts: Iterable[str], joint: str) -> str:
        return joint.join(dict.fromkeys(texts))

    names = dict.fromkeys(run.rules_name for run in listed)
    rules = each(names if len(names) <= 4 else (run.rules.preset for run in listed), "; ")
    counts = each((f"{run.games:,}" for run in listed), " or ")
    games = "1 game" if counts == "1" else f"{counts} games"
    if len(listed) > 1:
        games += " each"
    seeds = each((str(run.setup.seed) for run in listed), " or ")
    return f"{rules}, {games}, seed {seeds}" if with_rules else f"{games}, seed {seeds}"


def traced_note(runs: list[Summary]) -> str:
    traced = len(runs[0].traces.shots)
    return f" From the first {traced:,} games." if traced < runs[0].run.games else ""
