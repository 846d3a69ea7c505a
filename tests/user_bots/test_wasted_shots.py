"""Every kind of user's bot under `repeats` and `max_shots`, against the naive referee."""

import sys
from contextlib import closing

import numpy as np
import pytest

import simbattle
from simbattle import BotError, make_rules
from simbattle.engine.tables import tables_for
from simbattle.game.outcomes import Outcome
from simbattle.user_bots.parsing import parse_strategy
from tests import arbitrary
from tests.naive_referee import NaiveGame

SMALL = make_rules(board="5x4", fleet="3,2")
PROGRAM = """
import json, sys
for message in map(json.loads, sys.stdin):
    if message["type"] == "game":
        shots = 0
        assert {"corners", "repeats", "max_shots"} <= message["rules"].keys()
    if message["type"] == "turn":
        assert shots % 2 or not shots or message["last"]["result"] == "wasted"
        print(*divmod(shots // 2, 5), flush=True)
        shots += 1
"""


def plain(view, rng):
    """Fires twice at each cell in turn, as the others do."""
    return divmod(len(view.history) // 2, view.width)


@simbattle.batched
def batched(views, rng):
    return [divmod(views.history.shape[1] // 2, views.width)] * len(views)


@simbattle.compiled
def compiled(view, rng):
    if view.rules.corners:
        raise AssertionError
    return divmod(len(view.history) // 2, view.width)


@pytest.fixture(params=["plain", "batched", "compiled", "program"])
def twice(request, folder):
    (folder / "twice.py").write_text(PROGRAM)
    return globals().get(request.param, f"exec:{sys.executable} twice.py")


def play(bot, rules, fleets):
    with closing(parse_strategy(bot, rules.preset).bot.player(rules)) as player:
        return player.play(0, 0, fleets)


def naive_game(rules, fleet):
    game = NaiveGame(rules, tables_for(rules).layout(fleet))
    cells = iter([cell for cell in np.ndindex(rules.shape) for _ in range(2)])
    results = []
    while not game.over:
        results.append(game.fire(next(cells))[0])
    return results, Outcome.FINISHED if game.finished else Outcome.UNFINISHED


@pytest.mark.parametrize("limit", [None, 33])
def test_wasted_shots_count_and_the_limit_ends_the_game(twice, limit):
    rules, fleets = make_rules(SMALL, repeats=True, max_shots=limit), arbitrary.fleets(SMALL, 0, 20)
    played, expected = play(twice, rules, fleets), [naive_game(rules, each) for each in fleets]
    assert played.shots.tolist() == [len(results) for results, _ in expected]
    assert played.outcomes.tolist() == [outcome for _, outcome in expected]
    assert len(set(played.outcomes)) == (2 if limit else 1)


def test_without_repeats_the_error_names_that_setting(twice):
    with pytest.raises(BotError, match=r"shot 2: A1 is closed: it was shot.*`repeats=True`"):
        play(twice, SMALL, arbitrary.fleets(SMALL, 0, 1))


@pytest.mark.parametrize("kind", [lambda bot: bot, simbattle.compiled], ids=["plain", "compiled"])
def test_the_error_for_water_beside_a_sunk_ship_names_open_water(kind):
    def in_order(view, rng):
        return divmod(len(view.history), view.width)

    with pytest.raises(BotError, match=r"D1 is closed: it is known water.*`open_water=False`"):
        simbattle.simulate(SMALL, kind(in_order), 1, fleets=["A1-C1 A3-B3"], workers=1)


def test_none_is_a_wasted_shot_in_saved_games_and_replays(cli, folder):
    def hesitant(view, rng):
        return plain(view, rng) if len(view.history) % 2 else None

    rules = make_rules(SMALL, repeats=True, max_shots=8)
    settings = {"games": 1, "fleets": ["A1-C1 A3-B3"], "workers": 1}
    moves = simbattle.run(hesitant, rules=rules, out="games.parquet", **settings).moves()
    assert moves.result.tolist()[1::2] == ["hit", "hit", "sunk", "wasted"]
    assert moves[["row", "column", "result"]][::2].to_numpy().tolist() == [[-1, -1, "wasted"]] * 4
    replayed = cli("replay games.parquet --json").json
    assert replayed["moves"][-2:] == ["pass wasted", "D1 wasted"]
    assert replayed["outcome"] == "unfinished"
    assert "Unfinished at the limit of 8 shots." in cli("replay games.parquet").out
    with pytest.raises(BotError, match=r"returned None.*`repeats=True`"):
        simbattle.run(hesitant, rules=SMALL, **settings)
