import pickle

import numpy as np
import pytest

import simbattle
from simbattle import Game, InputError, Shot, View
from simbattle.bots.registry import BOTS
from simbattle.game.cells import Cell
from tests.stepped import each_kind_of_rules, played_by, shots_of_run
from tests.user_bots.test_forfeits import bot_of, played

TINY = {"rules": "classic", "board": "4x3", "fleet": "3,2"}


def check_plays_as_in_a_run(strategy, games, **options):
    bot = simbattle.bot(strategy)
    asked = [played_by(bot, Game(seed=7, index=index, **options)) for index in range(games)]
    assert asked == shots_of_run(strategy, games, 7, **options)


@each_kind_of_rules
@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[] if name in ("hunt", "density") else pytest.mark.slow)
        for name in BOTS
        if name != "optimal"
    ],
)
def test_from_the_view_alone_a_bot_fires_as_in_a_run(name, options):
    check_plays_as_in_a_run(name, 1 if BOTS[name].slow else 4, **options)


@pytest.mark.parametrize("telling", [{}, {"sunk": "bare"}, {"rules": "battlesweeper"}])
def test_so_does_perfect_play(telling):
    check_plays_as_in_a_run("optimal", 20, **TINY | telling)


def test_so_do_levels_and_bots_that_waste_shots():
    check_plays_as_in_a_run("normal", 3, rules="battlesweeper")
    check_plays_as_in_a_run("random:memory=false", 5, repeats=True, **TINY)


def test_inside_a_users_bot_it_plays_as_well_and_its_games_repeat():
    """`wary` must keep to its patterns for a whole game, and choose others in the next."""
    wary = simbattle.bot("wary")

    def shoot(view, rng):
        return wary.move(view)

    one_fleet = {"fleets": ["A1-A5 C1-C4 E1-E3 G1-G3 J9-J10"], "workers": 1, "adjust": False}
    asked = simbattle.run(shoot, games=300, **one_fleet)
    own = simbattle.run("wary", games=20_000, **one_fleet)
    shots, expected = asked.to_frame().shots, own.to_frame().shots
    assert shots.mean() == pytest.approx(expected.mean(), abs=3 * shots.sem())
    assert shots.std() == pytest.approx(expected.std(), rel=0.15)
    assert simbattle.run(shoot, games=5, **one_fleet).to_frame().shots.equals(shots[:5])


COMPILES = """
import time
import simbattle
from simbattle.waits import waiting

hunt = simbattle.bot("hunt")

def shoot(view, rng, compiles):
    if not view.history:
        with waiting("Compiling", compiles):
            time.sleep(6)
    return hunt.move(view)
"""


@pytest.mark.slow
@pytest.mark.parametrize("apart", [False, True])
def test_its_compiling_is_not_held_against_a_users_bot(folder, apart):
    (folder / "mine.py").write_text(COMPILES)
    compiling, slow = (bot_of(f"mine.py:shoot:compiles={c}", 3, apart=apart) for c in (1, 0))
    assert not played(compiling, games=1).failures
    assert [failure.cause for failure in played(slow, games=1).failures] == ["timeout"]


def test_it_keeps_nothing_between_views():
    bot, game, views = simbattle.bot("wary"), Game("battlesweeper"), []
    while not game.over:
        views.append(pickle.loads(pickle.dumps(game.view)))
        game.fire(bot.move(game.view))
    fired = [shot.cell for shot in game.view.history]
    assert [bot.move(view) for view in reversed(views)] == fired[::-1]


def test_scores_are_the_heat_or_else_the_targets():
    game = Game(layout="B1-B3 D1-D2", **TINY)
    positions = np.array([[4, 6, 6, 4], [5, 7, 7, 5], [4, 6, 6, 4]])  # that cover each cell
    assert simbattle.bot("density").scores(game.view) == pytest.approx(positions / 7)
    game.fire("B1")
    assert np.argwhere(simbattle.bot("hunt").scores(game.view)).tolist() == [[0, 0], [0, 2], [1, 1]]


def test_a_board_without_a_history_is_read_as_a_position():
    rules = simbattle.make_rules(board="5x3", fleet="3,1")
    view = View(rules, ("#~..o", "~~...", "..xx."))
    assert simbattle.bot("density").move(view) in [(2, 1), (2, 4)]


@pytest.mark.parametrize(
    "history",
    [[Shot(Cell(0, 0), "miss")], [Shot(Cell(9, 9), "hit")], [Shot(Cell(0, 0), "hit", length=40)]],
)
def test_a_history_that_belies_the_board_is_refused(history):
    view = View(Game(**TINY).rules, ("x...", "....", "...."), tuple(history))
    with pytest.raises(InputError, match="rules"):
        simbattle.bot("stack").move(view)


def test_other_mistakes_are_named():
    bot, game = simbattle.bot("hunt"), Game(**TINY)
    with pytest.raises(InputError, match="Did you mean 'density'"):
        simbattle.bot("densty")
    with pytest.raises(InputError, match=r"game\.view"):
        bot.move(game)
    played_by(bot, game)
    with pytest.raises(InputError, match="over"):
        bot.move(game.view)
