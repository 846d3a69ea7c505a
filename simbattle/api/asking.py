"""`bot`: asking a built-in bot about any view."""

import threading
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from simbattle.bots.heat_map import HeatMap
from simbattle.bots.strategy import parse_built_in
from simbattle.engine.knowledge import Knowledge
from simbattle.engine.players import CompiledPlayer
from simbattle.engine.tables import tables_for
from simbattle.errors import InputError, some_text
from simbattle.exact.position import ViewReader
from simbattle.game.cells import Cell
from simbattle.game.rules import DEFAULT_PRESET, Rules
from simbattle.game.view import View, stream_of


class BuiltInBot:
    """It keeps nothing between calls, so one serves any games, rules and threads."""

    def __init__(self, strategy: str) -> None:
        parse_built_in(strategy, DEFAULT_PRESET)
        self._strategy = strategy

    def move(self, view: View) -> Cell:
        """The row and the column that it fires at."""
        ready = self._ready_for(view)
        _, index = ready.player.think(ready.knowledge_in(view), stream_of(view))
        return ready.player.tables.grid.cell(index)

    def scores(self, view: View) -> NDArray[np.float64]:
        """Height × width, with 1 on the cells that it likes best and 0 on closed ones.

        A bot that doesn't score cells gives 0 to all the rest.
        """
        ready = self._ready_for(view)
        return ready.heat_map(ready.knowledge_in(view), stream_of(view))

    def _ready_for(self, view: View) -> "_Ready":
        if not isinstance(view, View):
            raise InputError(f"a bot is asked about one View, such as game.view, not {view!r:.60}.")
        return _ready(self._strategy, view.rules, threading.get_ident())

    def __repr__(self) -> str:
        return f"simbattle.bot({self._strategy!r})"


def bot(strategy: str = "hard") -> BuiltInBot:
    """A built-in bot, to ask for its `move` or its `scores` in any view.

    Args:
        strategy: A level, or a bot with any options, such as "density:weight=2".
    """
    return BuiltInBot(some_text("`strategy`", strategy))


class _Ready:
    """A bot's compiled state under some rules, for one thread."""

    def __init__(self, strategy: str, rules: Rules) -> None:
        self._bot, self._rules = parse_built_in(strategy, rules.preset), rules
        self._bot.check(rules)
        self._reader = ViewReader(tables_for(rules))

    @cached_property
    def player(self) -> CompiledPlayer:
        return self._bot.player(self._rules)

    @cached_property
    def heat_map(self) -> HeatMap:
        return self._bot.heat_map(self._rules)

    def knowledge_in(self, view: View) -> Knowledge:
        if np.count_nonzero(view.hits) >= sum(self._rules.fleet) or not view.open.any():
            raise InputError("the game is over, so there is no shot to choose.")
        return self._reader.read(view)


@lru_cache(maxsize=32)
def _ready(strategy: str, rules: Rules, _thread: int) -> _Ready:
    return _Ready(strategy, rules)
