"""Fits the networks in simbattle/analysis/luck: `python -m experiments.training.luck`.

It takes about five minutes and 4 GB. Name families to fit only those.
"""

import sys
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simbattle.analysis.luck.answers import Answers, possible_answers
from simbattle.analysis.luck.descriptions import FEATURES
from simbattle.analysis.luck.network import Floats, Network, inputs_for, path_of
from simbattle.bots.strategy import parse_built_in
from simbattle.engine.placement import draw_fleets
from simbattle.engine.players import CompiledPlayer
from simbattle.game.rules import make_rules

SEED = -1  # no run can have it
HIDDEN = (32, 32)
GAMES, STEPS, RATE = 20_000, 14_000, 0.006

_SEARCHERS = ("density", "hunt", "stack", "parity")
BOTS = {
    "touching": _SEARCHERS,
    "apart": _SEARCHERS,
    "numbers": ("reader", "hunt", "density", "reader:attention=0.45"),
}
"""By family, the bot that each output learns from."""

_LARGE = {"board": 15, "fleet": "6,5,4,4,3,3,2,2"}
_SMALL = {"board": 7, "fleet": "4,3,2,1"}
RULES = {
    "touching": {
        make_rules("classic"): 1.0,
        make_rules("sea-battle-touching"): 0.15,
        make_rules("hasbro"): 0.1,
        make_rules("sploosh"): 0.1,
        make_rules("classic", **_SMALL): 0.03,
        make_rules("classic", **_LARGE): 0.02,
    },
    "apart": {
        make_rules("sea-battle"): 1.0,
        make_rules("russian"): 0.25,
        make_rules("sea-battle", **_SMALL): 0.03,
        make_rules("sea-battle", **_LARGE): 0.02,
    },
    "numbers": {
        make_rules("battlesweeper"): 1.0,
        make_rules("sea-battle", numbers="opened"): 0.1,
        make_rules("classic", numbers="misses"): 0.05,
        make_rules("battlesweeper", **_LARGE): 0.02,
    },
}
"""By family, the rules to play, each with its share of the games."""


class Lesson(NamedTuple):
    """A batch of one bot's games. Its descriptions are already the network's inputs."""

    answers: Answers
    shots: NDArray
    output: int


def record(player: CompiledPlayer, seed: int, games: int, first: int = 0) -> tuple[NDArray, ...]:
    """A built-in bot's fleets, shots and cells, as `luck_scores` takes them."""
    tables = player.tables
    fleets = draw_fleets(tables, seed, first, games)
    log = np.zeros((games, tables.rules.most_shots), np.int16)
    shots = player.play(seed, first, fleets, log).shots
    rows, columns = np.divmod(log, tables.grid.stride)
    return fleets, shots, rows * tables.rules.width + columns


def lessons_for(family: str, games: int) -> list[Lesson]:
    lessons = []
    for rules, share in RULES[family].items():
        for output, bot in enumerate(BOTS[family]):
            player = parse_built_in(bot, rules.preset).player(rules)
            fleets, shots, cells = record(player, SEED, round(share * games), output * games)
            for surprises, descriptions, ends in possible_answers(rules, fleets, shots, cells):
                answers = Answers(surprises.copy(), inputs_for(descriptions), ends)
                lessons.append(Lesson(answers, shots[: len(ends)], output))
                shots = shots[len(ends) :]
    return lessons


def gradient(network: Network, lesson: Lesson) -> list[Floats]:
    """Of the logarithm of the variance that is left, so that every bot's gain counts alike."""
    answers = lesson.answers
    *given, worth = network.layers(answers.descriptions)
    errors = answers.sum_by_game(worth[:, lesson.output]) - lesson.shots
    errors -= errors.mean()
    errors /= errors @ errors + 1
    slopes = np.zeros_like(worth)
    slopes[:, lesson.output] = (
        np.repeat(errors, np.diff(answers.ends, prepend=0)) * answers.surprises
    )
    of_weights: list[Floats] = []
    of_biases: list[Floats] = []
    for inputs, weights in zip(given[::-1], network.weights[::-1], strict=True):
        of_weights.insert(0, inputs.T @ slopes)
        of_biases.insert(0, np.ones(len(slopes), np.float32) @ slopes)
        if inputs is not given[0]:
            slopes = slopes @ weights.T
            slopes *= inputs > 0
    return of_weights + of_biases


def fit(family: str, games: int = GAMES, steps: int = STEPS) -> Network:
    """By Adam, on standardised inputs."""
    lessons, rng = lessons_for(family, games), np.random.default_rng(0)
    sample = np.concatenate([lesson.answers.descriptions[::50] for lesson in lessons])
    centre, spread = sample.mean(axis=0), sample.std(axis=0)
    spread[spread < 1e-3] = np.inf  # what never varied can't be learnt from
    for lesson in lessons:
        lesson.answers.descriptions[:] = (lesson.answers.descriptions - centre) / spread

    shapes = list(pairwise([FEATURES, *HIDDEN, len(BOTS[family])]))
    network = Network(
        [rng.normal(0, 0.7 / shape[0] ** 0.5, shape).astype(np.float32) for shape in shapes],
        [np.zeros(outputs, np.float32) for _, outputs in shapes],
    )
    parts = network.weights + network.biases
    means, squares = ([np.zeros_like(part) for part in parts] for _ in range(2))
    for step in range(1, steps + 1):
        slopes = gradient(network, lessons[rng.integers(len(lessons))])
        for part, slope, mean, square in zip(parts, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            part -= RATE * (1 - step / steps) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)

    network.weights[0] /= spread[:, np.newaxis]
    network.biases[0] -= centre @ network.weights[0]
    return network


if __name__ == "__main__":
    for name in sys.argv[1:] or RULES:
        fitted = fit(name)
        np.savez(path_of(name), *fitted.weights, *fitted.biases)
