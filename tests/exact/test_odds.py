"""Odds against brute force over random games, and positions as people write them."""

import json
import random
from collections import Counter
from functools import cache
from math import prod
from operator import eq

import numpy as np
import pytest
from hypothesis import given, settings

import simbattle
from simbattle.analysis.position import observations as observations_in
from simbattle.engine.game import RefereedGame
from simbattle.engine.placement import draw_fleets
from simbattle.engine.tables import tables_for
from simbattle.errors import InputError
from simbattle.exact import estimates
from simbattle.exact.odds import find_odds, layout_tables
from simbattle.exact.position import view_of
from simbattle.game.cells import NO_CELL, Cell, Ship
from simbattle.game.layouts import parse_layout
from simbattle.game.rules import make_rules
from simbattle.game.view import Shot
from simbattle.readers.positions import parse_position
from tests import arbitrary, naive_referee
from tests.exact.test_count import all_layouts, legal_positions, ordered_layouts

SAMPLES = 1_000_000


def observe(rules, layout, cells):
    """What the cells show, looked at in this order, even those that a game would have opened."""
    ship_at, names = {cell: ship for ship in layout for cell in ship.cells}, {}
    for seen, cell in enumerate(cells, 1):
        ship = ship_at.get(cell)
        if ship is None:
            near = sum(max(abs(r - cell.row), abs(c - cell.column)) == 1 for r, c in ship_at)
            yield Shot(cell, "miss", number=None if rules.numbers == "none" else near)
            continue
        namesakes = sum(other.length == ship.length for other in names)
        names.setdefault(ship, rules.fleet.index(ship.length) + namesakes)
        shot = Shot(cell, "hit")
        if rules.sunk != "none" and set(ship.cells) <= set(cells[:seen]):
            length = None if rules.sunk == "bare" else ship.length
            shot = Shot(cell, "sunk", None, length, ship if rules.sunk == "outline" else None)
        yield shot._replace(length=ship.length, struck=names[ship]) if rules.named_hits else shot


def told_less(shot, way):
    """As a person may note a shot: without saying which of equal ships, or anything of the ship."""
    vaguer = shot._replace(struck=None)
    return [shot, vaguer, vaguer._replace(length=None, ship=None)][way]


def fitting(rules, layouts, observations):
    cells = [observation.cell for observation in observations]
    return [
        layout
        for layout in layouts
        if all(a == b for a, b in zip(observe(rules, layout, cells), observations, strict=True))
    ]


def shares(rules, weighted_layouts):
    covering = np.zeros((rules.height, rules.width))
    for layout, weight in weighted_layouts.items():
        for cell in (cell for ship in layout for cell in ship.cells):
            covering[cell] += weight
    return covering / sum(weighted_layouts.values())


@cache
def sorted_layouts(rules):
    return sorted(tuple(sorted(layout)) for layout in all_layouts(rules))


def random_position(rules, layouts, rng):
    board = [Cell(*place) for place in np.ndindex(rules.height, rules.width)]
    cells = rng.sample(board, rng.randint(0, len(board)))
    return list(observe(rules, rng.choice(layouts), cells))


def small_rules(touching, **changes):
    board, fleet = ("4x3", "3,2,2,1") if touching else ("5x4", "2,2,1,1")
    board = "4x4" if changes.get("corners") else board
    settings = {"board": board, "fleet": fleet, "placement": "uniform"} | changes
    return make_rules(touching=touching, **settings)


def odds_of(text, preset="classic", **changes):
    rules = make_rules(preset, **{"placement": "uniform"} | changes)
    return find_odds(rules, parse_position(text, rules), SAMPLES)


@settings(max_examples=120)
@given(arbitrary.tellings(), arbitrary.seeds)
def test_exact_odds_equal_brute_force(telling, seed):
    rules, rng = small_rules(**telling), random.Random(seed)
    layouts = sorted_layouts(small_rules(rules.touching, corners=rules.corners))
    told = random_position(rules, layouts, rng)
    # Names come in the order of first hits, so they are left out for all hits or for none.
    allowed = rng.choice([[0], [1], [1, 2]])
    cells, ways = [shot.cell for shot in told], [rng.choice(allowed) for _ in told]
    noted = list(map(told_less, told, ways))
    expected = Counter(
        layout
        for layout in layouts
        if all(map(eq, map(told_less, observe(rules, layout, cells), ways), noted))
    )
    odds = find_odds(rules, noted, SAMPLES)
    assert odds.layouts == len(expected)
    assert np.allclose(odds.chances, shares(rules, expected), rtol=0, atol=1e-12)


@given(arbitrary.small_rules(), arbitrary.seeds)
def test_a_position_gives_the_view_that_its_game_did(rules, seed):
    rules = make_rules(rules, numbers="misses" if rules.numbers == "opened" else None)
    game, rng = RefereedGame(rules, arbitrary.layout(rules, seed)), random.Random(seed)
    for _ in range(rng.randrange(rules.cells)):
        if not game.over:
            game.fire(Cell(*rng.choice(sorted(arbitrary.cells_of(game.view.open)))))
    typed = view_of(tables_for(rules), game.view.history)
    for field in ("open", "hits", "unresolved", "beside_sunk", "numbers", "afloat", "hits_on"):
        assert np.array_equal(getattr(typed, field), getattr(game.compiled_view, field)), field


@pytest.mark.parametrize(
    ("changes", "shot", "message"),
    [
        ({"sunk": "none"}, ("sunk",), "announces a sinking.*Write 'A1 hit'"),
        ({"sunk": "bare"}, ("sunk", None, 2), "gives the ship's length.*Write 'A1 sunk'"),
        ({}, ("sunk", None, 2, Ship(Cell(0, 0), Cell(0, 1))), "ends.*Write 'A1 sunk 2'"),
        ({}, ("hit", None, 3), "says which ship was hit.*`named_hits=True`"),
        ({}, ("miss", 0), "gives a number"),
        ({"named_hits": True}, ("hit", None, 99), "no layout fits from observation 1"),
    ],
)
def test_a_shot_that_could_not_have_been_told_is_refused(changes, shot, message):
    with pytest.raises(InputError, match=message):
        find_odds(make_rules("classic", **changes), [Shot(Cell(0, 0), *shot)], SAMPLES)


@pytest.mark.parametrize("touching", [True, False])
def test_the_first_impossible_observation_is_named(touching):
    rules, rng = small_rules(touching, sunk="length", numbers="misses"), random.Random(2)
    layouts, refused = sorted_layouts(rules), 0
    for _ in range(20):
        # The end of one game spliced onto the start of another.
        start = random_position(rules, layouts, rng)[:4]
        end = random_position(rules, layouts, rng)
        spliced = start + [seen for seen in end if seen.cell not in [each.cell for each in start]]
        left = layouts
        for seen in range(1, len(spliced) + 1):
            if not (left := fitting(rules, left, spliced[:seen])):
                with pytest.raises(InputError, match=f"no layout fits from observation {seen} on"):
                    find_odds(rules, spliced, SAMPLES)
                refused += 1
                break
    assert refused >= 5


def test_wasted_shots_tell_nothing():
    rules = make_rules(board="4x4", fleet="2,1", placement="uniform", repeats=True)
    game = RefereedGame(rules, parse_layout("A1-B1 D4", rules))
    for cell in (Cell(0, 0), Cell(0, 0), Cell(0, 1), Cell(1, 1), NO_CELL):
        game.fire(cell)
    shots = [shot for shot in game.history if shot.result != "wasted"]
    assert observations_in(game.view, rules) == shots
    typed = ", ".join(shot.in_full for shot in game.history)
    assert parse_position(typed, rules) == shots


def test_a_sunk_ship_lies_on_earlier_hits():
    assert odds_of("A1 hit, B1 sunk 2, C1 hit", board="5x1", fleet="2,2").best == Cell(0, 3)
    assert odds_of("C1 hit, B1 sunk 2", board="5x1", fleet="2,2").chances[0, 0] == 0
    with pytest.raises(InputError, match="observation 3 on, 'A1 hit'"):
        odds_of("C1 hit, B1 sunk 2, A1 hit", board="5x1", fleet="2,2")


def test_the_empty_classic_board_matches_mayflower():
    odds = odds_of("")
    assert odds.layouts == 15_046_987_768
    assert round(odds.chances[0, 0] * odds.layouts) == 1_203_741_932
    assert round(odds.chances[odds.best] * odds.layouts) == 3_214_027_020


def test_a_finished_game_has_no_best_shot():
    assert odds_of("A1 hit, A2 sunk 2", fleet="2").best is None


@pytest.mark.parametrize("placement", ["sequential", "shortest-first"])
@pytest.mark.parametrize(("touching", "corners"), [(True, False), (False, False), (False, True)])
def test_sampled_sequential_odds_equal_brute_force(touching, corners, placement):
    rules = small_rules(touching, corners=corners, placement=placement, numbers="misses")
    observations = parse_position("B2 2" if not touching else "B2 hit, D1 1", rules)
    chances = {
        layout: 1 / prod(len(legal_positions(rules, layout[:laid])) for laid in range(len(layout)))
        for layout in fitting(rules, ordered_layouts(rules), observations)
    }
    odds = find_odds(rules, observations, SAMPLES)
    assert not odds.exact
    assert np.abs(odds.chances - shares(rules, chances)).max() < 2 * odds.error < 0.01


@pytest.mark.parametrize("placement", ["edges", "clustered", "spread"])
def test_biased_odds_match_the_fleets_that_games_draw(placement):
    rules = make_rules(board=6, fleet="3,2,2", placement=placement)
    tables, observations = tables_for(rules), parse_position("A2 hit, C3 miss", rules)
    drawn = Counter(map(tables.layout, draw_fleets(tables, 1, 0, 60_000)))
    drawn = {layout: drawn[layout] for layout in fitting(rules, drawn, observations)}
    tolerance = 4 * 0.5 / np.sqrt(sum(drawn.values()))
    odds = find_odds(rules, observations, SAMPLES)
    assert np.abs(odds.chances - shares(rules, drawn)).max() < tolerance + odds.error


def test_thinning_the_explanations_biases_nothing(monkeypatch):
    rules = make_rules(board=7, fleet="3,3,2,2,1", numbers="misses", placement="uniform")
    observations = parse_position("B2 2, F3 1, D6 2", rules)
    exact = find_odds(rules, observations, SAMPLES)
    monkeypatch.setattr(estimates, "_EXPLANATIONS", 128)
    tables = layout_tables(rules, "uniform")
    sampled = estimates.estimate(tables, view_of(tables, observations), 100_000)
    assert (
        abs(sampled.layouts.value - exact.layouts)
        < 2 * sampled.layouts.margin
        < 0.2 * exact.layouts
    )
    assert np.abs(sampled.odds - exact.chances).max() < 2 * sampled.odds_error.max()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("E5 hit, E6 sunk E5-E6", "gives the ship's ends"),
        ("E5 sunk 1", "observation 1 on"),
        ("A1 hit, A2 miss, B1 miss, J9 miss", "observation 3 on, 'B1 miss'"),
    ],
)
def test_impossible_positions_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        odds_of(text)


def test_under_uniform_placement_each_layout_counts_once(cli):
    words = "odds --board 5x1 --fleet 3 --placement uniform --shots", "B1 hit"
    result = cli(*words, "--json").json
    assert (result["exact"], result["layouts"], result["best"]) == (True, 2, "C1")
    assert result["odds"] == [[0.5, 1, 1, 0.5, 0]]
    shown = cli(*words).out
    assert " 1   50    x [100]  50    0" in shown
    assert "Placement is uniform" in shown


def test_sequential_placement_moves_the_best_opening_to_the_centre(cli):
    result = cli("odds --json").json
    assert not result["exact"]
    assert 0 < result["error"] < 0.001
    assert result["best"][0] in "DEFG"
    assert result["best"][1:] in "4567"


def test_a_position_file_gives_a_chart(cli, folder):
    (folder / "game.csv").write_bytes(
        "cell;result\r\nA1;HIT\r\n\r\nA2;miss\r\n".encode("utf-8-sig")
    )
    assert "Best shot: B1" in cli("odds game.csv --board 5 --fleet 3,2 --out odds.svg").out
    assert "Best shot: B1" in (folder / "odds.svg").read_text()
    told = json.loads(cli("odds game.csv --board 5 --fleet 3,2 --out odds.svg --json").out)
    assert (told["path"], told["data"]) == ("odds.svg", "odds.csv")
    assert "not both" in cli("odds game.csv --shots", "A1 hit", status=2).err


def test_odds_follow_the_rules_placement_unless_another_is_asked_for():
    rules = make_rules(board="5x4", fleet="3,2")
    truth = np.zeros(rules.shape)
    for placed, chance in naive_referee.ordered_layouts(rules):
        for cell in set().union(*placed):
            truth[cell] += chance
    truth *= 5 / truth.sum()
    found = simbattle.odds(rules=rules, samples=400_000).to_dict()
    assert found["placement"] == "sequential"
    assert np.abs(found["odds"] - truth).max() < 2 * found["error"]
    uniform = simbattle.odds(rules=rules, placement="uniform")
    assert np.abs(uniform.to_dict()["odds"] - truth).max() > 5 * found["error"]
    assert "as likely" in uniform.text()  # by symmetry


def test_a_view_brings_its_rules_and_the_numbers_on_opened_water():
    rules = make_rules("battlesweeper", board="5x4", fleet="2,1", placement="uniform")
    game = RefereedGame(rules, parse_layout("A1 C1-C2", rules))
    game.fire(Cell(0, 0))
    assert simbattle.odds(game.view).to_dict()["layouts"] == 1
    assert simbattle.odds(game.view.history, rules=rules).to_dict()["layouts"] > 1
    with pytest.raises(InputError, match="Give the view, or add `rules`"):
        simbattle.odds(game.view.history)
