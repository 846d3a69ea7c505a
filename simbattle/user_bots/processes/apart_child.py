"""The program that holds a Python bot and no referee, so that no fleet is ever in its process.

`apart_parent.py` is the other end. Games come one after another, as they do beside a referee, so a
bot may keep a game's state in its module.
"""

import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from simbattle.game.cells import NO_CELL
from simbattle.game.layouts import layout_text
from simbattle.game.rules import Rules
from simbattle.game.view import Shot, marked_view
from simbattle.user_bots.calls.plain import PlainShooter
from simbattle.user_bots.decorators import ASYNC, BATCHED, COMPILED, kind_of
from simbattle.user_bots.processes.serving import (
    Server,
    failure_line,
    private_pipes,
    telling_of_compiles,
)

if TYPE_CHECKING:
    from simbattle.user_bots.calls.batched import KnownBoards

TURN = b"T"
"""Starts the one request that is no pickle, for speed: then come the marks, two bytes that count
the rest, and a pickle of the last shot and the lengths afloat."""


class ApartChild(Server):
    def __init__(self) -> None:
        self._own_path = list(sys.path)

    @contextmanager
    def _unshadowed(self) -> Iterator[None]:
        """For imports that few bots need, which the bot's folder mustn't stand in for."""
        bots_path, sys.path = sys.path, self._own_path
        try:
            yield
        finally:
            sys.path = bots_path

    def prepare(self, rules: Rules) -> bool:
        """Returns whether it is batched."""
        self.rules, bot, kind = rules, self.loaded.bot, kind_of(self.loaded.bot).name
        maker: Any = PlainShooter
        with self._unshadowed():
            if kind == BATCHED:
                from simbattle.user_bots.calls.batched import BatchedBot as maker
            elif kind == COMPILED:
                from simbattle.user_bots.calls.compiled import CompiledShooter as maker
            elif kind == ASYNC:
                from simbattle.user_bots.calls.coroutines import AwaitedShooter as maker
        self._bot = maker(rules, bot, self.options)
        return kind == BATCHED

    def begin(self, seed: int) -> None:
        self._shoot, self._history = self._bot.begin(seed), ()

    def turn(self, marks: bytes, news: bytes) -> bytes:
        try:
            shots, afloat = _unpickled(news)
            self._history = history = self._history + shots
            cell = self._shoot(marked_view(self.rules, marks, history, afloat))
            return b"null\n" if cell is NO_CELL else b"[%d,%d]\n" % cell
        except BaseException as error:
            return failure_line(error)

    def make_batched(self) -> None:
        self._bot.make()

    def shoot(self, boards: "KnownBoards") -> Any:
        return self._bot.shoot(boards).tolist()

    def check_chance(self) -> None:
        self._bot.check_chance()

    def prepare_to_place(self, rules: Rules) -> bool:
        """Returns whether it places."""
        with self._unshadowed():
            from simbattle.user_bots.calls.placing import PythonPlacer

        self._placer = PythonPlacer(rules, self.loaded, self.options)
        return self._placer.places

    def place(self, seed: int) -> str:
        return layout_text(self._placer.layout(seed))


@lru_cache(maxsize=1 << 14)
def _unpickled(news: bytes) -> tuple[Any, tuple[int, ...]]:
    shots, afloat = pickle.loads(news)
    return tuple(Shot(NO_CELL, s.result) if s.cell == NO_CELL else s for s in shots), afloat


def main() -> None:
    (requests, answers), child = private_pipes(), ApartChild()
    read, peek, cells = requests.read, requests.peek, 0
    # These errors mean that simbattle has finished with the bot, or has gone.
    with suppress(EOFError, BrokenPipeError), telling_of_compiles(answers):
        while True:
            if peek(1)[:1] == TURN:
                cells = cells or child.rules.cells
                start = read(cells + 3)
                os.write(answers, child.turn(start[1:-2], read(int.from_bytes(start[-2:]))))
            else:
                os.write(answers, child.answer(*pickle.load(requests)))
