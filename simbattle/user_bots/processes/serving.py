"""What both programs that hold a Python bot do. `python_bot.py` is the other end.

A request is a pickled call of a `Server`. Its answer is a line of JSON: the result, or an object
that says what went wrong. It is never a pickle, since a bot could forge one.
"""

import json
import os
import sys
from contextlib import AbstractContextManager, suppress
from io import BufferedReader
from typing import Any

from simbattle.user_bots.calls.generators import seed_globals
from simbattle.user_bots.loading import Source, check_options, failure_from
from simbattle.waits import Wait, watching

COMPILING = b"\0compiling\n"
"""No answer: the bot waits for our compiler, as at its first use of `simbattle.bot`."""


class Server:
    def load(self, source: Source, options: dict[str, Any], path: list[str]) -> None:
        sys.path[:0], sys.dont_write_bytecode = path, True
        seed_globals(0)  # what the bot draws as it loads is then the same in every process
        self.loaded, self.options = source.load(), options
        check_options(self.loaded.bot, options)

    def answer(self, method: str, arguments: tuple[Any, ...]) -> bytes:
        try:
            return line_of(getattr(self, method)(*arguments))
        except BaseException as error:
            return failure_line(error)


def line_of(answer: object) -> bytes:
    return f"{json.dumps(answer)}\n".encode()


def failure_line(error: BaseException) -> bytes:
    failure = failure_from(error)
    return line_of({"cause": failure.cause, "kind": failure.kind})


def private_pipes() -> tuple[BufferedReader, int]:
    """Requests and answers get descriptors of their own, so the bot may print or read at will."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.dup(1)
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.stdout = sys.stderr
    return requests, answers


def telling_of_compiles(answers: int) -> AbstractContextManager[None]:
    def glance(wait: Wait) -> None:
        if wait.compiles:
            with suppress(BrokenPipeError):
                os.write(answers, COMPILING)

    return watching(glance)
