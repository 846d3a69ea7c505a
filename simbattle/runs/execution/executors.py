"""What plays chunks: the interface, and the form of it that stays in this process."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from operator import call
from typing import Any, NamedTuple, Protocol, TypeVar

from simbattle.runs.execution.chunks import Chunk, ChunkPlayer, Played

Result = TypeVar("Result")


class Pending(NamedTuple):
    parts: Iterator[Played]
    """Waits for the chunk's games. There may be fewer than were asked for (see `ChunkPlayer`)."""
    is_done: Callable[[], bool] = lambda: False
    """Whether they are all at hand."""

    @classmethod
    def whole(cls, wait: Callable[[], Played], is_done: Callable[[], bool]) -> "Pending":
        return cls(map(call, [wait]), is_done)


class Executor(Protocol):
    @property
    def workers(self) -> int: ...

    def submit(self, chunk: Chunk) -> Pending: ...

    def close(self) -> None:
        """Stop, whatever is being played. Only a user's bot is given time to end."""


class ThisProcess:
    workers = 1

    def __init__(self) -> None:
        self.player, self._thread = ChunkPlayer(), ThreadPoolExecutor(1)

    def submit(self, chunk: Chunk) -> Pending:
        """A user's bot plays only while its games are waited for, and gives them as they end."""
        traits = chunk.setup.bot.traits
        if traits.fixed or (chunk.trial_shots and not traits.live):
            future = self._thread.submit(self.player.play, chunk)
            return Pending.whole(partial(result_of, future), future.done)
        if chunk.trial_shots:
            return Pending(map(self.player.play, [chunk]))
        parts = self.player.parts(chunk)
        if traits.live:
            return Pending(parts)
        return Pending(iter(lambda: result_of(self._thread.submit(next, parts, None)), None))

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
        self.player.close()


def result_of(future: Future[Result]) -> Result:
    while not wait([future], timeout=0.1).done:  # on Windows, Ctrl-C can't end a wait without limit
        pass
    return future.result()


def interruptibly(function: Callable[..., Result], *arguments: Any) -> Result:
    """Compiled code can't hear Ctrl-C, so it runs in a thread while this one waits."""
    return result_of(ThreadPoolExecutor(1).submit(function, *arguments))
