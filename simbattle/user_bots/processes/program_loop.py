"""A program's games, refereed in this process."""

from collections.abc import Callable

from simbattle.user_bots.loops.buffer import GameBuffer
from simbattle.user_bots.loops.stepping import SteppingLoop
from simbattle.user_bots.processes import protocol
from simbattle.user_bots.processes.bot_process import BotProcess


class ProgramLoop(SteppingLoop):
    def __init__(self, buffer: GameBuffer, start_program: Callable[[], BotProcess]) -> None:
        super().__init__(buffer)
        self._messages, self._process = protocol.Messages(self._game), start_program()

    def _begin(self, seed: int) -> Callable[[], tuple[int, int]]:
        messages, ask = self._messages, self._process.ask
        self._process.tell(messages.game(seed))
        return lambda: messages.cell_in(ask(messages.turn()))

    def _end(self) -> None:
        self._process.tell(self._messages.end())

    def close(self) -> None:
        self._process.stop()
