"""The options that say how files are read, from the command to the replay hint."""

import shlex

import pandas as pd
import pytest

import simbattle
from simbattle.reports.wording.commands import replay_command

SMALL = "--rules classic --board 6x6 --fleet 3,2"


@pytest.fixture
def boards(folder):
    (folder / "boards").mkdir()
    (folder / "boards/one").write_text("Tug 4 3 V\nFerry 1 0 H")
    (folder / "boards/two").write_text("Tug 4 5 H\nFerry 0 1 V")


@pytest.mark.parametrize("sources", [["boards"], ["boards/one", "boards/two"]])
@pytest.mark.parametrize("lengths", [[2, 3], {"Tug": 2}])
def test_a_replay_hint_reads_the_same_fleets(cli, folder, boards, sources, lengths):
    files = {
        "fleets": [folder / name for name in sources],
        "coordinates": "xy0",
        "lengths": lengths,
    }
    run = simbattle.run(
        "normal", rules="classic", board=6, fleet="3,2", games=2, **files
    ).summary.run
    for game, fleet in enumerate(["B1-D1 E4-E5", "A2-A4 E6-F6"]):
        hint = shlex.split(replay_command(run.setup, game))
        assert " ".join(cli(*hint[1:], "--json").json["fleet"]) == fleet


def test_an_experiment_takes_files_and_lengths(cli, folder, boards):
    (folder / "e.toml").write_text(
        'rules = "classic"\nboard = 6\nfleet = [3, 2]\nstrategies = ["normal"]\ngames = 2\n'
        'fleets = ["boards/one", "boards/two"]\ncoordinates = "xy0"\nlengths = [3, 2]\n'
    )
    # The first file fits these lengths, and only the second is at fault.
    said = " ".join(cli("experiment e.toml", status=2).err.split())
    assert "two, line 1: in the fleet that starts here, a ship of 3 from E6 runs off" in said


@pytest.mark.parametrize(
    ("text", "option"),
    [
        (
            "round,human_shot,human_result,cpu_shot,cpu_result\n"
            "1,B2,miss,E5,hit\n2,D3,hit,E6,miss\n3,D4,miss,A1,miss",
            "--player human",
        ),
        ("......\n.X....\n...H..\n...X..\n......\n......", "--marks x=miss,h=hit"),
    ],
)
def test_odds_asks_for_the_option_that_settles_a_position(cli, folder, text, option):
    (folder / "game.csv").write_text(text)
    assert option in cli(f"odds game.csv {SMALL}", status=2).err
    assert cli(f"odds game.csv {SMALL} {option} --json").json["layouts"] == 268


@pytest.mark.parametrize("name", ["ships.csv", "ships.json"])
def test_ships_of_two_games_are_never_mixed_into_one_fleet(cli, folder, name):
    ships = pd.DataFrame(
        {"game": [1, 2, 2, 1], "start": ["A1", "E4", "A2", "F4"], "end": ["C1", "E5", "C2", "F5"]}
    )

    def save(table):
        text = (
            table.to_csv(index=False) if name.endswith("csv") else table.to_json(orient="records")
        )
        (folder / name).write_text(text)

    save(ships)
    assert "the game changes" in cli(f"run {SMALL} --fleets {name}", status=2).err
    save(ships.sort_values("game"))
    assert cli(f"replay {SMALL} --fleets {name} --json").json["fleet"] == ["A1-C1", "F4-F5"]
