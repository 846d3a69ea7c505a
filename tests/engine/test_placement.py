from collections import Counter
from itertools import combinations
from math import dist
from statistics import mean

import numpy as np
import pytest
from hypothesis import given
from scipy.stats import chisquare

from simbattle import InputError, make_rules
from simbattle.engine.fit import check_drawable
from simbattle.engine.placement import CANDIDATES, draw_fleets
from simbattle.engine.tables import tables_for
from simbattle.game.cells import parse_cell
from simbattle.game.rules import PLACEMENTS
from tests import arbitrary, naive_referee


def drawn(rules, games, seed=0):
    ships = [frozenset(ship.cells) for ship in tables_for(rules).positions]
    return [[ships[i] for i in fleet] for fleet in arbitrary.fleets(rules, seed, games).tolist()]


def exact_chances(rules):
    chances = Counter()
    for layout, chance in naive_referee.ordered_layouts(rules):
        chances[frozenset(layout)] += 1 if rules.placement == "uniform" else chance
    return {layout: chance / chances.total() for layout, chance in chances.items()}


@pytest.mark.parametrize("placement", ["uniform", "sequential", "shortest-first"])
@pytest.mark.parametrize(
    ("board", "fleet", "spacing"),
    [
        ("4x4", "3,2", {"touching": True}),
        ("4x4", "3,2,1", {}),
        ("4x4", "3,2,1", {"corners": True}),
        ("5x3", "2,2,2,1", {}),
    ],  # the last has dead ends
)
def test_matches_brute_force(board, fleet, spacing, placement):
    rules = make_rules(board=board, fleet=fleet, placement=placement, **spacing)
    chances, seen = exact_chances(rules), Counter(map(frozenset, drawn(rules, 60_000)))
    assert seen.keys() == chances.keys()
    assert (
        chisquare([seen[k] for k in chances], [60_000 * c for c in chances.values()]).pvalue > 1e-4
    )


def test_splooshkabooms_opening_hits_as_often_as_it_reports():
    """ginkgo/splooshkaboom on GitHub, which went through every layout."""
    rules, games, share = make_rules("sploosh"), 1_000_000, 0.870524
    opening = {parse_cell(name, 8, 8) for name in ["D2", "E3", "B4", "F4", "C5", "G5", "D6", "E7"]}
    is_hit = np.array([bool(opening & set(ship.cells)) for ship in tables_for(rules).positions])
    seen = is_hit[arbitrary.fleets(rules, 0, games)].any(axis=1).mean()
    assert seen == pytest.approx(share, abs=4 * (share * (1 - share) / games) ** 0.5)


def spread_of(layout):
    centres = [np.mean(list(ship), axis=0) for ship in layout]
    return round(mean(dist(*pair) for pair in combinations(centres, 2)), 6)


@pytest.mark.parametrize(
    ("placement", "score"),
    [
        ("edges", lambda layout: sum(not {0, 5}.isdisjoint(c) for ship in layout for c in ship)),
        ("spread", spread_of),
        ("clustered", lambda layout: -spread_of(layout)),
    ],
)
@pytest.mark.parametrize("corners", [False, True])
@pytest.mark.slow
def test_a_biased_fleet_is_the_best_of_fifty(placement, score, corners):
    rules = make_rules(board="6x6", fleet="4,3,2", placement=placement, corners=corners)
    chances = Counter()
    for layout, chance in exact_chances(make_rules(rules, placement="sequential")).items():
        chances[score(layout)] += chance
    values = sorted(chances)
    best_at_most = np.cumsum([chances[value] for value in values]) ** CANDIDATES
    expected = np.diff(best_at_most, prepend=0) @ values
    scores = [score(layout) for layout in drawn(rules, 3000)]
    assert CANDIDATES == 50
    assert mean(scores) == pytest.approx(expected, abs=4 * np.std(scores) / len(scores) ** 0.5)


@given(arbitrary.small_rules(), arbitrary.seeds)
def test_fleets_are_legal(rules, seed):
    for layout in drawn(rules, 5, seed):
        assert tuple(map(len, layout)) == rules.fleet
        assert all(naive_referee.fits(ship, layout[:i], rules) for i, ship in enumerate(layout))


@pytest.mark.parametrize("placement", ["uniform", "sequential", "shortest-first"])
@pytest.mark.parametrize(
    "changes",
    [{}, {"board": "5x3", "fleet": "2,2,2,1"}, {"board": "16x17"}, {"board": "1x1", "fleet": "1"}],
)
def test_fleets_drawn_together_are_those_drawn_alone(placement, changes):
    tables = tables_for(make_rules("sea-battle", placement=placement, **changes))
    alone = [draw_fleets(tables, 3, game, 1)[0] for game in range(7, 1207)]
    assert np.array_equal(draw_fleets(tables, 3, 7, len(alone)), alone)


@pytest.mark.parametrize("placement", PLACEMENTS)
def test_battlesweepers_fleet_can_be_drawn_every_way(placement):
    rules = make_rules("battlesweeper", placement=placement)
    check_drawable(rules)
    assert len(set(map(frozenset, drawn(rules, 50)))) == 50


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"board": "4x4"}, "can't fit"),
        ({"board": "3x3", "fleet": "3,3,3,1", "touching": True}, "can't fit"),
        ({"board": "4x4", "fleet": "1,1,1,1,1"}, "can't fit"),  # only a search shows this
        ({"board": "9x9", "fleet": [1] * 25, "placement": "uniform"}, "fits on .* too tight"),
        ({"board": "14x14", "fleet": [5] * 18}, "too tight.*may not fit"),
    ],
)
def test_a_fleet_that_cannot_be_drawn_is_refused_with_what_is_known(options, message):
    with pytest.raises(InputError, match=message):
        check_drawable(make_rules(**options))
