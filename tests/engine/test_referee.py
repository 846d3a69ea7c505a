import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from simbattle import InputError, Rules, make_rules, simulate
from simbattle.bots.strategy import parse_built_in
from simbattle.engine.game import RefereedGame
from simbattle.game.cells import NO_CELL, Cell, parse_cell
from simbattle.game.layouts import parse_layout
from simbattle.game.outcomes import Outcome
from tests import arbitrary
from tests.naive_referee import NaiveGame


def play_both(rules, seed):
    layout = arbitrary.layout(rules, seed)
    game, naive = RefereedGame(rules, layout), NaiveGame(rules, layout)
    chance = random.Random(seed)
    while not naive.over:
        assert (game.over, game.outcome) == (False, Outcome.UNFINISHED)
        cell = Cell(*chance.choice(sorted(naive.open)))
        if rules.repeats and chance.random() < 0.5:
            cell = chance.choice([NO_CELL, *map(Cell._make, np.ndindex(rules.shape))])
        shot = game.fire(cell)
        assert shot.cell == cell
        _, *told, ship, struck = shot
        assert (*told, ship and set(ship.cells), struck) == naive.fire(cell)
        assert game.view.board == naive.board()
        assert game.view.afloat == tuple(naive.afloat)
    assert game.over
    assert game.outcome == (Outcome.FINISHED if naive.finished else Outcome.UNFINISHED)
    assert {cell: game.view.struck[cell] for cell in naive.struck} == naive.struck
    assert (game.view.struck >= 0).sum() == len(naive.struck)


@settings(max_examples=200)
@given(arbitrary.small_rules(), arbitrary.seeds)
def test_agrees_with_the_naive_referee(rules, seed):
    play_both(rules, seed)


@settings(max_examples=150)
@given(arbitrary.limited_rules(), arbitrary.seeds)
def test_agrees_on_wasted_shots_and_limits(rules, seed):
    play_both(rules, seed)


@pytest.mark.parametrize("spec", ["hunt", "random:memory=false"])
@pytest.mark.parametrize("shoot_again", [True, False])
@pytest.mark.parametrize("preset", ["battlesweeper", "sploosh"])
def test_turns_are_those_that_the_naive_referee_counts(preset, shoot_again, spec):
    rules = make_rules(preset, shoot_again=shoot_again, repeats=spec != "hunt")
    bot = parse_built_in(spec, preset).player(rules)
    fleets, log = arbitrary.fleets(rules, 4, 10), np.zeros((10, rules.most_shots), np.int16)
    turns = []
    for fleet, shots, fired in zip(fleets, bot.play(4, 0, fleets, log).shots, log, strict=True):
        naive = NaiveGame(rules, bot.tables.layout(fleet))
        for index in fired[:shots]:
            naive.fire(bot.tables.grid.cell(index))
        turns.append(naive.turns)
    assert simulate(rules, spec, 10, seed=4, workers=1).turns.tolist() == turns


@pytest.mark.parametrize("board", ["11x3", "16x15", "4x18", "17x4", "3x26", "26x26"])
@pytest.mark.parametrize("preset", ["battlesweeper", "classic", "hasbro", "sploosh"])
def test_agrees_on_larger_boards(preset, board):
    fleet = "3,2,1,1" if "3" in board else None
    play_both(make_rules(preset, board=board, fleet=fleet), seed=1)


@pytest.mark.parametrize("fleet", ["3,3,2,2,2,2", "4,3,2,2,1,1", "2,2,2,2,2,2,2"])
@pytest.mark.parametrize("sunk", ["length", "bare"])
def test_agrees_on_crowded_boards_where_sinkings_are_ambiguous(fleet, sunk):
    rules = make_rules("classic", board="4x4", fleet=fleet, sunk=sunk, placement="sequential")
    for seed in range(150):
        play_both(rules, seed)


def board_after(ships, shots, **options):
    rules = make_rules("classic", **options)
    game = RefereedGame(rules, parse_layout(ships, rules))
    for text in shots.split():
        game.fire(parse_cell(text, rules.width, rules.height))
    return game.view.board[0]


@pytest.mark.parametrize(
    ("shots", "row"),
    [
        ("A1 C1 B1", "x#x..."),  # the 2-ship is A1-B1 or B1-C1
        ("A1 B1 C1", "##x..."),  # C1 came after the sinking, so it is no part of it
        ("A1 C1 B1 D1 E1", "#####."),  # the second sinking settles the first
    ],
)
def test_a_sinking_resolves_only_the_hits_that_it_must_cover(shots, row):
    assert board_after("A1-B1 C1-E1", shots, board="6x1", fleet="3,2") == row


def test_a_length_does_not_give_the_ship_away():
    rules = make_rules("classic", board="4x1", fleet="2,1")
    game = RefereedGame(rules, parse_layout("A1-B1 D1", rules))
    game.fire(Cell(0, 0))
    sinking = game.fire(Cell(0, 1))
    assert (sinking.length, sinking.ship) == (2, None)


def test_a_name_does_not_tell_where_a_ship_comes_in_the_fleet():
    rules = make_rules("hasbro", board="5x1", fleet="2,2")
    game = RefereedGame(rules, parse_layout("A1-B1 D1-E1", rules))
    assert [game.fire(Cell(0, column)).struck for column in (4, 0, 3)] == [0, 1, 0]


def test_bare_sinkings_of_a_large_fleet_claim_nothing_false():
    """Here the search for layings runs out of steps."""
    rules = make_rules("sploosh", board="9x9", fleet=[4] * 4 + [3] * 6 + [2] * 12 + [1] * 10)
    rules = replace(rules, placement="sequential")
    layout = arbitrary.layout(rules, 0)
    game, cells = RefereedGame(rules, layout), [cell for ship in layout for cell in ship.cells]
    for cell in random.Random(0).sample(cells, len(cells)):
        game.fire(cell)
        afloat = [ship for ship in layout if not all(game.view.hits[each] for each in ship.cells)]
        assert not any(game.view.sunk[each] for ship in afloat for each in ship.cells)
        assert Counter(ship.length for ship in afloat) <= Counter(game.view.afloat)
    assert game.over


@pytest.mark.parametrize(
    ("preset", "changes", "open_water", "name"),
    [
        ("sea-battle", {"touching": True}, False, "sea-battle touching=yes"),
        ("sea-battle", {"sunk": "bare"}, False, "sea-battle sunk=bare"),
        ("sea-battle", {"open_water": True}, True, "sea-battle"),
        ("sea-battle", {"open_water": False}, False, "sea-battle open_water=no"),
        ("classic", {"open_water": False}, False, "classic"),
        ("classic", {"touching": False}, True, "classic touching=no"),
    ],
)
def test_open_water_follows_the_other_settings(preset, changes, open_water, name):
    rules = make_rules(preset, **changes)
    assert (rules.open_water, rules.name) == (open_water, name)
    assert rules == Rules(preset, **changes) == Rules.from_dict(rules.to_dict())
    assert make_rules(rules, board=12).open_water == open_water


@pytest.mark.parametrize(
    ("preset", "changes", "reason"),
    [
        ("sea-battle", {"open_water": True, "touching": True}, "ships may touch"),
        ("sea-battle", {"open_water": True, "sunk": "bare"}, "would show which ship sank"),
        ("hasbro", {"sunk": "none"}, "would show which ship sank"),
        ("classic", {"zeros_open": True}, "needs misses that show numbers"),
        ("classic", {"corners": True, "touching": True}, "Keep one"),
        ("classic", {"max_shots": 16}, "no game could be finished"),
        ("classic", {"max_shots": 20_001}, "from 1 to 20,000"),
    ],
)
def test_settings_that_contradict_each_other_are_refused(preset, changes, reason):
    with pytest.raises(InputError, match=reason):
        make_rules(preset, **changes)


def test_corners_replace_the_presets_touching():
    rules = make_rules("classic", corners=True)
    assert (rules.touching, rules.open_water, rules.name) == (False, True, "classic corners=yes")
    assert rules == Rules("classic", corners=True) == Rules.from_dict(rules.to_dict())
    assert make_rules(rules, corners=False) == Rules("classic")
    assert parse_layout("A1-E1 F2-I2 A3-C3 A5-C5 A7-B7", rules)
    with pytest.raises(InputError, match="may meet only at a corner"):
        parse_layout("A1-E1 E2-H2 A3-C3 A5-C5 A7-B7", rules)


@pytest.mark.parametrize(
    ("changes", "limit", "most", "name"),
    [
        ({}, None, 100, "classic"),
        ({"max_shots": 60}, 60, 60, "classic max_shots=60"),
        ({"max_shots": 500}, 500, 100, "classic max_shots=500"),
        ({"repeats": True}, 2000, 2000, "classic repeats=yes"),
        ({"repeats": True, "max_shots": 500}, 500, 500, "classic repeats=yes max_shots=500"),
    ],
)
def test_the_most_shots_that_the_rules_allow(changes, limit, most, name):
    rules = make_rules("classic", **changes)
    assert (rules.max_shots, rules.most_shots, rules.name) == (limit, most, name)
    assert rules == Rules.from_dict(rules.to_dict())


def test_the_usual_limit_follows_the_board_and_repeats():
    rules = make_rules(repeats=True)
    assert make_rules(rules, board=26).most_shots == 20 * 26 * 26
    assert make_rules(rules, repeats=False) == Rules()


@pytest.mark.parametrize(("last", "outcome"), [(2, Outcome.FINISHED), (3, Outcome.UNFINISHED)])
def test_the_last_shot_allowed_may_finish_the_game(last, outcome):
    rules = make_rules(board="4x1", fleet="1", repeats=True, max_shots=3)
    game = RefereedGame(rules, parse_layout("C1", rules))
    for column in (0, 0, last):
        game.fire(Cell(0, column))
    assert (game.over, game.outcome) == (True, outcome)
    with pytest.raises(InputError, match="is over"):
        game.fire(Cell(0, 1))


@pytest.mark.parametrize(
    ("changes", "cell", "reason"),
    [
        ({}, (0, 0), "was shot.*`repeats=True`"),
        ({}, (1, 1), "known water.*`open_water=False`"),
        ({"numbers": "misses", "zeros_open": True}, (2, 0), "known water.*`repeats=True`"),
        ({}, (-1, 0), "off the"),
        ({"repeats": True}, (-1, -1), "off the"),
    ],
)
def test_an_illegal_shot_is_refused_and_changes_nothing(changes, cell, reason):
    rules = make_rules(board="4x4", fleet="1,1", **changes)
    game = RefereedGame(rules, parse_layout("A1 D4", rules))
    game.fire(Cell(0, 0))
    game.fire(Cell(3, 0))
    before = game.view
    with pytest.raises(InputError, match=reason):
        game.fire(Cell(*cell))
    assert game.view == before
