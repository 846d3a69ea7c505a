"""A Python bot of any kind, played in this process."""

from collections.abc import Callable
from contextlib import closing, nullcontext
from typing import Any

from simbattle.bots.interface import Terms
from simbattle.user_bots.calls.batched import BatchedBot
from simbattle.user_bots.calls.compiled import CompiledShooter
from simbattle.user_bots.calls.generators import globals_kept
from simbattle.user_bots.calls.plain import PlainShooter
from simbattle.user_bots.decorators import ASYNC, BATCHED, COMPILED, kind_of
from simbattle.user_bots.loading import failures_caught
from simbattle.user_bots.loops.batched import BatchedLoop
from simbattle.user_bots.loops.buffer import GameBuffer, Loop, Rows, Steps
from simbattle.user_bots.loops.compiled import CompiledLoop
from simbattle.user_bots.loops.concurrent import ConcurrentLoop
from simbattle.user_bots.loops.stepping import PlainLoop

_OVER = object()


class PythonLoop:
    def __init__(self, buffer: GameBuffer, bot: Any, options: dict[str, Any], terms: Terms) -> None:
        kind, rules, budget = kind_of(bot).name, buffer.rules, terms.game_seconds
        self._make: Callable[[], None] = lambda: None
        # An async bot's games keep the generators themselves, since they go on during a pause.
        self._keeping = nullcontext if kind == ASYNC else globals_kept
        self._loop: Loop
        if kind == BATCHED:
            batched = BatchedBot(rules, bot, options)
            self._loop, self._make = BatchedLoop(buffer, batched, budget), batched.make
        elif kind == COMPILED:
            code = CompiledShooter(rules, bot, options)
            self._loop = PlainLoop(buffer, code, budget) if budget else CompiledLoop(buffer, code)
        elif kind == ASYNC:
            self._loop = ConcurrentLoop(buffer, PlainShooter(rules, bot, options), terms)
        else:
            self._loop = PlainLoop(buffer, PlainShooter(rules, bot, options), budget)

    def make_bot(self) -> None:
        with failures_caught(), globals_kept():
            self._make()

    def play(self, rows: Rows) -> Steps:
        with closing(self._loop.play(rows)) as steps:
            while True:
                with failures_caught(), self._keeping():
                    step: Any = next(steps, _OVER)
                if step is _OVER:
                    return
                yield step
