"""Sharing games out in chunks, and getting them back."""

import logging
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from threading import Event
from typing import Any, Self

from simbattle.bots.interface import Bot
from simbattle.bots.patience import FailureRecord
from simbattle.errors import BotError, InputError, SimbattleError, real_number, whole_number
from simbattle.runs.batches import Batch, Stretch, in_order
from simbattle.runs.execution import ahead, trial
from simbattle.runs.execution.chunks import Chunk, Played, forfeited
from simbattle.runs.execution.cluster import Cluster
from simbattle.runs.execution.executors import Executor, Pending, ThisProcess, interruptibly
from simbattle.runs.execution.gaps import Gaps
from simbattle.runs.execution.pace import CHUNK_SECONDS, LARGEST_CHUNK, Pace
from simbattle.runs.execution.pool import Pool, can_start_workers, usable_cores
from simbattle.runs.setup import Setup

MAX_WORKERS = 512
_UNPLAYED_AT_ONCE = 1 << 14
_WORTH_A_POOL_SECONDS = 4.0  # starting workers takes a second or two
_log = logging.getLogger(__name__)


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
        self._records: defaultdict[Bot, FailureRecord] = defaultdict(FailureRecord)
        self._given_up: set[Bot] = set()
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

    def record_of(self, bot: Bot) -> FailureRecord:
        """Its failures in all these workers' runs, which decide when it is given up on."""
        return self._records[bot]

    def try_out(self, setup: Setup, games: range) -> trial.Trial | None:
        """A little of these games, from a fresh copy of a user's bot. None if that fails."""
        record = self.record_of(setup.bot)
        if record.in_a_row:  # a broken bot would cost the more for it
            return None
        executor, sent = self._executor_for(setup, with_cells=True)
        # The caller's object is to be tried on a game that it plays here, before any move.
        is_callers = setup.bot.traits.live and executor is self._here
        if is_callers:
            with suppress(InputError):  # or else it is tried here, which finds less
                sent = replace(setup, bot=setup.bot.portable())
        chunk = trial.chunk_for(sent, games, early=is_callers)
        with suppress(BotError, InputError):  # the run itself will tell, after the games before
            [played] = executor.submit(chunk).parts
            if not played.failures:
                return trial.Trial(chunk, played.batch)
            if len(played.failures) == played.games and not is_callers:
                _note(record, played)
        return None

    def play(self, setup: Setup, start: int, stop: int, with_cells: bool) -> Iterator[Batch]:
        """The games from one index up to another, in order."""
        stretches = self.stretches(setup, [range(start, stop)], with_cells)
        return (stretch.batch for stretch in in_order(stretches, start))

    def stretches(self, setup: Setup, gaps: Sequence[range], with_cells: bool) -> Iterator[Stretch]:
        """These games, in any order. Before an error or Ctrl-C come all that had ended."""
        pending: deque[tuple[Chunk, Pending]] = deque()
        try:
            yield from self._play(setup, gaps, with_cells, pending)
        except (SimbattleError, KeyboardInterrupt) as error:
            if isinstance(error, BotError):
                error.setup = setup  # as the caller knows it, not as it was sent
                yield from error.ended
            if not setup.bot.traits.fixed:
                yield from _at_hand(each for _, each in pending)
            raise

    def _play(
        self,
        setup: Setup,
        wanted: Sequence[range],
        with_cells: bool,
        pending: deque[tuple[Chunk, Pending]],
    ) -> Iterator[Stretch]:
        executor, sent = self._executor_for(setup, with_cells)
        bot, record = setup.bot, self.record_of(setup.bot)
        gaps, left, pace = Gaps(wanted), sum(map(len, wanted)), Pace()
        self.seconds_left = None
        record.begin_run()
        while left and not record.is_cut_off:
            in_doubt = bot.terms.forfeits and not record.finished
            # Fewer games are in play as a chunk ends, and here its games come in as they end.
            size = LARGEST_CHUNK if self._stays_here(bot) else pace.chunk_size
            while gaps and len(pending) < (1 if in_doubt else self._in_hand(executor, bot)):
                start, stop, skip = gaps.take(size, may_skip=not bot.traits.fixed)
                chunk = Chunk(sent.narrowed(start, stop), start, stop, with_cells, skip=skip)
                pending.append((chunk, executor.submit(chunk)))
            (chunk, waiting), parts = pending.popleft(), []
            for part in waiting.parts:
                parts.append(part)
                pace.note_part(part)
                left -= part.games
                self.seconds_left = pace.seconds_for(left // executor.workers)
                yield from part.stretches
                if bot.terms.forfeits and _note(record, part):
                    break
            played = Played.of(parts)
            if played.games < chunk.games:
                gaps.put_back(chunk, played.stretches)
            in_doubt = bot.terms.forfeits and not record.finished
            rate = pace.note_chunk(played, 1 if in_doubt else played.games_at_once)
            may_move = executor is self._here and not (played.is_async or in_doubt)
            if rate and may_move and self._pool_would_pay(played.seconds, left / rate):
                executor, sent = self._executor_for(setup, with_cells)
        if left:
            self._here.player.release()
            while pending:
                gaps.put_back(pending.pop()[0], [])
            yield from self._give_up(setup, gaps, with_cells)

    def _in_hand(self, executor: Executor, bot: Bot) -> int:
        """Workers always have a chunk in hand, while memory stays bounded."""
        if executor is self._here:  # where a user's bot must be idle if it is to move
            return 2 if bot.traits.fixed else 1
        return 3 * executor.workers

    def _stays_here(self, bot: Bot) -> bool:
        """So that `concurrency` bounds all its calls, as a rate limit needs."""
        return bot.terms.concurrency > 1 and self._scheduler is None

    def _give_up(self, setup: Setup, gaps: Gaps, with_cells: bool) -> Iterator[Stretch]:
        record = self.record_of(setup.bot)
        if setup.bot not in self._given_up:
            self._given_up.add(setup.bot)
            _log.warning("%s %s, so its games are forfeited unplayed.", setup.bot.spec, record.why)
        while gaps:
            start, stop, _ = gaps.take(_UNPLAYED_AT_ONCE)
            yield forfeited(record.unplayed(range(start, stop)), with_cells)

    def _pool_would_pay(self, seconds_spent: float, seconds_left: float) -> bool:
        if self._wanted or self._elsewhere or seconds_spent < CHUNK_SECONDS / 8:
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
        if self._stays_here(setup.bot):
            return self._here, setup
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
            list(self._here.submit(Chunk(setup, 0, 0, with_cells)).parts)
        self._here.player.release()
        return self._elsewhere, sent


def _note(record: FailureRecord, played: Played) -> bool:
    """Returns whether the bot is now cut off."""
    games = [game for each in played.stretches for game in range(each.start, each.stop)]
    record.note(games, played.failures, played.seconds)
    return record.is_cut_off


def _at_hand(pending: Iterable[Pending]) -> Iterator[Stretch]:
    """The games of chunks that have ended, without waiting for any other."""
    for each in filter(lambda each: each.is_done(), pending):
        try:
            for part in each.parts:
                yield from part.stretches
        except SimbattleError as error:
            yield from getattr(error, "ended", [])
