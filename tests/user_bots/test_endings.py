"""How a bot's processes start and end."""

import os
import signal

import pytest

from simbattle import BotError, InputError, simulate
from simbattle.user_bots.processes import bot_process
from tests.processes import all_end, start, wait_until
from tests.runs.test_cluster import dask  # noqa: F401
from tests.user_bots.test_users_bots import FIRST_OPEN, PROGRAM, write

# Each leaves a helper that no longer descends from it, and writes its log only as it exits.
TIDY = """
import atexit, json, os, subprocess, sys, time
detached = f"open('helper {os.getpid()}', 'w').write(str(Popen(['sleep', '999']).pid))"
launcher = [sys.executable, "-c", f"from subprocess import Popen; {detached}"]
subprocess.run(launcher, start_new_session=True)
log = open(f"log {os.getpid()}", "w")
atexit.register(lambda: (time.sleep(0.8), log.write("bye"), log.close()))
def shoot(view, rng):
    open(f"playing {os.getpid()}", "w").close()
    return divmod(view.open.argmax(), 10)
if __name__ == "__main__":
    for message in map(json.loads, sys.stdin):
        if message["type"] == "turn":
            open(f"playing {os.getpid()}", "w").close()
            print(*divmod("".join(message["board"]).index("."), 10), flush=True)
        elif message["type"] == "end":
            log.write("end ")
"""
FORMS = pytest.mark.parametrize("bot", [PROGRAM, "program.py:shoot"], ids=["program", "python"])


def logs(folder):
    return [path.read_text() for path in folder.glob("log *")]


def helpers(folder):
    return [int(path.read_text()) for path in folder.glob("helper *") if path.stat().st_size]


@pytest.mark.slow
@FORMS
@pytest.mark.parametrize("where", ["here", "workers", "cluster"])
def test_a_bot_ends_by_itself_and_its_helpers_go(folder, request, bot, where):
    write(folder, "program.py", TIDY)
    options = {"workers": 2 if where == "workers" else 1}
    if where == "cluster":
        request.getfixturevalue("dask").add_worker()
        options = {"scheduler": request.getfixturevalue("dask").address}
    simulate("classic", bot, 9, **options)
    assert {log[-3:] for log in logs(folder)} == {"bye"}
    assert all_end(helpers(folder))
    if bot == PROGRAM:
        assert "".join(logs(folder)).count("end") == 9
        assert len(logs(folder)) <= options.get("workers", 1)


def test_the_trial_is_the_only_other_copy_and_has_ended_before_the_run(folder):
    code = """
        import json, sys
        print("start", file=open("log", "a"))
        for message in map(json.loads, sys.stdin):
            if message["type"] == "turn":
                print(*divmod("".join(message["board"]).index("."), 10), flush=True)
        print("stop", file=open("log", "a"))
        """
    write(folder, "program.py", code)
    simulate("classic", PROGRAM, 10, workers=1)
    assert (folder / "log").read_text().split() == ["start", "stop"] * 2


@pytest.mark.slow
@FORMS
@pytest.mark.parametrize(("ending", "workers"), [(signal.SIGINT, 2), (signal.SIGKILL, 1)])
def test_a_bot_ends_by_itself_however_the_command_ends(folder, bot, ending, workers):
    write(
        folder,
        "program.py",
        TIDY.replace("    return divmod", "    time.sleep(0.3); return divmod"),
    )
    slowly = (folder / "program.py").read_text().replace("print(*", "time.sleep(0.3); print(*")
    write(folder, "program.py", slowly)
    process = start("run --rules classic --games 9 --workers", workers, "--strategy", bot)
    wait_until(lambda: len(list(folder.glob("playing *"))) == workers)
    os.killpg(process.pid, ending)
    process.communicate(timeout=60)
    assert all_end(helpers(folder))
    assert {log[-3:] for log in logs(folder)} == {"bye"}


@pytest.mark.slow
def test_a_bot_that_is_still_starting_on_a_worker_leaves_nothing_behind(folder):
    write(
        folder,
        "program.py",
        f"{TIDY}\nif 'numba' in sys.modules: open('late', 'w'), time.sleep(999)",
    )
    process = start("run program.py:shoot --games 9 --workers 2 --bot-timeout 500")
    wait_until((folder / "late").exists)
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=60)
    assert all_end(helpers(folder))


@pytest.mark.slow
def test_a_killed_client_leaves_no_bot_on_a_cluster(dask, folder):  # noqa: F811
    code = "import os, time\ninput()\nos.mkdir(f'pid{os.getpid()}')\ntime.sleep(999)"
    write(folder, "program.py", code)
    worker = dask.add_worker()
    with start("run --games 9 --bot-timeout 500 --scheduler", dask.address, PROGRAM) as process:
        wait_until(lambda: list(folder.glob("pid*")))
        process.kill()
    assert all_end([int(path.name[3:]) for path in folder.glob("pid*")])
    assert len(simulate(games=5, scheduler=dask.address)) == 5
    assert len(list(folder.glob("pid*"))) == 1
    assert worker.poll() is None


@pytest.mark.parametrize(
    ("deed", "cause"), [("time.sleep(999)", "no answer in 1 s"), ("exit(3)", "status 3")]
)
def test_a_child_that_cannot_be_found_holds_nothing_up(folder, deed, cause):
    code = f"""
        import os, subprocess, time
        input()
        hidden = ["/bin/sh", "-c", "sleep 999 & echo $! > pid"]
        subprocess.run(hidden, env={{"PATH": os.environ["PATH"]}}, start_new_session=True)
        {deed}
        """
    write(folder, "program.py", code)
    try:
        with pytest.raises(BotError, match=cause):
            simulate("classic", PROGRAM, 1, bot_timeout=1 if "sleep" in deed else 100)
    finally:
        os.kill(int((folder / "pid").read_text()), signal.SIGKILL)


@pytest.mark.slow
@pytest.mark.parametrize("bot", [PROGRAM, "program.py:shoot", "program.py:Batched"])
def test_starting_up_is_not_part_of_an_answer(folder, bot):
    code = f"""
        import json, sys, time
        time.sleep(2)
        if __name__ == "__main__":
            for message in map(json.loads, sys.stdin):
                if message["type"] == "turn":
                    print(*divmod("".join(message["board"]).index("."), 10), flush=True)
            sys.exit()
        import numpy as np, simbattle
        def shoot(view, rng): return {FIRST_OPEN}
        @simbattle.batched
        class Batched:
            def __init__(self): time.sleep(2)
            def __call__(self, views, rng): return [np.argwhere(each)[0] for each in views.open]
        """
    write(folder, "program.py", code)
    assert len(simulate("classic", bot, 1, bot_timeout=1)) == 1


@FORMS
def test_a_bot_that_never_starts(folder, bot, monkeypatch):
    monkeypatch.setattr(bot_process, "START_SECONDS", 1)
    write(folder, "program.py", "import time; time.sleep(999)")
    with pytest.raises((BotError, InputError), match="wasn't ready after 1 s"):
        simulate("classic", bot, 1, bot_timeout=0.5)
