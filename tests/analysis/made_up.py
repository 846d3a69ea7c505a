"""Summaries of games that were drawn from known pools, so that their true means are known."""

from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

import numpy as np

from simbattle import make_rules
from simbattle.analysis.summary import Summary, SummaryOptions
from simbattle.bots.built_in import BuiltIn
from simbattle.game.outcomes import Cause, Failure, Outcome
from simbattle.runs.batches import Batch
from simbattle.runs.games import Games
from simbattle.runs.setup import Run, Setup
from simbattle.user_bots.forms.absent import AbsentBot
from tests.analysis.test_luck import scored

CLASSIC = make_rules("classic")
USERS_BOT, BUILT_IN = AbsentBot("bot.py:shoot", ""), BuiltIn("density")


@dataclass
class Drawn:
    shots: np.ndarray
    scores: np.ndarray | None = None
    forfeited: np.ndarray | None = None
    path = None

    def batches(self, with_cells):
        batch = Batch(self.shots.astype(np.int16))
        if self.forfeited is not None:
            games = np.flatnonzero(self.forfeited).tolist()
            batch = batch._replace(
                outcomes=np.where(self.forfeited, Outcome.FORFEITED, Outcome.FINISHED).astype("u1"),
                failures=tuple(Failure(game, Cause.RAISED, "it raised.") for game in games),
            )
        return iter([batch])


class DrawnSummary(Summary):
    obstacle = None

    @property
    def wants_luck_out(self):
        return self.games.source.scores is not None

    @property
    def luck(self):
        return self.games.source.scores[: self.run.games]


def run_of(drawn, bot, fleets=None):
    return Run(Setup(CLASSIC, bot, 0, fleets), bot.spec, len(drawn.shots))


def summary_of(drawn, bot=USERS_BOT, fleets=None):
    return DrawnSummary(Games(run_of(drawn, bot, fleets), drawn), SummaryOptions())


class DrawnRunner:
    """Stands in for a `Runner`, with each bot's games given."""

    def __init__(self, games_by_bot):
        self._games = games_by_bot

    @contextmanager
    def growing(self, runs):
        yield lambda run: Games(run, self._games[run.setup.bot])


@cache
def pool(name):
    """Games whose scores are centred, as they are over all games."""
    if name in ("longest", "shortest"):  # games that luck has no part in
        return Drawn(np.array([100 if name == "longest" else 17]), np.zeros((1, 4)))
    shots, scores = scored("classic", name, 5000)
    return Drawn(shots, scores - scores.mean(axis=0))


def mixture(usual, rare, share, games, rng):
    """Games from one pool, and a share of them from another; and their true mean."""
    usual, rare = pool(usual), pool(rare)
    odd = rng.random(games) < share
    rows, rare_rows = (rng.integers(len(each.shots), size=games) for each in (usual, rare))
    shots = np.where(odd, rare.shots[rare_rows], usual.shots[rows])
    scores = np.where(odd[:, np.newaxis], rare.scores[rare_rows], usual.scores[rows])
    return Drawn(shots, scores), (1 - share) * usual.shots.mean() + share * rare.shots.mean()
