"""A real scheduler and real workers, all on 127.0.0.1."""

import asyncio
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from distributed import Client

from simbattle import InputError, simulate
from simbattle.runs.execution import cluster
from tests.processes import ROOT, finish, journal_size, start, wait_until, write_pausing_bot

pytestmark = pytest.mark.slow


class LocalCluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        folder.mkdir()
        about = folder / "scheduler.json"
        self._start("scheduler", "--port", "0", "--scheduler-file", about)
        wait_until(lambda: about.exists() and about.read_text().endswith("}"))
        self.address = json.loads(about.read_text())["address"]

    def _start(self, kind, *options, **variables):
        local_only = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", f"distributed.cli.dask_{kind}", *local_only, *options]
        with (self.folder / f"{len(self.processes)}.log").open("w") as log:
            process = subprocess.Popen(
                command, cwd=self.folder, stderr=log, env=os.environ | variables
            )
        self.processes.append(process)
        return process

    def add_worker(self, **variables):
        log = self.folder / f"{len(self.processes)}.log"
        worker = self._start("worker", self.address, "--nthreads", "1", "--no-nanny", **variables)
        wait_until(lambda: "Registered to" in log.read_text())
        return worker


@pytest.fixture
def dask(folder):
    running = LocalCluster(folder / "elsewhere")
    yield running
    for process in running.processes:
        process.kill()
        process.wait()


def test_the_same_rows_as_in_one_process(dask):
    for _ in range(2):
        dask.add_worker()
    assert simulate(games=300_000, scheduler=dask.address).equals(
        simulate(games=300_000, workers=1)
    )


def test_the_same_rows_though_a_worker_is_killed(dask, folder):
    write_pausing_bot(folder)
    doomed = dask.add_worker()
    command = "run bot.py:shoot --games 99 --bot-timeout 500 --out games.parquet --scheduler"
    process = start(command, dask.address)
    wait_until((folder / "paused").exists)
    dask.add_worker()
    doomed.kill()
    doomed.wait()
    (folder / "pause").unlink()
    finish(process)
    assert pd.read_parquet("games.parquet").shots.equals(
        simulate(strategy="bot.py:shoot", games=99).shots
    )


def test_the_same_rows_though_a_worker_is_frozen(dask, folder, monkeypatch):
    monkeypatch.setattr(cluster, "FROZEN_SECONDS", 3)
    write_pausing_bot(folder)
    frozen = dask.add_worker()
    with ThreadPoolExecutor() as thread:
        options = {"strategy": "bot.py:shoot", "games": 40, "bot_timeout": 500}
        games = thread.submit(simulate, **options, scheduler=dask.address)
        wait_until((folder / "paused").exists)
        frozen.send_signal(signal.SIGSTOP)
        (folder / "pause").unlink()
        dask.add_worker()
        assert games.result(timeout=200).equals(simulate(**options))


@pytest.mark.parametrize("frozen", ["scheduler", "worker"])
@pytest.mark.parametrize("interrupted", [False, True])
def test_a_run_ends_though_the_cluster_is_frozen(dask, folder, frozen, interrupted):
    dask.add_worker()
    command = "run --games 900000000 --out games.parquet --scheduler"
    process = start(command, dask.address, "--scheduler-timeout", 999 if interrupted else 1)
    wait_until(lambda: journal_size(folder) > 10_000)
    dask.processes[frozen == "worker"].send_signal(signal.SIGSTOP)
    if interrupted:
        process.send_signal(signal.SIGINT)
    assert "repeat the command to go on" in finish(process, status=130 if interrupted else 1)[1]


def test_an_asynchronous_client_is_refused_with_a_way_that_works(dask):
    async def use():
        async with Client(dask.address, asynchronous=True, set_as_default=False) as client:
            with pytest.raises(InputError, match=r"asyncio\.to_thread"):
                simulate(games=5, scheduler=client)
            return await asyncio.to_thread(simulate, games=5, scheduler=client.scheduler.address)

    dask.add_worker()
    assert len(asyncio.run(use())) == 5


def test_a_lost_scheduler_ends_the_run_and_keeps_its_games(dask, folder):
    dask.add_worker()
    process = start("run --games 900000000 --out games.parquet --scheduler", dask.address)
    wait_until(lambda: journal_size(folder) > 10_000)
    dask.processes[0].kill()
    assert "repeat the command to go on" in finish(process, status=1)[1]
    assert journal_size(folder) > 10_000


def test_another_engine_version_is_refused(dask, cli, folder):
    other = folder / "other"
    shutil.copytree(ROOT / "simbattle", other / "simbattle", ignore=lambda *_: ["__pycache__"])
    with (other / "simbattle/version.py").open("a") as version:
        version.write("ENGINE_VERSION = 999\n")
    dask.add_worker(PYTHONPATH=str(other))
    assert "engine 999" in cli("run --scheduler", dask.address, status=2).err


def test_a_scheduler_without_workers(dask, cli):
    assert (
        "has no workers" in cli("run --scheduler-timeout 1 --scheduler", dask.address, status=1).err
    )


def test_work_is_submitted_before_there_is_a_worker_and_a_callers_client_stays_open(dask):
    with Client(dask.address, set_as_default=False) as client, ThreadPoolExecutor() as thread:
        games = thread.submit(simulate, games=300, scheduler=client)
        wait_until(
            lambda: client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))
        )
        dask.add_worker()
        assert games.result().equals(simulate(games=300))
        assert client.submit(abs, -1).result() == 1


def test_a_tls_fault_is_named(cli):
    assert "TLS failed" in cli("run --scheduler tls://127.0.0.1:1", status=2).err


def test_an_unreachable_scheduler(cli, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unheard.getsockname()[1]}"
        assert "no Dask scheduler answers" in cli("run --scheduler", address, status=2).err


def test_a_missing_extra(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "cluster extra" in cli("run --scheduler tcp://127.0.0.1:1", status=2).err
