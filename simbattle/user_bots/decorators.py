"""The decorators by which a Python bot says how it is to be played. They load nothing heavy."""

from collections.abc import Callable
from functools import partial, wraps
from inspect import iscoroutinefunction
from typing import Any, NamedTuple

from simbattle.errors import InputError, whole_number

PLAIN, ASYNC, BATCHED, COMPILED = "plain", "async", "batched", "compiled"
MEMORY, MAX_MEMORY = 1024, 10**7


class BotKind(NamedTuple):
    name: str = PLAIN
    memory: int = 0


def batched(bot: Any) -> Any:
    """`bot(views, rng)` answers many games at once, with a row and a column for each."""
    return _declared(bot, BotKind(BATCHED))


def compiled(bot: Any = None, *, memory: int = MEMORY) -> Any:
    """numba compiles `bot(view, rng)`. `view.memory` is that many integers, 0 as a game starts."""
    kind = BotKind(COMPILED, whole_number("a compiled bot's memory", memory, 0, MAX_MEMORY))
    if bot is None:
        return partial(compiled, memory=memory)
    function = getattr(bot, "py_func", bot)  # it may have numba's own decorator too
    if type(function).__name__ != "function":
        raise InputError("simbattle.compiled takes a function. Keep a game's state in view.memory.")
    return _declared(function, kind)


def kind_of(bot: Any) -> BotKind:
    target = bot.func if isinstance(bot, partial) else bot
    if isinstance(kind := getattr(target, "_simbattle_kind", None), BotKind):
        return kind
    return BotKind(ASYNC if _is_async(target) else PLAIN)


def _is_async(bot: Any) -> bool:
    return iscoroutinefunction(bot) or iscoroutinefunction(bot.__call__)


def _declared(bot: Callable[..., Any], kind: BotKind) -> Any:
    if not callable(bot):
        raise InputError(f"simbattle.{kind.name} takes a function, not {bot!r}.")
    if _is_async(bot):
        raise InputError(
            f"simbattle.{kind.name} can't take an async bot. Leave the decorator out, and give "
            "`concurrency` to play many games at once."
        )

    @wraps(bot, updated=())  # so that the function itself stays as it was
    def wrapper(*arguments: Any, **options: Any) -> Any:
        return bot(*arguments, **options)

    declared: Any = bot if isinstance(bot, type) else wrapper
    declared._simbattle_kind = kind
    return declared


def is_class(bot: Any) -> bool:
    """A `partial` of a class counts as one."""
    return isinstance(getattr(bot, "func", bot), type)
