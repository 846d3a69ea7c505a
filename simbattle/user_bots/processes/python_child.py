"""The program that runs a Python bot and its referee, so that a crash or a hang ends only this.

A request is a line with a pickled call of `Child`. Its answer is a line of JSON: null, or what
went wrong. `python_parent.py` is the other end.
"""

import json
import mmap
import os
import pickle
import sys
from typing import Any

from simbattle.game.rules import Rules
from simbattle.user_bots.loading import Source, check_options, describe, seed_globals
from simbattle.user_bots.loops.buffer import GameBuffer

_LONGEST_MESSAGE = 1000


class Child:
    def greet(self) -> None:
        """So that Python's own start isn't counted against the bot's time."""

    def share_buffer(self, rules: Rules, path: str) -> None:
        file = os.open(path, os.O_RDWR | getattr(os, "O_TEMPORARY", 0))
        self._buffer = GameBuffer(rules, mmap.mmap(file, 0))

    def start_engine(self) -> None:
        """Before the bot's folder can shadow a module that this needs."""
        from simbattle.user_bots.loops.python import PythonLoop
        from simbattle.user_bots.loops.stepping import any_game

        any_game(self._buffer)
        self._make_loop = PythonLoop

    def load(self, source: Source, options: dict[str, Any], path: list[str]) -> None:
        sys.path[:0], sys.dont_write_bytecode = path, True
        seed_globals(0)  # what it draws as it loads is then the same in every worker
        self._bot, self._options = source.load(), options
        check_options(self._bot, options)

    def prepare(self) -> None:
        self._loop = self._make_loop(self._buffer, self._bot, self._options)

    def play(self, start: int, stop: int) -> None:
        self._loop.play(start, stop)


def main() -> None:
    # The bot may print or read as it likes: requests and answers move to descriptors of their own.
    requests, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", 1)
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.stdout, child = sys.stderr, Child()
    for request in requests:
        method, arguments = pickle.loads(bytes.fromhex(request))
        try:
            failure = getattr(child, method)(*arguments)
        except BaseException as error:
            failure = describe(error)[:_LONGEST_MESSAGE]
        try:
            answers.write(f"{json.dumps(failure)}\n")
        except BrokenPipeError:
            os._exit(0)
