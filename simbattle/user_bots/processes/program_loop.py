"""A program's games, refereed in this process."""

from collections.abc import Callable

from simbattle.user_bots.loops.buffer import GameBuffer
from simbattle.user_bots.loops.stepping import SteppingLoop
from simbattle.user_bots.processes import protocol
from simbattle.user_bots.processes.bot_process import BotProcess, TimeLimit, to_answer, to_start


class ProgramLoop(SteppingLoop):
    def __init__(self, buffer: GameBuffer, start: Callable[[], BotProcess], timeout: float) -> None:
        super().__init__(buffer)
        self._messages, self._process = protocol.Messages(self._game), start()
        self._limit = to_answer(timeout)
        self._starting: TimeLimit | None = to_start(timeout)

    def _begin(self, seed: int) -> Callable[[], tuple[int, int]]:
        self._process.tell(self._messages.game(seed))
        return self._next_cell

    def _next_cell(self) -> tuple[int, int]:
        answer = self._process.ask(self._messages.turn(), self._limit, self._starting)
        self._starting = None
        return self._messages.cell_in(answer)

    def _end(self) -> None:
        self._process.tell(self._messages.end())

    def close(self) -> None:
        self._process.stop()
