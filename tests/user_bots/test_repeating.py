"""Equal bots play equal games in every process, and a bot that doesn't is found out."""

import os
import random
import subprocess
import sys
import threading

import numba
import numpy as np
import pytest

from simbattle import simulate
from tests.runs.test_cluster import dask  # noqa: F401
from tests.user_bots.test_users_bots import PROGRAM, write

SET_BOT = """
class Bot:
    def __init__(self):
        self.left = {f"{row} {column}" for row in range(10) for column in range(10)}

    def __call__(self, view, rng):
        while not view.open[cell := tuple(map(int, self.left.pop().split()))]:
            pass
        return cell
"""
SET_PROGRAM = """
import json, sys
for message in map(json.loads, sys.stdin):
    if message["type"] == "game":
        left = {f"{row} {column}" for row in range(10) for column in range(10)}
    elif message["type"] == "turn":
        print(left.pop(), flush=True)
"""
IN_ORDER = """
import random, numpy as np
{first}
def shoot(view, rng):
    if not view.history:
        {each_game}
    return next(divmod(cell, 10) for cell in order if view.open.flat[cell])
"""
WARNING = "doesn't repeat its games"


def set_bot():
    exec(SET_BOT, names := {"__name__": "a notebook"})
    return names["Bot"]


def shots(strategy, games=12, **options):
    return simulate("classic", strategy, games, **options).shots.tolist()


def test_a_set_has_one_order_in_every_process(cli, folder, monkeypatch, caplog):
    write(folder, "bot.py", SET_BOT)
    write(folder, "program.py", SET_PROGRAM)
    monkeypatch.setenv("PYTHONHASHSEED", "random")
    games = shots("bot.py:Bot")
    assert shots(PROGRAM) == games
    assert WARNING not in caplog.text
    assert cli("replay bot.py:Bot --rules classic --game 7 --json").json["shots"] == games[7]


@pytest.mark.slow
def test_and_on_any_workers(dask, folder):  # noqa: F811
    write(folder, "bot.py", SET_BOT)
    write(folder, "program.py", SET_PROGRAM)
    dask.add_worker(PYTHONHASHSEED="6640")  # as Dask's nannies set it
    games = shots("bot.py:Bot", 6)
    for bot in "bot.py:Bot", PROGRAM, set_bot():
        assert shots(bot, 6, workers=2) == shots(bot, 6, scheduler=dask.address) == games


@pytest.mark.parametrize(
    ("first", "each_game", "repeats"),
    [
        ("order = np.random.permutation(100)", "random.shuffle([1, 2])", True),
        ("order = np.random.default_rng().permutation(100)", "pass", False),
        ("order = [0] * 100", "order[:] = np.random.default_rng().permutation(100)", False),
        ("order = list(range(100))", "order.append(order.pop(0))", False),
    ],
)
@pytest.mark.slow
def test_a_bot_that_does_not_repeat_is_found_out(cli, folder, first, each_game, repeats):
    write(folder, "bot.py", IN_ORDER.format(first=first, each_game=each_game))
    assert (WARNING not in cli("run bot.py:shoot --rules classic --games 12").err) == repeats


def test_a_check_says_why_it_can_never_pass(cli, folder):
    unseeded = SET_PROGRAM.replace("left = {", "left = {' ' * random.randrange(99) + ")
    write(folder, "program.py", f"import random{unseeded}")
    study = f'rules = "classic"\ngames = 12\nstrategies = ["{PROGRAM}"]'
    write(folder, "study.toml", study)
    assert WARNING in cli("experiment study.toml").err
    assert WARNING in cli("experiment study.toml --check", status=1).err


@pytest.mark.slow
def test_a_set_in_the_callers_own_process_is_found_out(folder):
    write(folder, "script.py", f"import simbattle{SET_BOT}simbattle.run(Bot, games=12)")
    for hash_seed, repeats in ("1", False), ("0", True):
        variables = os.environ | {"PYTHONHASHSEED": hash_seed}
        done = subprocess.run(
            [sys.executable, "script.py"], env=variables, capture_output=True, text=True, check=True
        )
        assert ("sort that first" not in done.stderr) == repeats


@pytest.mark.parametrize("games", [9, 10, 60, 300])
def test_the_trial_costs_few_calls(games, caplog):
    lock, calls = threading.Lock(), []  # the lock keeps every call in this process

    def paid(view, rng):
        with lock:
            calls.append(None)
        return divmod(view.open.argmax(), 10)

    extra = -sum(shots(paid, games, workers=1)) + len(calls)
    assert (extra > 0) == (games >= 10)
    assert extra < 0.015 * len(calls)
    calls.clear()
    assert sum(shots(paid, games, workers=1)) == len(calls)  # it has passed already
    assert WARNING not in caplog.text


def test_the_trial_of_a_batched_bot_costs_few_calls(folder):
    code = """
        import numpy as np, simbattle
        @simbattle.batched
        def shoot(views, rng):
            open("rows", "a").write("." * len(views))
            return [np.argwhere(each)[0] for each in views.open]
        """
    write(folder, "bot.py", code)
    assert sum(shots("bot.py:shoot", 20)) + 10 == len((folder / "rows").read_text())


def test_numbas_generators_are_seeded_for_a_plain_bot():
    pick = numba.njit(lambda count: (np.random.randint(count) + random.randrange(count)) % count)

    def bot(view, rng):
        cells = np.argwhere(view.open)
        return cells[pick(len(cells))]

    games = shots(bot, 8)
    assert shots(bot, 8) == games
    assert len(set(games)) > 1
