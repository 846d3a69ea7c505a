"""How games end."""

from enum import IntEnum, StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_LONGEST_IN_BRIEF = 200


class Outcome(IntEnum):
    FINISHED = 0
    """The whole fleet was sunk."""
    UNFINISHED = 1
    """The game stopped with a ship afloat."""
    FORFEITED = 2
    """The bot failed."""


class Cause(StrEnum):
    """How a bot failed."""

    RAISED = "raised"
    EXITED = "exited"
    TIMEOUT = "timeout"
    UNREADABLE = "unreadable"
    OFF_BOARD = "off-board"
    CLOSED_CELL = "closed-cell"
    ILLEGAL_FLEET = "illegal-fleet"
    NOT_LOADED = "not-loaded"


class Failure(NamedTuple):
    """Why a game was forfeited. Its texts may be a bot's own, and so hold anything."""

    game: int
    """Its index in the run."""
    cause: Cause
    message: str
    last_lines: str = ""
    """What the bot last wrote to standard error."""

    @property
    def in_brief(self) -> str:
        """Its message on one short line, with nothing that would steer a terminal."""
        start = self.message[:_LONGEST_IN_BRIEF]
        line = "".join(letter if letter.isprintable() else " " for letter in start)
        return line if start == self.message else f"{line}..."

    def to_dict(self) -> dict[str, str]:
        return {"cause": self.cause.value, "message": self.message, "last_lines": self.last_lines}


class Results(NamedTuple):
    """For each of some games, the shots that were really fired in it, and its `Outcome`."""

    shots: NDArray[np.int32]
    outcomes: NDArray[np.uint8]
    failures: tuple[Failure, ...] = ()
    """One for each forfeited game, in order."""

    @classmethod
    def blank(cls, games: int) -> "Results":
        """For a game loop to fill in."""
        return cls(np.empty(games, np.int32), np.empty(games, np.uint8))
