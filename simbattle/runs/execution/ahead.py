"""Compiling on a second core what will be needed later. The kernel cache hands it over."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from threading import Event

from simbattle.errors import RunError
from simbattle.runs.execution.chunks import Chunk, ChunkPlayer
from simbattle.runs.execution.pool import Pool, usable_cores
from simbattle.runs.setup import Setup
from simbattle.waits import Wait, watching

Compilation = Callable[[], object]
"""Compiles something, and can be pickled."""


@contextmanager
def compiling(setups: Iterable[Setup], others: Iterable[Compilation]) -> Iterator[Event]:
    """Starts a worker only if this process has to compile. That one begins with the last bot.

    Yields an event that is set once there is a worker. It lasts no longer than the block.
    """
    # Perfect play is made ready by solving the game, which no cache hands over.
    built_in = (s for s in setups if s.bot.traits.fixed and not s.bot.traits.perfect)
    later = list(dict.fromkeys(Setup(setup.rules, setup.bot) for setup in built_in))[1:]
    compilations: list[Compilation] = [
        *(partial(_compile, setup) for setup in reversed(later)),
        *others,
    ]
    has_worker = Event()

    def glance(wait: Wait) -> None:
        if compilations and wait.compiles:
            with suppress(RunError, OSError):  # this process will compile whatever is left
                if usable_cores() > 1:
                    pool = started.enter_context(closing(Pool(1)))
                    has_worker.set()
                    for compilation in compilations:
                        pool.start(compilation)
            compilations.clear()

    with ExitStack() as started, watching(glance):
        yield has_worker


def _compile(setup: Setup) -> None:
    with ChunkPlayer() as player:
        player.play(Chunk(setup, 0, 0, setup.bot.traits.slow))
