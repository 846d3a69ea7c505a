"""The games in which a strategy did worst, alone or beside another."""

from dataclasses import dataclass
from itertools import repeat

import numpy as np

from simbattle.analysis.summary import Summary
from simbattle.game.outcomes import Outcome


@dataclass(frozen=True)
class BadGame:
    of: Summary
    game: int
    shots: int
    outcome: Outcome
    rival: Summary | None
    rival_shots: int


def worst_games(summary: Summary, rival: Summary | None = None) -> list[BadGame]:
    """The longest games, or those furthest behind the rival on the same fleet; worst first."""
    games = min(each.run.games for each in (summary, rival or summary))
    theirs = rival.games.first(games).shots() if rival else repeat(np.zeros(1, np.int16))
    found, start, wanted = [], 0, summary.asked.worst
    for block, other in zip(summary.games.first(games).blocks(), theirs, strict=False):
        shots, outcomes = block.counted_shots(summary.run.setup.shot_range[1]), block.all_outcomes
        lead = other - shots
        # Of games that count alike, one that wasn't finished is the worse.
        for i in np.argsort(2 * lead.astype(int) - (outcomes > 0), kind="stable")[:wanted]:
            mine, outcome = int(shots[i]), Outcome(outcomes[i])
            found.append(
                BadGame(summary, start + int(i), mine, outcome, rival, mine + int(lead[i]))
            )
        start += len(shots)
    return sorted(found, key=lambda bad: (bad.rival_shots - bad.shots, not bad.outcome))[:wanted]
