import shlex
import shutil
import sys
import textwrap

import pandas as pd
import pytest

from simbattle import simulate
from tests.processes import (
    ROOT,
    all_end,
    finish,
    journal_size,
    start,
    wait_until,
    write_pausing_bot,
)

EXAMPLES = ROOT / "docs/examples"
FIRST_OPEN = "divmod(int(view.open.argmax()), view.width)"
PROGRAM = f"exec:{shlex.quote(sys.executable)} program.py"


def write(folder, name, code):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(textwrap.dedent(code))


@pytest.mark.parametrize("spec", ["bot.py:shoot", "exec:node bot.js"])
@pytest.mark.slow
def test_the_examples_beat_random_fire_and_repeat_on_any_workers(spec, monkeypatch):
    if "node" in spec and not shutil.which("node"):
        pytest.skip("Node is not installed")
    monkeypatch.chdir(EXAMPLES)
    alone, shared = (simulate(strategy=spec, games=60, workers=n) for n in (1, 2))
    pd.testing.assert_frame_equal(alone, shared)
    assert alone.shots.mean() < 70
    assert not alone.shots.equals(simulate(strategy=spec, games=60, seed=1).shots)


def test_a_bot_meets_the_same_fleets_under_the_same_referee(cli, folder):
    write(folder, "bot.py", f"def scan(view, rng): return {FIRST_OPEN}")
    own, built_in = (
        cli(f"replay --strategy {s} --rules classic --game 4 --json").json
        for s in ("bot.py:scan", "hard")
    )
    assert own["fleet"] == built_in["fleet"]
    last_ends = [ship.split("-")[1] for ship in own["fleet"]]
    assert own["shots"] == max((int(end[1:]) - 1) * 10 + ord(end[0]) - 64 for end in last_ends)


def test_the_view_tells_all_that_a_player_knows_and_is_read_only(folder):
    write(
        folder,
        "bot.py",
        f"""
        from dataclasses import dataclass

        @dataclass
        class Checker:
            shots: int = 0

            def __call__(self, view, rng):
                assert len(view.history) == self.shots  # so each game has a new instance
                self.shots += 1
                assert view.open.shape == (7, 9) and view.open.dtype == bool
                assert not view.open.flags.writeable
                assert (view.open * 1 + view.water + view.unresolved + view.sunk == 1).all()
                assert view.sunk.sum() == sum(view.rules.fleet) - sum(view.afloat)
                assert ((view.numbers >= 0) == view.water).all()
                for shot in view.history:
                    assert view.hits[shot.cell] == (shot.result != "miss")
                    assert shot.number is None or view.numbers[shot.cell] == shot.number
                    assert not shot.ship or all(view.sunk[cell] for cell in shot.ship.cells)
                return {FIRST_OPEN}
        """,
    )
    games = simulate("battlesweeper", "bot.py:Checker", 5, board="9x7", fleet="3,2,1")
    assert len(games) == 5


@pytest.mark.parametrize(
    ("deed", "cause"),
    [
        ("1 / 0", "shot 4: it raised ZeroDivisionError at line 10 of bot.py"),
        ("sys.exit(0)", "it exited at line 10"),
        ("os._exit(7)", "exited with status 7"),
        ("time.sleep(1000)", "no answer in 2 s"),
        ("return 'B seven'", "returned 'B seven'"),
        ("return 1.5, 2", "whole numbers"),
        ("return -1, 0", "off the 10x10 board"),
        ("return 0, 0", "shot 4: A1 is closed"),
    ],
)
@pytest.mark.slow
def test_a_failing_python_bot_stops_the_run(cli, folder, deed, cause):
    write(
        folder,
        "bot.py",
        f"""
        import os, subprocess, sys, time
        games = 0
        def bad(view, rng):
            global games
            games += not view.history
            if games == 2 and len(view.history) == 3:
                child = subprocess.Popen(["sleep", "999"])
                open("pids", "w").write(f"{{os.getpid()}} {{child.pid}}")
                {deed}
            return {FIRST_OPEN}
        """,
    )
    error = cli("run --strategy bot.py:bad --games 5 --bot-timeout 2 --out g.parquet", status=1).err
    assert "game 1, shot 4" in error
    assert cause in error
    assert not (folder / "g.parquet").exists()
    assert all_end(map(int, (folder / "pids").read_text().split()))


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("print('hello')", "answered 'hello'"),
        ("print('Z99')", "Z99 is off the board"),
        ("print('x' * 10**7)", "not a cell"),
        ("raise SystemExit(3)", "exited with status 3"),
        ("import time; input(); time.sleep(1000)", "no answer"),
    ],
)
@pytest.mark.slow
def test_a_failing_program_stops_the_run(cli, folder, code, cause):
    write(folder, "program.py", code)
    error = cli("run --games 5 --bot-timeout 2 --strategy", PROGRAM, status=1).err
    assert "game 0, shot 1" in error
    assert cause in error


@pytest.mark.slow
def test_a_failure_in_a_worker_gives_a_replay_command_that_works(cli, folder):
    write(
        folder,
        "my bot.py",
        f"""
        import os
        def bad(view, rng):
            open("pids", "a").write(f"{{os.getpid()}} ") if not view.history else None
            assert rng.random() > 0.002
            return {FIRST_OPEN}
        """,
    )
    command = "run --board 9x8 --touching --seed 5 --games 500 --workers 2 --strategy"
    _, error = finish(start(command, "my bot.py:bad"), status=1)
    assert all_end(set(map(int, (folder / "pids").read_text().split())))
    message, kept, hint = error.strip().split("\n")[-3:]
    assert message.endswith("it raised AssertionError at line 5 of my bot.py.")
    assert "--reuse" in kept
    replayed = cli(*shlex.split(hint.partition("simbattle ")[2]), status=1)
    assert message in replayed.err
    assert "The bot failed after" in replayed.out


def test_a_bots_printing_does_not_spoil_json(folder):
    code = f"import os\nprint('hi')\ndef f(view, rng):\n os.write(1, b'x'); return {FIRST_OPEN}"
    write(folder, "bot.py", code)
    out, error = finish(start("run --strategy bot.py:f --games 3 --json"))
    assert out.startswith("{")
    assert "hi" in error


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("missing.py:f", "no file missing.py"),
        ("bot.py", "bot.py:shoot"),
        ("bot", "bot.py:shoot"),
        ("bot.py:shot", "Did you mean 'shoot'"),
        ("broken.py:f", "SyntaxError"),
        ("exec:no-such-program", "can't start"),
        ("exec:", "give the command"),
        ("exec:./broken.py", "first line must name its interpreter"),
    ],
)
def test_a_bot_that_cannot_load_is_bad_input(cli, folder, spec, message):
    shutil.copy(EXAMPLES / "bot.py", folder)
    write(folder, "broken.py", "def f(:")
    (folder / "broken.py").chmod(0o755)
    assert message in cli("run --strategy", spec, status=2).err


def test_an_edited_bot_is_played_again_unless_the_user_asks(cli, folder):
    command = "run --strategy bot.py:shoot --games 20 --json"
    shutil.copy(EXAMPLES / "bot.py", folder)
    before = cli(command).json
    write(folder, "bot.py", f"def shoot(view, rng): return {FIRST_OPEN}")
    assert cli(command, "--reuse").json == before
    assert (
        "has changed" in cli("replay", before["path"], "--strategy", "bot.py:shoot", status=1).err
    )
    assert cli(command).json["mean"] != before["mean"]


@pytest.mark.slow
def test_reuse_goes_on_with_the_newer_unfinished_run(cli, folder):
    command = "run --strategy bot.py:shoot --games 30 --workers 1 --out g.parquet --json"
    shutil.copy(EXAMPLES / "bot.py", folder)
    cli(command)
    write_pausing_bot(folder)
    process = start(command, "--bot-timeout", 500)
    wait_until(lambda: journal_size(folder) and (folder / "paused").exists())
    process.terminate()
    assert "with --reuse" in finish(process, status=130)[1]
    (folder / "pause").unlink()
    resumed = cli(command, "--reuse")
    assert "Going on from 1 finished game" in resumed.err
    assert resumed.json["mean"] == simulate(strategy="bot.py:shoot", games=30).shots.mean()


def test_a_neighbour_named_like_a_standard_module_does_no_harm(folder):
    shutil.copy(EXAMPLES / "bot.py", folder / "random.py")
    assert len(simulate(strategy="random.py:shoot", games=2)) == 2


def test_saved_shots_stand_in_for_the_bot(cli, folder):
    shutil.copy(EXAMPLES / "bot.py", folder)
    cli("run --strategy bot.py:shoot --games 3 --out g.parquet")
    played = cli("replay --strategy bot.py:shoot --game 2 --json").json
    (folder / "bot.py").unlink()
    assert cli("replay g.parquet --game 2 --json").json == played


def test_a_saved_file_cannot_start_a_bot_by_itself(cli, folder):
    shutil.copy(EXAMPLES / "bot.py", folder)
    [without_shots] = ROOT.glob("tests/samples/local-1/*bot-py*")
    assert "--strategy bot.py:shoot" in cli("replay", without_shots, status=2).err


def test_two_bots_with_one_name_stay_apart(cli, folder):
    write(folder, "a/bot.py", (EXAMPLES / "bot.py").read_text())
    write(folder, "a-bot.py", f"def shoot(view, rng): return {FIRST_OPEN}")
    first, second = cli("compare a/bot.py:shoot a-bot.py:shoot --games 20 --json").json[
        "strategies"
    ]
    assert first["path"] != second["path"]
    assert first["mean"] != second["mean"]


@pytest.mark.slow
@pytest.mark.parametrize("bot", ["copy.py:shoot", PROGRAM])
def test_workers_ignore_the_folders_modules_but_a_program_does_not(folder, bot):
    shutil.copy(EXAMPLES / "bot.py", folder / "copy.py")
    write(folder, "neighbour.py", "WIDTH = 10")
    code = """
        import json, sys, neighbour
        for message in map(json.loads, sys.stdin):
            if message["type"] == "turn":
                print(*divmod("".join(message["board"]).index("."), neighbour.WIDTH), flush=True)
        """
    write(folder, "program.py", code)
    assert len(simulate(strategy=bot, games=4, workers=2)) == 4
