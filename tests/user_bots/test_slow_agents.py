"""Async bots, the forms of an answer, and keeping every game that a slow bot has ended."""

import asyncio
import random
import threading
from collections import Counter

import numpy as np
import pytest

import simbattle
from simbattle import BotError, InputError, make_rules, simulate
from simbattle.runs.execution import trial
from tests.processes import finish, start, wait_until
from tests.user_bots.test_bot_kinds import play
from tests.user_bots.test_users_bots import write

SMALL = make_rules("classic", board="5x4", fleet="3,2")


def careless(view, rng):
    cells = np.flatnonzero(view.open)
    return cells[(rng.integers(99) + random.randrange(99) + np.random.randint(99)) % len(cells)]


async def waiting(view, rng):
    await asyncio.sleep(0)
    return careless(view, rng)


class Waiting:
    def __init__(self):
        self.shots = 0

    async def __call__(self, view, rng):
        assert len(view.history) == self.shots
        self.shots += 1
        return await waiting(view, rng)


def shots(bot, games=40, **options):
    return simulate(SMALL, bot, games, **options).shots.tolist()


@pytest.mark.parametrize("bot", [waiting, Waiting, f"{__name__}:Waiting"])
@pytest.mark.slow
def test_the_games_are_those_of_a_plain_bot_at_any_concurrency(bot, caplog):
    expected = shots(careless, workers=1)
    assert shots(bot, concurrency=7) == expected
    assert shots(bot, 9) == expected[:9]
    assert "doesn't repeat" not in caplog.text


def test_just_so_many_games_are_in_play_even_inside_a_running_loop():
    lock, asked, most = threading.Lock(), set(), []  # the lock keeps it in this process

    async def bot(view, rng):
        with lock:
            asked.add(id(rng)), most.append(len(asked))
        while max(most) < 8:
            await asyncio.sleep(0)
        asked.remove(id(rng))
        return view.open.argmax()

    async def notebook():
        return shots(bot, 9, concurrency=8, workers=2)

    random.seed(1)
    state = random.getstate()
    assert asyncio.run(notebook()) == shots(lambda view, rng: view.open.argmax(), 9)
    assert (max(most), random.getstate()) == (8, state)


def test_a_batched_bot_cannot_be_async():
    with pytest.raises(InputError, match="Leave the decorator out"):
        simbattle.batched(waiting)


def test_a_name_or_a_number_is_as_good_as_a_pair():
    def name(cell):
        return f"{'abcde'[cell % 5]}{cell // 5 + 1}"

    def firsts(views):
        return views.open.reshape(len(views), -1).argmax(axis=1)

    expected = play(lambda view, rng: divmod(view.open.argmax(), 5), SMALL)
    for bot in (
        lambda view, rng: view.open.argmax(),
        lambda view, rng: name(view.open.argmax()),
        simbattle.batched(lambda views, rng: firsts(views)),
        simbattle.batched(lambda views, rng: list(map(name, firsts(views)))),
        simbattle.compiled(lambda view, rng: view.open.argmax()),
    ):
        assert play(bot, SMALL) == expected


@pytest.mark.parametrize(
    ("answer", "kind"),
    [(True, "unreadable"), ("12", "unreadable"), (20, "off-board"), (-1, "off-board")],
)
def test_other_answers_are_refused(answer, kind):
    with pytest.raises(BotError) as caught:
        play(lambda view, rng: answer, SMALL)
    assert caught.value.kind == kind


def test_a_batched_bot_keeps_memory_under_its_games_numbers():
    memory = {}

    @simbattle.batched
    def bot(views, rng):
        orders = np.argsort(rng.random((len(views), 20)))
        for game, order, fired in zip(views.games, orders, views.history, strict=True):
            assert len(memory.setdefault(game, list(order))) == 20 - len(fired)
        return [memory[game].pop() for game in views.games]

    assert play(bot, SMALL, 600) == play(bot, SMALL, 600, [3, 597])
    assert len(memory) == 1200


@pytest.mark.parametrize("mishap", [ConnectionError, KeyboardInterrupt])
@pytest.mark.parametrize("kind", ["plain", "async", "batched"])
def test_reuse_repeats_only_the_games_that_were_in_play(folder, kind, mishap, monkeypatch):
    monkeypatch.setattr(trial, "FEWEST_GAMES", 99)
    calls, allowed, in_batch = [], [750], []

    def answer(open_cells):
        if len(calls) >= allowed[0]:
            raise mishap
        calls.append(20 - open_cells.sum())
        return open_cells.argmax()

    async def awaiting(view, rng):
        return answer(view.open)

    @simbattle.batched
    def many(views, rng):
        in_batch.append(len(views))
        return list(map(answer, views.open))

    bot = {"plain": lambda view, rng: answer(view.open), "async": awaiting, "batched": many}[kind]
    options = {"workers": 1, "out": "g.parquet", "concurrency": 8 if kind == "async" else 1}
    with pytest.raises(BotError if mishap is ConnectionError else mishap):
        simulate(SMALL, bot, 50, **options)
    in_play = {"plain": 1, "async": 8, "batched": min(set(in_batch) - {1}, default=0)}[kind]
    assert in_play < calls.count(0) - 10
    allowed[0] = 10**6
    resumed = simulate(SMALL, bot, 50, reuse=True, **options).shots.tolist()
    assert resumed == shots(lambda view, rng: view.open.argmax(), 50)
    assert 50 < calls.count(0) <= 50 + in_play


# It waits for ever in one game, while later ones end. Each game's first call makes a file,
# between two waits, so that the games before it have been handed over when it is stopped.
STUCK = """
import asyncio, os, tempfile, time
{first}def shoot(view, rng):
    if not view.history:
        {wait}sleep(0.5)
        tempfile.mkstemp(prefix=f"{{rng.integers(10**9)}}-", dir="begun")
        if len(os.listdir("begun")) >= 3 and os.path.exists("stick"):
            os.remove("stick")
            {wait}sleep(999)
        {wait}sleep(0.5)
    return view.open.argmax()
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "wait", "option"),
    [("async ", "await asyncio.", "--concurrency 2"), ("", "time.", "--workers 2")],
)
def test_ctrl_c_keeps_the_games_that_ended_out_of_turn(cli, folder, first, wait, option):
    write(folder, "bot.py", STUCK.format(first=first, wait=wait))
    write(folder, "stick", "")
    (begun := folder / "begun").mkdir()
    command = f"run bot.py:shoot --games 9 --no-adjust --out g.parquet --bot-timeout 500 {option}"
    process = start(command)
    wait_until(lambda: len(list(begun.iterdir())) >= 7)
    process.terminate()
    finish(process, status=130)
    cli(command, "--reuse")
    starts = Counter(path.name.partition("-")[0] for path in begun.iterdir())
    assert len(starts) == 9
    assert starts.total() <= 9 + 2
