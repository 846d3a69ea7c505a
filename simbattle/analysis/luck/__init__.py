"""Taking the luck out of a mean, without bias, for any bot. See docs/reference/method.md."""

import numpy as np
from numpy.typing import NDArray

from simbattle.analysis.luck.answers import possible_answers
from simbattle.analysis.luck.network import family, network_of
from simbattle.analysis.luck.regression import FEWEST_GAMES, adjusted, adjusted_difference
from simbattle.engine.placement import is_biased
from simbattle.engine.tables import tables_for
from simbattle.errors import InputError
from simbattle.game.rules import Rules

__all__ = ["FEWEST_GAMES", "adjusted", "adjusted_difference", "luck_scores", "obstacle"]


def obstacle(rules: Rules) -> str | None:
    """Why luck can't be taken out under these rules, if it can't."""
    if not is_biased(tables_for(rules).struct):
        return None
    return f"The {rules.placement} placement gives no exact chance for a ship's position."


def luck_scores(
    rules: Rules, fleets: NDArray, shots: NDArray, cells: NDArray
) -> NDArray[np.float64]:
    """Games × a few estimates of the shots that luck added. Each has mean 0 for any bot.

    `fleets` are as the placement drew them, equal ships in their order too. Row g of `cells` starts
    with the `shots[g]` shots of game g, each as row × width + column.
    """
    if reason := obstacle(rules):
        raise InputError(reason)
    network = network_of(family(rules))
    batches = map(network.scores, possible_answers(rules, fleets, shots, cells))
    return np.concatenate([np.empty((0, network.outputs)), *batches])
