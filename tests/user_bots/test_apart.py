"""A referee apart from the bot: the same games, no fleet in its process, and its own folder."""

import pytest

from simbattle import make_rules
from simbattle.runs.batches import joined
from simbattle.runs.execution.workers import Workers
from simbattle.runs.setup import Setup
from simbattle.user_bots.loops import stepping
from simbattle.user_bots.parsing import parse_strategy
from tests.user_bots.test_forfeits import bot_of, played, slow
from tests.user_bots.test_users_bots import EXAMPLES, FIRST_OPEN, write

BOTS = """
import random, numpy as np, simbattle
from tests.user_bots import test_bot_kinds as kinds

order = []
def in_module(view, rng):
    if not view.history:
        order[:] = np.random.permutation(view.open.size)
        random.shuffle(order)
    return next(cell for cell in order if view.open.flat[cell])

class Passing:
    def __call__(self, view, rng):
        passes = [str(shot.cell) for shot in view.history].count("pass")
        return None if passes < 3 else rng.integers(view.open.size)

async def waiting(view, rng):
    return in_module(view, rng)

@simbattle.compiled
def drawing(view, rng):
    cells = np.argwhere(view.open)
    return cells[(rng.integers(99) + np.random.randint(99) + random.randrange(99)) % len(cells)]

plain, batched, compiled = kinds.digest_plain, kinds.digest_batched, kinds.digest_compiled
drawing_batched = kinds.drawing
"""


@pytest.mark.parametrize(
    "name",
    [
        "in_module",
        *map(slow, ["Passing", "waiting", "plain", "batched", "compiled"]),
        *map(slow, ["drawing", "drawing_batched"]),
    ],
)
def test_the_games_are_the_same(folder, name, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(EXAMPLES.parents[1]))
    write(folder, "bots.py", BOTS)
    rules = make_rules("hasbro", board="6x5", fleet="3,2,2,1", numbers="misses", repeats=True)
    batches = []
    for apart in False, True:
        bot = parse_strategy(f"bots.py:{name}", "hasbro", apart=apart).bot
        with Workers(1) as workers:
            batches.append(joined(list(workers.play(Setup(rules, bot, 2**62), 0, 20, True))))
    assert batches[0].is_like(batches[1])


def test_its_process_has_no_referee_and_is_told_nothing_of_a_fleet(folder):
    code = f"""
        import gc, sys
        def shoot(view, rng):
            if len(view.history) == 5:
                assert not [name for name in sys.modules if name.startswith("simbattle.engine")]
                assert "mmap" not in {{type(each).__name__ for each in gc.get_objects()}}
            return {FIRST_OPEN}
        """
    write(folder, "bot.py", code)
    assert not played(bot_of("bot.py:shoot", apart=True), 2).failures
    assert len(played(bot_of("bot.py:shoot"), 2).failures) == 2


@pytest.mark.parametrize("spec", ["ann/bot.py:shoot", "exec:ann/run"])
def test_a_bot_starts_in_its_own_folder_and_a_command_can_name_it(folder, spec):
    write(folder, "ann/width", "10")
    write(folder, "ann/bot.py", f"open('width')\ndef shoot(view, rng): return {FIRST_OPEN}")
    script = "#!/bin/sh\ncat width >&2 || exit\nread game; for n in $(seq 0 99); do read turn\n"
    write(folder, "ann/run", script + "echo $((n / 10)) $((n % 10)); done")
    (folder / "ann/run").chmod(0o755)
    bot = bot_of(spec, apart=True, start_in="ann")
    named = parse_strategy(bot.invocation.spec, "classic", bot.invocation.folder).bot
    for each in bot, bot.portable(), named:
        assert not played(each, 1).failures
    assert played(bot_of(spec, apart=True), 1).failures


def test_a_budget_is_for_all_of_a_games_answers(monkeypatch):
    def bot(view, rng):
        clock[0] += 0.25 if len(view.history) < 3 or view.hits[0, 3] else 0
        return view.open.argmax()

    clock = [0.0]
    monkeypatch.setattr(stepping, "perf_counter", lambda: clock[0])
    batch = played(bot_of(bot, game_seconds=1.1))
    assert 0 < len(batch.failures) < batch.games
    for game, cause, message, _ in batch.failures:
        assert (batch.shots[game], cause) == (5, "timeout")
        assert message == "it used up its 1.1 s for the game."
