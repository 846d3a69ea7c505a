"""Runs that grow, shrink and are shared, from today's files and from the release's."""

import shutil
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest

import simbattle
from simbattle import InputError, simulate
from simbattle.game.rules import Rules
from simbattle.runs.setup import Setup
from simbattle.runs.storage.journal import Journal
from simbattle.runs.storage.parquet import write_games
from simbattle.user_bots.parsing import parse_strategy
from tests.processes import ROOT

SAMPLES = ROOT / "tests/samples"
SWEEP = "def shoot(view, rng): return divmod(int(view.open.argmax()), view.width)"


def numbers(played):
    found = [game for _, game in played]
    played.clear()
    return found


@pytest.mark.parametrize("out", ["", "--out games.parquet"])
def test_more_games_plays_only_the_missing_and_fewer_destroys_none(cli, played, out):
    cli(f"run --games 200 {out}")
    played.clear()
    path = cli(f"run --games 300 --json {out}").json["path"]
    assert numbers(played) == list(range(200, 300))
    whole = Path(path).read_bytes()
    fewer = cli(f"run --games 50 --json {out}")
    assert not played
    assert "holds 300 games" in fewer.err
    assert (fewer.json["games"], fewer.json["mean"]) == (50, simulate(games=50).shots.mean())
    assert Path(path).read_bytes() == whole
    cli("run --games 300 --out unbroken.parquet")
    assert Path("unbroken.parquet").read_bytes() == whole


def test_a_level_and_its_bot_share_their_games(cli, played):
    first = cli("run --strategy hard --games 40 --json").json
    played.clear()
    second = cli("run --strategy density:weight=50 --games 40 --json").json
    assert not played
    assert second["path"] == first["path"]
    assert set(pd.read_parquet(second["path"]).strategy) == {"density:weight=50"}


def test_the_key_of_a_setup_never_changes():
    assert simbattle.run(games=1).summary.run.setup.key == "4fac2aaf4c01f3e3"


def test_an_experiment_plays_each_game_once(cli, folder, played):
    (folder / "bot.py").write_text(SWEEP)
    (folder / "study.toml").write_text(
        """
        games = 6
        [[sections]]
        strategies = ["hard", "density", "bot.py:shoot"]
        charts = []
        [[sections]]
        games = 9
        strategies = { strategy = "bot.py:shoot", label = "mine" }
        tables = ["first-hit", "endings"]
        charts = ["hit-rate"]
        [[claims]]
        strategy = "hard"
        games = 12
        published = 38
        """
    )
    cli("experiment study.toml --workers 1", status=1)
    assert sorted(played) == [("bot.py:shoot", i) for i in range(9)] + [
        ("density", i) for i in range(12)
    ]


def test_a_comparison_grows_in_its_default_folder(cli, played):
    first = cli("compare normal hard --games 20 --json").json
    played.clear()
    assert cli("compare normal hard --games 25 --json").json["report"] == first["report"]
    assert numbers(played) == [*range(20, 25)] * 2


def test_a_released_file_grows_under_its_default_name_or_any_other(cli, folder, played):
    shutil.copytree(SAMPLES / "local-1", folder / "results/local")
    [released] = folder.glob("results/local/*hard*")
    shutil.copy(released, "mine.parquet")
    for out in ("", "--out mine.parquet"):
        path = cli(f"run --games 230 --json {out}").json["path"]
        assert numbers(played) == list(range(200, 230))
        assert pd.read_parquet(path).equals(simulate(games=230))
        played.clear()
    assert released.read_bytes() == (SAMPLES / "local-1" / released.name).read_bytes()


def test_a_released_file_of_a_users_bot_grows_if_it_is_trusted(cli, folder, played):
    shutil.copytree(SAMPLES / "local-1", folder / "results/local")
    shutil.copy(SAMPLES / "experiment-1-own-bot/bot.py", folder)
    path = cli("run --strategy bot.py:shoot --games 23 --reuse --json").json["path"]
    assert numbers(played) == [20, 21, 22]
    assert simbattle.load(path).to_frame().equals(simulate(strategy="bot.py:shoot", games=23))
    assert cli("replay --game 22 --json", path).json["shots"] == pd.read_parquet(path).shots[22]


@pytest.mark.parametrize(("strategy", "games"), [("hard", 150), ("density", 61), ("hard", 30)])
def test_a_released_journal_counts_toward_any_number_of_games(cli, folder, played, strategy, games):
    shutil.copytree(SAMPLES / "unfinished-1", folder, dirs_exist_ok=True)
    cli(f"run --strategy {strategy} --games {games} --out games.parquet")
    assert numbers(played) == list(range(60, games))
    assert pd.read_parquet("games.parquet").equals(
        simulate(strategy=strategy, games=max(games, 60))
    )
    assert not list(folder.glob("*.unfinished"))


def test_a_released_journal_of_other_games_is_left_alone(cli, folder, played):
    shutil.copytree(SAMPLES / "unfinished-1", folder, dirs_exist_ok=True)
    cli("run --seed 1 --games 70 --out games.parquet")
    assert numbers(played) == list(range(70))
    assert len(list(folder.glob("*.unfinished"))) == 1


@pytest.mark.slow
def test_an_edited_bots_earlier_games_are_set_aside(cli, folder):
    command = "run --strategy bot.py:shoot --out before.parquet --games"
    shutil.copy(ROOT / "docs/examples/bot.py", folder)
    for games in (4, 6, 3):  # the same bot loses nothing by playing again
        cli(command, games)
    assert [path.name for path in folder.glob("*.parquet")] == ["before.parquet"]
    earlier = pd.read_parquet("before.parquet")
    assert len(earlier) == 6
    assert "holds 6 games" in cli(command, 3).err
    (folder / "bot.py").write_text(SWEEP)
    assert "before.earlier-1.parquet" in cli(command, 3).err
    assert pd.read_parquet("before.earlier-1.parquet").equals(earlier)
    assert pd.read_parquet("before.parquet").shots.equals(
        simulate(strategy="bot.py:shoot", games=3).shots
    )


def test_missing_rows_and_altered_settings_are_noticed(cli, folder):
    path, games = folder / "games.parquet", simbattle.run(games=500).summary.games
    write_games(path, games.run, games.first(436).batches(False))
    assert "436 of its 500" in cli("plot", path, status=2).err
    assert "damaged" in cli("run --games 500 --out", path).err
    assert len(pd.read_parquet(path)) == 500
    path.write_bytes(path.read_bytes().replace(b'"seed": 0', b'"seed": 7'))
    assert "checksum" in cli("replay", path, status=2).err
    assert "damaged" in cli("run --games 500 --seed 7 --out", path, status=2).err


def test_a_result_outlasts_its_file(folder):
    result = simbattle.run(games=9, out="games.parquet")
    simbattle.run(games=9, seed=1, out="games.parquet", force=True)
    assert result.to_frame().equals(simulate(games=9))


def test_many_games_are_streamed_and_a_changed_file_is_noticed(folder):
    options = {"strategy": "random", "games": 200_000, "out": "games.parquet"}
    result = simbattle.run(**options)
    assert result.to_frame().equals(simulate(strategy="random", games=200_000))
    simbattle.run(**options, seed=1, force=True)
    with pytest.raises(InputError, match="has changed"):
        result.to_frame()


def test_the_samples_of_format_2(cli, folder, played):
    shutil.copytree(SAMPLES / "games-2", folder, dirs_exist_ok=True)
    moves = simbattle.load("games.parquet").moves()
    assert moves[moves.game == 2].shot.max() == pd.read_parquet("games.parquet").shots[2]
    assert " ".join(cli("replay games.parquet --game 1 --json").json["fleet"]) == "B2-D2 A4-B4 E4"
    for name in ("bot.py", "fleets.txt"):
        shutil.copy(SAMPLES / "experiment-1-own-bot" / name, folder)
    options = "--strategy bot.py:shoot --board 5x4 --fleet 3,2,1 --fleets fleets.txt --games 9"
    cli(f"run {options} --reuse --out games.parquet")  # the file has 4 games, and its journal 3
    assert numbers(played) == [7, 8]
    cli(f"run {options} --out unbroken.parquet")
    assert pd.read_parquet("games.parquet").equals(pd.read_parquet("unbroken.parquet"))


def test_results_of_two_versions_of_a_bot_stay_apart(folder):
    shutil.copy(ROOT / "docs/examples/bot.py", folder)
    before = simbattle.run("bot.py:shoot", games=5)
    (folder / "bot.py").write_text(SWEEP)
    after = simbattle.run("bot.py:shoot", games=5)
    found = simbattle.compare([before, after, "bot.py:shoot"]).to_dict()["strategies"]
    assert [each["mean"] for each in found] == [r.to_dict()["mean"] for r in (before, after, after)]
    with pytest.raises(InputError, match="holds only 5"):
        simbattle.compare([before, "hunt"], games=6)


def test_reuse_takes_a_bots_newest_games_and_not_its_most(cli, folder):
    shutil.copytree(SAMPLES / "local-1", folder / "results/local")
    (folder / "bot.py").write_text(SWEEP)
    fresh = cli("run --strategy bot.py:shoot --games 4 --json").json
    assert cli("run --strategy bot.py:shoot --games 4 --reuse --json").json == fresh


def test_force_keeps_further_games_unless_the_file_was_named(cli, played):
    for out, kept in (("", 50), ("--out games.parquet", 10)):
        cli(f"run --games 50 {out}")
        played.clear()
        assert (
            len(pd.read_parquet(cli(f"run --games 10 --force --json {out}").json["path"])) == kept
        )
        assert numbers(played) == list(range(10))


def test_default_folders_keep_their_released_names_and_share_their_games(cli, folder, played):
    (folder / "e.toml").write_text('strategies = "hard"\ncharts = []')
    assert "e_312cb5" in cli("experiment e.toml --games 50 --json").json["report"]
    played.clear()
    cli("experiment e.toml --games 55")
    assert numbers(played) == list(range(50, 55))


def test_compared_games_that_grow_are_saved_and_those_in_its_way_are_refused(cli, folder, played):
    (folder / "bot.py").write_text(SWEEP)
    cli("run --games 5 --out hard.parquet")
    played.clear()
    grown, own = cli("compare hard.parquet bot.py:shoot --games 7 --out d --json").json[
        "strategies"
    ]
    assert [game for bot, game in played if bot == "density"] == [5, 6]
    assert len(pd.read_parquet(grown["path"])) == 7
    assert "would replace" in cli("compare --out d bot.py:shoot", own["path"], status=2).err


FAILS_LATE = """
import os
def shoot(view, rng):
    if not view.history:
        begun = len(os.listdir("begun"))
        if os.path.exists("stop") and begun >= int(open("stop").read()):
            raise RuntimeError("no more credit")
        os.mkdir(f"begun/{begun}")
    return divmod(int(view.open.argmax()), view.width)
"""


def fail_after(games, cli, folder, status=1, more=""):
    (folder / "bot.py").write_text(FAILS_LATE)
    (folder / "stop").write_text(str(games))
    shutil.rmtree(folder / "begun", ignore_errors=True)
    (folder / "begun").mkdir()
    return cli(f"run bot.py:shoot --games 60 --workers 1 --out games.parquet {more}", status=status)


def test_repeating_a_failed_command_keeps_its_games_for_reuse(cli, folder, played):
    assert "--reuse" in fail_after(50, cli, folder).err.partition("Error:")[2]
    [journal] = folder.glob("*.unfinished")
    kept, games = journal.read_bytes(), Journal(folder / "games.parquet", setup_of_bot()).games
    assert games > 5
    assert ".earlier-1.unfinished" in fail_after(5, cli, folder).err
    assert next(folder.glob("*.earlier-1.unfinished")).read_bytes() == kept
    played.clear()
    fail_after(99, cli, folder, status=0, more="--reuse")
    assert set(numbers(played)) == set(range(games, 60))  # its trial plays the last one twice
    assert not list(folder.glob("*.unfinished"))


def setup_of_bot():
    return Setup(Rules(), parse_strategy("bot.py:shoot", "sea-battle").bot)


@pytest.mark.slow
def test_a_journal_of_a_bot_that_has_changed_since_is_not_mixed_in(cli, folder):
    fail_after(50, cli, folder)
    (folder / "bot.py").write_text(
        FAILS_LATE.replace("view.open.argmax()", "view.open.ravel().nonzero()[0][-1]")
    )
    (folder / "stop").unlink()
    for more in ("--games 3", "--games 20 --reuse"):
        cli(f"run bot.py:shoot --workers 1 --out games.parquet {more}")
    assert pd.read_parquet("games.parquet").shots.equals(
        simulate(strategy="bot.py:shoot", games=20, workers=1).shots
    )
    assert len(list(folder.glob("*.earlier-1.unfinished"))) == 1


def test_force_keeps_what_cannot_be_played_again(cli, folder):
    (folder / "bot.py").write_text(SWEEP)
    cli("run bot.py:shoot --games 4 --out games.parquet")
    own = (folder / "games.parquet").read_bytes()
    for seed in (1, 2):
        cli("run --games 4 --out games.parquet --force --seed", seed)
    assert [path.read_bytes() for path in folder.glob("*.earlier-*")] == [own]


def test_a_column_that_the_user_added_is_kept(cli, folder):
    cli("run --games 2 --out games.parquet")
    noted = pq.read_table("games.parquet").append_column("note", [["mine", "too"]])
    pq.write_table(noted, "games.parquet")
    assert "was edited" in cli("run --games 3 --out games.parquet").err
    assert pd.read_parquet("games.earlier-1.parquet").note.tolist() == ["mine", "too"]
