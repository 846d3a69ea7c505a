"""`async def` bots. They run on one event loop in a thread of its own.

So they can be played from a notebook, whose own loop is busy with the cell, and a client that a
bot keeps from run to run stays on the loop that it began on.
"""

import asyncio
import threading
import types
from collections.abc import Awaitable, Coroutine, Generator
from concurrent.futures import Future
from functools import cache
from typing import Any

from simbattle.user_bots.calls.generators import global_states, globals_kept, restore_globals
from simbattle.user_bots.calls.plain import PlainShooter, Shoot, cell_answered


@cache
def _event_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=_run_for_ever, args=(loop,), daemon=True).start()
    return loop


def _run_for_ever(loop: asyncio.AbstractEventLoop) -> None:
    while True:
        try:
            loop.run_forever()
        except (SystemExit, KeyboardInterrupt):  # a task raised it, and whoever awaits it is told
            continue


def started(coroutine: Coroutine[Any, Any, Any]) -> Future[Any]:
    return asyncio.run_coroutine_threadsafe(coroutine, _event_loop())


class AwaitedShooter(PlainShooter):
    """Waits for each answer in turn."""

    def begin(self, seed: int) -> Shoot:
        async def on_the_loop() -> tuple[Any, Any]:
            return self.for_game(seed)

        bot, rng = started(on_the_loop()).result()
        return lambda view: cell_answered(started(bot(view, rng)).result(), self.rules)


def with_own_globals(coroutine: Coroutine[Any, Any, None]) -> Awaitable[None]:
    """Whatever runs while it waits, it finds the global generators as it left them."""

    @types.coroutine
    def steps() -> Generator[Any, Any, None]:
        resume: Any = coroutine.send
        value, states = None, global_states()
        while True:
            with globals_kept():
                restore_globals(states)
                try:
                    awaited = resume(value)
                except StopIteration:
                    return
                states = global_states()
            try:
                resume, value = coroutine.send, (yield awaited)
            except BaseException as error:
                resume, value = coroutine.throw, error

    return steps()
