"""Workers on a Dask cluster. They need the same simbattle, and no shared disk."""

import logging
import pickle
import secrets
import ssl
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from functools import partial
from typing import Any

from simbattle import version
from simbattle.errors import InputError, RunError
from simbattle.runs.execution.chunks import Chunk, Played
from simbattle.runs.execution.cluster_worker import end_job, play_for
from simbattle.runs.execution.executors import Pending
from simbattle.runs.execution.jobs import ENDING_SECONDS

CONNECT_SECONDS = 5
FROZEN_SECONDS = 10
"""A worker that is silent for so long has its games played by the others."""
_CHECK = "Check that the scheduler and its workers are running."
_INSTALL = "Install the same version on every worker."
_log = logging.getLogger(__name__)


class Cluster:
    """`scheduler` is an address, or the caller's own client, which is left open."""

    def __init__(self, scheduler: Any, patience: float) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                "`scheduler` needs Dask. Install simbattle with its cluster extra, or run: "
                "pip install 'dask[distributed]'"
            ) from None
        if not isinstance(scheduler, str | distributed.Client):
            raise InputError(f"`scheduler` is an address or a Dask client, not {scheduler!r}.")
        if getattr(scheduler, "asynchronous", False):
            raise InputError(
                "`scheduler` is an asynchronous Dask client, whose event loop this call would "
                "block. Give an ordinary client, or make the call with asyncio.to_thread and "
                "give client.scheduler.address."
            )
        self._is_ours = isinstance(scheduler, str)
        client: Any = _connect(distributed.Client, scheduler) if self._is_ours else scheduler
        self._client, self._address = client, getattr(client.scheduler, "address", "")
        self._lost = (CancelledError, OSError, distributed.KilledWorker, RuntimeError)
        self._roll, self._patience = _Roll(), patience
        self._job, self._has_user_bots = f"simbattle-{secrets.token_hex(8)}", False
        self._futures: set[Any] = set()

    @property
    def workers(self) -> int:
        return max(sum(self._roll.answering.values()), 1)

    def submit(self, chunk: Chunk) -> Pending:
        """Without waiting for a worker, since some clusters start one only when there is work."""
        self._has_user_bots |= not chunk.setup.bot.traits.fixed
        future = self._send(chunk)
        return Pending.whole(partial(self._result, chunk, future), lambda: self._has(future))

    def _has(self, future: Any) -> bool:
        """Whether its result can be fetched without a long wait."""
        return future.done() and self._client.status == "running" and not self._roll.frozen

    def _send(self, chunk: Chunk) -> Any:
        if self._client.status != "running":
            raise RunError(f"the scheduler at {self._address} was lost. {_CHECK}")
        if not self._futures:  # the workers keep our bots for as long as we hold this task
            self._futures.add(self._client.submit(int, key=self._job))
        where = {}
        if self._roll.frozen and self._roll.answering:
            where = {"workers": list(self._roll.answering), "allow_other_workers": True}
        # Pickled here, so that a worker checks its version before it loads anything else of ours.
        call = _call, _version(chunk.setup.bot.traits.live), self._job, pickle.dumps(chunk)
        self._futures.add(future := self._client.submit(*call, pure=False, **where))
        return future

    def _result(self, chunk: Chunk, future: Any) -> Played:
        try:
            while not (played := self._wait_for(future)):
                # The first is still held, so that its worker looks busy and is given no more.
                future = self._send(chunk)
        except ImportError as error:
            raise InputError(f"a worker lacks {error.name}. {_INSTALL}") from None
        except self._lost as error:
            raise RunError(
                f"the cluster at {self._address} failed ({type(error).__name__}). {_CHECK}"
            ) from None
        self._futures.discard(future)
        return played

    def _wait_for(self, future: Any) -> Played | None:
        """None if a frozen worker has it, and another could play it."""
        roll, last_seen, is_waiting = self._roll, time.monotonic(), False
        # A timeout on Dask's own wait cancels a fetch that its next wait would share.
        fetched = _in_background(future.result)
        while True:
            if time.monotonic() > roll.called_at + 1:
                roll.call(self._ask(self._client.scheduler_info, n_workers=-1)["workers"])
            if wait([fetched], timeout=0.5).done:
                return fetched.result()
            if roll.answering:
                last_seen = time.monotonic()
                if roll.frozen and self._is_held_by(roll.frozen, future):
                    return None
            elif roll.called_at - last_seen > self._patience:
                raise RunError(
                    f"the scheduler at {self._address} has no workers that answer. Start some "
                    f"with: dask worker {self._address}. If they are queued, raise "
                    "`scheduler_timeout`."
                )
            elif roll.called_at - last_seen > 1 and not is_waiting:
                _log.info("Waiting for a worker to join %s...", self._address)
                is_waiting = True

    def _is_held_by(self, workers: set[str], future: Any) -> bool:
        playing = self._ask(self._client.processing)
        holders = self._ask(self._client.who_has, [future]).get(future.key, ())
        return any(each in holders or future.key in playing.get(each, ()) for each in workers)

    def _ask(self, question: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
        """The scheduler may be frozen too."""
        answer = _in_background(partial(question, *arguments, **named))
        return answer.result(timeout=max(self._patience, FROZEN_SECONDS))

    def close(self) -> None:
        """No step may wait for ever. Workers that aren't reached end our bots by themselves."""
        client = self._client
        if client.status == "running":
            wait([_in_background(partial(client.cancel, list(self._futures)))], CONNECT_SECONDS)
            if self._has_user_bots:
                workers = list(self._roll.answering) if self._roll.frozen else None
                ending = partial(client.run, end_job, self._job, workers=workers, on_error="ignore")
                wait([_in_background(ending)], ENDING_SECONDS)
        if self._is_ours:
            wait([_in_background(client.close)], CONNECT_SECONDS)


class _Roll:
    """Which workers answer. Dask itself takes five minutes to give up on a frozen one."""

    def __init__(self) -> None:
        self.answering: dict[str, int] = {}
        """With the number of threads that each has."""
        self.frozen: set[str] = set()
        self.called_at = float("-inf")
        self._heartbeats: dict[str, tuple[float, float]] = {}
        """Each worker's last, by the scheduler's clock, and when we first heard of it, by ours."""

    def call(self, workers: dict[str, Any]) -> None:
        self.called_at = now = time.monotonic()
        for address, worker in workers.items():
            if self._heartbeats.get(address, (None, now))[0] != worker["last_seen"]:
                self._heartbeats[address] = worker["last_seen"], now
        longest = FROZEN_SECONDS + len(workers) / 100  # a larger cluster's hearts beat slower
        self.frozen = {each for each in workers if now - self._heartbeats[each][1] > longest}
        self.answering = {each: workers[each]["nthreads"] for each in workers.keys() - self.frozen}


def _in_background(work: Callable[[], Any]) -> Future[Any]:
    """In a thread for which Python won't wait as it exits."""
    future: Future[Any] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def _connect(client: Any, address: str) -> Any:
    try:
        return client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        cause = error.__cause__ or error
        if isinstance(cause, ssl.SSLError) or "TLS" in str(cause):
            raise InputError(
                f"TLS failed for {address}: {cause}. Give Dask your certificates, as "
                "distributed.comm.tls in its configuration."
            ) from None
        raise InputError(
            f"no Dask scheduler answers at {address}. Start one with: dask scheduler. Then give "
            "the address that it prints, such as tcp://host:8786."
        ) from None


def _version(with_python: bool) -> str:
    """A function travels as bytecode, which only the same Python can run."""
    python = f" on Python {sys.version_info.major}.{sys.version_info.minor}" if with_python else ""
    return f"simbattle {version.VERSION} (engine {version.ENGINE_VERSION}){python}"


def _call(wanted: str, job: str, chunk: bytes) -> Played:
    """Every release has this function, with three parameters and this check first."""
    if (found := _version("Python" in wanted)) != wanted:
        raise InputError(f"a worker has {found}, but this is {wanted}. {_INSTALL}")
    return play_for(job, chunk)
