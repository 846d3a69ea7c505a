"""The program that runs a Python bot and its referee, so that a crash or a hang ends only this.

A request is a pickled call of `Child`. Its answer is a line of JSON: null, or what
went wrong. `python_parent.py` is the other end.
"""

import gc
import json
import mmap
import os
import pickle
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

from simbattle.game.rules import Rules
from simbattle.user_bots.loading import Source, check_options, describe
from simbattle.user_bots.loops.buffer import GameBuffer

_LONGEST_MESSAGE = 1000


class Child:
    def __init__(self) -> None:
        self._buffer: Any = None

    def share_buffer(self, rules: Rules, path: str) -> None:
        file = os.open(path, os.O_RDWR | getattr(os, "O_TEMPORARY", 0))
        self._buffer = GameBuffer(rules, mmap.mmap(file, 0))

    def start_engine(self) -> None:
        """Before the bot's folder can shadow a module that this needs."""
        from simbattle.user_bots.loops.generators import seed_globals
        from simbattle.user_bots.loops.python import PythonLoop
        from simbattle.user_bots.loops.stepping import any_game

        any_game(self._buffer)
        self._make_loop = PythonLoop
        seed_globals(0)  # what the bot draws as it loads is then the same in every process
        gc.freeze()  # or Python would search all of numba's objects as it exits

    def load(self, source: Source, options: dict[str, Any], path: list[str]) -> None:
        sys.path[:0], sys.dont_write_bytecode = path, True
        self._bot, self._options = source.load(), options
        check_options(self._bot, options)

    def prepare(self) -> None:
        self._loop = self._make_loop(self._buffer, self._bot, self._options)

    def make_bot(self) -> None:
        self._loop.make_bot()

    def play(self, start: int, stop: int) -> None:
        self._loop.play(start, stop)

    def stop_playing(self) -> None:
        """From another thread, so that a slow bot needn't finish its games before it can exit."""
        if self._buffer:
            self._buffer.most_shots[...] = 0


def main() -> None:
    # The bot may print or read as it likes: requests and answers move to descriptors of their own.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.dup(1)
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.stdout, child = sys.stderr, Child()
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
    for method, arguments in iter(calls.get, None):
        try:
            failure = getattr(child, method)(*arguments)
        except BaseException as error:
            failure = describe(error)[:_LONGEST_MESSAGE]
        with suppress(BrokenPipeError):
            os.write(answers, f"{json.dumps(failure)}\n".encode())
