"""A strategy's hardest fleets, beside its usual mean."""

import logging
import time
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simbattle.analysis import hiding
from simbattle.analysis.summary import Summary
from simbattle.errors import counted, whole_number
from simbattle.game.layouts import layout_text
from simbattle.runs.execution.progress import duration
from simbattle.runs.runner import Runner
from simbattle.runs.setup import Fleets, Setup

_TIMED_GAMES = 5
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Hardest:
    usual: Summary
    found: hiding.Hiding

    def to_dict(self) -> dict[str, Any]:
        fleets = [
            {"fleet": layout_text(layout), "mean": shots.value, "ci95": shots.ci95}
            for layout, shots in self.found.finalists
        ]
        games = {"games": self.found.games, "games_each": self.found.games_each}
        return {"fleets": fleets, "baseline": self.usual.to_dict()} | games


def budget_for(setup: Setup, games: int | None) -> int:
    if games is None:
        return hiding.SLOW_BUDGET if setup.bot.traits.slow else hiding.FAST_BUDGET
    return whole_number("`games`", games, hiding.LEAST_BUDGET, hiding.MOST_BUDGET)


def announce_cost(setup: Setup, games: int, runner: Runner) -> None:
    """From a few games, once the bot has started."""
    runner.workers.check([setup])
    batches = runner.workers.play(setup, 0, 1 + _TIMED_GAMES, with_cells=False)
    next(batches)
    began = time.perf_counter()
    seconds = games / sum(batch.games for batch in batches) * (time.perf_counter() - began)
    _log.info("This takes %s: about %s on one core.", counted(games, "game"), duration(seconds))


def search(usual: Summary, games: int | None, runner: Runner) -> Hardest:
    setup = usual.run.setup

    def play(fleets: NDArray, first_game: int) -> NDArray:
        listed = replace(setup, fleets=Fleets.of(fleets, first_game=first_game))
        batches = runner.workers.play(listed, first_game, first_game + len(fleets), False)
        return np.concatenate([batch.shots for batch in batches])

    budget = budget_for(setup, games)
    is_small = setup.bot.traits.slow and budget < hiding.FAST_BUDGET
    starts = hiding.hard_for_built_in_bots(setup.rules, setup.seed) if is_small else None
    return Hardest(usual, hiding.hardest_fleets(setup.rules, play, budget, setup.seed, starts))
