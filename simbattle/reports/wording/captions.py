"""Saying which games a table or a chart is of."""

import re
from collections.abc import Iterable
from dataclasses import replace

from simbattle.analysis.summary import Summary
from simbattle.reports.tables import Table
from simbattle.runs.setup import Run

INTERVAL_NOTE = "± is the 95% interval."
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


def widened(comparisons: int) -> str:
    return f"widened to allow for {comparisons:,} comparisons"


def with_interval_note(table: Table, comparisons: int = 1) -> Table:
    """Its note starts by explaining the forms of interval that its cells have."""
    cells = replace(table, title="", note="").text()
    has_margins, has_ends = "±" in cells, re.search(r"\(\S+ to \S+\)", cells)
    if not (has_margins or has_ends):
        return table
    forms = "± and the brackets give" if has_ends else "± is"
    notes = [f"{forms if has_margins else 'In brackets is'} the 95% interval."]
    if comparisons > 1:
        notes.append(f"For a difference it is {widened(comparisons)}.")
    return replace(table, note=" ".join([*notes, table.note.strip()]).strip())


def traced_note(runs: list[Summary]) -> str:
    traced = len(runs[0].traces.shots)
    return (
        f" The figures are from the first {traced:,} games." if traced < runs[0].run.games else ""
    )
