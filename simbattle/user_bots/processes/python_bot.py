"""Starting a process for a Python bot, and calling the `Server` in it."""

import json
import os
import pickle
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from simbattle.bots.interface import Terms
from simbattle.errors import BotError, LoadError
from simbattle.game.outcomes import Cause
from simbattle.user_bots.loading import InFile, Source
from simbattle.user_bots.processes.bot_process import BotProcess, TimeLimit, to_start
from simbattle.user_bots.processes.host import Host

_MAIN = (
    "import sys; sys.path.append(sys.argv.pop()); "
    "from simbattle.user_bots.processes.{} import main; main()"
)
_INSTALL = ". Only the bot itself is sent, so install what it imports on every worker."


@dataclass(frozen=True)
class BotToLoad:
    """What a child process needs in order to load a bot."""

    spec: str
    source: Source
    options: dict[str, Any]
    folder: str
    terms: Terms
    was_sent: bool

    def check(self) -> None:
        self.host("apart_child", self.load).close()

    def host(
        self,
        program: str,
        make_ready: Callable[[BotProcess], None],
        progress: Callable[[], object] = lambda: None,
    ) -> Host:
        """`program` is a module beside this one. A failure to get ready is a `LoadError`."""
        command = [
            sys.executable,
            "-P",
            "-c",
            _MAIN.format(program),
            str(Path(__file__).parents[3]),
        ]
        start = partial(BotProcess, command, self.folder, self.terms, progress)
        return Host(start, partial(self._make_ready, make_ready))

    def load(self, process: BotProcess) -> None:
        path = [] if isinstance(self.source, InFile) else list(map(os.path.abspath, sys.path))
        call(process, to_start(self.terms), "load", self.source, self.options, path)

    def _make_ready(self, make_ready: Callable[[BotProcess], None], process: BotProcess) -> None:
        try:
            make_ready(process)
        except BotError as error:
            advice = _INSTALL if self.was_sent and "No module named" in error.cause else ""
            failure = LoadError(f"can't load the bot {self.spec}: {error.cause}{advice}")
            failure.last_lines = process.errors.last_lines()
            raise failure from None


def call(process: BotProcess, limit: TimeLimit, method: str, *arguments: Any) -> Any:
    return result_in(process.ask(pickle.dumps((method, arguments)), limit))


def result_in(line: bytes) -> Any:
    try:
        answer = json.loads(line)
    except ValueError:
        raise BotError("it wrote to simbattle's own pipe.", kind=Cause.UNREADABLE) from None
    if isinstance(answer, dict):
        raise BotError(**answer)
    return answer
