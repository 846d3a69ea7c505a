"""What plays chunks: the interface, and the form of it that stays in this process."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, Protocol, TypeVar

from simbattle.runs.execution.chunks import Chunk, ChunkPlayer, Played

Result = TypeVar("Result")


class Executor(Protocol):
    @property
    def workers(self) -> int: ...

    def submit(self, chunk: Chunk) -> Callable[[], Played]:
        """Returns the function that waits for the chunk's games."""

    def close(self) -> None:
        """Stop, whatever is being played. Only a user's bot is given time to end."""


class ThisProcess:
    workers = 1

    def __init__(self) -> None:
        self.player, self._thread = ChunkPlayer(), ThreadPoolExecutor(1)

    def submit(self, chunk: Chunk) -> Callable[[], Played]:
        if chunk.setup.bot.traits.live:
            return lambda: self.player.play(chunk)
        future = self._thread.submit(self.player.play, chunk)
        return lambda: result_of(future)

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
