"""An outcome stays with its game, from the player through any cutting and joining."""

import numpy as np

from simbattle import make_rules
from simbattle.bots.built_in import BuiltIn
from simbattle.engine.players import CompiledPlayer
from simbattle.game.outcomes import Cause, Failure, Outcome, Results
from simbattle.runs.batches import Batch, between, joined, regrouped
from simbattle.runs.execution.chunks import Chunk, ChunkPlayer
from simbattle.runs.setup import Setup

FINISHED, UNFINISHED, FORFEITED = Outcome


def test_outcomes_stay_with_their_games():
    finished = Batch(np.array([20, 21, 22], np.int16))
    mixed = Batch(np.array([23, 24], np.int16), outcomes=np.array([FORFEITED, UNFINISHED], "u1"))
    whole = joined(list(between(regrouped([finished, mixed, finished], 2, 2), 1, 6)))
    assert whole.shots.tolist() == [21, 22, 23, 24, 20]
    assert whole.outcomes.tolist() == [FINISHED, FINISHED, FORFEITED, UNFINISHED, FINISHED]


def test_failures_stay_with_their_games():
    failures = tuple(Failure(game, Cause.RAISED, "it raised.") for game in (0, 2, 3))
    outcomes = np.array([FORFEITED, FINISHED, FORFEITED, FORFEITED], np.uint8)
    batch = Batch(np.array([3, 40, 0, 5], np.int16), None, outcomes, failures)
    assert joined(list(between(regrouped([batch], 1, 1), 1, 3))).failures == failures[1:2]
    assert joined(list(batch.cut(3))).failures == failures


def test_a_chunk_carries_its_players_outcomes(monkeypatch):
    results = Results(np.array([40, 100], np.int32), np.array([FINISHED, FORFEITED], np.uint8))
    monkeypatch.setattr(CompiledPlayer, "play", lambda *_: results)
    with ChunkPlayer() as player:
        batch = player.play(Chunk(Setup(make_rules(), BuiltIn("hunt")), 0, 2, False)).batch
    assert batch.outcomes.tolist() == [FINISHED, FORFEITED]
