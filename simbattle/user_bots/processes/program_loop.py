"""A program's games and fleets, refereed in this process."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter

from simbattle.bots.interface import Terms
from simbattle.errors import BotError
from simbattle.game.cells import Layout
from simbattle.game.outcomes import Cause
from simbattle.game.rules import Rules
from simbattle.user_bots.calls.placing import layout_answered
from simbattle.user_bots.loops.buffer import GameBuffer, Rows, Steps
from simbattle.user_bots.loops.stepping import NextCell, SteppingLoop, any_game
from simbattle.user_bots.processes import protocol
from simbattle.user_bots.processes.bot_process import BotProcess, to_answer, to_shoot, to_start
from simbattle.user_bots.processes.host import Host

_LIKE_A_FLEET = re.compile(r'[\[{"]|[A-Za-z][0-9]+\b')


class ProgramLoop(SteppingLoop):
    def __init__(self, buffer: GameBuffer, start: Callable[[], BotProcess], terms: Terms) -> None:
        super().__init__(buffer, terms.game_seconds)
        self._messages = protocol.Messages(self._referee.game)
        self._limit, self._starting = to_shoot(terms), to_start(terms)
        # After any failure, its lines may be out of step with our questions.
        self.host = Host(start, restarts=terms.forfeits)

    def play(self, rows: Rows) -> Steps:
        self._process = self.host.running()
        yield from super().play(rows)

    def _begin(self, seed: int) -> NextCell:
        self._process.tell(self._messages.game(seed))
        return self._next_cell

    def _next_cell(self) -> tuple[int, int]:
        process, turn = self._process, self._messages.turn()
        if process.was_asked:
            return self._messages.cell_in(process.ask(turn, self._limit))
        answer = process.ask(turn, self._limit, self._starting)
        self._referee.asked_at = perf_counter()  # starting up is no part of a game's budget
        return self._messages.cell_in(answer)

    def _end(self) -> None:
        self._process.tell(self._messages.end())


class ProgramPlacer:
    """Until it has placed a fleet, a first turn follows `place`. One that ignores that fires."""

    def __init__(self, rules: Rules, start: Callable[[], BotProcess], terms: Terms) -> None:
        self._rules, self._messages = rules, protocol.Messages(any_game(GameBuffer(rules)))
        self._limit, self._starting = to_answer(terms.timeout), to_start(terms)
        self.host, self._places = Host(start), False

    def layout(self, seed: int) -> Layout | None:
        process, messages, is_in_doubt = self.host.running(), self._messages, not self._places
        question = messages.place(seed)
        if is_in_doubt:
            question += messages.game(0) + messages.turn()
        line = process.ask(question, self._limit, None if process.was_asked else self._starting)
        if is_in_doubt and protocol.is_cell(line):
            return None
        answer = text = protocol.text_of(line)
        is_fleet = bool(_LIKE_A_FLEET.match(text))
        self._places |= is_fleet
        if is_in_doubt or not is_fleet:
            self.host.drop()  # since more lines are on their way
        if not is_fleet:
            raise BotError(
                f"it answered {text[:60]!r}, which is not a fleet. Answer with ships such as "
                "A1-A5 C3-F3, and print anything else to standard error.",
                kind=Cause.UNREADABLE,
            )
        with suppress(ValueError, RecursionError):
            answer = json.loads(text)
        return layout_answered(answer, self._rules)
