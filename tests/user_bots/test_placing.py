"""Bots that hide their own fleets."""

import json

import pytest

from simbattle import BotError, Rules
from simbattle.bots import patience
from simbattle.bots.patience import FailureRecord
from simbattle.game.layouts import layout_text
from simbattle.game.outcomes import Failure
from tests.user_bots.test_bot_forms import ROW_BY_ROW
from tests.user_bots.test_forfeits import bot_of
from tests.user_bots.test_users_bots import PROGRAM, write

CLASSIC = Rules("classic")
FOUR_SHIPS = "A1-A5 C3-F3 H1-J1 H8-H10"
FLEET = f"{FOUR_SHIPS} C8-D8"
PLACING = """
import json, sys, time
for message in map(json.loads, sys.stdin):
    if message["type"] == "place":
        seed = message["seed"]
        assert 0 <= seed < 2**32 and message["rules"]["fleet"] == [5, 4, 3, 3, 2]
        print({answer}, flush=True)
    elif message["type"] == "turn":
        print("A1", flush=True)
"""


def texts(fleets):
    return [each.cause if isinstance(each, Failure) else layout_text(each) for each in fleets]


@pytest.mark.parametrize(
    "code",
    [
        "def shoot(view, rng): ...\ndef place(rules, rng): return {fleet}.split()",
        "def shoot(view, rng): ...\nasync def place(rules, rng): return {fleet}",
        "class shoot:\n def place(self, rules, rng): return {fleet}\ndef place(): ...",
    ],
)
def test_a_fleet_depends_on_the_seed_and_the_game_alone(folder, code):
    fleet = f"'{FOUR_SHIPS} C{{0}}-D{{0}}'.format(rng.integers(5, 8) + random.randrange(3))"
    write(folder, "bot.py", f"import random\n{code.format(fleet=fleet)}")
    bot = bot_of("bot.py:shoot")
    fleets = texts(bot.fleets(CLASSIC, 1, range(60)))
    assert set(fleets) == {f"{FOUR_SHIPS} C{row}-D{row}" for row in range(5, 10)}
    assert texts(bot.fleets(CLASSIC, 1, range(50, 60))) == fleets[50:]
    assert texts(bot.fleets(CLASSIC, 2, range(60))) != fleets


def test_each_bad_fleet_is_a_failure():
    answers = iter([FLEET, None, FOUR_SHIPS, f"{FOUR_SHIPS} A1-B1", FLEET])

    class Bot:
        def place(self, rules, rng):
            return next(answers)

    fleets = bot_of(Bot).fleets(CLASSIC, 0, range(10, 16))
    assert texts(fleets) == [FLEET, *["illegal-fleet"] * 3, FLEET, "raised"]
    assert (fleets[3].game, "overlaps" in fleets[3].message) == (13, True)
    with pytest.raises(BotError, match="failed to place its fleet for game 4: it raised"):
        bot_of(Bot, on_failure="stop").fleets(CLASSIC, 0, range(4, 5))


def test_bots_that_do_not_place_say_so_without_a_wait(folder):
    write(folder, "bot.py", "def shoot(view, rng): ...")
    write(folder, "program.py", ROW_BY_ROW)
    for given in "hard", "bot.py:shoot", PROGRAM, lambda view, rng: 0:
        assert bot_of(given, timeout=10**6).fleets(CLASSIC, 0, range(9)) is None
    told = [json.loads(line)["type"] for line in (folder / "lines").read_text().splitlines()]
    assert told == ["place", "game", "turn"]


@pytest.mark.parametrize(
    ("other", "result"),
    [
        (f"json.dumps('{FOUR_SHIPS} C9-D9'.split())", f"{FOUR_SHIPS} C9-D9"),
        (repr(FOUR_SHIPS), "illegal-fleet"),
        ("'hello'", "unreadable"),
        ("sys.exit(1)", "exited"),
    ],
)
def test_a_program_places(folder, other, result):
    write(folder, "program.py", PLACING.format(answer=f"'{FLEET}' if seed % 2 else {other}"))
    fleets = texts(bot_of(PROGRAM).fleets(CLASSIC, 0, range(8)))
    assert set(fleets) == {FLEET, result}
    assert texts(bot_of(PROGRAM).fleets(CLASSIC, 0, range(5, 8))) == fleets[5:]


def test_one_that_always_fails_is_given_up_on_for_firing_too(folder, monkeypatch):
    monkeypatch.setattr(patience, "_SECONDS", 0)
    write(folder, "program.py", "open('starts', 'a').write('.')")
    fleets = bot_of(PROGRAM).fleets(CLASSIC, 0, range(50), record := FailureRecord())
    assert [(each.game, each.cause) for each in fleets] == [(game, "exited") for game in range(50)]
    assert ((folder / "starts").read_text(), record.is_cut_off) == ("....", True)
