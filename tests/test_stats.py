import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from simbattle import make_rules, simulate
from simbattle.exact import random_fire
from simbattle.stats import Estimate, Histogram, share_of, win_chance

samples = st.lists(st.integers(-20, 30), min_size=2, max_size=40).map(np.array)


def histogram(values):
    return Histogram.of(np.asarray(values), -100, 100)


@given(samples)
def test_summaries_equal_numpys_and_scipys(values):
    summary = histogram(values).summary()
    assert summary["mean"] == pytest.approx(values.mean())
    assert summary["sd"] == pytest.approx(values.std(ddof=1))
    assert summary["median"] == np.median(values)
    assert (summary["min"], summary["max"]) == (values.min(), values.max())
    assert summary["p90"] == np.percentile(values, 90, method="inverted_cdf")
    if stats.mode(values).count < 0.9 * len(values):
        interval = stats.ttest_1samp(values, 0).confidence_interval()
        assert summary["ci95"] == pytest.approx(interval)


@given(samples, samples)
def test_the_starter_wins_ties(first, second):
    chance = win_chance(histogram(first), histogram(second))
    assert chance.value == pytest.approx(np.mean([a <= b for a in first for b in second]))
    assert 0 <= chance.low <= chance.value <= chance.high <= 1


@pytest.mark.parametrize(("successes", "trials"), [(0, 20), (22, 25), (20, 20), (500, 2000)])
def test_shares_have_wilsons_interval(successes, trials):
    wilson = stats.binomtest(successes, trials).proportion_ci(method="wilson")
    assert share_of(successes, trials)[1:] == pytest.approx(wilson)


def test_one_game_allows_any_mean():
    assert histogram([7]).estimate() == (7, -100, 100)


def test_an_interval_is_never_printed_as_nothing():
    assert Estimate(99.9, 99.89, 99.91).text(1) == "99.9 ± 0.1"
    assert Estimate(1.5, 1.496, 1.504).text() == "1.500 ± 0.004"
    assert Estimate(-0.001, -0.1, 0.098).text(sign="+") == "+0.00 ± 0.10"


TRIALS, GAMES = 2000, 200


def trials(strategy):
    games = simulate("sea-battle-touching", strategy, TRIALS * GAMES, seed=21)
    return games.shots.to_numpy().reshape(TRIALS, GAMES)


def covers(estimate, truth):
    return estimate.low <= truth <= estimate.high


def test_intervals_cover_the_exact_mean_95_times_in_100():
    truth = random_fire.mean_shots(make_rules("sea-battle-touching"))
    assert (
        0.93 <= np.mean([covers(histogram(t).estimate(), truth) for t in trials("random")]) <= 0.965
    )


def test_paired_intervals_cover_alone_and_as_a_family():
    a, b, c = map(trials, ["hunt", "parity", "stack"])
    pairs = [a - b, a - c, b - c]

    def coverage(differences, comparisons):
        truth = differences.mean()  # of all the trials: its own error is 45 times smaller
        return np.array([covers(histogram(t).estimate(comparisons), truth) for t in differences])

    assert 0.93 <= coverage(pairs[0], 1).mean() <= 0.965
    assert 0.94 <= np.all([coverage(pair, 3) for pair in pairs], axis=0).mean() <= 0.975


@pytest.mark.slow
def test_match_odds_cover_on_shared_fleets():
    a, b = trials("hunt"), trials("parity")
    truth = win_chance(histogram(a.ravel()), histogram(b.ravel())).value
    chances = [win_chance(histogram(x), histogram(y)) for x, y in zip(a, b, strict=True)]
    assert 0.93 <= np.mean([covers(chance, truth) for chance in chances]) <= 0.99


@pytest.mark.slow
def test_match_odds_cover_when_the_results_move_against_each_other():
    luck = np.random.default_rng(0).integers(0, 40, (TRIALS, GAMES))
    truth = np.mean([a <= 39 - b for a in range(40) for b in range(40)])
    chances = [win_chance(histogram(x), histogram(39 - x), [(x + 100, 139 - x)]) for x in luck]
    assert 0.93 <= np.mean([covers(chance, truth) for chance in chances]) <= 0.97


@pytest.mark.slow
def test_the_medians_interval_covers():
    games = trials("hunt")
    medians = [histogram(trial).median_estimate() for trial in games]
    assert 0.95 <= np.mean([covers(median, np.median(games)) for median in medians]) <= 0.995


def test_the_games_needed_establish_a_difference_four_times_in_five():
    seen = histogram([-1] * 46 + [1] * 54)
    needed, rng = seen.evidence.samples_to_establish(), np.random.default_rng(0)
    repeats = [histogram(rng.choice([-1, 1], needed, p=[0.46, 0.54])) for _ in range(1000)]
    assert 0.74 <= np.mean([repeat.estimate().low > 0 for repeat in repeats]) <= 0.86
