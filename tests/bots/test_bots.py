"""Every bot against its naive twin, and the contract that every bot keeps."""

import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from numba import njit
from scipy.stats import chisquare

from simbattle import InputError, make_rules, simulate
from simbattle.bots.hunt import attention_threshold, is_distracted
from simbattle.bots.registry import BOTS
from simbattle.bots.strategy import parse_built_in
from simbattle.engine.game import RefereedGame
from simbattle.engine.players import bot_stream
from simbattle.engine.tables import tables_for
from simbattle.exact import random_fire
from simbattle.game.cells import Cell
from simbattle.game.layouts import parse_layout
from simbattle.game.outcomes import Outcome
from simbattle.game.rules import PRESETS
from simbattle.jit.streams import BOT_STREAM, shot_bits, stream_key
from tests import arbitrary, naive_bots
from tests.naive_referee import NaiveGame

TWINNED = [
    *("random", "hunt", "stack", "stack:checkerboard", "parity", "parity:checkerboard"),
    *("density", "density:weight=3", "density:weight=1", "density:attention=0"),
    *("reader", "reader:fit=0", "reader:fit=0.33", "reader:fit=100"),
    *("random:skip_diagonals", "reader:repeat", "reader:attention=0.5,remember"),
]


def player(rules, spec):
    return parse_built_in(spec, rules.preset).player(rules)


def shots_against(bot, layout, seed, index):
    log = np.zeros((1, bot.tables.rules.most_shots), np.int16)
    [shots] = bot.play(seed, index, bot.tables.fleet(layout)[np.newaxis], log).shots
    return [bot.tables.grid.cell(fired) for fired in log[0, :shots]]


@njit
def thinks(seed, shot, threshold):
    return not is_distracted(threshold, shot_bits(stream_key(seed, 0, BOT_STREAM), shot))


def follow_twin(rules, spec, seed, stray=0.3):
    """Some shots stray from the bot's choice, to reach positions that it would not."""
    strategy, layout = parse_built_in(spec, rules.preset), arbitrary.layout(rules, seed)
    bot, twin = strategy.player(rules), getattr(naive_bots, strategy.name)
    game, naive, chance = RefereedGame(rules, layout), NaiveGame(rules, layout), random.Random(seed)
    while not game.over:
        targets, index = bot.think(game.compiled_view, bot_stream(seed, 0))
        options = dict(strategy.options)
        if "attention" in options:
            threshold = attention_threshold(options["attention"])
            options["attention"] = thinks(seed, len(naive.fired), threshold)
        assert arbitrary.cells_of(targets) == twin(naive, **options), naive.board()
        cell = bot.tables.grid.cell(index)
        assert targets[cell]
        if chance.random() < stray:
            cell = Cell(*chance.choice(sorted(naive.open)))
        game.fire(cell)
        naive.fire(cell)


@pytest.mark.parametrize("spec", TWINNED)
@settings(max_examples=40)
@given(rules=arbitrary.small_rules(), seed=arbitrary.seeds)
def test_equals_its_naive_twin(spec, rules, seed):
    follow_twin(rules, spec, seed)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("spec", ["hunt", "density", "reader"])
def test_equals_its_twin_in_its_own_games(spec, preset):
    for seed in range(6):
        follow_twin(make_rules(preset), spec, seed, stray=0)


@pytest.mark.parametrize(
    ("spec", "board", "fleet"),
    [
        ("density:weight=1000", "10x10", "9,7,6,2"),  # scores beyond 32 bits
        ("density", "16x15", "15,6,3,1"),
        ("density", "26x4", "26,9,2,1"),
        ("density", "4x26", "20,9,2,1"),
        ("reader", "16x12", "11,4,2,1,1"),
        ("reader", "20x6", "9,4,2,1,1"),
        ("hunt", "26x26", "26,5,2"),
    ],
)
@pytest.mark.slow
def test_equals_its_twin_at_the_limits(spec, board, fleet):
    for touching in (True, False):
        rules = make_rules("battlesweeper", board=board, fleet=fleet, touching=touching)
        follow_twin(rules, spec, seed=2, stray=0.1)


@pytest.mark.parametrize("changes", [{"open_water": False}, {"sunk": "bare"}, {"sunk": "length"}])
def test_density_works_out_all_that_the_sinking_of_a_ship_apart_could_tell(changes):
    told, untold = (simulate(games=300, workers=1, **each).shots for each in ({}, changes))
    assert told.equals(untold)


def test_the_heat_map_is_densitys_scores():
    rules = make_rules("sea-battle-touching")
    layout = arbitrary.layout(rules, 0)
    game, naive = RefereedGame(rules, layout), NaiveGame(rules, layout)
    heat_map = parse_built_in("density:weight=7", rules.preset).heat_map(rules)
    for cell in [Cell(4, 4), *layout[0].cells[:2], layout[3].first]:
        if cell in naive.open:
            game.fire(cell)
            naive.fire(cell)
        scores = naive_bots.heat(naive, 7, naive.open)
        expected = np.array([[scores[row, column] for column in range(10)] for row in range(10)])
        assert heat_map(game.compiled_view) == pytest.approx(expected / expected.max())


def check_steps(name, rules, seed):
    layout = arbitrary.layout(rules, seed)
    naive, game, stepped = (
        NaiveGame(rules, layout),
        RefereedGame(rules, layout),
        player(rules, name),
    )
    for cell in shots_against(player(rules, name), layout, seed, 3):
        assert not naive.over
        _, index = stepped.think(game.compiled_view, bot_stream(seed, 3))
        assert stepped.tables.grid.cell(index) == cell
        naive.fire(cell)
        game.fire(cell)
    assert naive.over


@pytest.mark.parametrize("name", [name for name in BOTS if name != "optimal"])  # see below
class TestContract:
    @settings(max_examples=15)
    @given(rules=arbitrary.small_rules(), seed=arbitrary.seeds)
    def test_fires_legally_finishes_and_needs_only_the_view(self, name, rules, seed):
        check_steps(name, rules, seed)

    @pytest.mark.parametrize("repeats", [False, True])
    def test_a_limit_only_cuts_its_games_short(self, name, repeats):
        rules = make_rules("classic", board="6x6", fleet="3,2,2")
        fleets = arbitrary.fleets(rules, 5, 30)
        whole = player(rules, name).play(5, 0, fleets).shots
        limit = int(np.sort(whole)[5])
        cut = player(make_rules(rules, max_shots=limit, repeats=repeats), name).play(5, 0, fleets)
        assert list(cut.shots) == list(whole.clip(max=limit))
        assert list(cut.outcomes == Outcome.UNFINISHED) == list(whole > limit)
        assert cut.outcomes.any()

    @pytest.mark.parametrize("preset", ["battlesweeper", "classic", "hasbro", "sploosh"])
    def test_fires_alike_at_two_fleets_until_they_answer_differently(self, name, preset):
        rules = make_rules(preset, board="7x7", fleet="3,2,1")
        layouts = [parse_layout(f"A1-C1 A3-A4 {last}", rules) for last in ("G7", "G5")]
        bot, shared = player(rules, name), 0
        for seed in range(10):
            games = [RefereedGame(rules, layout) for layout in layouts]
            for cells in zip(
                *(shots_against(bot, each, seed, 0) for each in layouts), strict=False
            ):
                if games[0].view != games[1].view:
                    break
                assert cells[0] == cells[1]
                shared += 1
                for game in games:
                    game.fire(cells[0])
        assert shared > 20

    def test_a_game_does_not_depend_on_the_games_before_it(self, name):
        rules = make_rules("classic", board="6x6", fleet="3,2,2")
        fleets = arbitrary.fleets(rules, 5, 12)
        assert list(player(rules, name).play(5, 0, fleets).shots[7:]) == list(
            player(rules, name).play(5, 7, fleets[7:]).shots
        )

    def test_plays_the_smallest_board(self, name):
        assert list(simulate(strategy=name, games=2, board="1x1", fleet=[1]).shots) == [1, 1]


@settings(max_examples=15)
@given(telling=arbitrary.tellings(), seed=arbitrary.seeds)
def test_optimal_keeps_the_contract_on_a_board_within_its_limit(telling, seed):
    check_steps("optimal", make_rules(board="4x3", fleet="2,1", **telling), seed)


IN_LOCKSTEP = ["random", "random:skip_diagonals", "hunt", "parity", "stack", "density"]


@pytest.mark.parametrize("name", IN_LOCKSTEP)
@given(rules=arbitrary.limited_rules(), seed=arbitrary.seeds)
def test_games_in_lockstep_are_the_referees(name, rules, seed):
    check_lockstep(player(rules, name), seed, games=[1 + seed % 100, 3])


@pytest.mark.parametrize("name", IN_LOCKSTEP)
@pytest.mark.parametrize("changes", [{}, {"board": "7x7", "fleet": "4,3,3,3,2,2,2,2,1,1"}])
def test_lockstep_doubts_what_the_referee_doubts_when_ships_touch(name, changes):
    bot = player(make_rules("classic", **changes), name)
    assert bot.lockstep
    check_lockstep(bot, 1, games=[2000])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["hunt", "stack", "density"])
@pytest.mark.parametrize("board", ["16x15", "16x18", "20x21", "26x26"])
def test_lockstep_on_the_largest_board_of_each_grid(name, board):
    bot = player(make_rules("classic", board=board), name)
    assert bot.lockstep
    check_lockstep(bot, 1, games=[200])


def check_lockstep(bot, seed, games):
    rules = bot.tables.rules
    for fleets in (arbitrary.fleets(rules, seed, each) for each in games):
        log = np.zeros((len(fleets), rules.most_shots), np.int16)  # a log forces the referee
        assert np.array_equal(bot.play(seed, 9, fleets)[:2], bot.play(seed, 9, fleets, log)[:2])


@pytest.mark.parametrize("board", ["10x10", "13x12", "17x17"])
def test_ties_are_broken_uniformly(board):
    rules = make_rules("sea-battle-touching", board=board)
    log = np.zeros((20_000, rules.cells), np.int16)
    player(rules, "random").play(0, 0, arbitrary.fleets(rules, 0, len(log)), log)
    for shot in (0, 1):
        counts = Counter(log[:, shot].tolist())
        assert len(counts) == rules.cells
        assert chisquare(list(counts.values())).pvalue > 1e-4


def test_attention_is_the_chance_of_thinking():
    rules = make_rules()
    log = np.zeros((20_000, rules.cells), np.int16)
    player(rules, "density:attention=0.3").play(0, 0, arbitrary.fleets(rules, 0, len(log)), log)
    centre = [tables_for(rules).grid.index(Cell(r, c)) for r in (4, 5) for c in (4, 5)]
    expected = 0.3 + 0.7 * 4 / 100
    error = np.sqrt(expected * (1 - expected) / len(log))
    assert np.isin(log[:, 0], centre).mean() == pytest.approx(expected, abs=4 * error)


@settings(max_examples=30)
@given(rules=arbitrary.limited_rules(), seed=arbitrary.seeds)
def test_random_without_its_memory_keeps_the_contract(rules, seed):
    rules = make_rules(rules, repeats=True)
    follow_twin(rules, "random:memory=false", seed)
    check_steps("random:memory=false", rules, seed)


def test_random_without_its_memory_collects_coupons():
    shots = simulate(
        make_rules("classic", repeats=True), "random:memory=false", 50_000, workers=1
    ).shots
    exact = 100 * sum(1 / left for left in range(1, 18))
    assert shots.mean() == pytest.approx(exact, abs=4 * shots.sem())


def test_random_without_its_memory_needs_repeats():
    with pytest.raises(InputError, match="repeats=True"):
        simulate("classic", "random:memory=false", 1)


@pytest.mark.parametrize(("spec", "mean"), [("random", 89.04), ("hunt", 53.20)])
def test_corners_give_the_means_of_a_separate_model(spec, mean):
    """That model's figures are good to ±0.1."""
    shots = simulate(make_rules(corners=True), spec, 200_000, workers=1).shots
    assert shots.mean() == pytest.approx(mean, abs=0.1 + 3 * shots.sem())


def test_random_fire_under_a_limit_has_the_exact_mean():
    rules = make_rules("classic", max_shots=95)
    shots = simulate(rules, "random", 50_000, workers=1).shots
    assert shots.mean() == pytest.approx(random_fire.mean_shots(rules), abs=4 * shots.sem())


def test_random_fire_has_the_exact_distribution():
    rules = make_rules("sea-battle-touching")
    shots = simulate(rules, "random", 300_000, seed=11).shots
    chances = random_fire.finishing_chances(rules)
    assert random_fire.mean_shots(rules) * 18 == 1717
    assert sum(shot * chance for shot, chance in chances.items()) == pytest.approx(1717 / 18)
    expected = [
        sum(c for s, c in chances.items() if s <= 65),
        *(chances[s] for s in range(66, 101)),
    ]
    seen = np.bincount(shots.clip(lower=65))[65:]
    assert chisquare(seen, np.array(expected) * len(shots)).pvalue > 1e-4
