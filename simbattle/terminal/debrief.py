"""After a match: the player's shooting beside the bots', on the very same fleet."""

from typing import Any

import numpy as np

from simbattle.bots.registry import distinct_levels, with_its_bot
from simbattle.bots.strategy import parse_built_in
from simbattle.engine.tables import tables_for
from simbattle.reports.tables import Table
from simbattle.stats import Histogram
from simbattle.terminal.match import Match

_TRIES = 1000


def against_the_bots(match: Match) -> Table:
    rules, tables, view = match.rules, tables_for(match.rules), match.attack.view
    fleets = np.tile(tables.fleet(match.enemy_fleet), (_TRIES, 1))
    ship_cells = [tables.grid.index(cell) for ship in match.enemy_fleet for cell in ship.cells]
    taken = len(view.history)
    shots_heading, hits_heading = "shots to sink it", f"hits by shot {taken}"
    finished = taken if match.won else "unfinished"
    rows: list[dict[str, Any]] = [
        {"": "you", shots_heading: finished, hits_heading: int(view.hits.sum())}
    ]
    for level in reversed(distinct_levels(rules.preset)):
        log = np.full((_TRIES, rules.most_shots), -1, np.int16)
        bot = parse_built_in(level, rules.preset)
        shots = bot.player(rules).play(match.seed, 0, fleets, log).shots
        hits = np.isin(log[:, :taken], ship_cells).sum(axis=1)
        means = [Histogram.of(values, 0, rules.most_shots).estimate() for values in (shots, hits)]
        rows.append(
            {"": with_its_bot(level, bot.spec), shots_heading: means[0], hits_heading: means[1]}
        )
    note = f"Each bot's mean of {_TRIES:,} tries at this fleet; ± is the 95% interval."
    if rules.cuts_games_short:
        note += f" An unfinished try counts as {rules.most_shots} shots."
    return Table("You and the bots, on the same fleet", rows, note)
