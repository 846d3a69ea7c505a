"""Verdicts on claims of means, medians and shares, for made-up games whose truth is known."""

import numpy as np
import pytest
from scipy.stats import binom

from simbattle.analysis.claims import Check, Claim
from tests.analysis.made_up import BUILT_IN, Drawn, summary_of

SHOTS = binom(100, 0.45)  # the mean and the median are 45
STATISTICS = {
    "mean": lambda shots: round(shots.mean(), 1),
    "median": np.median,
    "within": lambda shots: round((shots <= 42).mean(), 3),
}


def verdict(games, published, kind, **more):
    return Check(
        Claim("", None, published, kind, **more), summary_of(Drawn(games), BUILT_IN)
    ).verdict


@pytest.mark.parametrize("statistic", STATISTICS)
def test_a_figure_from_the_same_games_passes_and_one_from_others_fails(statistic):
    rng = np.random.default_rng(0)
    about = {"statistic": statistic, "sample": 500, "shots": 42 if statistic == "within" else None}

    def passes(shift):
        published = STATISTICS[statistic](SHOTS.rvs(500, rng) + shift)
        return verdict(SHOTS.rvs(2000, rng), published, "mean", **about) == "pass"

    assert np.mean([passes(0) for _ in range(400)]) >= 0.99
    assert np.mean([passes(3) for _ in range(100)]) <= 0.05


@pytest.mark.parametrize(("published", "expected"), [(45, "pass"), (45.0, "fail"), (44, "fail")])
def test_a_mean_published_as_a_whole_number_is_taken_as_rounded_to_one(published, expected):
    games = binom(100, 0.4465).rvs(50_000, np.random.default_rng(0))
    assert verdict(games, published, "mean", sample=50_000) == expected


@pytest.mark.parametrize(
    ("games", "published", "expected"),
    [
        (2000, 45.27, "pass"),  # the interval is 45 ± 0.22, and the tolerance 0.5
        (2000, 45.49, "inconclusive"),
        (2000, 45.6, "inconclusive"),
        (2000, 45.8, "fail"),
        (1000, 45.1, "pass"),  # 45 ± 0.31
        (1000, 45.3, "inconclusive"),
        (1000, 45.9, "fail"),
    ],
)
def test_under_a_stated_tolerance_noise_is_no_verdict(games, published, expected):
    assert verdict(np.tile([40, 50], games // 2), published, "within", tolerance=0.5) == expected


def test_two_games_that_happen_to_agree_settle_nothing():
    assert verdict(np.array([45, 45]), 45, "within", tolerance=0.5) == "inconclusive"


def test_claims_of_each_statistic_in_a_file(cli, folder):
    claims = [
        'statistic = "median"\npublished = 97\nsample = 1000\nlink = "https://example.org/a (b)"',
        'statistic = "within"\nshots = 99\npublished = 0.83\nkind = "exact"',  # 1 - 17/100
    ]
    text = "".join(f'[[claims]]\nstrategy = "random"\n{claim}\n' for claim in claims)
    (folder / "study.toml").write_text(f'rules = "classic"\n{text}')
    shown = cli("experiment study.toml --out here").out
    assert all(words in shown for words in ("median 97", "83% within 99", "2 of 2 claims pass"))
    assert "(https://example.org/a%20%28b%29)" in (folder / "here/report.md").read_text()
