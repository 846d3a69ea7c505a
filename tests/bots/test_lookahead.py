"""`expert:lookahead`: its list of layouts, its playouts, and the games that come of them."""

from collections import Counter, defaultdict
from functools import cache

import numpy as np
import pytest
from hypothesis import assume, given, settings

from experiments.training.playout import as_toml, fit, gather, mean_misses
from simbattle import make_rules
from simbattle.bots.expert.lookahead import Lookahead
from simbattle.bots.expert.playout_policy import FILE, fitted
from simbattle.engine.game import RefereedGame
from simbattle.engine.tables import tables_for
from simbattle.exact.optimal import exact_mean
from simbattle.exact.optimal.layouts import layout_weights
from tests import arbitrary
from tests.bots.test_bots import check_steps, player

LOOKING = "expert:lookahead=1"


def tiny_rules(telling):
    board = "3x3" if telling["touching"] else "4x3" if telling.get("corners") else "4x4"
    return make_rules("classic", board=board, fleet="2,2,1", **telling)


@cache
def layouts_of(touching, corners):
    return list(layout_weights(tiny_rules({"touching": touching, "corners": corners})))


def view_after(game, layout, cells):
    """None if one of the cells is closed by then, or the game is over."""
    game.restart(layout)
    for cell in cells:
        if game.over or not game.view.open[cell]:
            return None
        game.fire(cell)
    return None if game.over else game.view


def gathered(rules, game):
    tables = tables_for(rules)
    lookahead = Lookahead(tables, 1)
    return lookahead, gather(tables.struct, game.compiled_view, lookahead, 0)


def chances_listed(rules, game):
    (lookahead, size), ships = gathered(rules, game), len(rules.fleet)
    fleets = lookahead.playout.layouts.fleets[: size * ships].reshape(size, ships)
    weights = lookahead.playout.weights[:size].astype(float)
    listed = [frozenset(tables_for(rules).layout(fleet)) for fleet in fleets]
    assert len(set(listed)) == size
    return {each: w / weights.sum() for each, w in zip(listed, weights, strict=True) if w}


@settings(max_examples=15)
@given(telling=arbitrary.tellings(), seed=arbitrary.seeds)
def test_lists_just_the_layouts_that_give_the_same_view(telling, seed):
    rules = tiny_rules(telling)
    game, rng, fired = (
        RefereedGame(rules, arbitrary.layout(rules, seed)),
        np.random.default_rng(seed),
        [],
    )
    while len(fired) < seed % 7 and not game.over:
        fired.append(tuple(rng.choice(np.argwhere(game.view.open)).tolist()))
        game.fire(fired[-1])
    assume(not game.over)
    other, layouts = RefereedGame(rules, game.layout), layouts_of(rules.touching, rules.corners)
    fitting = [frozenset(each) for each in layouts if view_after(other, each, fired) == game.view]
    assert chances_listed(rules, game) == pytest.approx(dict.fromkeys(fitting, 1 / len(fitting)))


@pytest.mark.parametrize("placement", ["sequential", "shortest-first"])
def test_listed_layouts_have_the_placements_chances(placement):
    rules = make_rules(board="5x4", fleet="3,2,1", placement=placement)
    weights = layout_weights(rules)
    total = sum(weights.values())
    expected = {frozenset(layout): weight / total for layout, weight in weights.items()}
    listed = chances_listed(rules, RefereedGame(rules, arbitrary.layout(rules, 0)))
    assert listed == pytest.approx(expected, rel=1e-4)


def test_too_many_layouts_are_sampled_only_where_sinkings_open_numbers():
    for numbers, sampled in (("none", False), ("misses", False), ("opened", True)):
        rules = make_rules("battlesweeper", numbers=numbers)
        assert bool(gathered(rules, RefereedGame(rules, arbitrary.layout(rules, 0)))[1]) == sampled


def misses_at_the_likeliest_cells(games):
    """Against the referee: all the sure hits in turn, or else the first of the likeliest cells."""
    is_open = games[0].view.open
    covering = Counter(c for game in games for s in game.layout for c in s.cells if is_open[c])
    sure = [cell for cell in sorted(covering) if covering[cell] == len(games)]
    misses, by_view = 0, defaultdict(list)
    for game in games:
        for cell in sure or [max(sorted(covering), key=covering.get)]:
            misses += game.fire(cell).result == "miss"
        if not game.over:
            by_view[game.view].append(game)
    return misses + sum(map(misses_at_the_likeliest_cells, by_view.values()))


@settings(max_examples=15)
@given(telling=arbitrary.tellings())
def test_a_playout_misses_as_often_as_its_policy_does_against_the_referee(telling):
    rules = tiny_rules(telling | {"zeros_open": False})
    games = [RefereedGame(rules, layout) for layout in layouts_of(rules.touching, rules.corners)]
    lookahead, _ = gathered(rules, games[0])
    lookahead.playout.policy.weights[:] = 0
    played_out = mean_misses(tables_for(rules).struct, games[0].compiled_view, lookahead)
    assert played_out == pytest.approx(misses_at_the_likeliest_cells(games) / len(games), rel=1e-5)


def mean_over_every_layout(rules, spec):
    """Exact: every game gets the same random bits, so the bot is one fixed strategy."""
    bot, weights = player(rules, spec), layout_weights(rules)
    shots = [bot.play(0, 0, bot.tables.fleet(layout)[np.newaxis]).shots[0] for layout in weights]
    return np.average(shots, weights=list(weights.values()))


@pytest.mark.parametrize(
    ("preset", "board", "fleet"),
    [("classic", "4x4", "3"), ("classic", "4x4", "3,2"), ("battlesweeper", "4x4", "3,1")],
)
def test_closes_most_of_the_gap_to_perfect_play(preset, board, fleet):
    rules = make_rules(preset, board=board, fleet=fleet)
    perfect = float(exact_mean(rules))
    plain, looking = (mean_over_every_layout(rules, spec) for spec in ("expert", LOOKING))
    assert -1e-9 < looking - perfect < (plain - perfect) / 2


@settings(max_examples=15)
@given(rules=arbitrary.small_rules(), seed=arbitrary.seeds)
def test_fires_legally_finishes_and_needs_only_the_view(rules, seed):
    check_steps("expert:lookahead=0.1", rules, seed)


def test_a_game_does_not_depend_on_the_games_before_it():
    rules = make_rules("classic", board="6x6", fleet="3,2,2")
    fleets = arbitrary.fleets(rules, 5, 12)
    whole = player(rules, LOOKING).play(5, 0, fleets).shots
    assert list(whole[7:]) == list(player(rules, LOOKING).play(5, 7, fleets[7:]).shots)


@pytest.mark.parametrize("option", ["greedy", "informative=36"])
def test_the_options_that_fix_a_shot_overrule_it(option):
    rules = make_rules("battlesweeper", board="6x6", fleet="3,2,1")
    fleets = arbitrary.fleets(rules, 5, 20)
    plain, looking = (player(rules, spec + option) for spec in ("expert:", f"{LOOKING},"))
    assert list(plain.play(5, 0, fleets).shots) == list(looking.play(5, 0, fleets).shots)


@pytest.mark.slow
def test_fitting_from_nothing_finds_a_better_policy():
    rules = make_rules("classic", board="6x6", fleet="3,2")
    game, unfitted = RefereedGame(rules, arbitrary.layout(rules, 0)), 0 * fitted()["touching"]
    lookahead, misses = gathered(rules, game)[0], []
    for weights in (unfitted, fit(rules, unfitted, 100)):
        lookahead.playout.policy.weights[:] = weights.ravel()
        misses.append(mean_misses(tables_for(rules).struct, game.compiled_view, lookahead))
    assert misses[1] < misses[0]


def test_the_weights_are_as_the_fitting_writes_them():
    assert as_toml(fitted()) == FILE.read_text(encoding="utf-8")
