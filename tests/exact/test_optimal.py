"""Perfect play, against published optima and a plain exhaustive search."""

from collections import defaultdict
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from scipy.stats import chisquare

from simbattle import make_rules
from simbattle.bots.optimal import POLICY
from simbattle.engine.game import RefereedGame
from simbattle.engine.players import CompiledPlayer, bot_stream
from simbattle.engine.tables import tables_for
from simbattle.errors import InputError
from simbattle.exact import optimal
from simbattle.exact.optimal import exact_mean
from simbattle.exact.optimal.layouts import EXACT_PLACEMENTS, layout_weights
from simbattle.game.cells import Cell
from tests import arbitrary

# Canon-Regularis/mayflower, docs/OPTIMAL_PLAY.md: total shots and layouts.
PUBLISHED = [
    ("3x3", "2", 54, 12),
    ("4x3", "2", 87, 17),
    ("4x4", "2", 146, 24),
    ("4x4", "3", 90, 16),
    ("5x4", "3", 137, 22),
    ("4x4", "2,2", 1942, 224),
    ("4x4", "3,2", 2311, 264),
]
APART = {"touching": False}
SETTINGS = [
    *({"sunk": sunk} for sunk in ("length", "outline", "bare", "none")),
    {"named_hits": True},
    {"numbers": "misses"},
    {"numbers": "misses", "zeros_open": True, "sunk": "none"},
    {"placement": "sequential"},
    {"placement": "shortest-first", "sunk": "bare"},
    APART,
    APART | {"sunk": "bare"},
    APART | {"sunk": "none"},
    APART | {"open_water": False, "numbers": "misses"},
    APART | {"numbers": "misses"},
    APART | {"numbers": "opened", "zeros_open": True, "placement": "sequential"},
    {"corners": True},
    {"corners": True, "sunk": "bare", "numbers": "misses", "placement": "sequential"},
    {"repeats": True},
]


def exhaustive_mean(rules, sure_hits_first=False):
    """Tries every open cell in every position, and asks the referee for every answer."""
    weights = layout_weights(rules)
    game = RefereedGame(rules, next(iter(weights)))
    cells = {layout: {cell for ship in layout for cell in ship.cells} for layout in weights}
    known = {}

    @cache
    def answer(layout, open_cells, cell):
        game.restart(layout)
        for earlier in orders[layout, open_cells]:
            game.fire(earlier)
        shot, view = game.fire(cell), game.view
        # A name says only which hits share a ship, and so doesn't depend on their order.
        same_ship = shot.struck is not None and (view.struck == shot.struck).tobytes()
        still_open = frozenset(map(Cell._make, arbitrary.cells_of(view.open)))
        orders.setdefault((layout, still_open), (*orders[layout, open_cells], cell))
        opened = tuple(view.numbers[each] for each in sorted(open_cells - still_open))
        return (shot._replace(struck=None), same_ship, opened), still_open, game.over

    def total(layouts, open_cells):
        if (layouts, open_cells) not in known:
            sure = open_cells.intersection(*(cells[layout] for layout in layouts))
            choices = (sure_hits_first and sure) or open_cells
            known[layouts, open_cells] = min(after(layouts, open_cells, cell) for cell in choices)
        return known[layouts, open_cells]

    def after(layouts, open_cells, cell):
        groups = defaultdict(list)
        for layout in layouts:
            told, still_open, over = answer(layout, open_cells, cell)
            if not over:
                groups[told, still_open].append(layout)
        later = sum(total(tuple(group), still_open) for (_, still_open), group in groups.items())
        return sum(weights[layout] for layout in layouts) + later

    board = frozenset(map(Cell._make, np.ndindex(rules.shape)))
    orders = {(layout, board): () for layout in weights}
    return Fraction(total(tuple(weights), board), sum(weights.values()))


def bots_mean(rules):
    tables, weights = tables_for(rules), layout_weights(rules)
    fleets = np.array([tables.fleet(layout[::-1]) for layout in weights])
    shots = CompiledPlayer(tables, "optimal", POLICY, {}).play(0, 0, fleets).shots
    return Fraction(int(shots @ list(weights.values())), sum(weights.values()))


@pytest.mark.parametrize(("board", "fleet", "shots", "layouts"), PUBLISHED)
def test_equals_the_published_optima(board, fleet, shots, layouts):
    rules = make_rules("classic", board=board, fleet=fleet)
    assert len(layout_weights(rules)) == layouts
    assert exact_mean(rules) == bots_mean(rules) == Fraction(shots, layouts)


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
@pytest.mark.parametrize(
    ("board", "fleet"),
    [
        ("3x2", "2,1"),
        ("6x1", "2,2"),
        pytest.param("7x1", "3,1,1", marks=pytest.mark.slow),
    ],
)
def test_equals_an_exhaustive_search(board, fleet, settings):
    rules = make_rules("classic", board=board, fleet=fleet, **settings)
    assert exact_mean(rules) == bots_mean(rules) == exhaustive_mean(rules)


def test_a_limit_that_can_end_its_games_is_refused():
    rules = make_rules("classic", board="3x3", fleet="2")
    assert exact_mean(make_rules(rules, max_shots=9)) == exact_mean(rules)
    with pytest.raises(InputError, match="Leave out `max_shots`"):
        exact_mean(make_rules(rules, max_shots=8))


@pytest.mark.parametrize(("board", "fleet"), [("5x1", "2,2"), ("6x1", "3,2"), ("3x2", "2,2")])
def test_a_sure_hit_is_not_always_best_taken_first(board, fleet):
    rules = make_rules("classic", board=board, fleet=fleet)
    assert (
        exact_mean(rules) == exhaustive_mean(rules) < exhaustive_mean(rules, sure_hits_first=True)
    )


@pytest.mark.parametrize("placement", EXACT_PLACEMENTS)
def test_the_weights_are_the_chances_of_the_fleets_drawn(placement):
    rules = make_rules(board="4x4", fleet="3,1,1", placement=placement)
    weights, tables = layout_weights(rules), tables_for(rules)
    fleets, drawn = np.unique(
        np.sort(arbitrary.fleets(rules, 1, 60_000)), axis=0, return_counts=True
    )
    expected = np.array([weights[tables.layout(fleet)] for fleet in fleets], float)
    assert len(fleets) == len(weights)
    assert chisquare(drawn, expected * drawn.sum() / expected.sum()).pvalue > 1e-3


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "at most 1,000 layouts .* not 5 ships on 100 cells"),
        ({"board": "5x5", "fleet": "1,1"}, "not 2 ships on 25 cells"),
        ({"board": "4x4", "fleet": "2,2,2"}, "have 1,044 layouts"),
        ({"board": "3x3", "fleet": "2", "placement": "edges"}, "but not edges"),
        ({"board": "3x3", "fleet": "4"}, "can't fit"),
    ],
)
def test_refuses_rules_past_its_limit(settings, message):
    with pytest.raises(InputError, match=message):
        POLICY.state(tables_for(make_rules("classic", **settings)))


def test_gives_up_rather_than_fill_the_memory(monkeypatch):
    monkeypatch.setattr(optimal, "_MAX_SLOTS", 1)
    with pytest.raises(InputError, match="gave up after 12,288 positions"):
        exact_mean(make_rules("classic", board="5x5", fleet="2"))


def test_finishes_a_game_that_another_player_began():
    rules = make_rules("classic", board="4x4", fleet="3,2")
    bot = CompiledPlayer(tables_for(rules), "optimal", POLICY, {})
    game = RefereedGame(rules, arbitrary.layout(rules, 0))
    game.fire(Cell(0, 0))
    while not game.over:
        game.fire(bot.tables.grid.cell(bot.think(game.compiled_view, bot_stream(0, 0))[1]))
    assert game.view.hits.sum() == 5
