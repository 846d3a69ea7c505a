"""Users' bots in processes of their own: names, options, the protocol, travel and endings."""

import json
import os
import pickle
import shlex
import shutil
import signal
from contextlib import closing

import numpy as np
import pytest

import simbattle
from simbattle import BotError, InputError, Rules, simulate
from simbattle.user_bots.forms.program import split_command
from simbattle.user_bots.parsing import parse_strategy
from tests import arbitrary
from tests.processes import all_end, start, wait_until
from tests.runs.test_cluster import dask  # noqa: F401
from tests.user_bots.test_users_bots import EXAMPLES, FIRST_OPEN, PROGRAM, write

CLASSIC = Rules("classic")
ROW_BY_ROW = """
import json, sys
for line in sys.stdin:
    open("lines", "a").write(line)
    if (message := json.loads(line))["type"] == "turn":
        print(*divmod("".join(message["board"]).index("."), 10), flush=True)
"""


def bot_of(given, folder=".", timeout=10):
    return parse_strategy(given, "classic", str(folder), timeout).bot


def shots(bot, games=3, log=None):
    with closing(bot.player(CLASSIC)) as player:
        return player.play(0, 0, arbitrary.fleets(CLASSIC, 0, games), log).shots.tolist()


def row_by_row(games=3):
    return shots(bot_of(lambda view, rng: divmod(view.open.argmax(), 10)), games)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["batched", "compiled"])
def test_the_fast_examples_beat_random_fire_and_repeat_on_any_workers(name, monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    alone, shared = (simulate(strategy=f"{name}.py:shoot", games=900, workers=n) for n in (1, 2))
    assert alone.equals(shared)
    assert alone.shots.mean() < 70


def test_options_reach_a_class_in_a_module(folder):
    code = f"""
        class Bot:
            def __init__(self, depth, greedy=False, **more):
                assert repr((depth, greedy, more)) == "(3, True, {{'rate': 0.5, 'net': 'A:b.py'}})"

            def __call__(self, view, rng):
                return {FIRST_OPEN}
        """
    write(folder, "team/bots.py", code)
    bot = bot_of("team.bots:Bot:depth=1,greedy=True,rate=5e-1,net=A:b.py").with_option("depth", 3)
    assert bot == bot_of(bot.spec)
    assert shots(bot) == row_by_row()


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("tunable.py:shoot:patiance=1", "Did you mean 'patience'"),
        ("bot.py:shoot:depth=2", "takes no options"),
        ("bot.py:shoot:2", "can't be an option"),
        ("json.nothing:shoot", "No module named 'json.nothing'"),
        ("no.such:shoot", "module that can be imported"),
    ],
)
def test_a_wrong_name_or_option_is_bad_input(spec, message):
    with pytest.raises(InputError, match=message):
        bot_of(spec, EXAMPLES).check(CLASSIC)


def test_only_the_named_braces_of_a_command_are_filled():
    bot = bot_of("exec:awk '{print}' {depth} --also={depth} {width}")
    filled = bot.with_option("depth", 2).with_option("depth", 0.5)
    assert filled.spec == "exec:awk '{print}' 0.5 --also=0.5 {width}"
    with pytest.raises(InputError, match=r"Write \{height\} where"):
        bot.with_option("height", 2)


def test_a_windows_path_loses_its_quotes_and_keeps_its_backslashes():
    command = r'"C:\Program Files\node.exe" bots\a.js'
    assert split_command(command, on_windows=True) == [r"C:\Program Files\node.exe", r"bots\a.js"]


@pytest.mark.parametrize("preset", ["sea-battle-touching", "hasbro", "classic"])
def test_a_program_is_told_the_end_of_each_game_and_the_names_of_ships(folder, preset):
    write(folder, "program.py", ROW_BY_ROW)
    played = simulate(preset, PROGRAM, 2, workers=1).shots.tolist()
    messages = [json.loads(line) for line in (folder / "lines").read_text().splitlines()]
    expected = [kind for count in played for kind in ["game", *["turn"] * count, "end"]]
    assert [message["type"] for message in messages] == expected
    end = messages[-1]
    assert (end["shots"], end["afloat"], end["last"]["result"]) == (played[1], [], "sunk")
    told = [message["last"] for message in messages[2 : played[0] + 2]]
    sunk = {(last["name"], last["length"]) for last in told if last["result"] == "sunk"}
    rules = Rules(preset)
    assert sunk == set(zip(rules.ship_names or [None] * 5, rules.fleet, strict=True))


def test_python_bots_travel_but_a_program_must_be_there_already(folder):
    write(folder, "home/bot.py", f"def shoot(view, rng): return {FIRST_OPEN}")
    write(folder, "home/program.py", ROW_BY_ROW)
    function = simbattle.batched(lambda views, rng: [np.argwhere(one)[0] for one in views.open])
    sent = [bot_of(each, "home").portable() for each in ("bot.py:shoot", function, PROGRAM)]
    in_file, live, program = pickle.loads(pickle.dumps(sent))
    shutil.rmtree(folder / "home")
    assert shots(in_file) == shots(live) == row_by_row()
    with pytest.raises(InputError, match=r"a worker lacks program\.py"):
        shots(program)
    write(folder, "program.py", ROW_BY_ROW)
    assert shots(program) == row_by_row()


@pytest.mark.slow
def test_on_a_cluster(dask, folder):  # noqa: F811
    dask.add_worker()
    shutil.copy(EXAMPLES / "bot.py", folder)
    for bot in "bot.py:shoot", lambda view, rng: rng.choice(np.argwhere(view.open)):
        there = simulate("classic", bot, 9, scheduler=dask.address)
        assert there.equals(simulate("classic", bot, 9, workers=1))
    with pytest.raises(InputError, match="can't start 'no-such-program'"):
        simulate("classic", "exec:no-such-program", 9, scheduler=dask.address)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "deed", "cause"),
    [
        ("batched", "os._exit(7)", "exited with status 7"),
        ("batched", "time.sleep(999)", "no answer in 2 s"),
        ("compiled", "while rng.random() < 2: view.memory[0] += 1", "no answer in 2 s"),
        ("compiled", "abort()", "exited with status -6"),
        ("compiled", "return 3, 10", "(3, 10) is off the 10x10 board"),
    ],
)
def test_a_fast_bot_that_fails_is_reported_with_its_game_and_shots(folder, kind, deed, cause):
    answer = "[np.argwhere(o)[0] for o in view.open]" if kind == "batched" else FIRST_OPEN
    code = f"""
        import ctypes, os, time, numpy as np, simbattle
        abort = ctypes.CFUNCTYPE(None)(("abort", ctypes.CDLL(None)))
        @simbattle.{kind}
        def bad(view, rng):
            if view.hits[..., :1, 3].any():
                {deed}
            return {answer}
        """
    write(folder, "bot.py", code)
    layouts = map(arbitrary.tables_for(CLASSIC).layout, arbitrary.fleets(CLASSIC, 0, 60))
    game = [any((0, 3) in ship.cells for ship in each) for each in layouts].index(True)
    log = np.zeros((60, 100), np.int16)
    with pytest.raises(BotError) as caught:
        shots(bot_of("bot.py:bad", timeout=2), 60, log)
    assert (caught.value.game, caught.value.shot) == (game, 5)
    assert cause in caught.value.cause
    assert log[game, :4].tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("strategy", "code"),
    [
        ("bot.py:bad", "def bad(view, rng): return 0, 0"),
        (PROGRAM.replace("program", "bot"), "while True: input(); print('A1', flush=True)"),
        ("bot.py:bad", "open('weights.txt')\ndef bad(view, rng): return 0, 0"),
    ],
)
def test_the_hint_for_a_bot_in_another_folder(cli, folder, strategy, code):
    write(folder, "my study/bot.py", code)
    write(folder, "my study/weights.txt", "")
    write(folder, "my study/e.toml", f"games = 3\nstrategies = [{json.dumps(strategy)}]")
    message, hint = cli("experiment", "my study/e.toml", status=1).err.strip().split("\n")[:2]
    words = shlex.split(hint.partition("game: ")[2])
    assert words[0] == "simbattle"
    assert message in cli(*words[1:], status=1).err


@pytest.mark.parametrize("workers", [1, pytest.param(2, marks=pytest.mark.slow)])
@pytest.mark.slow
def test_a_stuck_program_does_not_outlive_a_killed_command_or_worker(folder, workers):
    code = """
        import os, subprocess, time
        input()
        child = subprocess.Popen(["sleep", "999"], start_new_session=True)
        os.mkdir(f"pids {os.getppid()} {os.getpid()} {child.pid}")
        time.sleep(999)
        """
    write(folder, "program.py", code)
    with start(
        "run --games 9 --bot-timeout 500 --workers", workers, "--strategy", PROGRAM
    ) as process:
        found = wait_until(lambda: list(folder.glob("pids*")))
        parent, *stuck = map(int, found[0].name.split()[1:])
        os.kill(parent, signal.SIGKILL)
        assert all_end(stuck)
        process.communicate(timeout=60)
