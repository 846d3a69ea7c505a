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
from simbattle.game.rules import DEFAULT_GAMES
from simbattle.runs.execution.progress import duration
from simbattle.runs.runner import Runner
from simbattle.runs.setup import Fleets, Run, Setup

_TIMED_GAMES = 5
_USUAL_GAMES_IF_SLOW = 200
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Hardest:
    usual: Summary
    found: hiding.Hiding

    def to_dict(self) -> dict[str, Any]:
        fleets = [
            {
                "fleet": layout_text(layout),
                "mean": shots.value,
                "ci95": shots.ci95,
                "not_finished": failed,
            }
            for layout, shots, failed in self.found.finalists
        ]
        games = {"games": self.found.games, "games_each": self.found.games_each}
        usual = self.usual.to_dict()
        played = {key: usual[key] for key in ("rules", "strategy", "bot", "seed")}
        return played | {"fleets": fleets, "baseline": usual} | games


def budget_for(setup: Setup, games: int | None) -> int:
    if games is None:
        return hiding.SLOW_BUDGET if setup.bot.traits.slow else hiding.FAST_BUDGET
    return whole_number("`games`", games, hiding.LEAST_BUDGET, hiding.MOST_BUDGET)


def hardest_within(run: Run, budget: int, runner: Runner) -> Hardest:
    """The budget pays for the strategy's usual mean as well as for the search."""
    is_slow = run.setup.bot.traits.slow
    run = replace(run, games=min(_USUAL_GAMES_IF_SLOW if is_slow else DEFAULT_GAMES, budget // 10))
    if is_slow:
        _announce_cost(run, budget, runner)
    usual = Summary(runner.play([run])[0])
    hardest = search(usual, budget - run.games, runner)
    return replace(hardest, found=replace(hardest.found, games=hardest.found.games + run.games))


def _announce_cost(run: Run, games: int, runner: Runner) -> None:
    """From the run's first few games, once the bot has started."""
    runner.play([replace(run, games=1)])
    began = time.perf_counter()
    runner.play([replace(run, games=1 + _TIMED_GAMES)])
    seconds = games / _TIMED_GAMES * (time.perf_counter() - began)
    _log.info("This takes %s: about %s on one core.", counted(games, "game"), duration(seconds))


def search(usual: Summary, budget: int, runner: Runner) -> Hardest:
    setup, past_the_most = usual.run.setup, usual.run.rules.most_shots + 1

    def play(fleets: NDArray, first_game: int) -> NDArray:
        listed = replace(setup, fleets=Fleets.of(fleets, first_game=first_game))
        batches = runner.workers.play(listed, first_game, first_game + len(fleets), False)
        return np.concatenate([batch.counted_shots(past_the_most) for batch in batches])

    is_small = setup.bot.traits.slow and budget < hiding.FAST_BUDGET
    starts = hiding.hard_for_built_in_bots(setup.rules, setup.seed) if is_small else None
    any_bot = not setup.bot.traits.fixed
    found = hiding.hardest_fleets(setup.rules, play, budget, setup.seed, starts, any_bot=any_bot)
    return Hardest(usual, found)
