"""A Python bot in a process that holds nothing else, which `apart_child.py` runs."""

import pickle
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simbattle.game.cells import NO_CELL, Layout
from simbattle.game.layouts import parse_layout
from simbattle.game.rules import Rules
from simbattle.game.view import Shot
from simbattle.user_bots.calls.batched import KnownBoards
from simbattle.user_bots.loops.batched import BatchedLoop
from simbattle.user_bots.loops.buffer import GameBuffer, Loop, Rows, Steps
from simbattle.user_bots.loops.stepping import NextCell, SteppingLoop
from simbattle.user_bots.processes.apart_child import TURN
from simbattle.user_bots.processes.bot_process import (
    NO_LIMIT,
    BotProcess,
    to_answer,
    to_shoot,
    to_start,
)
from simbattle.user_bots.processes.python_bot import BotToLoad, call, result_in


class ApartLoop:
    def __init__(self, to_load: BotToLoad, rules: Rules) -> None:
        self._to_load, self.buffer = to_load, GameBuffer(rules)
        self.limit, budget = to_shoot(to_load.terms), to_load.terms.game_seconds
        self.host = to_load.host("apart_child", self._make_ready)
        self._loop: Loop
        if self._is_batched:
            self._loop = BatchedLoop(self.buffer, self, budget)
        else:
            self._loop = _Turns(self.buffer, self, budget)

    def _make_ready(self, process: BotProcess) -> None:
        self._to_load.load(process)
        self._is_batched = call(process, NO_LIMIT, "prepare", self.buffer.rules)  # it may compile
        if self._is_batched:
            call(process, to_start(self._to_load.terms), "make_batched")

    def play(self, rows: Rows) -> Steps:
        self.process = self.host.running()
        yield from self._loop.play(rows)

    def call(self, method: str, *arguments: Any) -> Any:
        return call(self.process, self.limit, method, *arguments)

    def shoot(self, boards: KnownBoards) -> NDArray[np.int64]:
        boards.detach()
        return np.array(self.call("shoot", boards), np.int64).reshape(len(boards.seats), 2)

    def check_chance(self) -> None:
        self.call("check_chance")


class _Turns(SteppingLoop):
    def __init__(self, buffer: GameBuffer, bot: ApartLoop, budget: float | None) -> None:
        super().__init__(buffer, budget)
        self._bot = bot

    def _begin(self, seed: int) -> NextCell:
        self._bot.call("begin", seed)
        game, ask, limit = self._referee.game, self._bot.process.ask, self._bot.limit
        return lambda: _cell_in(
            ask(TURN + game.marks + _news(game.history[-1:], game.afloat), limit)
        )


@lru_cache(maxsize=1 << 14)
def _news(last_shot: tuple[Shot, ...], afloat: tuple[int, ...]) -> bytes:
    news = pickle.dumps((last_shot, afloat))
    return len(news).to_bytes(2) + news


@lru_cache(maxsize=1 << 10)
def _cell_in(line: bytes) -> tuple[int, int]:
    cell = result_in(line)
    return NO_CELL if cell is None else tuple(cell)


class ApartPlacer:
    def __init__(self, to_load: BotToLoad, rules: Rules) -> None:
        self._to_load, self._rules = to_load, rules
        self.host = to_load.host("apart_child", self._make_ready)

    def _make_ready(self, process: BotProcess) -> None:
        self._to_load.load(process)
        starting = to_start(self._to_load.terms)
        self._places = call(process, starting, "prepare_to_place", self._rules)

    def layout(self, seed: int) -> Layout | None:
        if not self._places:
            return None
        text = call(self.host.running(), to_answer(self._to_load.terms.timeout), "place", seed)
        return parse_layout(text, self._rules)
