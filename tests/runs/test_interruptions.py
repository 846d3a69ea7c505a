"""Nothing is lost, shown with real processes."""

import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import psutil
import pytest

from simbattle import Rules, simulate
from simbattle.bots.built_in import BuiltIn
from simbattle.runs.batches import Batch, Stretch
from simbattle.runs.execution import workers as scheduling
from simbattle.runs.execution.pool import Pool
from simbattle.runs.setup import Setup
from simbattle.runs.storage.journal import Journal
from tests.processes import (
    SIMBATTLE,
    all_end,
    finish,
    journal_size,
    start,
    wait_until,
    write_pausing_bot,
)

pytestmark = pytest.mark.slow
GAMES = 1_100_000  # more than one row group
COMMAND = f"run --strategy hard --games {GAMES} --out games.parquet"


@pytest.fixture(scope="module")
def unbroken():
    return simulate(games=GAMES, workers=1)


def under_way(folder, workers):
    """A run that is too long to finish first."""
    process = start(COMMAND, "--games", 10**11, "--workers", workers)
    wait_until(lambda: journal_size(folder) > 20_000)
    return process, psutil.Process(process.pid).children(recursive=True)


def check_resumes(folder, unbroken):
    assert not (folder / "games.parquet").exists()
    games = max(GAMES, journal_in(folder).games + 1)
    _, messages = finish(start(COMMAND, "--games", games, "--workers", 1))
    assert "Going on from" in messages
    assert pd.read_parquet(folder / "games.parquet").head(GAMES).equals(unbroken)
    assert [path.name for path in folder.iterdir()] == ["games.parquet"]


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c(folder, unbroken, workers):
    process, children = under_way(folder, workers)
    os.killpg(process.pid, signal.SIGINT)
    _, messages = finish(process, status=130)
    assert "leaked" not in messages
    assert all_end([child.pid for child in children])
    check_resumes(folder, unbroken)


def test_kill_9(folder, unbroken):
    process, children = under_way(folder, workers=2)
    process.kill()
    assert all_end([child.pid for child in children])
    process.communicate()
    check_resumes(folder, unbroken)


def test_a_dead_worker(folder, unbroken):
    process, children = under_way(folder, workers=2)
    next(child for child in children if "popen_loky" in " ".join(child.cmdline())).kill()
    assert "worker process died" in finish(process, status=1)[1]
    assert all_end([child.pid for child in children])
    check_resumes(folder, unbroken)


def journal_in(folder):
    return Journal(folder / "games.parquet", Setup(Rules(), BuiltIn("density")))


@pytest.mark.parametrize("stage", ["playing", "saving"])
def test_a_full_disk(folder, unbroken, stage):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_001, 300_001))

    if stage == "saving":
        journal_in(folder).add(Stretch(0, Batch(unbroken.shots.to_numpy())))
    assert "can't write" in finish(start(COMMAND, "--workers", 1, preexec_fn=limit), status=1)[1]
    check_resumes(folder, unbroken)


def test_two_runs_at_one_output(folder):
    write_pausing_bot(folder)
    command = "run bot.py:shoot --games 9 --bot-timeout 500 --reuse --out games.parquet"
    first = start(command)
    wait_until((folder / "paused").exists)
    same, other = start(command), start(command, "--seed", 1)
    assert all("Waiting for another simbattle" in each.stderr.readline() for each in (same, other))
    (folder / "pause").unlink()
    assert finish(first)[0] == finish(same)[0]
    assert "other games" in finish(other, status=2)[1]
    assert pd.read_parquet("games.parquet").shots.equals(
        simulate(strategy="bot.py:shoot", games=9).shots
    )


@pytest.mark.parametrize(
    ("ending", "workers"), [(signal.SIGINT, 2), (signal.SIGHUP, 1), (signal.SIGKILL, 1)]
)
def test_a_bot_that_hangs_does_not_outlive_the_command(folder, ending, workers):
    code = "import os\ndef f(view, rng):\n os.mkdir(f'pid{os.getpid()}')\n while True: pass"
    (folder / "bot.py").write_text(code)
    process = start("run --strategy bot.py:f --games 9 --bot-timeout 500 --workers", workers)
    wait_until(lambda: list(folder.glob("pid*")))
    os.killpg(process.pid, ending)
    finish(process, status=-ending if ending == signal.SIGKILL else 130)
    assert all_end([int(path.name[3:]) for path in folder.glob("pid*")])


def test_a_long_run_moves_to_workers_midway_and_gives_the_same_rows(unbroken, monkeypatch):
    submitted, submit = [], Pool.submit
    monkeypatch.setattr(
        Pool, "submit", lambda pool, chunk: submitted.append(chunk.start) or submit(pool, chunk)
    )
    monkeypatch.setattr(scheduling, "usable_cores", lambda: 2)
    monkeypatch.setattr(scheduling, "_WORTH_A_POOL_SECONDS", 0)
    assert simulate(games=GAMES).equals(unbroken)
    assert 0 < min(submitted) < GAMES


@pytest.mark.parametrize("refusal", ["ENOSYS", "ENOLCK"])
def test_a_file_system_without_flock(folder, refusal):
    code = f"""
import errno, fcntl, simbattle
def refuse(*_): raise OSError(errno.{refusal}, "no flock here")
fcntl.flock = refuse
for games in (5, 9): simbattle.run(games=games, out="games.parquet")
"""
    subprocess.run([sys.executable, "-c", code], check=True, timeout=120)
    assert [path.name for path in folder.iterdir()] == ["games.parquet"]


def test_results_for_a_full_disk(folder):
    for command in ("list", "--help", "odds --board 3 --fleet 2"):
        with Path("/dev/full").open("w") as full:
            done = subprocess.run(
                [*SIMBATTLE, *command.split()], stdout=full, stderr=subprocess.PIPE, text=True
            )
        assert (done.returncode, done.stderr.split("\n")[-2:]) == (
            1,
            ["Error: can't write the results: No space left on device.", ""],
        )


def test_a_damaged_journal_keeps_what_came_before(folder, unbroken):
    journal = journal_in(folder)
    for start_game in (0, 10, 20):
        journal.add(Stretch(start_game, Batch(unbroken.shots.to_numpy()[start_game:][:10])))
    content = bytearray(journal.path.read_bytes())
    content[-60] ^= 1  # in the second record
    journal.path.write_bytes(content)
    assert journal_in(folder).games == 10


def test_workers_from_a_script_without_a_main_guard(folder):
    (folder / "script.py").write_text("import simbattle\nprint(len(simbattle.simulate(workers=2)))")
    assert subprocess.check_output([sys.executable, "script.py"], text=True) == "20000\n"
