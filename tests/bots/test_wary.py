"""The wary bot: its heat against a naive twin, its mixing, and the fleets that beat other bots."""

import math
import random
import tomllib
from collections import Counter

import numpy as np
import pytest
from hypothesis import example, given, settings

from experiments.training.wary import Fitting, as_toml
from simbattle import make_rules
from simbattle.analysis.hiding import hardest_fleets
from simbattle.bots.wary import POLICY
from simbattle.bots.wary.weights import (
    BY_STAGE,
    CHASE,
    FAMILIES,
    FILE,
    LONG_SHIPS_LEFT,
    SEARCH,
    SHORT_SHIPS_LEFT,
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


def wary(rules):
    return CompiledPlayer(tables_for(rules), "wary", POLICY, {})


def naive_prior(ship, rules, across, weights, stage):
    first, last = min(ship), max(ship)
    rows, columns = (min(first[i], rules.shape[i] - 1 - last[i]) for i in range(2))
    side, end = (rows, columns) if across else (columns, rows)
    places = weights.places[:, min(len(ship), 4) - 1]
    log = places[side] if side < 3 else 0
    log += places[3 + end] if end < 3 else 0
    log += places[6 + 2 * side + end] if max(side, end) < 2 else 0
    caution = weights.named("caution_short" if len(ship) <= 2 else "caution_long")[0, stage]
    return min(max(round(64 * math.exp(caution * log)), 1), 512)


def naive_heat(game):
    rules, weights, free = game.rules, fitted(family_of(game.rules)), set(game.open)
    free -= kept_clear(game.resolved, rules)
    if not rules.touching and not rules.corners:
        free -= {(r + dr, c + dc) for r, c in game.hits for dr in (-1, 1) for dc in (-1, 1)}
    for cell, number in game.numbers.items():
        free -= around([cell]) if number == len(around([cell]) & game.hits) else set()
    chasing = any((r + dr, c + dc) in free for r, c in game.unresolved for dr, dc in SIDES)
    hits = game.unresolved if chasing else set()
    stage = SEARCH if min(game.afloat) <= 2 else LONG_SHIPS_LEFT
    stage = CHASE if hits else SHORT_SHIPS_LEFT if max(game.afloat) <= 2 else stage
    weight, heat = dict(zip(BY_STAGE, weights.by_stage[:, stage], strict=True)), Counter()
    for length in game.afloat:
        legal = [
            (ship, across)
            for ship in positions(length, rules)
            for across in (True, False)
            if len({cell[not across] for cell in ship}) == 1
            and ship <= free | hits
            and not kept_clear(ship, rules) & hits
        ]
        room = 1 + sum(not ship & hits for ship, _ in legal)
        for ship, across in legal:
            log = weight["longer"] * (length - 2) + weight["through_no_hit"]
            if covered := min(len(ship & hits), 3):
                log = weight["longer_through_hits"] * (length - 2)
                log += weight["further_hit"] * (covered - 1)
            for cell in ship - hits:
                heat[cell] += (
                    naive_prior(ship, rules, across, weights, stage) * math.exp(log) / room
                )
    return heat, free


@settings(max_examples=40)
@example(rules=make_rules(board="5x4", fleet="2,1,1", sunk="none"), seed=0)
@example(rules=make_rules(board="1x3", fleet="1,1", numbers="misses"), seed=0)
@given(rules=arbitrary.small_rules(), seed=arbitrary.seeds)
def test_its_heat_equals_a_naive_twins(rules, seed):
    bot, layout, chance = wary(rules), arbitrary.layout(rules, seed), random.Random(seed)
    game, naive = RefereedGame(rules, layout), NaiveGame(rules, layout)
    while not game.over:
        cell = bot.tables.grid.cell(bot.think(game.compiled_view, bot_stream(seed, 0))[1])
        expected, free = naive_heat(naive)
        assert cell in free
        heat = bot.tables.grid.as_board(bot.state.heat.cells, rules.shape)
        ours, twins = (np.array([each[at] for at in free]) for each in (heat, expected))
        assert ours / ours.max() == pytest.approx(twins / twins.max(), abs=0.02)
        if chance.random() < 0.3:
            cell = Cell(*chance.choice(sorted(naive.open)))
        game.fire(cell)
        naive.fire(cell)


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{"fleet": "26,9,2,1"}, {"fleet": [3] * 32, "sunk": "none"}])
def test_beats_blind_fire_on_the_largest_board(settings):
    rules = make_rules("sea-battle-touching", board="26x26", **settings)
    assert wary(rules).play(0, 0, arbitrary.fleets(rules, 0, 40)).shots.mean() < 0.75 * rules.cells


def test_no_two_games_on_one_fleet_are_alike():
    log = np.zeros((500, CLASSIC.cells), np.int16)
    wary(CLASSIC).play(0, 0, arbitrary.fleets(CLASSIC, 0).repeat(len(log), axis=0), log)
    assert len(np.unique(log[:, :12], axis=0)) == len(log)


def test_is_not_held_up_by_the_fleet_that_beats_density():
    fleet = tables_for(CLASSIC).fleet(parse_layout("H5-H9 A3-D3 A2-C2 D2-F2 A1-B1", CLASSIC))
    assert wary(CLASSIC).play(0, 0, np.tile(fleet, (4_000, 1))).shots.mean() < 50.5


def test_is_ahead_of_the_best_published_mixture_on_random_fleets():
    assert wary(CLASSIC).play(0, 0, arbitrary.fleets(CLASSIC, 0, 10_000)).shots.mean() < 47.2


def test_the_weights_file_is_as_the_fitting_writes_it():
    written = as_toml({family: fitted(family) for family in FAMILIES})
    assert tomllib.loads(written) == tomllib.loads(FILE.read_text(encoding="utf-8"))


@pytest.mark.slow
def test_fitting_mends_weights_that_trust_the_middle():
    rules = make_rules("classic", board="6x6", fleet="3,2")
    bot, good = wary(rules), fitted("touching")
    bad = Weights(-good.places, good.by_stage)

    def worst(weights):
        bot.state.adopt(weights)
        found = hardest_fleets(rules, lambda rows, game: bot.play(0, game, rows).shots, 50_000, 0)
        return found.finalists[0].shots

    assert worst(Fitting(rules, bad, seed=1).run(3)).high < worst(bad).low
