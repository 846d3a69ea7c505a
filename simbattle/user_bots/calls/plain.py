"""A plain bot, which is asked for one shot at a time."""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

from numpy.random import default_rng

from simbattle.errors import BotError, InputError
from simbattle.game.cells import CELL_FORMS, NO_CELL, as_cell, is_cell_name, parse_cell
from simbattle.game.outcomes import Cause
from simbattle.game.rules import Rules
from simbattle.game.view import View, with_stream
from simbattle.user_bots.calls.generators import seed_globals
from simbattle.user_bots.decorators import is_class

Shoot = Callable[[View], tuple[int, int]]


class Shooter(Protocol):
    def begin(self, seed: int) -> Shoot:
        """Start a game. Returns the function that asks the bot for each of its shots."""


class PlainShooter:
    def __init__(self, rules: Rules, bot: Any, options: dict[str, Any]) -> None:
        self.rules, self._is_class = rules, is_class(bot)
        self._bot = partial(bot, **options) if options else bot

    def for_game(self, seed: int) -> tuple[Any, Any]:
        """What is to be called in this game, and its `rng`."""
        seed_globals(seed)
        bot = self._bot() if self._is_class else self._bot
        return lambda view, rng: bot(with_stream(view, seed), rng), default_rng(seed)

    def begin(self, seed: int) -> Shoot:
        (bot, rng), rules = self.for_game(seed), self.rules
        return lambda view: cell_answered(bot(view, rng), rules)


def cell_answered(answer: Any, rules: Rules) -> tuple[int, int]:
    try:
        return as_cell(answer, rules.width, rules.height)
    except InputError:
        if isinstance(answer, str) and is_cell_name(answer):
            return cell_named(answer, rules)
    if answer is None and rules.repeats:
        return NO_CELL
    fix = " With `repeats=True`, None is a wasted shot." if answer is None else ""
    raise BotError(f"it returned {answer!r:.60}; return {CELL_FORMS}.{fix}", kind=Cause.UNREADABLE)


def cell_named(name: str, rules: Rules) -> tuple[int, int]:
    try:
        return parse_cell(name, rules.width, rules.height)
    except InputError as error:
        raise BotError(str(error), kind=Cause.OFF_BOARD) from None
