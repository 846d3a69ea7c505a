import numpy as np
import pandas as pd

from simbattle import make_rules, simulate
from tests import arbitrary


def test_the_same_games_on_one_and_two_workers():
    alone, shared = (simulate("battlesweeper", "normal", 30_000, 3, workers=n) for n in (1, 2))
    assert alone.equals(shared)


def test_a_longer_run_starts_with_the_shorter_one():
    pd.testing.assert_frame_equal(simulate(games=9001).head(77), simulate(games=77))


def test_seeds_share_no_games():
    rules = make_rules("battlesweeper")
    fleets = np.concatenate([arbitrary.fleets(rules, seed, 5000) for seed in (0, 1, 2, 2**63 - 1)])
    assert len(np.unique(fleets, axis=0)) == len(fleets)


def test_bots_share_fleets_and_streams():
    assert simulate(strategy="density:attention=0", games=999).shots.equals(
        simulate(strategy="hunt", games=999).shots
    )


def test_the_table():
    games = simulate("battlesweeper", "HARD", 50, 4)
    assert list(games.columns) == ["rules", "strategy", "seed", "game", "shots", "turns", "outcome"]
    assert games.iloc[7, :4].tolist() == ["battlesweeper", "hard", 4, 7]
    assert (games.turns == games.shots - 20 + 1).all()
    assert {games[name].dtype.kind for name in ["seed", "game", "shots", "turns"]} == {"i"}
    assert set(games.outcome) == {"finished"}
    assert simulate(games=50).pipe(lambda table: table.turns.equals(table.shots))
