"""How games end."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Outcome(IntEnum):
    FINISHED = 0
    """The whole fleet was sunk."""
    UNFINISHED = 1
    """The game stopped with a ship afloat."""
    FORFEITED = 2
    """The bot failed."""


class Results(NamedTuple):
    """For each of some games, the shots that it took and its `Outcome`."""

    shots: NDArray[np.int32]
    outcomes: NDArray[np.uint8]

    @classmethod
    def blank(cls, games: int) -> "Results":
        """For a game loop to fill in."""
        return cls(np.empty(games, np.int32), np.empty(games, np.uint8))
