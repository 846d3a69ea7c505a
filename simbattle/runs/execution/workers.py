"""Sharing games out in chunks, and getting them back in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from threading import Event
from typing import Any, Self

from simbattle.errors import BotError, InputError, real_number, whole_number
from simbattle.runs.batches import Batch
from simbattle.runs.execution import ahead, trial
from simbattle.runs.execution.chunks import Chunk, Played
from simbattle.runs.execution.cluster import Cluster
from simbattle.runs.execution.executors import Executor, ThisProcess, interruptibly
from simbattle.runs.execution.pool import Pool, can_start_workers, usable_cores
from simbattle.runs.setup import Setup

MAX_WORKERS = 512
_CHUNK_SECONDS = 0.2
_LARGEST_CHUNK = 1_000_000
_WORTH_A_POOL_SECONDS = 4.0  # starting workers takes a second or two


class Workers:
    """Who plays: this process, worker processes or a cluster. The games are the same.

    Unless `workers` is given, play starts in this process and moves to workers when it proves long.
    """

    def __init__(
        self, workers: int | None = None, scheduler: Any = None, scheduler_timeout: float = 30
    ) -> None:
        if workers is not None:
            whole_number("`workers`", workers, 1, MAX_WORKERS)
        self._wanted = workers if can_start_workers() else 1
        self._scheduler = scheduler
        self._patience = real_number("`scheduler_timeout`", scheduler_timeout, 0, 10**7)
        self._here = ThisProcess()
        self._elsewhere: Executor | None = None
        self._seconds_alone = 0.0
        self.seconds_left: float | None = None
        """For the games being played, once their pace is known."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_failure: object) -> None:
        self._here.close()
        if self._elsewhere:
            self._elsewhere.close()

    def check(self, setups: Iterable[Setup]) -> None:
        """Refuse, before any game is played, what can't be played."""
        for setup in setups:
            interruptibly(setup.check_fleets)
            if self._scheduler is None:
                interruptibly(setup.bot.check, setup.rules)

    def compiling_ahead(
        self, setups: Iterable[Setup], others: Iterable[ahead.Compilation]
    ) -> AbstractContextManager[Event]:
        """Within this the setups are played in order, and the others are needed after."""
        if self._wanted == 1 or self._scheduler is not None:
            return nullcontext(Event())
        return ahead.compiling(setups, others)

    def try_out(self, setup: Setup, start: int, stop: int) -> trial.Trial | None:
        """A little of these games, from a fresh copy of a user's bot. None if that fails."""
        executor, sent = self._executor_for(setup, with_cells=True)
        # The caller's object is to be tried on a game that it plays here, before any move.
        is_callers = setup.bot.traits.live and executor is self._here
        if is_callers:
            with suppress(InputError):  # or else it is tried here, which finds less
                sent = replace(setup, bot=setup.bot.portable())
        chunk = trial.chunk_for(sent, start, stop, early=is_callers)
        with suppress(BotError, InputError):  # the run itself will tell, after the games before
            return trial.Trial(chunk, executor.submit(chunk)().batch)
        return None

    def play(self, setup: Setup, start: int, stop: int, with_cells: bool) -> Iterator[Batch]:
        """The games from one index up to another, a chunk at a time."""
        try:
            yield from self._play(setup, start, stop, with_cells)
        except BotError as error:
            error.setup = setup  # as the caller knows it, not as it was sent
            raise

    def _play(self, setup: Setup, start: int, stop: int, with_cells: bool) -> Iterator[Batch]:
        executor, sent = self._executor_for(setup, with_cells)
        pending: deque[Callable[[], Played]] = deque()
        size, left, timed_games, timed_seconds = 1, stop - start, 0, 0.0
        self.seconds_left = None
        while left:
            # Workers always have a chunk in hand, while memory stays bounded.
            in_hand = 3 * executor.workers
            if executor is self._here:  # where a user's bot must be idle if it is to move
                in_hand = 2 if setup.bot.traits.fixed else 1
            while start < stop and len(pending) < in_hand:
                end = min(start + size, stop)
                pending.append(
                    executor.submit(Chunk(sent.narrowed(start, end), start, end, with_cells))
                )
                start = end
            batch, seconds, at_once = pending.popleft()()
            left -= batch.games
            size = max(size, at_once)
            if seconds is not None and batch.games >= at_once:
                rate = batch.games / max(seconds, 1e-6)
                size = min(int(rate * _CHUNK_SECONDS), 16 * batch.games, _LARGEST_CHUNK)
                size = max(size, at_once)
                timed_games, timed_seconds = timed_games + batch.games, timed_seconds + seconds
                if timed_seconds > 2:
                    self.seconds_left = left * timed_seconds / timed_games / executor.workers
                if executor is self._here and self._pool_would_pay(seconds, left / rate):
                    executor, sent = self._executor_for(setup, with_cells)
            yield batch

    def _pool_would_pay(self, seconds_spent: float, seconds_left: float) -> bool:
        if self._wanted or self._elsewhere or seconds_spent < _CHUNK_SECONDS / 8:
            return False
        self._seconds_alone += seconds_spent
        if self._seconds_alone + seconds_left > _WORTH_A_POOL_SECONDS and seconds_left > 0.5:
            self._elsewhere = Pool(usable_cores()) if usable_cores() > 1 else None
        return self._elsewhere is not None

    def _executor_for(self, setup: Setup, with_cells: bool) -> tuple[Executor, Setup]:
        """Who is to play, and the setup as they need it."""
        if self._scheduler is not None:
            self._elsewhere = self._elsewhere or Cluster(self._scheduler, self._patience)
            return self._elsewhere, replace(setup, bot=setup.bot.portable())
        if self._wanted and self._wanted > 1:
            self._elsewhere = self._elsewhere or Pool(self._wanted)
        if not self._elsewhere:
            return self._here, setup
        try:
            sent = replace(setup, bot=setup.bot.portable())
        except InputError:
            if self._wanted:
                raise
            return self._here, setup  # a bot that can't travel stays, as no workers were asked for
        if setup.bot.traits.fixed:  # compiled here once, not by every worker
            self._here.submit(Chunk(setup, 0, 0, with_cells))()
        self._here.player.release()
        return self._elsewhere, sent
