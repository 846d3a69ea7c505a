"""The search for hard fleets, against strategies whose hardest fleets are known."""

import numpy as np
import pytest
from hypothesis import given, settings

import simbattle
from simbattle import make_rules
from simbattle.analysis.hiding import (
    FAST_BUDGET,
    LEAST_BUDGET,
    MOST_FINALISTS,
    SLOW_BUDGET,
    hard_for_built_in_bots,
    hardest_fleets,
)
from simbattle.bots.strategy import parse_built_in
from simbattle.engine.tables import tables_for
from simbattle.engine.variation import varied
from simbattle.errors import InputError
from simbattle.game.layouts import checked_layout, parse_layout
from tests import arbitrary

CLASSIC = make_rules("classic")


def playing(rules, name, seed=0):
    player = parse_built_in(name, rules.preset).player(rules)
    return lambda fleets, first_game: player.play(seed, first_game, fleets).shots


@settings(max_examples=25)
@given(rules=arbitrary.small_rules(), seed=arbitrary.seeds)
def test_varied_fleets_are_legal_and_near_their_parents(rules, seed):
    tables, parents = tables_for(rules), arbitrary.fleets(rules, seed, 30)
    children = varied(tables, parents, np.random.default_rng(seed))
    for child in children:
        checked_layout(tables.layout(child), rules)
    assert (children != parents).sum(axis=1).max() <= 3


@pytest.mark.parametrize(
    ("board", "fleet", "layouts"),
    [("1x1", "1", 1), ("5x5", "5,5,5", 2), ("2x2", "2", 4), ("7x7", "4,3,3,2,2,2,1,1,1,1", None)],
)
@pytest.mark.parametrize("budget", [LEAST_BUDGET, 1_234])
def test_keeps_its_budget_and_gives_distinct_legal_fleets(board, fleet, layouts, budget):
    rules = make_rules("russian", board=board, fleet=fleet)
    play, numbers = playing(rules, "hunt"), []

    def counted(fleets, first_game):
        numbers.extend(range(first_game, first_game + len(fleets)))
        return play(fleets, first_game)

    found = hardest_fleets(rules, counted, budget, 1, finalists=MOST_FINALISTS)
    assert numbers == list(range(found.games))
    assert 0.8 * budget < found.games <= budget
    distinct = {checked_layout(layout, rules) for layout, *_ in found.finalists}
    assert len(distinct) == len(found.finalists) == (layouts or len(distinct))
    means = [shots.value for _, shots, _ in found.finalists]
    assert means == sorted(means, reverse=True)


def test_finds_the_hardest_fleet_that_brute_force_does():
    rules = make_rules("classic", board="5x5", fleet="3,2")
    play, tables = playing(rules, "density"), tables_for(rules)
    fleets = np.unique(arbitrary.fleets(rules, 0, 20_000), axis=0)
    assert len(fleets) == 956
    means = play(np.repeat(fleets, 300, axis=0), 10**9).reshape(-1, 300).mean(axis=1)
    hardest = {tables.layout(fleet) for fleet in fleets[means > means.max() - 0.3]}
    assert len(hardest) < 50
    assert hardest_fleets(rules, play, 30_000, 1).finalists[0].layout in hardest


def test_the_finalists_means_are_not_flattered_by_the_search():
    def pure_luck(fleets, first_game):
        return np.random.default_rng(first_game).integers(20, 81, len(fleets))

    found = [hardest_fleets(CLASSIC, pure_luck, 2_000, seed) for seed in range(2)]
    for hiding in found:
        error = 17.6 / np.sqrt(hiding.games_each * len(hiding.finalists))
        mean = np.mean([shots.value for _, shots, _ in hiding.finalists])
        assert mean == pytest.approx(50, abs=3 * error)


def test_a_seed_decides_the_search():
    first, again, other = (
        hardest_fleets(CLASSIC, playing(CLASSIC, "density"), 3_000, seed) for seed in (1, 1, 2)
    )
    assert first == again != other


def test_a_start_that_no_search_would_find_is_kept():
    needle = parse_layout("A1-E1 J2-J5 C7-E7 G8-G10 A9-A10", CLASSIC)
    fleet = np.sort(tables_for(CLASSIC).fleet(needle))

    def play(fleets, first_game):
        return np.where((np.sort(fleets) == fleet).all(axis=1), 90, 40)

    best = hardest_fleets(CLASSIC, play, LEAST_BUDGET, 0, [needle]).finalists[0]
    assert (set(best.layout), best.shots.value) == (set(needle), 90)


def test_bad_input_is_refused():
    play = playing(CLASSIC, "random")
    with pytest.raises(InputError, match="`games` must be a whole number from 200"):
        simbattle.hide("random", games=10)
    with pytest.raises(InputError, match="can't fit"):
        hardest_fleets(make_rules(board="4x4"), play, 1_000, 0)


@pytest.mark.slow
def test_beats_the_published_hardest_fleet_for_density():
    found = hardest_fleets(CLASSIC, playing(CLASSIC, "density"), FAST_BUDGET, 0)
    assert found.finalists[0].shots.low > 66.24


@pytest.mark.slow
def test_starts_from_similar_bots_help_a_small_budget():
    play, starts = playing(CLASSIC, "density:weight=10"), hard_for_built_in_bots(CLASSIC, 0)
    alone, helped = (
        hardest_fleets(CLASSIC, play, SLOW_BUDGET, 0, given).finalists[0].shots
        for given in (None, starts)
    )
    assert helped.low > alone.high
