import copy
import pickle
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import simbattle
from simbattle import Game, InputError
from tests.naive_referee import NaiveGame
from tests.stepped import each_kind_of_rules, shots_of_run

SMALL = {"board": "4x3", "fleet": "2,1", "layout": "A1-A2 D3"}


@each_kind_of_rules
def test_it_plays_the_games_of_a_run(options):
    table = simbattle.run("hunt", games=6, seed=5, workers=1, **options).to_frame()
    for index, cells in enumerate(shots_of_run("hunt", 6, 5, **options)):
        game = Game(seed=5, index=index, **options)
        naive = NaiveGame(game.rules, game.layout)
        for cell in cells:
            assert game.outcome is None
            game.fire(cell)
            naive.fire(cell)
            assert set(map(tuple, np.argwhere(game.view.open).tolist())) == naive.open
        assert game.over
        assert (game.shots, game.outcome) == (table.shots[index], table.outcome[index])


@pytest.mark.parametrize("cell", [(1, 2), [1, 2], np.array([1, 2]), "C2", " c2", 6, np.int8(6)])
def test_a_cell_may_be_a_pair_a_name_or_an_index(cell):
    assert str(Game(**SMALL).fire(cell)) == "C2 miss"


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("B2", "it was shot"),
        (12, "off the 4x3 board"),
        (-1, "off the 4x3 board"),
        ((0, 4), "off the 4x3 board"),
        ("E1", "off the board"),
        ("middle", "not a cell"),
        (True, "not a cell"),
        (1.0, "not a cell"),
        (None, "repeats=True"),
    ],
)
def test_a_refused_shot_changes_nothing(cell, message):
    game = Game(**SMALL)
    game.fire("B2")
    with pytest.raises(InputError, match=message):
        game.fire(cell)
    assert [str(game.fire(name)) for name in ("A1", "A2")] == ["A1 hit", "A2 sunk 2"]
    assert game.shots == 3


def test_wasted_shots_count_up_to_the_limit():
    game = Game(repeats=True, max_shots=4, **SMALL)
    assert [game.fire(cell).result for cell in ("A1", "A1", None)] == ["hit", "wasted", "wasted"]
    again = pickle.loads(pickle.dumps(game))
    assert again.fire("D3").result == "sunk"
    assert (again.shots, again.outcome, game.over) == (4, "unfinished", False)
    with pytest.raises(InputError, match="over"):
        again.fire("A2")


@pytest.mark.parametrize("copied", [Game.copy, copy.deepcopy])
def test_copies_go_their_own_ways(copied):
    game = Game(**SMALL)
    game.fire("A1")
    before, other = game.view, copied(game)
    for one, another in zip(("A2", "D1", "D3"), ("D3", "B1", "A2"), strict=True):
        game.fire(one)
        other.fire(another)
    assert game.view.board == ("#~.o", "#~~~", "~~~#")
    assert other.view.board == ("#o..", "#~~~", "~~~#")
    assert before.board == ("x...", "....", "....")
    assert game.outcome == other.outcome == "finished"


def test_games_in_threads_leave_each_other_alone():
    def play(index):
        game = Game("classic", index=index)
        while not game.over:
            game.fire(game.shots)
        last = max(ship.last for ship in game.layout)
        return game.shots - (last.row * 10 + last.column)

    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(play, range(40))) == {1}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"layout": "A1-A5"}, "`layout`: it has 1 ship"),
        ({"index": -1}, "`index`"),
        ({"seed": "one"}, "`seed`"),
        ({"bord": 5}, "board"),
        ({"board": 3}, "fit"),
        (SMALL | {"fleets": ["A1-A2 D3"]}, "either"),
    ],
)
def test_bad_settings_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        Game(**arguments)


def test_it_shows_what_the_player_knows():
    game = Game("hasbro", **SMALL)
    for cell in ("A1", "B2", "D3"):
        game.fire(cell)
    assert game.view.text().splitlines() == [
        "   A B C D",
        " 1 x . . .",
        " 2 . o . .",
        " 3 . . . #",
        "Key: . open, x hit, # sunk, o miss",
        "Ships afloat: 2",
        "Hits on a ship of length 2: A1",
    ]
    assert repr(game).endswith(f"after 3 shots.\n{game.view.text()}")
    assert "".join(re.findall(r">(.)</td>", game._repr_html_())) == "x....o.....#"


@each_kind_of_rules
def test_the_key_explains_every_mark(options):
    game = Game(**options)
    while not game.over:
        game.fire(game.view.open.argmax())
        key = re.findall(r"[:,] (\S+)", game.view.key_lines()[0])
        assert set(re.sub("[0-8]", "0", "".join(game.view.board))) <= {mark[0] for mark in key}


@pytest.mark.parametrize("adjust", [False, True])
def test_a_result_has_the_mean_that_it_reports(adjust):
    result = simbattle.run("hunt", games=300, adjust=adjust, workers=1)
    assert {"mean": result.mean, "ci95": result.ci95} == result.to_dict()["headline"]
    assert (result.mean == pytest.approx(result.to_frame().shots.mean())) != adjust
