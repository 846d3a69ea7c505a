"""A Python bot of any kind, played in this process."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from simbattle.errors import BotError
from simbattle.jit.user_rng import numbas_generators_kept
from simbattle.user_bots.decorators import BATCHED, COMPILED, PLAIN, kind_of
from simbattle.user_bots.loading import describe
from simbattle.user_bots.loops.batched import BatchedLoop
from simbattle.user_bots.loops.buffer import GameBuffer, Loop
from simbattle.user_bots.loops.compiled import CompiledLoop
from simbattle.user_bots.loops.stepping import PlainLoop

_LOOPS: dict[str, Callable[..., Loop]] = {
    PLAIN: PlainLoop,
    BATCHED: BatchedLoop,
    COMPILED: CompiledLoop,
}


class PythonLoop:
    def __init__(self, buffer: GameBuffer, bot: Any, options: dict[str, Any]) -> None:
        self._loop = _LOOPS[kind_of(bot).name](buffer, bot, options)

    def play(self, start: int, stop: int) -> None:
        try:
            with _global_generators_kept():
                self._loop.play(start, stop)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            cause = None if isinstance(error, BotError) else error
            raise BotError(describe(error)) from cause

    def close(self) -> None:
        """It holds nothing that needs releasing."""


@contextmanager
def _global_generators_kept() -> Iterator[None]:
    pythons, numpys = random.getstate(), np.random.get_state(legacy=False)
    try:
        with numbas_generators_kept():
            yield
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)
