"""The games that a user's bot is to play, and how far it has got in them.

The bot's own process shares this memory, so the buffer outlasts a crash or a hang.
"""

from collections.abc import Generator
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from simbattle.errors import BotError
from simbattle.game.rules import Rules

BATCH = 512
"""The most games that a loop plays together, or without looking at the clock."""
_MOST_BATCHES, _LOG_SHOTS = 16, 1 << 20  # in a buffer. Handing one over takes about a millisecond
ROW, SHOT = range(2)
"""In `now`: the row that the bot was last asked about, and the shots that it had taken there."""
WAITING, SHARING = 254, 255
"""In `outcomes`, until a game ends. `SHARING` marks those that may be in play together."""
PAUSE_SECONDS = 0.05
"""Games that have ended are handed over to be saved, though no more often than this."""

Rows = NDArray[np.int64]
Steps = Generator[BotError | None, None, None]


class GameBuffer:
    def __init__(self, rules: Rules, memory: Any = None) -> None:
        batches = min(max(_LOG_SHOTS // (BATCH * rules.most_shots), 1), _MOST_BATCHES)
        self.rules, rows = rules, BATCH * batches
        self._layout = np.dtype(
            [
                ("now", np.int64, (2,)),
                ("at_once", np.int64),  # the games that the bot is best asked about together
                ("is_async", np.int64),
                ("most_shots", np.int64),  # a loop may stop for good in a game that gets this far
                ("seeds", np.int64, (rows,)),
                ("fleets", np.int32, (rows, len(rules.fleet))),
                ("shots", np.int32, (rows,)),
                ("outcomes", np.uint8, (rows,)),
                ("log", np.int16, (rows, rules.most_shots)),
            ]
        )
        self.move_to(memory or bytearray(self._layout.itemsize))
        if not memory:
            self.most_shots[...] = rules.most_shots

    def move_to(self, memory: Any) -> None:
        self.memory, fields = memory, np.ndarray((), self._layout, memory)
        self.now, self.seeds, self.fleets = fields["now"], fields["seeds"], fields["fleets"]
        self.shots, self.outcomes, self.log = fields["shots"], fields["outcomes"], fields["log"]
        self.at_once, self.is_async = fields["at_once"], fields["is_async"]
        self.most_shots = fields["most_shots"]


def batches_of(rows: Rows) -> list[Rows]:
    return [rows[start : start + BATCH] for start in range(0, len(rows), BATCH)]


class Loop(Protocol):
    """Asks one kind of bot for its shots, and has the referee take them."""

    def play(self, rows: Rows) -> Steps:
        """Fill in these rows of its buffer, pausing now and then when a game has ended.

        If it can go on past a game's failure it yields that, with the row as its `game`. After a
        `BotError` that it raises, `now` says where it was.
        """
