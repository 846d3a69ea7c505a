"""The program that runs a Python bot and its referee, so that a crash or a hang ends only this.

`python_parent.py` is the other end.
"""

import gc
import mmap
import os
import pickle
import threading
from collections.abc import Iterator
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

from simbattle.bots.interface import Terms
from simbattle.errors import BotError
from simbattle.game.rules import Rules
from simbattle.user_bots.loops.buffer import GameBuffer, Rows
from simbattle.user_bots.processes.serving import Server, private_pipes, telling_of_compiles


class RefereeingChild(Server):
    def __init__(self) -> None:
        self._buffer: Any = None

    def share_buffer(self, rules: Rules, path: str) -> None:
        file = os.open(path, os.O_RDWR | getattr(os, "O_TEMPORARY", 0))
        self._buffer = GameBuffer(rules, mmap.mmap(file, 0))

    def start_engine(self) -> None:
        """Before the bot's folder can shadow a module that this needs."""
        from simbattle.user_bots.loops.python import PythonLoop
        from simbattle.user_bots.loops.stepping import any_game

        any_game(self._buffer)
        self._make_loop = PythonLoop
        gc.freeze()  # or Python would search all of numba's objects as it exits

    def prepare(self, terms: Terms) -> None:
        self._loop = self._make_loop(self._buffer, self.loaded.bot, self.options, terms)

    def make_bot(self) -> None:
        self._loop.make_bot()

    def play(self, rows: Rows) -> Any:
        self._steps: Iterator[BotError | None] = self._loop.play(rows)
        return self.play_on()

    def play_on(self) -> Any:
        """Null once the games are over; or else a list of any one game's failure."""
        for failure in self._steps:
            return [[failure.cause, failure.game, failure.shot, failure.kind]] if failure else []
        return None

    def stop_playing(self) -> None:
        """From another thread, so that a slow bot needn't finish its games before it can exit."""
        if self._buffer:
            self._buffer.most_shots[...] = 0


def main() -> None:
    (requests, answers), child = private_pipes(), RefereeingChild()
    calls: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        try:
            with suppress(EOFError):  # simbattle has finished with the bot, or has gone
                while True:
                    calls.put(pickle.load(requests))
        finally:
            child.stop_playing()
            calls.put(None)

    threading.Thread(target=listen, daemon=True).start()
    with suppress(BrokenPipeError), telling_of_compiles(answers):
        for method, arguments in iter(calls.get, None):
            os.write(answers, child.answer(method, arguments))
