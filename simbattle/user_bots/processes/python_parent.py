"""A Python bot and its referee in a process of their own, which `python_child.py` runs."""

import mmap
from tempfile import NamedTemporaryFile

from simbattle.errors import BotError
from simbattle.game.rules import Rules
from simbattle.user_bots.loops.buffer import GameBuffer, Rows, Steps
from simbattle.user_bots.processes.bot_process import NO_LIMIT, BotProcess, to_shoot, to_start
from simbattle.user_bots.processes.python_bot import BotToLoad, call


class ChildLoop:
    def __init__(self, to_load: BotToLoad, rules: Rules) -> None:
        self._to_load, self.buffer = to_load, (buffer := GameBuffer(rules))
        self.host = to_load.host("python_child", self._make_ready, lambda: buffer.now.tobytes())
        self._limit = limit = to_shoot(to_load.terms)
        if buffer.is_async:  # it times its own answers, unless something blocks its event loop
            self._limit = limit._replace(seconds=limit.seconds + 1)

    def _make_ready(self, process: BotProcess) -> None:
        to_load, buffer = self._to_load, self.buffer
        with NamedTemporaryFile(prefix="simbattle-") as file:  # the memory outlasts its name
            file.write(buffer.memory)
            file.flush()
            buffer.move_to(mmap.mmap(file.fileno(), 0))
            call(process, NO_LIMIT, "share_buffer", buffer.rules, file.name)
        call(process, NO_LIMIT, "start_engine")
        to_load.load(process)
        call(process, NO_LIMIT, "prepare", to_load.terms)  # which may compile
        call(process, to_start(to_load.terms), "make_bot")

    def play(self, rows: Rows) -> Steps:
        process = self.host.running()
        failures = call(process, self._limit, "play", rows)
        while failures is not None:
            self.host.check_open()
            yield BotError(*failures[0]) if failures else None
            failures = call(process, self._limit, "play_on")
        self.host.check_open()
