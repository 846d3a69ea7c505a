"""A file of fleets is played whole, and is taken for a sample of others like it."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import simbattle
from simbattle import make_rules
from simbattle.analysis.comparison import Pair, overall_odds
from simbattle.engine.placement import draw_fleets
from simbattle.engine.tables import tables_for
from simbattle.game.layouts import layout_text
from simbattle.runs.setup import Fleets
from tests.analysis.made_up import BUILT_IN, Drawn, summary_of

SMALL = {"rules": "classic", "board": "6x6", "fleet": "3,2"}
FLAGS = "--rules classic --board 6x6 --fleet 3,2"


def layouts(count, seed=0):
    tables = tables_for(make_rules("classic", board="6x6", fleet="3,2"))
    return [layout_text(tables.layout(fleet)) for fleet in draw_fleets(tables, seed, 0, count)]


@pytest.mark.parametrize(("fleets", "games"), [(7, 20_006), (20_000, 20_000), (20_001, 20_001)])
def test_every_fleet_is_played_equally_often(cli, folder, fleets, games):
    (folder / "f.txt").write_text("\n".join(layouts(fleets)))
    assert cli(f"run hunt {FLAGS} --fleets f.txt --json").json["games"] == games
    both = cli(f"compare hunt random {FLAGS} --fleets f.txt --json").json["strategies"]
    assert [each["games"] for each in both] == [games, games]
    assert len(simbattle.simulate(strategy="hunt", fleets="f.txt", **SMALL)) == games


def test_so_it_is_in_experiments_and_wherever_play_stops(cli, folder):
    (folder / "f.txt").write_text("\n".join(layouts(70)))
    keys = 'rules = "classic"\nboard = 6\nfleet = [3, 2]\nfleets = "f.txt"\ncharts = []\n'
    (folder / "study.toml").write_text(f'{keys}strategies = ["hunt", "random"]')
    [group] = cli("experiment study.toml --json").json["comparisons"]
    assert group["strategies"][0]["games"] == 20_020
    decided = cli(f"compare hunt random {FLAGS} --fleets f.txt --until-decided --json").json
    assert decided["pairs"][0]["games"] == 140


def test_it_says_how_many_fleets_were_left_out():
    result = simbattle.run("hunt", fleets=layouts(50), games=30, **SMALL)
    assert "leaves out 20" in " ".join(result.text().split())
    assert result.to_dict()["fleets_left_out"] == 20


def test_the_intervals_are_those_of_the_fleets_means():
    result = simbattle.compare(["hunt", "density"], fleets=layouts(20), games=2000, **SMALL)
    found = result.to_dict()
    a, b = (run.to_frame().shots.to_numpy() for run in result.runs.values())
    for shots, figures in ((a, found["strategies"][0]), (a - b, found["pairs"][0])):
        by_fleet = stats.ttest_1samp(shots.reshape(-1, 20).mean(axis=0), 0)
        assert figures["ci95"] == pytest.approx(by_fleet.confidence_interval())
        by_game = stats.ttest_1samp(shots, 0)
        assert figures["ci95_these_fleets"] == pytest.approx(by_game.confidence_interval())


def test_intervals_hold_the_truth_about_the_placement_that_made_the_file():
    rng, listed = np.random.default_rng(0), Fleets.of(np.zeros((20, 5)))

    def games(size):
        hardness = np.resize(rng.integers(25, 66, size), 1010)  # so not in whole passes
        return Drawn(hardness + rng.integers(-5, 6, 1010))

    held = []
    for _ in range(500):
        a, b = (
            summary_of(games(20), bot, listed)
            for bot in (BUILT_IN, BUILT_IN.with_option("weight", 2))
        )
        held.append(
            [
                a.headline.holds(45),
                Pair(a, b, 1).headline.holds(0),
                a.histogram.median_estimate().holds(45),
                a.histogram.share_within(44).holds(20 / 41),
                overall_odds(a, b).holds(0.5),
                a.on_these_fleets.holds(45),
            ]
        )
    *by_fleet, by_game = np.mean(held, axis=0)
    assert min(by_fleet) >= 0.93
    assert by_game < 0.5


def test_play_stops_where_only_more_fleets_could_help():
    result = simbattle.run("density", fleets=layouts(10), precision=0.01, **SMALL)
    assert result.to_dict()["games"] <= 1000
    assert "not reached with so few fleets" in result.text()


def test_a_single_fleet_and_those_of_hide_are_the_subject(cli, folder):
    def is_the_subject(result):
        return result["ci95"] == result["ci95_these_fleets"]

    assert is_the_subject(simbattle.run("hunt", fleets=layouts(1), **SMALL).to_dict())
    hidden = simbattle.hide("hunt", games=2000, out="hard.txt", **SMALL)
    assert is_the_subject(simbattle.run("hunt", fleets=hidden.fleets, **SMALL).to_dict())
    saved = cli(f"run hunt {FLAGS} --fleets hard.txt --out g.parquet --json").json
    assert is_the_subject(saved)
    assert simbattle.load("g.parquet").to_dict()["ci95"] == saved["ci95"]
    assert len(pd.read_parquet("g.parquet")) == 20_000
    assert not is_the_subject(simbattle.run("hunt", fleets=list(hidden.fleets), **SMALL).to_dict())
