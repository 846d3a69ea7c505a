"""An outcome stays with its game, from the player through any cutting and joining."""

import numpy as np

from simbattle import make_rules
from simbattle.bots.built_in import BuiltIn
from simbattle.engine.players import CompiledPlayer
from simbattle.game.outcomes import Outcome, Results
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


def test_a_chunk_carries_its_players_outcomes(monkeypatch):
    results = Results(np.array([40, 100], np.int32), np.array([FINISHED, FORFEITED], np.uint8))
    monkeypatch.setattr(CompiledPlayer, "play", lambda *_: results)
    with ChunkPlayer() as player:
        batch = player.play(Chunk(Setup(make_rules(), BuiltIn("hunt")), 0, 2, False)).batch
    assert batch.outcomes.tolist() == [FINISHED, FORFEITED]
