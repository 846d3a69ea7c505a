"""Games that weren't finished count against a bot in every figure, and bias none."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from simbattle.analysis import luck
from simbattle.analysis.comparison import match_odds
from simbattle.analysis.traces import _trace
from simbattle.runs.games import Log
from tests.analysis.made_up import CLASSIC, Drawn, summary_of
from tests.analysis.test_luck import player, record

GAMES = st.lists(
    st.tuples(st.sampled_from([17, 50, 99, 100]), st.booleans()), min_size=1, max_size=8
)


def summary(games):
    shots, forfeited = map(np.array, zip(*games, strict=True))
    return summary_of(Drawn(np.where(forfeited, 3, shots), forfeited=forfeited))


def score(starter, second):
    (shots, forfeits), (other_shots, other_forfeits) = starter, second
    if forfeits and other_forfeits:
        return 0.5
    return float(other_forfeits or (not forfeits and shots <= other_shots))


@given(GAMES, GAMES)
def test_match_chances_are_those_of_every_game_against_every_other(ours, theirs):
    starting, second = match_odds(summary(ours), summary(theirs))
    assert starting.value == pytest.approx(np.mean([score(*m) for m in product(ours, theirs)]))
    assert second.value == pytest.approx(1 - np.mean([score(*m) for m in product(theirs, ours)]))


@given(GAMES, GAMES)
def test_a_forfeit_improves_no_figure(ours, theirs):
    before, after = summary(ours), summary([(ours[0][0], True), *ours[1:]])
    rival = summary(theirs)
    for name in ("mean", "median", "min", "max", "p10", "p90", "mean_turns"):
        assert after.to_dict()[name] >= before.to_dict()[name]
    for was, now in zip(match_odds(before, rival), match_odds(after, rival), strict=True):
        assert now.value <= was.value + 1e-12
    finished = sum(not forfeited for _, forfeited in ours[1:])
    assert after.histogram.share_within(100).value == finished / len(ours)


def test_match_intervals_cover_when_both_sides_forfeit():
    rng, held = np.random.default_rng(0), []
    truth = 0.7 * 0.8 * 2 / 3 + 0.7 * 0.2 + 0.3 * 0.2 / 2  # 2/3: the starter's, among three lengths
    for _ in range(500):
        sides = (
            summary_of(Drawn(rng.integers(98, 101, 200), forfeited=rng.random(200) < rate))
            for rate in (0.3, 0.2)
        )
        held.append(match_odds(*sides)[0].holds(truth))
    assert 0.92 <= np.mean(held) <= 0.98


@cache
def failing_after(patience):
    """Games of a bot that fails where its luck is bad: after so many shots, with no ship sunk."""
    fleets, shots, cells = record(player(CLASSIC, "density"), 0, 6000)
    cells = np.where(np.arange(cells.shape[1]) < shots[:, np.newaxis], cells, -1)
    *_, sunk, _ = _trace(CLASSIC, Log(fleets, shots, cells))
    forfeited = sunk.min(axis=1) > patience
    fired = np.where(forfeited, patience, shots).astype(shots.dtype)
    return Drawn(fired, luck.luck_scores(CLASSIC, fleets, fired, cells), forfeited)


@pytest.mark.parametrize("patience", [12, 18])
def test_the_luck_of_games_that_are_cut_short_still_has_mean_0(patience):
    games = failing_after(patience)
    assert games.forfeited.any()
    errors = games.scores.std(axis=0) / np.sqrt(len(games.scores))
    assert (np.abs(games.scores.mean(axis=0)) < 3.5 * errors).all()


@pytest.mark.parametrize(("patience", "games"), [(12, 100), (18, 100), (18, 500), (22, 500)])
def test_adjusted_means_cover_whether_or_not_a_run_meets_a_forfeit(patience, games):
    every, rng = failing_after(patience), np.random.default_rng(0)
    truth = np.where(every.forfeited, 100, every.shots).mean()
    scores = every.scores - every.scores.mean(axis=0)
    draws = (rng.integers(len(scores), size=games) for _ in range(600))
    runs = [summary_of(Drawn(every.shots[i], scores[i], every.forfeited[i])) for i in draws]
    assert all(run.adjusted for run in runs)
    assert np.mean([run.headline.holds(truth) for run in runs]) >= 0.93
    means = np.array([run.headline.value for run in runs])
    assert abs(means.mean() - truth) < 0.2 * means.std()
