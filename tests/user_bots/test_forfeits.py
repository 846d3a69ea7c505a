"""Under `on_failure="forfeit"` a failure costs a bot its game, and only a broken bot its run."""

import numpy as np
import pytest

import simbattle
from simbattle import BotError, Rules
from simbattle.bots import patience
from simbattle.bots.patience import FailureRecord
from simbattle.game.outcomes import Cause, Failure, Outcome
from simbattle.runs.batches import joined
from simbattle.runs.execution.workers import Workers
from simbattle.runs.setup import Setup
from simbattle.user_bots.parsing import parse_strategy
from tests import arbitrary
from tests.user_bots.test_users_bots import FIRST_OPEN, PROGRAM, write

CLASSIC = Rules("classic")
GAMES = 16
# Each fires row by row, and does its deed at the shot after a hit on D1.
PYTHON = """
import ctypes, os, sys, time, numpy as np, simbattle
abort = ctypes.CFUNCTYPE(None)(("abort", ctypes.CDLL(None)))
{first}def shoot(view, rng):
    if view.hits[..., :1, 3].any():
        {deed}
    return {answer}
"""
FORMS = {
    "plain": ("", FIRST_OPEN),
    "async": ("async ", FIRST_OPEN),
    "compiled": ("@simbattle.compiled\n", FIRST_OPEN),
    "batched": ("@simbattle.batched\n", "view.open.reshape(len(view), -1).argmax(axis=1)"),
}
PROGRAM_CODE = """
import json, os, sys, time
for message in map(json.loads, sys.stdin):
    if message["type"] == "turn":
        if message["board"][0][3] in "x#":
            {deed}
        print(*divmod("".join(message["board"]).index("."), 10), flush=True)
"""


def bot_of(given, timeout=10, **terms):
    return parse_strategy(given, "classic", ".", timeout, **{"on_failure": "forfeit"} | terms).bot


def written(folder, form, deed, timeout=10, **terms):
    if form == "program":
        write(folder, "program.py", PROGRAM_CODE.format(deed=deed))
        return bot_of(PROGRAM, timeout, **terms)
    first, answer = FORMS[form]
    write(folder, "bot.py", PYTHON.format(first=first, deed=deed, answer=answer))
    return bot_of("bot.py:shoot", timeout, **terms)


def played(bot, games=GAMES, workers=1, seed=0):
    with Workers(workers) as playing:
        return joined(list(playing.play(Setup(CLASSIC, bot, seed), 0, games, True)))


def check_forfeits(batch, cause):
    """Against the fleets themselves: a game ends at its last ship's cell, or after a hit on D1."""
    layouts = map(arbitrary.tables_for(CLASSIC).layout, arbitrary.fleets(CLASSIC, 0, batch.games))
    cells = [[10 * r + c for ship in layout for r, c in ship.cells] for layout in layouts]
    lost = [game for game, held in enumerate(cells) if 3 in held]
    shots = [4 if 3 in held else max(held) + 1 for held in cells]
    assert 1 < len(lost) < batch.games
    assert batch.shots.tolist() == shots
    assert batch.cells.tolist() == [cell for count in shots for cell in range(count)]
    assert np.flatnonzero(batch.outcomes == Outcome.FORFEITED).tolist() == lost
    assert [(each.game, each.cause) for each in batch.failures] == [(game, cause) for game in lost]


def slow(*case):
    return pytest.param(*case, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("form", "deed", "cause", "terms"),
    [
        ("plain", "1 / 0", "raised", {}),
        ("plain", "sys.exit()", "exited", {"apart": True}),
        ("plain", "os._exit(3)", "exited", {"apart": True}),
        ("plain", "return 'over there'", "unreadable", {"apart": True}),
        ("plain", "return 'K1'", "off-board", {"apart": True}),
        ("plain", "return 0", "closed-cell", {"apart": True}),
        ("batched", "1 / 0", "raised", {}),
        ("async", "1 / 0", "raised", {"concurrency": 4}),
        ("program", "sys.exit(1)", "exited", {}),
        ("program", "print('thinking')", "unreadable", {}),
        ("program", "print('A1')", "closed-cell", {}),
        ("program", "print('10 0')", "off-board", {}),
        slow("program", "time.sleep(999)", "timeout", {"timeout": 1}),
        slow("program", "while True: print('x' * 999)", "unreadable", {}),
        slow("plain", "os._exit(3)", "exited", {}),
        slow("plain", "time.sleep(999)", "timeout", {"timeout": 1}),
        slow("plain", "time.sleep(1.1)", "timeout", {"game_seconds": 1}),
        slow("plain", "time.sleep(999)", "timeout", {"timeout": 1, "apart": True}),
        slow("batched", "abort()", "exited", {}),
        slow("batched", "abort()", "exited", {"apart": True}),
        slow("compiled", "abort()", "exited", {}),
        slow("compiled", "return 0, 0", "closed-cell", {}),
        slow("compiled", "raise ValueError", "raised", {"apart": True}),
        slow("async", "await __import__('asyncio').sleep(999)", "timeout", {"timeout": 1}),
        slow("async", "time.sleep(999)", "timeout", {"timeout": 1, "concurrency": 4}),
        slow("async", "sys.exit()", "exited", {"concurrency": 4}),
        slow("async", "sys.exit()", "exited", {"apart": True}),
    ],
)
def test_a_failure_costs_just_its_game(folder, form, deed, cause, terms):
    check_forfeits(played(written(folder, form, deed, **terms)), cause)


@pytest.mark.slow
@pytest.mark.parametrize("form", ["plain", "batched", "program"])
def test_and_the_same_on_workers(folder, form):
    check_forfeits(played(written(folder, form, "os._exit(1)"), 60, workers=2), "exited")


def test_objects_forfeit_too_and_an_illegal_shot_spares_the_rest_of_a_batch():
    def plain(view, rng):
        return (0, 0) if view.hits[0, 3] else view.open.argmax()

    @simbattle.batched
    def many(views, rng):
        rows.append(len(views))
        return np.where(views.hits[:, 0, 3], 0, views.open.reshape(len(views), -1).argmax(axis=1))

    rows = []
    check_forfeits(played(bot_of(plain), 600), "closed-cell")
    check_forfeits(batch := played(bot_of(many), 600), "closed-cell")
    assert sum(rows) == batch.shots.sum() + len(batch.failures)


@pytest.mark.parametrize("form", ["plain", "program"])
def test_a_failure_has_the_end_of_a_flood_which_is_not_shown(folder, form, capfd):
    deed = "print('flood\\n' * 10**6 + 'last words', file=sys.stderr); 1 / 0"
    for failure in played(written(folder, form, deed, apart=True)).failures:
        assert "flood\nlast words" in failure.last_lines
        assert len(failure.last_lines.splitlines()) == 10
    assert "flood" not in capfd.readouterr().err


def test_an_error_has_its_kind_and_the_last_lines_which_are_shown(folder, capfd):
    deed = "print('oh no', file=sys.stderr); os._exit(1)"
    with pytest.raises(BotError) as caught:
        played(written(folder, "program", deed, on_failure="stop"))
    assert (caught.value.kind, caught.value.last_lines) == ("exited", "oh no")
    assert "oh no" in capfd.readouterr().err


def test_the_terms_are_no_part_of_a_key():
    plain = parse_strategy("bot.py:shoot", "classic").bot
    assert Setup(CLASSIC, bot_of("bot.py:shoot", apart=True)).key == Setup(CLASSIC, plain).key


@pytest.mark.parametrize("workers", [1, slow(2)])
def test_a_bot_that_cannot_load_is_tried_once_in_a_run(folder, workers, caplog):
    write(folder, "bot.py", "open('starts', 'a').write('.'); print('hello'); import nothing_such")
    bot = bot_of("bot.py:shoot", apart=True)
    bot.check(CLASSIC)
    batch = played(bot, 500, workers)
    assert [each.game for each in batch.failures] == list(range(500))
    [(cause, message, last_lines)] = {each[1:] for each in batch.failures}
    assert (cause, last_lines, "nothing_such" in message) == ("not-loaded", "hello", True)
    assert (folder / "starts").read_text() == "."
    assert "forfeited unplayed" in caplog.text


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2])
def test_a_bot_that_always_hangs_is_given_up_on_for_all_its_runs(folder, workers, monkeypatch):
    monkeypatch.setattr(patience, "_SECONDS", 0.1)
    monkeypatch.setattr(patience, "_MOST_SECONDS", 0.1)
    write(
        folder, "program.py", "import time; input(); open('hangs', 'a').write('.'); time.sleep(99)"
    )
    bot = bot_of(PROGRAM, 0.5)
    with Workers(workers) as playing:
        for seed in range(5):
            assert not playing.try_out(Setup(CLASSIC, bot, seed), range(100))
            batch = joined(list(playing.play(Setup(CLASSIC, bot, seed), 0, 100, True)))
            assert [each.game for each in batch.failures] == list(range(100))
    assert (folder / "hangs").read_text() == ".."
    assert batch.failures[0].message.startswith("not played, since it had failed 2 times in a row")


def failures_until_cut_off(record, seconds, cause=Cause.TIMEOUT):
    count = 0
    record.begin_run()
    while not record.is_cut_off and count < 1000:
        record.note([count], [Failure(count, cause, "")], seconds)
        count += 1
    return count


@pytest.mark.parametrize(
    ("seconds", "cause"),
    [
        (10.5, Cause.TIMEOUT),
        (45.5, Cause.NOT_LOADED),
        (0.2, Cause.EXITED),
        (1.5, Cause.EXITED),
        (18, Cause.TIMEOUT),
        (25, Cause.EXITED),
    ],
)
def test_a_broken_bot_costs_under_a_minute_against_any_number_of_opponents(seconds, cause):
    record = FailureRecord()
    assert seconds * sum(failures_until_cut_off(record, seconds, cause) for _ in range(999)) < 60


def test_failures_that_cost_nothing_are_all_played():
    assert failures_until_cut_off(FailureRecord(), 0.001, Cause.RAISED) == 1000


def test_a_bot_that_breaks_late_is_cut_off_but_only_from_that_run():
    record = FailureRecord()
    record.note(range(5000), [], 1.0)
    assert failures_until_cut_off(record, 10) == 4
    record.begin_run()
    assert not record.is_cut_off


@pytest.mark.parametrize("rate", [0.001, 0.02, 0.1, 0.3])
def test_a_bot_that_hangs_now_and_then_is_never_cut_off(rate):
    record = FailureRecord()
    record.note([0], [], 0.001)
    for game, hangs in enumerate(np.random.default_rng(0).random(100_000) < rate):
        record.note([game], [Failure(game, Cause.TIMEOUT, "")] if hangs else [], 10)
        assert not record.is_cut_off
