"""What is traced of games with wasted shots and limits, against the naive referee."""

import numpy as np
import pytest

import simbattle
from simbattle import make_rules
from simbattle.engine.tables import tables_for
from tests import arbitrary
from tests.naive_referee import NaiveGame


@pytest.mark.parametrize(
    ("spec", "changes"),
    [("random:memory=false", {"repeats": True, "max_shots": 70}), ("hunt", {"max_shots": 12})],
)
def test_moves_and_misses(spec, changes):
    rules = make_rules(board="6x5", fleet="3,2", **changes)
    run = simbattle.run(spec, rules=rules, games=50, workers=1, misses=True)
    moves, hits, searching, finishing = run.moves(), [], [], []
    for index, fleet in enumerate(arbitrary.fleets(rules, 0, 50)):
        game = NaiveGame(rules, tables_for(rules).layout(fleet))
        searching.append(0)
        finishing.append(0)
        for move in moves[moves.game == index].itertuples():
            assert game.fire((move.row, move.column))[0] == move.result
            if move.result in ("miss", "wasted"):
                (finishing if game.unresolved else searching)[-1] += 1
        assert game.over
        hits.append(len(game.hits))
    assert run.tables["misses"].hits[0] == pytest.approx(np.mean(hits))
    misses = run.summary.traces.misses
    assert misses["searching"].value == pytest.approx(np.mean(searching))
    assert misses["finishing"].value == pytest.approx(np.mean(finishing))
