"""The small neural network that says what an answer is worth in shots, from its description.

It decides only how much luck is found. With any weights at all, the scores have mean 0.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from simbattle.analysis.luck.answers import Answers
from simbattle.game.rules import Rules

Floats = NDArray[np.float32]

_BLOCK = 512  # rows, few enough to stay in the CPU's cache


@dataclass(frozen=True)
class Network:
    """Layers with rectifiers between them. The last has an output for each style of bot."""

    weights: list[Floats]
    biases: list[Floats]

    @property
    def outputs(self) -> int:
        return len(self.biases[-1])

    def layers(self, inputs: Floats) -> list[Floats]:
        """What each layer is given, and then the outputs."""
        values = [inputs]
        for depth, (weights, biases) in enumerate(zip(self.weights, self.biases, strict=True), 1):
            sums = values[-1] @ weights
            sums += biases
            values.append(sums if depth == len(self.weights) else np.maximum(sums, 0, out=sums))
        return values

    def scores(self, answers: Answers) -> NDArray[np.float64]:
        """For each game and output, the sum of each answer's surprise times its worth."""
        worth = np.empty((len(answers.surprises), self.outputs))
        block = np.zeros((_BLOCK, len(self.weights[0])), self.weights[0].dtype)
        for start in range(0, len(worth), _BLOCK):
            inputs = inputs_for(answers.descriptions[start : start + _BLOCK])
            block[: len(inputs)] = inputs
            worth[start : start + _BLOCK] = self.layers(block)[-1][: len(inputs)]
        return answers.sum_by_game(worth)


def inputs_for(descriptions: Floats) -> Floats:
    return np.sqrt(descriptions)


def family(rules: Rules) -> str:
    """Rules of one family share a network."""
    if rules.shows_numbers:
        return "numbers"
    return "touching" if rules.touching else "apart"


def path_of(family: str) -> Path:
    return Path(__file__).with_name(f"{family}.npz")


@cache
def network_of(family: str) -> Network:
    with np.load(path_of(family)) as stored:
        arrays = list(stored.values())
    return Network(arrays[: len(arrays) // 2], arrays[len(arrays) // 2 :])
