"""A Python bot that plays in a process of its own, which `python_child.py` runs."""

import json
import mmap
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from simbattle.errors import BotError, InputError, RunError
from simbattle.game.rules import Rules
from simbattle.user_bots.loading import InFile, Source
from simbattle.user_bots.loops.buffer import GameBuffer
from simbattle.user_bots.processes.bot_process import (
    NO_LIMIT,
    BotProcess,
    TimeLimit,
    to_answer,
    to_start,
)

_MAIN = (
    "import sys; sys.path.append(sys.argv.pop()); "
    "from simbattle.user_bots.processes.python_child import main; main()"
)
_COMMAND = [sys.executable, "-P", "-c", _MAIN, str(Path(__file__).parents[3])]
_INSTALL = ". Only the bot itself is sent, so install what it imports on every worker."


@dataclass(frozen=True)
class BotToLoad:
    """What a child process needs in order to load a bot."""

    spec: str
    source: Source
    options: dict[str, Any]
    folder: str
    timeout: float
    was_sent: bool

    def check(self) -> None:
        process = BotProcess(_COMMAND, self.folder)
        with self.starting(process):
            self.load(process)
        process.stop()

    def load(self, process: BotProcess) -> None:
        path = [] if isinstance(self.source, InFile) else list(map(os.path.abspath, sys.path))
        _call(process, to_start(self.timeout), "load", self.source, self.options, path)

    @contextmanager
    def starting(self, process: BotProcess) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            process.stop()
            if not isinstance(error, BotError):
                raise
            advice = _INSTALL if self.was_sent and "No module named" in error.cause else ""
            raise InputError(f"can't load the bot {self.spec}: {error.cause}{advice}") from None


class ChildLoop:
    def __init__(self, to_load: BotToLoad, rules: Rules) -> None:
        self._to_load, self._closed, self.buffer = to_load, False, GameBuffer(rules)
        self._start()

    def _start(self) -> None:
        to_load, buffer = self._to_load, self.buffer
        process = BotProcess(_COMMAND, to_load.folder, lambda: buffer.now.tobytes())
        self._process = process
        with to_load.starting(process):
            with NamedTemporaryFile(prefix="simbattle-") as file:  # the memory outlasts its name
                file.write(buffer.memory)
                file.flush()
                buffer.move_to(mmap.mmap(file.fileno(), 0))
                _call(process, NO_LIMIT, "share_buffer", buffer.rules, file.name)
            _call(process, NO_LIMIT, "start_engine")
            to_load.load(process)
            _call(process, NO_LIMIT, "prepare")  # which may compile
            _call(process, to_start(to_load.timeout), "make_bot")

    def play(self, start: int, stop: int) -> None:
        if self._process.is_gone and not self._closed:  # to find which game of a batch ended it
            self._process.stop()
            self._start()
        if not self._closed:
            _call(self._process, to_answer(self._to_load.timeout), "play", start, stop)
        if self._closed:
            self.close()
            raise RunError("the run was stopped.")

    def close(self) -> None:
        self._closed = True
        self._process.stop()


def _call(process: BotProcess, limit: TimeLimit, method: str, *arguments: Any) -> None:
    if failure := json.loads(process.ask(pickle.dumps((method, arguments)), limit)):
        raise BotError(failure)
