"""`compare` as a check against a baseline, and with tables of people's games."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_ind

import simbattle

PEOPLE = [41, 47, 52, 52, 38, 66, 59, 45, 71, 50, 48, 55]
GAMES = "--games 400 --workers 1"


@pytest.fixture
def people(folder):
    (folder / "people.csv").write_text("shots\n" + "".join(f"{shots}\n" for shots in PEOPLE))
    players = pd.DataFrame({"player": ["ann", "bo"] * 6, "shots": PEOPLE})
    players.to_csv("players.csv", index=False)


def test_only_a_strategy_that_is_shown_to_be_good_enough_passes(cli):
    command = f"compare normal --baseline hard {GAMES} --fail-if-worse"
    [pair] = cli(command, 50, "--json").json["pairs"]
    low, high = pair["ci95"]
    assert cli(command, high + 0.01, "--json").json["ok"] is True
    assert cli(command, high - 0.01, "--json", status=1).json["ok"] is False
    assert "isn't shown" in " ".join(cli(command, high - 0.01, status=1).out.split())
    assert "over the" in " ".join(cli(command, low - 0.01, status=1).out.split())
    assert "Passed" in cli(f"compare hard density --baseline normal {GAMES} --fail-if-worse 0").out
    assert "ok" not in cli(f"compare normal hard {GAMES} --json").json
    assert "--baseline" in cli("compare normal hard --fail-if-worse 1", status=2).err


def test_play_stops_when_the_check_is_settled_and_not_before():
    def checked(strategies, allowed):
        options = {"baseline": "hard", "until_decided": True, "workers": 1}
        found = simbattle.compare(strategies, fail_if_worse=allowed, **options).to_dict()
        return found["ok"], max(pair["games"] for pair in found["pairs"])

    gap = simbattle.compare(["normal", "hard"], workers=1).to_dict()["pairs"][0]["difference"]
    ok, games = checked(["normal"], gap + 1)  # long after hard is shown to be the better
    assert ok
    assert 100 < games < 20_000
    assert checked(["normal"], 50) == (True, 100)
    assert checked(["normal", "random"], gap) == (False, 100)


def test_a_table_has_welchs_interval_and_its_match_chances(cli, people):
    found = cli(f"compare people.csv hard {GAMES} --json").json
    shots = simbattle.simulate(games=400).shots
    assert [each["strategy"] for each in found["strategies"]] == ["people", "hard"]
    assert found["strategies"][0]["games"] == 12
    [pair], welch = found["pairs"], ttest_ind(PEOPLE, shots, equal_var=False)
    assert pair["difference"] == pytest.approx(np.mean(PEOPLE) - shots.mean())
    assert pair["ci95"] == pytest.approx(welch.confidence_interval())
    assert pair["win_first"] == pytest.approx(np.mean([a <= b for a, b in product(PEOPLE, shots)]))
    assert pair["win_second"] == pytest.approx(np.mean([a < b for a, b in product(PEOPLE, shots)]))
    assert pair["better"] == "hard"


def test_each_player_stands_apart_and_all_share_the_risk(cli, people):
    found = cli(f"compare normal players.csv hard {GAMES} --worst 2 --within 50 --json").json
    assert [each["strategy"] for each in found["strategies"]] == ["normal", "ann", "bo", "hard"]
    [pair] = (each for each in found["pairs"] if (each["a"], each["b"]) == ("ann", "bo"))
    welch = ttest_ind(PEOPLE[::2], PEOPLE[1::2], equal_var=False)
    assert pair["ci95"] == pytest.approx(welch.confidence_interval(1 - 0.05 / 6))
    assert {each["against"] for each in found["worst"]} == {"hard"}


def test_a_table_may_be_a_frame_a_baseline_or_pooled(people):
    frame = pd.read_csv("players.csv")
    for strategies, options, names in [
        ({"us": frame, "bot": "hard"}, {"by": "", "baseline": "us"}, [("bot", "us")]),
        (["hard"], {"baseline": "people.csv"}, [("hard", "people")]),
        ([frame, "hard"], {"baseline": "bo"}, [("ann", "bo"), ("hard", "bo")]),
    ]:
        found = simbattle.compare(strategies, games=50, **options).to_dict()
        assert [(pair["a"], pair["b"]) for pair in found["pairs"]] == names


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("people.csv hard --board 6x6 --fleet 3,2", "a game takes 5 to 36"),
        ("people.csv players.csv", "use plot"),
        ("people.csv hard --until-decided", "no more games"),
        ("hard --baseline players.csv", "has ann and bo"),
        ("nobody.csv hard", "nobody.csv"),
        ("classic.csv hard", "has games under classic"),
    ],
)
def test_a_table_that_cannot_be_compared_is_refused(cli, folder, people, words, message):
    (folder / "classic.csv").write_text("rules,shots\nclassic,40\nclassic,44\n")
    assert message in cli(f"compare {words}", status=2).err


def test_a_distributions_data_reads_back_as_the_games_that_it_shows(cli):
    cli(f"compare random hard --rules classic {GAMES} --out study")
    ranking = simbattle.plot("study/distribution.csv").tables["ranking"].set_index("strategy")
    for name in ("random", "hard"):
        shots = simbattle.simulate("classic", name, 400).shots
        assert (ranking.games[name], ranking["mean"][name]) == (400, shots.mean())
