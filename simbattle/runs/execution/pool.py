"""Worker processes on this machine, which never outlive the process that started them."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from functools import partial
from multiprocessing.connection import Connection, wait

import loky

from simbattle.errors import RunError
from simbattle.runs.execution.chunks import Chunk, Played
from simbattle.runs.execution.executors import Pending, Result, result_of
from simbattle.runs.execution.jobs import ENDING_SECONDS, Job

_job = Job()
"""Used only in a worker."""


def usable_cores() -> int:
    return loky.cpu_count()


def can_start_workers() -> bool:
    """A worker of `multiprocessing.Pool` may not have children."""
    return not multiprocessing.current_process().daemon


class Pool:
    def __init__(self, workers: int) -> None:
        self.workers = workers
        # Workers leave when this pipe closes, which happens even if we are killed outright.
        lifeline, self._lifeline = multiprocessing.Pipe(duplex=False)
        # We write here to have them end their bots, and each closes its end when it has.
        self._ending, self._workers_ending = multiprocessing.Pipe()
        self._has_user_bots = False
        # Or a worker would take a bot's copy.py, in this folder, for Python's own module.
        env = {} if os.environ.get("PYTHONSAFEPATH") else {"PYTHONSAFEPATH": "1"}
        self._executor = loky.ProcessPoolExecutor(
            workers,
            initializer=_start_worker,
            initargs=(lifeline, self._workers_ending, list(env)),
            env=env,
        )

    def submit(self, chunk: Chunk) -> Pending:
        self._has_user_bots |= not chunk.setup.bot.traits.fixed
        future = self.start(partial(_play, chunk))
        return Pending.whole(_noticing_deaths()(lambda: result_of(future)), future.done)

    def start(self, work: Callable[[], Result]) -> Future[Result]:
        with _noticing_deaths(), _deaf_to_ctrl_c():
            return self._executor.submit(work)

    def close(self) -> None:
        try:
            if self._has_user_bots:
                self._ending.send_bytes(b"end")
                self._workers_ending.close()
                wait([self._ending], ENDING_SECONDS)
        finally:
            self._executor.shutdown(kill_workers=True)
            self._lifeline.close()


@contextmanager
def _noticing_deaths() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor:
        raise RunError("a worker process died. If memory is short, try fewer `workers`.") from None


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A worker started meanwhile inherits this, and so prints no traceback while it loads."""
    mask = getattr(signal, "pthread_sigmask", None)
    previous = mask and mask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        if mask:
            mask(signal.SIG_SETMASK, previous)


def _play(chunk: Chunk) -> Played:
    return _job.play(chunk)


def _start_worker(lifeline: Connection, ending: Connection, variables: list[str]) -> None:
    def leave_with_the_parent() -> None:
        wait([lifeline, ending])
        _job.end()
        ending.close()
        wait([lifeline])  # if one worker left sooner, loky would kill the others' bots
        os._exit(0)

    for variable in variables:  # which a bot mustn't inherit
        del os.environ[variable]
    for name in ("SIGINT", "SIGHUP"):  # the parent hears these too, and stops us
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    threading.Thread(target=leave_with_the_parent, daemon=True).start()
