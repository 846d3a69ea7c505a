"""A Python bot of any kind, played in this process."""

from collections.abc import Callable
from typing import Any

from simbattle.errors import BotError
from simbattle.user_bots.decorators import BATCHED, COMPILED, PLAIN, kind_of
from simbattle.user_bots.loading import describe
from simbattle.user_bots.loops.batched import BatchedLoop
from simbattle.user_bots.loops.buffer import GameBuffer, Loop
from simbattle.user_bots.loops.compiled import CompiledLoop
from simbattle.user_bots.loops.generators import globals_kept
from simbattle.user_bots.loops.stepping import PlainLoop

_LOOPS: dict[str, Callable[..., Loop]] = {
    PLAIN: PlainLoop,
    BATCHED: BatchedLoop,
    COMPILED: CompiledLoop,
}


class PythonLoop:
    def __init__(self, buffer: GameBuffer, bot: Any, options: dict[str, Any]) -> None:
        self._loop = _LOOPS[kind_of(bot).name](buffer, bot, options)

    def make_bot(self) -> None:
        """A batched class is made once, and that is part of its start-up."""
        if isinstance(self._loop, BatchedLoop):
            _run_bots_code(self._loop.make_bot)

    def play(self, start: int, stop: int) -> None:
        _run_bots_code(self._loop.play, start, stop)

    def close(self) -> None:
        """It holds nothing that needs releasing."""


def _run_bots_code(step: Callable[..., None], *arguments: int) -> None:
    try:
        with globals_kept():
            step(*arguments)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        cause = None if isinstance(error, BotError) else error
        raise BotError(describe(error)) from cause
