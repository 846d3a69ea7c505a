"""An `async def` bot's games, several at a time. As one ends, the next takes its place."""

import asyncio
from collections.abc import Iterator
from itertools import takewhile
from queue import SimpleQueue

from simbattle.bots.interface import Terms
from simbattle.errors import BotError
from simbattle.game.outcomes import Cause
from simbattle.user_bots.calls.coroutines import started, with_own_globals
from simbattle.user_bots.calls.plain import PlainShooter, cell_answered
from simbattle.user_bots.loading import failure_from
from simbattle.user_bots.loops.buffer import BATCH, SHARING, GameBuffer, Rows, Steps
from simbattle.user_bots.loops.stepping import RowReferee

_GAMES_A_PLACE = 4  # in a chunk, since places stand empty while its last games end


class ConcurrentLoop:
    def __init__(self, buffer: GameBuffer, bot: PlainShooter, terms: Terms) -> None:
        self._buffer, self._bot, self._timeout = buffer, bot, terms.timeout
        self._referees = [RowReferee(buffer, terms.game_seconds) for _ in range(terms.concurrency)]
        self._goes_on = terms.forfeits
        at_once = min(_GAMES_A_PLACE * terms.concurrency, BATCH) if terms.concurrency > 1 else 1
        buffer.at_once[...], buffer.is_async[...] = at_once, True

    def play(self, rows: Rows) -> Steps:
        endings: SimpleQueue[BaseException | None] = SimpleQueue()
        waiting = iter(rows.tolist())
        referees = [started(self._play_at(referee, waiting, endings)) for referee in self._referees]
        try:
            for _ in rows:
                if not isinstance(ending := endings.get(), BotError | None):
                    raise ending
                yield ending
        finally:
            for referee in referees:
                referee.cancel()

    async def _play_at(
        self, referee: RowReferee, rows: Iterator[int], endings: SimpleQueue[BaseException | None]
    ) -> None:
        task = asyncio.current_task()
        assert task
        for row in takewhile(lambda _: self._buffer.most_shots, rows):
            try:
                await with_own_globals(self._play_game(referee, row))
            except KeyboardInterrupt as interruption:
                return endings.put(interruption)
            except BaseException as error:
                if task.cancelling():
                    raise
                failure = failure_from(error)
                failure.game, failure.shot = row, referee.shots + 1
                endings.put(failure)
                if not self._goes_on:
                    return None
            else:
                endings.put(None)
            await asyncio.sleep(0)  # a bot that never waits could otherwise not be stopped
        return None

    async def _play_game(self, referee: RowReferee, row: int) -> None:
        self._buffer.outcomes[row] = SHARING
        bot, rng = self._bot.for_game(referee.start(row))
        while True:
            try:
                async with asyncio.timeout(self._timeout) as clock:
                    answer = await bot(referee.game.view, rng)
            except TimeoutError:
                if not clock.expired():
                    raise
                raise BotError(
                    f"it gave no answer in {self._timeout:g} s. If it is just slow, raise "
                    "`bot_timeout`.",
                    kind=Cause.TIMEOUT,
                ) from None
            if not referee.fire(cell_answered(answer, self._bot.rules)):
                return
