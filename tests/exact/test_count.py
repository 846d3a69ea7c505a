"""Layout counts against published figures, closed forms and brute force."""

from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simbattle.errors import InputError
from simbattle.exact import counting
from simbattle.exact.counting import Count, count_layouts
from simbattle.game.cells import ship_positions
from simbattle.game.rules import make_rules
from tests import naive_referee


def ordered_layouts(rules, laid=()):
    """Every legal way to lay the ships in turn, equal ships told apart."""
    if len(laid) == len(rules.fleet):
        yield laid
        return
    for ship in legal_positions(rules, laid):
        yield from ordered_layouts(rules, (*laid, ship))


def legal_positions(rules, laid):
    lengths = sorted(rules.fleet, reverse=rules.placement != "shortest-first")
    taken = {cell for ship in laid for cell in ship.cells}
    taken |= naive_referee.kept_clear(taken, rules)
    return [
        ship
        for ship in ship_positions(lengths[len(laid)], rules.width, rules.height)
        if taken.isdisjoint(ship.cells)
    ]


def all_layouts(rules):
    return {frozenset(layout) for layout in ordered_layouts(rules)}


def exactly(**options):
    count = count_layouts(make_rules(**options))
    assert count.exact
    return count.layouts


@pytest.mark.parametrize(
    ("board", "fleet", "touching", "layouts"),
    [
        ("4x4", "3,2", True, 264),  # Canon-Regularis/mayflower
        ("8x8", "4,3,2", True, 604_584),  # petersn/web-sploosh-kaboom
        ("10x10", "5,4,3,3,2", True, 15_046_987_768),  # mayflower
        ("10x10", "5,4,3,3,2", False, 1_925_751_392),  # mayflower
        ("10x10", "4,3,3,2,2,2,1,1,1,1", False, 1_855_545_978_831_780),  # a separate program
    ],
)
def test_known_counts(board, fleet, touching, layouts):
    assert exactly(board=board, fleet=fleet, touching=touching) == layouts


@pytest.mark.parametrize(
    ("board", "fleet", "layouts"), [("6x6", "3,2", 1_832), ("10x10", "5,4,3,3,2", 2_898_771_376)]
)
def test_a_separate_programs_counts_where_ships_may_meet_at_corners(board, fleet, layouts):
    assert count_layouts(make_rules(board=board, fleet=fleet, corners=True)).layouts == layouts


def test_one_cell_ships_that_meet_at_corners_can_fill_a_checkerboard():
    assert count_layouts(make_rules(board=8, fleet=[1] * 32, corners=True)).layouts == 2


def test_the_usual_count_tells_equal_ships_apart():
    assert count_layouts(make_rules("classic")).told_apart == 30_093_975_536


@given(
    st.integers(1, 5),
    st.integers(1, 4),
    st.lists(st.integers(1, 5), min_size=1, max_size=3),
    st.sampled_from([{}, {"touching": True}, {"corners": True}]),
)
def test_counts_equal_brute_force(width, height, fleet, spacing):
    rules = make_rules(board=f"{width}x{height}", fleet=fleet, **spacing)
    assert count_layouts(rules) == Count(len(all_layouts(rules)), len(list(ordered_layouts(rules))))


def test_counts_past_a_machine_word_are_exact():
    assert exactly(board="26x26", fleet=[1] * 32, touching=True) == comb(26 * 26, 32)


def test_dominoes_tile_a_chessboard_in_kasteleyns_number_of_ways():
    assert exactly(board=8, fleet=[2] * 32, touching=True) == 12_988_816


@pytest.mark.parametrize(("board", "fleet"), [("4x4", "5"), ("3x3", "3,3,1"), ("4x4", "1,1,1,1,1")])
def test_a_fleet_that_cannot_fit_counts_zero(board, fleet):
    assert count_layouts(make_rules(board=board, fleet=fleet)) == Count(0, 0)


@pytest.fixture
def without_sweep(monkeypatch):
    monkeypatch.setattr(counting, "sweep_count", lambda _rules: None)


def test_few_ships_are_enumerated_where_the_sweep_gives_up(without_sweep):
    assert exactly(board=8, fleet="4,3,2", touching=True) == 604_584


def test_an_estimate_is_marked_and_near_the_exact_count(without_sweep):
    count = count_layouts(make_rules("battlesweeper"))
    low, high = count.ci95
    assert not count.exact
    assert abs(count.layouts - 1_855_545_978_831_780) < high - low < 0.01 * count.layouts


def test_rules_past_every_method_are_refused(without_sweep, monkeypatch):
    monkeypatch.setattr(counting, "enumerate_layouts", lambda *_: None)
    with pytest.raises(InputError, match="too tight to estimate"):
        count_layouts(make_rules(board=10, fleet=[1] * 7 + [4] * 9))


def test_the_command(cli):
    assert "Exactly 264 layouts" in cli("count --board 4x4 --fleet 3,2 --touching").out
    assert cli("count --board 4 --json").json == {
        "rules": "sea-battle board=4x4",
        "layouts": 0,
        "told_apart": 0,
        "exact": True,
        "ci95": None,
    }
    assert "told apart, that is 448." in cli("count --board 4x4 --fleet 2,2 --touching").out


def test_the_command_marks_an_estimate(cli, without_sweep):
    assert "This is an estimate" in cli("count --rules russian").out
