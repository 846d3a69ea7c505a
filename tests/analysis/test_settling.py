"""Adjusted figures and stopping, through the commands."""

import shutil

import pandas as pd
import pytest

import simbattle
from simbattle import simulate
from simbattle.analysis.stopping import next_look
from tests.processes import ROOT

DECIDING = "compare density density:attention=0.9 --rules classic --adjust --until-decided --json"


def width(found):
    return (found["ci95"][1] - found["ci95"][0]) / 2


def test_a_users_bot_is_adjusted_by_default_and_a_quick_one_on_request(cli, folder):
    shutil.copy(ROOT / "docs/examples/bot.py", folder)
    own = cli("run --strategy bot.py:shoot --rules classic --games 60 --json").json
    assert 1 < own["adjusted"]["gain"] <= (width(own) / width(own["adjusted"])) ** 2
    assert "makes 60 games as precise as" in " ".join(repr(simbattle.load(own["path"])).split())
    assert simbattle.load(own["path"], adjust=False).to_dict()["adjusted"] is None
    plain, adjusted = (cli(f"run --games 300 --json {more}").json for more in ("", "--adjust"))
    assert plain["adjusted"] is None
    assert adjusted["mean"] == plain["mean"]
    truth = simulate(games=200_000, seed=1).shots.mean()
    assert adjusted["adjusted"]["mean"] == pytest.approx(truth, abs=2 * width(adjusted["adjusted"]))
    both = cli("compare", own["path"], "hard", "--json").json
    assert all(each["adjusted"] for each in both["strategies"])
    assert width(both["pairs"][0]["adjusted"]) < width(both["pairs"][0])


@pytest.mark.parametrize(
    ("options", "reason"),
    [("--placement edges --games 99", "edges placement"), ("--games 9", "games or more")],
)
def test_it_says_why_there_is_no_adjusted_mean(cli, options, reason):
    assert reason in " ".join(cli(f"run --adjust {options}").out.split())


def test_precision_stops_at_the_first_look_that_is_narrow_enough(cli):
    found = cli("run --precision 0.3 --json").json
    shots, look = simulate(games=found["games"]).shots, 0
    while 1.97 * shots[: (look := next_look(look))].sem() > 0.3:
        pass
    assert (found["games"], found["precise"]) == (look, True)
    assert width(found) <= 0.3
    assert len(pd.read_parquet(found["path"])) == look
    assert "was not reached in 150 games" in cli("run --precision 0.3 --games 150").out


def test_a_small_gain_is_settled_in_few_games_whatever_was_saved_before(cli):
    first = cli(DECIDING).json
    assert first["pairs"][0]["verdict"] == "a"
    assert first["strategies"][0]["games"] <= 1000
    cli("compare density density:attention=0.9 --rules classic --games 3000")
    assert cli(DECIDING).json == first


def test_a_strategy_stops_once_its_pairs_are_settled_and_the_cap_leaves_a_pair_open(cli):
    result = cli("compare random density density:weight=49 --until-decided --games 333 --json").json
    assert [each["games"] for each in result["strategies"]] == [100, 333, 333]
    assert [pair["verdict"] for pair in result["pairs"]] == ["b", "b", "open"]
    level = cli("compare hard density --until-decided --margin 0.5 --json").json
    assert level["pairs"][0]["verdict"] == "equivalent"


def test_experiments_take_the_same_keys(cli, folder):
    keys = 'rules = "classic"\nadjust = true\nuntil_decided = true\ncharts = []'
    (folder / "study.toml").write_text(f'strategies = ["density", "density:attention=0.9"]\n{keys}')
    [group] = cli("experiment study.toml --json").json["comparisons"]
    assert group["pairs"] == cli(DECIDING).json["pairs"]


def test_hide_saves_fleets_that_are_as_hard_as_it_says(cli, folder):
    options = "--strategy density --rules classic --board 6x6 --fleet 3,2"
    found = cli(f"hide {options} --games 20000 --out hard.txt --json").json
    means = [each["mean"] for each in found["fleets"]]
    assert min(means) > found["baseline"]["ci95"][1]
    again = cli(f"run {options} --fleets hard.txt --seed 9 --json").json
    assert again["mean"] == pytest.approx(sum(means) / len(means), abs=0.3)
    assert "may miss" in " ".join(cli(f"hide {options} --games 2000 --out hard.txt").out.split())
    (folder / "hard.txt").write_text("mine")
    assert "didn't write it" in cli(f"hide {options} --out hard.txt", status=2).err


def test_optimal_reports_its_exact_mean_and_refuses_a_large_board(cli):
    options = "run --strategy optimal --rules classic --games 50"
    assert cli(f"{options} --board 4x3 --fleet 2 --json").json["exact_fraction"] == "87/17"
    assert "at most" in cli(options, status=2).err


def test_the_budget_of_hide_covers_every_game_that_the_bot_plays():
    games = []

    def counting(view, rng):
        games.extend([1] if not view.history else [])
        return divmod(view.open.argmax(), view.width)

    found = simbattle.hide(counting, games=200, board="4x4", fleet="2", workers=1).to_dict()
    assert 150 < found["games"] <= len(games) <= 200


@pytest.mark.slow
def test_tune_fails_where_the_target_lies_between_two_values(cli):
    command = "tune density --option weight --target 41.5 --games 4000"
    assert "misses the target by" in cli(command, status=1).out
    missed = cli(f"{command} --json", status=1).json
    assert not missed["ok"]
    assert not missed["ci95"][0] <= 41.5 <= missed["ci95"][1]


@pytest.mark.slow
def test_tune_searches_on_where_noise_misled_it():
    results = [simbattle.tune("density", target=44, games=200, seed=10 * n) for n in range(20)]
    found = [result.to_dict() for result in results]
    assert any(each["seed"] % 10 > 1 for each in found)
    assert [each["ci95"][0] <= 44 <= each["ci95"][1] for each in found] == [r.ok for r in results]
    assert sum(result.ok for result in results) >= 19
