"""The wary bot: its heat against a naive twin, its mixing, and the fleets that beat other bots."""

import math
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import simbattle
from experiments.training.wary import Fitting, as_toml, main
from simbattle import InputError, make_rules
from simbattle.analysis.hiding import hardest_fleets
from simbattle.bots.wary import POLICY
from simbattle.bots.wary.weights import (
    BY_STAGE,
    CAUTIOUS,
    CHASE,
    FAMILIES,
    LONG_SHIPS_LEFT,
    SEARCH,
    SHORT_SHIPS_LEFT,
    USUAL,
    Weights,
    family_of,
    fitted,
)
from simbattle.engine.game import RefereedGame
from simbattle.engine.players import CompiledPlayer, bot_stream
from simbattle.engine.tables import tables_for
from simbattle.game.cells import Cell
from simbattle.game.layouts import parse_layout
from tests import arbitrary
from tests.naive_bots import positions
from tests.naive_referee import SIDES, NaiveGame, around, kept_clear

CLASSIC = make_rules("classic")
CAUTIONS = st.sampled_from([0.0, 0.4, 1.0])


def wary(rules, caution=0.0):
    return CompiledPlayer(tables_for(rules), "wary", POLICY, {"caution": caution})


def directed_positions(length, rules):
    """With whether it lies across. A single cell lies both ways."""
    return [
        (ship, across)
        for ship in positions(length, rules)
        for across in (True, False)
        if len({cell[not across] for cell in ship}) == 1
    ]


def naive_prior(ship, across, rules, weights, stage, walls):
    first, last = min(ship), max(ship)
    rows, columns = (min(first[i], rules.shape[i] - 1 - last[i], 4) for i in range(2))
    side, end = (rows, columns) if across else (columns, rows)
    kind = "short" if len(ship) <= 2 else "long"
    names = f"caution_{kind}", f"shelter_{kind}", f"shelter_{kind}_squared"
    caution, linear, square = weights.named(*names)[:, stage]
    log = caution * weights.positions[min(len(ship), 5) - 1, side, end]
    prior = min(max(round(64 * math.exp(log)), 1), 512)
    if not linear:
        return prior
    others = [other for other, _ in directed_positions(len(ship), rules) if other & ship]
    usual = sum(len(other & ship) for other in others)
    shelter = usual / sum(len(other & ship) for other in others if not other & walls) - 1
    return int(min(max(prior * (1 + linear * shelter + square * shelter**2), 8), 512))


def naive_heat(game, caution):
    rules, weights, free = game.rules, fitted(family_of(game.rules), caution), set(game.open)
    free -= kept_clear(game.resolved, rules)
    if not rules.touching and not rules.corners:
        free -= {(r + dr, c + dc) for r, c in game.hits for dr in (-1, 1) for dc in (-1, 1)}
    for cell, number in game.numbers.items():
        free -= around([cell]) if number == len(around([cell]) & game.hits) else set()
    chasing = any((r + dr, c + dc) in free for r, c in game.unresolved for dr, dc in SIDES)
    hits = game.unresolved if chasing else set()
    stage = SEARCH if min(game.afloat) <= 2 else LONG_SHIPS_LEFT
    stage = CHASE if hits else SHORT_SHIPS_LEFT if max(game.afloat) <= 2 else stage
    walls = (game.hits - hits) | kept_clear(game.resolved, rules)
    weight, heat = dict(zip(BY_STAGE, weights.by_stage[:, stage], strict=True)), Counter()
    for length in game.afloat:
        legal = [
            (ship, across)
            for ship, across in directed_positions(length, rules)
            if ship <= free | hits and not kept_clear(ship, rules) & hits
        ]
        room = 1 + sum(not ship & hits for ship, _ in legal)
        for ship, across in legal:
            log = weight["longer"] * (length - 2) + weight["through_no_hit"]
            if covered := min(len(ship & hits), 3):
                log = weight["longer_through_hits"] * (length - 2)
                log += weight["further_hit"] * (covered - 1)
            prior = naive_prior(ship, across, rules, weights, stage, walls)
            for cell in ship - hits:
                heat[cell] += prior * math.exp(log) / room
    return heat, free


@settings(max_examples=40)
@example(rules=make_rules(board="5x4", fleet="2,1,1", sunk="none"), seed=0, caution=0.0)
@example(rules=make_rules(board="1x3", fleet="1,1", numbers="misses"), seed=0, caution=0.0)
@example(rules=make_rules("classic", board=7), seed=0, caution=1.0)
@given(rules=arbitrary.small_rules(), seed=arbitrary.seeds, caution=CAUTIONS)
def test_its_heat_equals_a_naive_twins(rules, seed, caution):
    bot, layout, chance = wary(rules, caution), arbitrary.layout(rules, seed), random.Random(seed)
    game, naive = RefereedGame(rules, layout), NaiveGame(rules, layout)
    while not game.over:
        cell = bot.tables.grid.cell(bot.think(game.compiled_view, bot_stream(seed, 0))[1])
        expected, free = naive_heat(naive, caution)
        assert cell in free
        heat = bot.tables.grid.as_board(bot.state.heat.cells, rules.shape)
        ours, twins = (np.array([each[at] for at in free]) for each in (heat, expected))
        assert ours / ours.max() == pytest.approx(twins / twins.max(), abs=0.02)
        if chance.random() < 0.3:
            cell = Cell(*chance.choice(sorted(naive.open)))
        game.fire(cell)
        naive.fire(cell)


@settings(max_examples=40)
@given(rules=arbitrary.small_rules(), seed=arbitrary.seeds, caution=CAUTIONS)
def test_what_it_keeps_between_shots_and_games_changes_no_shot(rules, seed, caution):
    fleets, log = arbitrary.fleets(rules, seed, 3), np.zeros((3, rules.cells), np.int16)
    shots = wary(rules, caution).play(seed, 0, fleets, log).shots
    bot = wary(rules, caution)  # which works everything out afresh whenever it thinks
    game = RefereedGame(rules, bot.tables.layout(fleets[-1]))
    for index in log[-1, : shots[-1]].tolist():
        assert bot.think(game.compiled_view, bot_stream(seed, 2))[1] == index
        game.fire(bot.tables.grid.cell(index))


@pytest.mark.parametrize("value", ["-0.1", "1.01", "nan", "inf", "much", ""])
def test_a_bad_caution_is_refused(value):
    with pytest.raises(InputError, match=f"caution must be a number from 0 to 1, not '{value}'"):
        simbattle.run(f"wary:caution={value}", games=2)


def test_a_caution_of_0_is_the_plain_bot():
    plain, none, some = (
        simbattle.run(name, rules="classic", games=50).to_frame().shots.tolist()
        for name in ("wary", "wary:caution=0", "wary:caution=0.5")
    )
    assert plain == none != some


@pytest.mark.slow
@pytest.mark.parametrize("caution", [0.0, 1.0])
@pytest.mark.parametrize("settings", [{"fleet": "26,9,2,1"}, {"fleet": [3] * 32, "sunk": "none"}])
def test_beats_blind_fire_on_the_largest_board(settings, caution):
    rules = make_rules("sea-battle-touching", board="26x26", **settings)
    shots = wary(rules, caution).play(0, 0, arbitrary.fleets(rules, 0, 40)).shots
    assert shots.mean() < 0.75 * rules.cells


def test_no_two_games_on_one_fleet_are_alike():
    log = np.zeros((500, CLASSIC.cells), np.int16)
    wary(CLASSIC).play(0, 0, arbitrary.fleets(CLASSIC, 0).repeat(len(log), axis=0), log)
    assert len(np.unique(log[:, :12], axis=0)) == len(log)


def test_is_not_held_up_by_the_fleet_that_beats_density():
    fleet = tables_for(CLASSIC).fleet(parse_layout("H5-H9 A3-D3 A2-C2 D2-F2 A1-B1", CLASSIC))
    assert wary(CLASSIC).play(0, 0, np.tile(fleet, (4_000, 1))).shots.mean() < 50.5


@pytest.mark.parametrize("caution", [0.0, 1.0])
def test_is_ahead_of_the_best_published_mixture_on_random_fleets(caution):
    shots = wary(CLASSIC, caution).play(0, 0, arbitrary.fleets(CLASSIC, 0, 10_000)).shots
    assert shots.mean() < 47.2


@pytest.mark.parametrize(
    ("preset", "layout", "limit"),
    [
        ("classic", "B2-B6 E4-E7 A1-A3 A5-A7 E9-F9", 48.7),
        ("sea-battle", "A5-A9 G10-J10 C7-E7 C10-E10 G3-H3", 43),
        ("battlesweeper", "C10-F10 D1-F1 D3-F3 J1-J2 E6-E7 H6-I6 A1 C6 A10 J10", 33),
    ],
)
def test_caution_mends_the_fleet_that_holds_up_the_plain_bot(preset, layout, limit):
    rules = make_rules(preset)
    fleets = np.tile(tables_for(rules).fleet(parse_layout(layout, rules)), (5_000, 1))
    plain, cautious = (wary(rules, each).play(0, 0, fleets).shots.mean() for each in (0.0, 1.0))
    assert cautious < limit < plain


@pytest.mark.slow
def test_a_default_search_does_not_hold_up_the_cautious_bot():
    found = simbattle.hide("wary:caution=1", rules="classic", workers=1).to_dict()
    assert found["fleets"][0]["mean"] < 48.7


def test_the_cautious_weights_are_as_the_fitting_writes_them():
    written = as_toml({family: fitted(family, 1) for family in FAMILIES})
    assert written == CAUTIOUS.read_text(encoding="utf-8")


def test_the_fitting_replaces_no_file(tmp_path, capsys):
    (copy := tmp_path / USUAL.name).write_bytes(USUAL.read_bytes())
    with pytest.raises(SystemExit):
        main(["touching", "1", str(copy)])
    assert "must be a new file" in capsys.readouterr().err
    assert copy.read_bytes() == USUAL.read_bytes()


@pytest.mark.slow
def test_fitting_mends_weights_that_trust_the_middle():
    rules = make_rules("classic", board="6x6", fleet="3,2")
    bot, good = wary(rules), fitted("touching", 0)
    bad = Weights(-good.positions, good.by_stage)

    def worst(weights):
        bot.state.adopt(weights)
        found = hardest_fleets(rules, lambda rows, game: bot.play(0, game, rows).shots, 50_000, 0)
        return found.finalists[0].shots

    assert worst(Fitting(rules, bad, seed=1).run(3)).high < worst(bad).low
