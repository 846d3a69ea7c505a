from itertools import combinations

import numpy as np
import pytest

from simbattle.analysis import luck
from simbattle.analysis.stopping import is_precise, next_look, risk_at_each_look, verdict
from simbattle.stats import RISK, Histogram, margin_of_mean
from tests.analysis.test_luck import scored


def looks(most):
    games = 0
    while (games := next_look(games)) <= most:
        yield games


def plain_verdict(differences, margin=0.1, comparisons=1):
    """The first verdict that isn't open."""
    for games in looks(len(differences)):
        seen = Histogram.of(differences[:games].astype(int), -83, 83).evidence
        found = verdict(seen.interval(risk_at_each_look(RISK / comparisons, games)), games, margin)
        if found != "open":
            return found
    return "open"


def adjusted_verdict(shots, scores, a_rows, b_rows, comparisons=1):
    for games in looks(len(a_rows)):
        a, b = a_rows[:games], b_rows[:games]
        result = luck.adjusted_difference(shots[a], scores[a], shots[b], scores[b])
        found = verdict(result.interval(risk_at_each_look(RISK / comparisons, games)), games, 0.1)
        if found != "open":
            return found, games
    return "open", games


def test_looks_are_fixed_and_go_on():
    assert list(looks(1250)) == [100, 125, 160, 200, 250, 320, 400, 500, 640, 800, 1000, 1250]
    assert next_look(333) == 400
    assert next_look(10**12 - 1) == 10**12


def test_the_sequence_holds_at_every_look_where_the_usual_interval_fails():
    games = np.array(list(looks(10**12)))
    steps = np.random.default_rng(0).normal(size=(20_000, len(games)))
    errors = np.abs(np.cumsum(steps * np.sqrt(np.diff(games, prepend=0)), axis=1) / games)
    margins = [margin_of_mean(1, n, risk_at_each_look(RISK, n)) for n in games]
    assert 0.01 < (errors > margins).any(axis=1).mean() < 0.05
    assert (errors > [margin_of_mean(1, n) for n in games]).any(axis=1).mean() > 0.5


@pytest.mark.parametrize("bots", [2, 4])
@pytest.mark.slow
def test_equal_bots_are_seldom_called_different(bots):
    shots, _ = scored("classic", "density", 1000)
    pairs, rng, wrong = list(combinations(range(bots), 2)), np.random.default_rng(0), 0
    for _ in range(400):
        runs = rng.choice(shots, (bots, 5000))
        verdicts = {plain_verdict(runs[a] - runs[b], comparisons=len(pairs)) for a, b in pairs}
        wrong += bool(verdicts & {"a", "b"})
    assert wrong <= 0.05 * 400


@pytest.mark.slow
@pytest.mark.parametrize("bots", [2, 4])
def test_nor_are_they_on_adjusted_games(bots):
    shots, scores = scored("classic", "density", 10_000)
    pool = shots, scores - scores.mean(axis=0)
    pairs, rng, wrong = list(combinations(range(bots), 2)), np.random.default_rng(0), 0
    for _ in range(400):
        runs = rng.integers(len(shots), size=(bots, 2000))
        verdicts = {adjusted_verdict(*pool, runs[a], runs[b], len(pairs))[0] for a, b in pairs}
        wrong += bool(verdicts & {"a", "b"})
    assert wrong <= 0.05 * 400


def test_a_little_less_attention_shows_within_a_thousand_games():
    both = scored("classic", "density", 1000), scored("classic", "density:attention=0.9", 1000)
    shots, scores = map(np.concatenate, zip(*both, strict=True))
    first, second = np.arange(2000).reshape(2, -1)
    assert adjusted_verdict(shots, scores, first, second)[0] == "a"
    assert adjusted_verdict(shots, scores, second, first)[0] == "b"


def test_bots_that_play_alike_are_equivalent_only_after_many_games():
    assert plain_verdict(np.zeros(2500)) == "open"
    assert plain_verdict(np.zeros(6400)) == "equivalent"


@pytest.mark.parametrize("loss", [83, 20, 3])
def test_a_rare_difference_that_reaches_the_margin_is_not_called_equivalent(loss):
    rng = np.random.default_rng(0)
    verdicts = [plain_verdict(loss * (rng.random(20_000) < 0.1 / loss)) for _ in range(400)]
    assert verdicts.count("equivalent") <= 0.05 * 400


def precise(shots, precision):
    return is_precise(Histogram.of(shots, 17, 100).estimate(), len(shots), 83, precision)


def test_a_small_spread_is_not_trusted_early():
    assert not precise(np.full(2000, 17), 0.1)
    assert precise(np.full(2500, 17), 0.1)
    assert not precise(np.resize([40, 41], 800), 0.1)
    assert precise(np.resize([40, 41], 1000), 0.1)
    assert not precise(np.array([40, 50]), 1000)


def test_intervals_still_cover_when_precision_stops_the_run():
    shots, _ = scored("classic", "density", 1000)
    covered = 0
    for run in np.random.default_rng(0).choice(shots, (1000, 2000)):
        games = next(n for n in looks(2000) if precise(run[:n], 0.8))
        margin = margin_of_mean(run[:games].std(ddof=1), games)
        assert margin <= 0.8
        covered += abs(run[:games].mean() - shots.mean()) <= margin
    assert 930 <= covered <= 970
