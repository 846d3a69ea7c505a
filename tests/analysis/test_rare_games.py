"""Intervals and verdicts hold for bots with rare games that are quite unlike their others."""

import numpy as np
import pytest
from scipy.stats import binom

from simbattle.analysis import settling
from simbattle.analysis.claims import Check, Claim
from simbattle.analysis.comparison import Pair
from simbattle.analysis.settling import StopRule, settle
from simbattle.analysis.summary import SummaryOptions
from simbattle.stats import Histogram, margin_of_mean
from tests.analysis.made_up import (
    BUILT_IN,
    USERS_BOT,
    Drawn,
    DrawnRunner,
    DrawnSummary,
    mixture,
    pool,
    run_of,
    summary_of,
)

KINDS = [("density", "sweep"), ("density", "longest"), ("hunt", "shortest")]
RATES = [0.5, 1, 2, 3, 4.5, 6, 8, 10]
"""The rare games to be expected in a run."""


def coverage(kind, rate, games, runs):
    rng = np.random.default_rng(0)
    draws = (mixture(*kind, rate / games, games, rng) for _ in range(runs))
    return np.mean([summary_of(drawn).headline.holds(truth) for drawn, truth in draws])


def test_one_bad_game_in_a_hundred():
    assert coverage(KINDS[0], 1, 100, runs=400) >= 0.93


def test_the_same_games_defeat_an_interval_that_goes_by_the_spread_alone():
    rng = np.random.default_rng(0)
    draws = (mixture(*KINDS[0], 0.01, 100, rng) for _ in range(400))
    assert np.mean([summary_of(d, BUILT_IN).headline.holds(truth) for d, truth in draws]) < 0.8


@pytest.mark.slow
@pytest.mark.parametrize("games", [50, 200, 2000])
@pytest.mark.parametrize("kind", KINDS, ids="-".join)
def test_adjusted_intervals_cover_at_any_rate(kind, games):
    assert min(coverage(kind, rate, games, runs=1000) for rate in RATES) >= 0.93


@pytest.mark.parametrize("games", [50, 200, 2000])
@pytest.mark.parametrize(("usual", "rare"), [(17, 100), (100, 17), (45, 100), (45, 60)])
def test_the_plain_interval_of_a_nearly_constant_bot(usual, rare, games):
    """The number of rare games is binomial, so the coverage is worked out exactly."""
    counts = np.arange(min(games, 60) + 1)
    played = [Drawn(np.where(np.arange(games) < count, rare, usual)) for count in counts]
    summaries = list(map(summary_of, played))
    means = [each.headline for each in summaries]
    shares = [each.histogram.share_within(min(usual, rare)) for each in summaries]
    for share in np.linspace(0.5, 10, 96) / games:
        chances = binom.pmf(counts, games, share)
        assert chances @ [mean.holds(usual + share * (rare - usual)) for mean in means] >= 0.93
        within = share if rare < usual else 1 - share
        assert chances @ [each.holds(within) for each in shares] >= 0.93


def test_a_built_in_bot_that_seldom_differs_is_not_taken_for_constant():
    assert Histogram.of(np.full(100, 40), 17, 100).estimate() == pytest.approx(
        (40, 40 - 3 * 23 / 100, 40 + 3 * 60 / 100), abs=0.01
    )


def tempting_pair(rate, games, rng, played=None):
    """A user's bot that seems better until its rare games turn up, and its truly equal rival."""
    played = played or games
    ours, truth = mixture(*KINDS[0], rate / games, played, rng)
    theirs, usual = mixture(*KINDS[0], 0, played, rng)
    whole, part = divmod(truth - usual, 1)
    theirs.shots = theirs.shots + int(whole) + (rng.random(played) < part)
    return ours, theirs


@pytest.mark.parametrize(
    ("games", "rate"),
    [
        (200, 3),
        *(pytest.param(n, r, marks=pytest.mark.slow) for n in (50, 2000) for r in (1, 3, 6, 10)),
    ],
)
def test_the_wrong_winner_is_rare(games, rate):
    rng, wrong = np.random.default_rng(0), 0
    for _ in range(500):
        ours, theirs = tempting_pair(rate, games, rng)
        pair = Pair(summary_of(ours), summary_of(theirs, BUILT_IN), 1)
        wrong += pair.better is pair.a
    assert wrong <= 0.05 * 500


@pytest.fixture
def settled(monkeypatch):
    monkeypatch.setattr(settling, "Summary", DrawnSummary)

    def play_until(until, *drawn):
        games = dict(zip([USERS_BOT, BUILT_IN], drawn, strict=False))
        runs = [run_of(each, bot) for bot, each in games.items()]
        return settle(runs, SummaryOptions(), until, None, DrawnRunner(games))

    return play_until


@pytest.mark.parametrize("share", [0.01, pytest.param(0.03, marks=pytest.mark.slow)])
@pytest.mark.slow
def test_so_it_is_when_play_goes_on_until_decided(settled, share):
    rng, wrong = np.random.default_rng(0), 0
    for _ in range(200):
        drawn = tempting_pair(100 * share, 100, rng, played=1600)
        [pair] = settled(StopRule(until_decided=True), *drawn).pairs
        wrong += not pair.headline.holds(0)
    assert wrong <= 0.05 * 200


@pytest.mark.parametrize("share", [0.002, 0.01])
def test_intervals_cover_when_precision_stops_the_run(settled, share):
    rng, covered = np.random.default_rng(0), 0
    for _ in range(200):
        drawn, truth = mixture(*KINDS[0], share, 4000, rng)
        [summary] = settled(StopRule(precision=0.5), drawn).runs
        assert summary.headline.high - summary.headline.value <= 0.5
        covered += summary.headline.holds(truth)
    assert covered >= 0.93 * 200


def test_a_true_claim_seldom_fails_and_a_false_one_seldom_passes():
    rng, wrong = np.random.default_rng(0), 0
    for _ in range(200):
        drawn, truth = mixture(*KINDS[0], 3 / 2000, 2000, rng)
        summary = summary_of(drawn)
        true = Claim("", summary.run, truth, "exact")
        false = Claim("", summary.run, truth - 0.101, "within", tolerance=0.1)
        wrong += Check(true, summary).verdict == "fail" or Check(false, summary).verdict == "pass"
    assert wrong <= 0.05 * 200


def test_the_gain_is_that_of_the_printed_interval():
    shots, scores = pool("density").shots[:2000], pool("density").scores[:2000]
    users, built_in = (summary_of(Drawn(shots, scores), bot) for bot in (USERS_BOT, BUILT_IN))
    plain_margin = margin_of_mean(shots.std(ddof=1), 2000)
    for summary in (users, built_in):
        assert summary.gain == pytest.approx((plain_margin / summary.headline.margin) ** 2)
    assert users.gain >= 15
    assert built_in.gain == pytest.approx((shots.std(ddof=1) / built_in.adjusted.sd) ** 2)
    assert built_in.gain > 100
