"""The `rng` of a batched bot. Row i of every draw comes from game i's own stream.

A number depends on the game's seed, the shot, which draw of the call it is, and its place in the
row. So no game depends on those that it is batched with.
"""

import sys
import traceback
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simbattle.errors import BotError
from simbattle.jit.kernels import Kernel
from simbattle.jit.streams import draw, fraction

_CALLER = "simbattle.user_bots.calls.batched"


class DrawOrder:
    """Refuses a bot that skips a draw in some calls, which shifts the later ones for all games."""

    def __init__(self) -> None:
        self._places: dict[int, list[int]] = {}
        _fill(np.zeros(0, np.int64), 0, 0, np.zeros((0, 0)))  # compiled now, while no clock runs

    def check(self, number: int) -> None:
        stack = traceback.walk_stack(sys._getframe(1))
        bots = takewhile(lambda entry: entry[0].f_globals.get("__name__") != _CALLER, stack)
        lines = [line for _, line in bots]
        if self._places.setdefault(number, lines) != lines:
            raise BotError(
                "its draws from rng differ from call to call, so a game would depend on the others "
                "in its batch. Make the same draws in every call, and choose with np.where."
            )


class BatchedGenerator:
    """As NumPy's `Generator`, for draws whose first axis is the games."""

    def __init__(self, seeds: NDArray[np.int64], shot: int, order: DrawOrder) -> None:
        self._seeds, self._shot, self._order, self._draws = seeds, shot, order, 0

    def random(self, size: Any = None, dtype: Any = np.float64) -> NDArray:
        values = self._uniform(size)
        if np.dtype(dtype) == np.float64:
            return values
        return np.minimum(values, 1 - np.finfo(dtype).epsneg).astype(dtype)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> NDArray:
        return low + np.subtract(high, low) * self._uniform(size, low, high)

    def integers(
        self,
        low: Any,
        high: Any = None,
        size: Any = None,
        dtype: Any = np.int64,
        endpoint: bool = False,
    ) -> NDArray:
        low, high = (0, low) if high is None else (low, high)
        span = np.subtract(high, low) + endpoint
        if (span <= 0).any():
            raise ValueError("low >= high")
        return (low + (span * self._uniform(size, span)).astype(np.int64)).astype(dtype)

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> NDArray:
        radius = np.sqrt(-2 * np.log1p(-self._uniform(size, loc, scale)))  # Box and Muller
        return loc + scale * radius * np.cos(2 * np.pi * self._uniform(radius.shape))

    def standard_normal(self, size: Any = None) -> NDArray:
        return self.normal(size=size)

    def exponential(self, scale: Any = 1.0, size: Any = None) -> NDArray:
        return scale * -np.log1p(-self._uniform(size, scale))

    def gumbel(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> NDArray:
        return loc - scale * np.log(-np.log1p(-self._uniform(size, loc, scale)))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        methods = ", ".join(each for each in vars(BatchedGenerator) if each[0] != "_")
        raise BotError(
            f"a batched bot's rng has no {name}, only {methods}. To pick a cell in each game, "
            "take the argmax of rng.random(views.open.shape) * views.open."
        )

    def _uniform(self, size: Any, *parameters: Any) -> NDArray[np.float64]:
        shapes = map(np.shape, parameters) if size is None else [size]
        shape, games = np.broadcast_shapes(*shapes), len(self._seeds)
        if shape[:1] != (games,):
            raise BotError(
                f"it drew the shape {shape} from rng. So that each game has numbers of its own, "
                "the first axis must be len(views), as in rng.random(views.open.shape) or "
                "rng.integers(10, size=len(views))."
            )
        self._order.check(self._draws)
        values = np.empty(shape)
        _fill(self._seeds, self._shot, self._draws, values.reshape(games, values.size // games))
        self._draws += 1
        return values


@Kernel
def _fill(seeds: Any, shot: int, number: int, values: Any) -> None:
    for game in range(len(seeds)):
        key = draw(draw(draw(seeds[game], 0), shot), number)
        for place in range(values.shape[1]):
            values[game, place] = fraction(draw(key, place))
