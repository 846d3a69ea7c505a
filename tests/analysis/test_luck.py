"""A wrong weight looks just like a right one, so the mean of 0 is proved, layout by layout."""

import zlib
from functools import cache

import numpy as np
import pytest

from experiments.training.luck import record
from simbattle.analysis import luck
from simbattle.analysis.luck.answers import possible_answers
from simbattle.analysis.luck.network import Network, network_of
from simbattle.bots import hunt
from simbattle.bots.strategy import parse_built_in
from simbattle.engine.game import RefereedGame
from simbattle.engine.placement import draw_fleets
from simbattle.engine.players import CompiledPlayer, Policy
from simbattle.engine.tables import tables_for
from simbattle.errors import InputError
from simbattle.game.cells import NO_CELL, OPEN, Cell, Ship
from simbattle.game.rules import PRESETS, make_rules
from simbattle.jit.bits import rest
from simbattle.jit.kernels import inlined
from simbattle.jit.streams import CERTAIN, happens
from simbattle.stats import Histogram
from tests import naive_referee

CLASSIC = make_rules("classic")


@inlined
def sweep(rules, view, state, random_bits):
    return view.open ^ rest(view.open)


@inlined
def wasteful(rules, view, state, random_bits):
    """Half of its shots go to the border, whatever it has hit."""
    if happens(random_bits, CERTAIN // 2) and view.open & rules.border:
        return view.open & rules.border
    return hunt.targets(rules, view, state, random_bits)


STRANGERS = {"sweep": sweep, "wasteful": wasteful}


def player(rules, bot):
    if bot in STRANGERS:
        return CompiledPlayer(tables_for(rules), bot, Policy(STRANGERS[bot]), {})
    return parse_built_in(bot, rules.preset).player(rules)


@cache
def scored(preset, bot, games):
    fleets, shots, cells = record(player(PRESETS[preset], bot), 0, games)
    return shots, luck.luck_scores(PRESETS[preset], fleets, shots, cells)


def gain(values, adjusted):
    return (np.std(values, ddof=1) / adjusted.sd) ** 2


def every_game(rules):
    """Each layout's chance, and the games of a bot whose shots turn on all that it was told."""
    chances, fleets, shots, cells = [], [], [], []
    game = None
    for placed, chance in naive_referee.ordered_layouts(rules):
        ships = placed[::-1] if rules.placement == "shortest-first" else placed
        layout = tuple(Ship(Cell(*min(ship)), Cell(*max(ship))) for ship in ships)
        game = game or RefereedGame(rules, layout)
        game.restart(layout)
        fired, told = [], 0
        while not game.over:
            board = "".join(game.view.board)
            told = zlib.crc32(repr((board, game.view.history[-1:])).encode(), told)
            choices = [index for index, mark in enumerate(board) if mark == OPEN]
            if rules.repeats and told % 3 == 0:
                choices = range(rules.cells + 1)  # the last is no cell
            fired.append(choices[told % len(choices)])
            game.fire([*map(Cell._make, np.ndindex(rules.shape)), NO_CELL][fired[-1]])
        chances.append(1 if rules.placement == "uniform" else chance)
        fleets.append(tables_for(rules).fleet(layout))
        shots.append(len(fired))
        cells.append(fired + [-1] * (rules.most_shots - len(fired)))
    return np.array(chances) / sum(chances), *map(np.array, (fleets, shots, cells))


def trait_sums(rules, *games):
    """A score for each trait alone, since a network might hide a leak by giving it no weight."""
    batches = possible_answers(rules, *games)
    return np.concatenate([batch.sum_by_game(np.sqrt(batch.descriptions)) for batch in batches])


def in_double_precision(family):
    """In float32, some BLAS kernels round a row by its place in the matrix, which leaves 1e-8."""
    network = network_of(family)
    return Network([layer.astype(float) for layer in network.weights], network.biases)


APART = {"board": "5x4", "fleet": "3,2,2"}
TOUCHING = {"board": "4x3", "fleet": "3,2,2", "touching": True}
CORNERS = {"board": "4x4", "fleet": "3,2,1", "corners": True}
SMALL_RULES = [
    APART,
    APART | {"open_water": False},
    APART | {"open_water": False, "sunk": "length", "numbers": "misses"},
    APART | {"sunk": "bare"},
    APART | {"sunk": "none", "numbers": "misses", "zeros_open": True},
    APART | {"named_hits": True, "shoot_again": True},
    APART | {"numbers": "opened"},
    {"board": "4x4", "fleet": "3,1,1", "numbers": "opened", "zeros_open": True},
    {"board": "5x3", "fleet": "2,2,2,1", "numbers": "opened"},  # it has dead ends
    {"board": "1x9", "fleet": "2,1,1", "numbers": "opened"},
    TOUCHING,
    TOUCHING | {"sunk": "length"},
    TOUCHING | {"sunk": "bare"},
    TOUCHING | {"sunk": "none"},
    TOUCHING | {"named_hits": True},
    TOUCHING | {"fleet": "3,2,1", "numbers": "misses", "zeros_open": True},
    CORNERS,
    CORNERS | {"sunk": "bare"},
    CORNERS | {"numbers": "opened", "named_hits": True},
    APART | {"max_shots": 11, "numbers": "opened"},
    CORNERS | {"repeats": True, "numbers": "opened", "zeros_open": True},
    TOUCHING | {"repeats": True, "max_shots": 12},
]


@pytest.mark.parametrize("placement", ["uniform", "sequential", "shortest-first"])
@pytest.mark.parametrize("settings", SMALL_RULES, ids=lambda s: make_rules(**s).name)
def test_scores_average_to_zero_over_every_layout(settings, placement, monkeypatch):
    monkeypatch.setattr(luck, "network_of", in_double_precision)
    rules = make_rules(**settings, placement=placement)
    chances, *games = every_game(rules)
    for scores in trait_sums(rules, *games), luck.luck_scores(rules, *games):
        assert np.abs(scores).max() > 0.5
        assert np.abs(chances @ scores).max() < 1e-10


def test_that_proof_notices_the_wrong_placement():
    chances, *games = every_game(make_rules(**APART))
    scores = trait_sums(make_rules(**APART, placement="uniform"), *games)
    assert np.abs(chances @ scores).max() > 0.01


@pytest.mark.slow
@pytest.mark.parametrize("preset", PRESETS)
def test_the_adjusted_mean_agrees_with_a_million_plain_games(preset):
    rules = PRESETS[preset]
    fleets = draw_fleets(tables_for(rules), 1, 0, 1_000_000)
    shots = player(rules, "density").play(1, 0, fleets).shots
    plain = Histogram.of(shots, 0, rules.cells).estimate()
    estimate = luck.adjusted(*scored(preset, "density", 10_000)).interval()
    assert abs(estimate.value - plain.value) < 2 * np.hypot(estimate.margin, plain.margin)


@pytest.mark.slow
def test_the_largest_rules():
    rules = make_rules("battlesweeper", board=26, fleet=[5, 4, 3, 2] * 8)
    fleets, shots, cells = record(player(rules, "hunt"), 0, 200)
    scores = luck.luck_scores(rules, fleets, shots, cells)
    assert (np.abs(scores.mean(axis=0)) < 4 * scores.std(axis=0) / np.sqrt(len(shots))).all()


@pytest.mark.parametrize(
    ("preset", "bot", "least"),
    [
        ("classic", "density", 50),
        ("classic", "hunt", 12),
        ("sea-battle", "density", 10),
        ("sea-battle", "hunt", 5),
        ("battlesweeper", "reader", 1.3),
    ],
)
@pytest.mark.slow
def test_gains(preset, bot, least):
    shots, scores = scored(preset, bot, 1000)
    assert gain(shots, luck.adjusted(shots, scores)) > least


def test_the_gain_of_a_difference():
    a, b = scored("classic", "density", 1000), scored("classic", "density:attention=0.7", 1000)
    difference = luck.adjusted_difference(*a, *b)
    assert gain(a[0] - b[0], difference) > 15
    apart = luck.adjusted(*a).mean - luck.adjusted(*b).mean
    assert difference.interval().low < apart < difference.interval().high < 0


def coverage(shots, scores, games, runs):
    """The share of runs, drawn from this pool of games, whose interval holds the pool's mean."""
    scores, rng = scores - scores.mean(axis=0), np.random.default_rng(0)
    draws = rng.integers(len(shots), size=(runs, games))
    estimates = [luck.adjusted(shots[rows], scores[rows]).interval() for rows in draws]
    return np.mean([low <= shots.mean() <= high for _, low, high in estimates])


@pytest.mark.parametrize("games", [50, 200, 2000])
@pytest.mark.parametrize("bot", STRANGERS)
@pytest.mark.slow
def test_intervals_cover_for_bots_unlike_those_that_the_network_learnt_from(bot, games):
    assert 0.92 < coverage(*scored("classic", bot, 5000), games, runs=1000) < 0.98


def test_a_games_scores_do_not_depend_on_its_batch():
    games = record(player(CLASSIC, "density"), 0, 150)
    batches = [[part[rows] for part in games] for rows in np.split(np.arange(150), [0, 1, 38])]
    in_batches = np.concatenate([luck.luck_scores(CLASSIC, *batch) for batch in batches])
    assert in_batches == pytest.approx(luck.luck_scores(CLASSIC, *games), abs=1e-4)


def test_useless_scores_are_no_worse_than_none():
    rng = np.random.default_rng(0)
    for _ in range(50):
        shots = rng.integers(17, 101, 50)
        assert gain(shots, luck.adjusted(shots, rng.normal(size=(50, 8)))) >= 1 - 1e-9


def test_games_of_one_length_and_bots_that_play_alike():
    shots, scores = scored("classic", "density", 1000)
    assert luck.adjusted(np.full(1000, 100), scores).interval() == (100, 100, 100)
    assert luck.adjusted_difference(shots, scores, shots, scores).interval() == (0, 0, 0)
    assert gain(shots, luck.adjusted(shots, 0 * scores)) == pytest.approx(1)


def test_a_few_differing_games_are_not_explained_away():
    shots, scores = scored("classic", "density", 1000)
    other_shots, other_scores = scored("classic", "hunt", 1000)
    rare = np.arange(1000) < 3
    mixed = np.where(rare, other_shots, shots), np.where(rare[:, None], other_scores, scores)
    assert gain(shots - mixed[0], luck.adjusted_difference(shots, scores, *mixed)) == 1


@pytest.mark.parametrize("placement", ["edges", "clustered", "spread"])
def test_a_biased_placement_is_an_obstacle(placement):
    rules = make_rules(placement=placement)
    assert placement in luck.obstacle(rules)
    with pytest.raises(InputError, match="no exact chance"):
        luck.luck_scores(rules, *record(player(rules, "hunt"), 0, 1))
