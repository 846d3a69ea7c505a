"""What is particular to `expert`. The contract that all bots keep is tested with the others."""

from collections import Counter
from functools import cache

import numpy as np
import pytest

from simbattle import make_rules, simulate
from simbattle.bots.expert.likelihood import Likelihood, _weigh_empty_board
from simbattle.bots.strategy import parse_built_in
from simbattle.engine.game import RefereedGame
from simbattle.engine.players import bot_stream
from simbattle.engine.tables import tables_for
from simbattle.exact.odds import find_odds
from simbattle.game.cells import Cell
from simbattle.game.layouts import parse_layout
from simbattle.readers.positions import parse_position
from tests import arbitrary
from tests.exact.test_count import all_layouts
from tests.exact.test_odds import observe


def player(rules, spec="expert"):
    return parse_built_in(spec, rules.preset).player(rules)


def game_after(rules, layout, shots):
    game = RefereedGame(rules, parse_layout(layout, rules))
    for observation in parse_position(shots, rules):
        game.fire(observation.cell)
    return game


@pytest.mark.parametrize(
    ("preset", "changes", "games"),
    [
        ("battlesweeper", {}, 60),
        ("sea-battle", {"placement": "spread"}, 100),
        ("classic", {"board": "6x6", "fleet": "3,2,2"}, 10_000),
        ("classic", {"sunk": "none"}, 60),
        ("classic", {"sunk": "bare"}, 200),
        ("sploosh", {}, 400),
        ("hasbro", {"board": "6x6", "fleet": "3,2,2"}, 10_000),
        ("battlesweeper", {"zeros_open": True, "open_water": False}, 60),
    ],
)
@pytest.mark.slow
def test_needs_fewer_shots_than_hard(preset, changes, games):
    hard, expert = (
        simulate(preset, bot, games, 1, workers=1, **changes).shots for bot in ("hard", "expert")
    )
    saved = hard - expert
    assert saved.mean() > 2 * saved.sem()


def test_greedy_heat_is_the_exact_odds_even_when_sunk_ships_are_ambiguous():
    rules = make_rules("classic", board="6x6", fleet="3,3,2")
    shots = "B2 hit, C2 hit, C3 hit, E5 miss, B3 sunk 2"
    game = game_after(rules, "B2-B3 C2-C4 A6-C6", shots)
    exact = find_odds(rules, parse_position(shots, rules), samples=0).chances * game.view.open
    heat = parse_built_in("expert:greedy,effort=100", rules.preset).heat_map(rules)
    assert heat(game.compiled_view) == pytest.approx(exact / exact.max(), abs=0.02)


def test_the_informative_shot_has_the_most_entropy():
    rules = make_rules("battlesweeper", board="5x4", fleet="3,1", placement="uniform")
    layouts = all_layouts(rules)

    def entropy(cell):
        answers = (next(observe(rules, layout, [cell])) for layout in layouts)
        shares = np.array(list(Counter(each.number for each in answers).values())) / len(layouts)
        return -(shares * np.log2(shares)).sum()

    bot = player(rules, "expert:informative=1,effort=100")
    _, index = bot.think(
        RefereedGame(rules, arbitrary.layout(rules, 0)).compiled_view, bot_stream(0, 0)
    )
    best = max(entropy(Cell(*place)) for place in np.ndindex(rules.height, rules.width))
    assert entropy(bot.tables.grid.cell(index)) == pytest.approx(best)


@cache
def fewest_misses(ships):
    """The least total of misses over a lone ship's positions, each given as its unhit cells."""
    if len(ships) <= 1:
        return 0
    totals = []
    for cell in frozenset.union(*ships):
        missed = frozenset(ship for ship in ships if cell not in ship)
        afloat = frozenset(ship - {cell} for ship in ships - missed) - {frozenset()}
        totals.append(len(missed) + fewest_misses(missed) + fewest_misses(afloat))
    return min(totals)


@pytest.mark.parametrize("board", ["7x1", "4x3"])
def test_a_lone_two_cell_ship_falls_as_soon_as_under_perfect_play(board):
    rules = make_rules("classic", board=board, fleet=[2])
    ships = frozenset(frozenset(ship.cells) for [ship] in all_layouts(rules))
    perfect = 2 + fewest_misses(ships) / len(ships)
    shots = simulate(rules, "expert", 4000, workers=1).shots
    assert shots.mean() == pytest.approx(perfect, abs=4 * shots.sem())


@pytest.mark.parametrize("spacing", [{}, {"touching": True}, {"corners": True}])
def test_with_two_ships_its_chance_for_each_position_is_exact(spacing):
    rules = make_rules(board="6x5", fleet="3,2", placement="uniform", **spacing)
    tables, layouts = tables_for(rules), all_layouts(rules)
    likelihood, uses = Likelihood(tables), Counter(ship for each in layouts for ship in each)
    _weigh_empty_board(tables.struct, likelihood)
    exact = [uses[tables.positions[position]] / len(layouts) for position in likelihood.positions]
    assert likelihood.weights == pytest.approx(exact)


def test_open_water_tells_it_nothing_new():
    opened, closed = (
        simulate("sea-battle", "expert", 50, workers=1, open_water=each) for each in (True, False)
    )
    assert opened.shots.equals(closed.shots)


def test_without_attention_it_is_hunt():
    assert simulate(strategy="expert:attention=0", games=200).shots.equals(
        simulate(strategy="hunt", games=200).shots
    )


def test_fires_as_hunt_where_no_sample_fits_a_packed_board():
    rules = make_rules("classic", board="8x8", fleet=[3] * 8 + [2] * 16, placement="sequential")
    bot, hunt, unsampled = player(rules, "expert:effort=0.1,greedy"), player(rules, "hunt"), 0
    for seed in range(10):
        game = RefereedGame(rules, arbitrary.layout(rules, seed))
        while not game.over:
            targets, index = bot.think(game.compiled_view, bot_stream(seed, 0))
            if bot.state.sampler.size == 0:
                unsampled += 1
                hunts, _ = hunt.think(game.compiled_view, bot_stream(seed, 0))
                assert np.array_equal(targets, hunts)
            game.fire(bot.tables.grid.cell(index))
    assert unsampled > 0
