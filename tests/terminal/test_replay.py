import pandas as pd
import pytest
from PIL import Image

from tests.processes import ROOT

PLAYTHROUGHS = sorted((ROOT / "tests/playthroughs").glob("*.txt"))


@pytest.mark.parametrize("path", PLAYTHROUGHS, ids=lambda path: path.stem)
def test_recorded_playthroughs(cli, path):
    assert cli("replay --rules", path.stem).out == path.read_text()


@pytest.mark.parametrize(
    "options", ["--strategy easy", "--rules battlesweeper --level normal --board 10x11"]
)
def test_a_replay_takes_the_stored_rows_shots(cli, options):
    cli(f"run {options} --seed 3 --games 101 --out games.parquet")
    games = pd.read_parquet("games.parquet")
    for word, shots in [
        ("best", games.shots.min()),
        ("median", games.shots.median()),
        ("worst", games.shots.max()),
    ]:
        replayed = cli(f"replay games.parquet --game {word} --json").json
        row = games.iloc[replayed["game"]]
        assert (len(replayed["moves"]), replayed["turns"]) == (shots, row.turns)
        assert row.shots == shots
    assert cli(f"replay {options} --seed 3 --game 100 --json").json["shots"] == games.shots[100]
    assert "from 0 to 100" in cli("replay games.parquet --game 101", status=2).err


def test_stepping_shows_the_heat_map_before_each_shot(cli):
    options = "--board 5x5 --fleet 3,2"
    shots = cli(f"replay {options} --json").json["shots"]
    frames = cli(f"replay {options} --step", typed="\n" * 25).out.split("What the bot sees")[1:]
    assert len(frames) == shots + 1
    assert frames[0].count("██") == 1  # the centre alone is hottest


def test_pictures_and_animations(cli, folder):
    options = "--board 4x3 --fleet 2,1"
    shots = cli(f"replay {options} --out game.gif --json").json["shots"]
    with Image.open("game.gif") as animation:
        assert animation.n_frames == shots + 1
    cli(f"replay {options} --out game.svg")
    assert f"Fleet sunk in {shots} shots" in (folder / "game.svg").read_text()
    cli(f"replay {options} --shot 1 --out game.svg")
    assert "Shot 1:" in (folder / "game.svg").read_text()
