"""A Python bot's `place(rules, rng)`."""

from inspect import iscoroutine
from typing import Any

from numpy.random import default_rng

from simbattle.errors import BotError, InputError
from simbattle.game.cells import Layout
from simbattle.game.outcomes import Cause
from simbattle.game.rules import Rules
from simbattle.readers.fleets import read_layout
from simbattle.user_bots.calls.coroutines import started
from simbattle.user_bots.calls.generators import globals_kept, seed_globals
from simbattle.user_bots.decorators import BATCHED, is_class, kind_of
from simbattle.user_bots.loading import Loaded, failures_caught


class PythonPlacer:
    """A method comes before a function beside the bot. A class is made as often as for games."""

    def __init__(self, rules: Rules, loaded: Loaded, options: dict[str, Any]) -> None:
        self._rules, self._options, (self._bot, beside) = rules, options, loaded
        own = getattr(getattr(self._bot, "func", self._bot), "place", None)
        self._place = None if callable(own) and is_class(self._bot) else own or beside
        self.places = callable(own) or callable(beside)
        if callable(own) and is_class(self._bot) and kind_of(self._bot).name == BATCHED:
            seed_globals(0)
            self._place = self._bot(**options).place

    def layout(self, seed: int) -> Layout:
        seed_globals(seed)
        place = self._place or self._bot(**self._options).place
        answer = place(self._rules, default_rng(seed))
        if iscoroutine(answer):
            answer = started(answer).result()
        return layout_answered(answer, self._rules)


class LivePlacer:
    """For an object of the caller's, in the caller's process."""

    host = None

    def __init__(self, rules: Rules, bot: Any, options: dict[str, Any]) -> None:
        with failures_caught(), globals_kept():
            self._placer = PythonPlacer(rules, Loaded(bot), options)

    def layout(self, seed: int) -> Layout | None:
        with failures_caught(), globals_kept():
            return self._placer.layout(seed) if self._placer.places else None


def layout_answered(answer: Any, rules: Rules) -> Layout:
    if answer is None:
        raise BotError("it placed no fleet.", kind=Cause.ILLEGAL_FLEET)
    try:
        return read_layout(answer, rules)
    except InputError as error:
        raise BotError(f"its fleet is illegal: {error}", kind=Cause.ILLEGAL_FLEET) from None
