"""The games that a user's bot is to play, and how far it has got in them.

The bot's own process shares this memory, so the buffer outlasts a crash or a hang.
"""

from typing import Any, Protocol

import numpy as np

from simbattle.game.rules import Rules

ROWS = 512
"""The games in a buffer, and so the most that a batched bot is asked about at once."""
ROW, GAMES, SHOT = range(3)
"""In `now`: the first row in play, how many are, and the shots that each has taken."""


class GameBuffer:
    def __init__(self, rules: Rules, memory: Any = None) -> None:
        self.rules = rules
        self._layout = np.dtype(
            [
                ("now", np.int64, (3,)),
                ("at_once", np.int64),  # the games that the bot is best asked about together
                ("most_shots", np.int64),  # a loop may stop for good in a game that gets this far
                ("seeds", np.int64, (ROWS,)),
                ("fleets", np.int32, (ROWS, len(rules.fleet))),
                ("shots", np.int32, (ROWS,)),
                ("outcomes", np.uint8, (ROWS,)),
                ("log", np.int16, (ROWS, rules.most_shots)),
            ]
        )
        self.move_to(memory or bytearray(self._layout.itemsize))
        if not memory:
            self.most_shots[...] = rules.most_shots

    def move_to(self, memory: Any) -> None:
        self.memory, fields = memory, np.ndarray((), self._layout, memory)
        self.now, self.seeds, self.fleets = fields["now"], fields["seeds"], fields["fleets"]
        self.shots, self.outcomes, self.log = fields["shots"], fields["outcomes"], fields["log"]
        self.at_once = fields["at_once"]
        self.most_shots = fields["most_shots"]


class Loop(Protocol):
    """Asks one kind of bot for its shots, and has the referee take them."""

    def play(self, start: int, stop: int) -> None:
        """Fill in these rows of its buffer. After a `BotError`, `now` says where it was."""

    def close(self) -> None:
        """Safe from another thread, while it plays."""
