"""Workers on a Dask cluster. They need the same simbattle, and no shared disk."""

import logging
import pickle
import secrets
import ssl
import sys
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from simbattle import version
from simbattle.errors import InputError, RunError
from simbattle.runs.execution.chunks import Chunk, Played, end_job, play_for

CONNECT_SECONDS = 5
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
        self._is_ours = isinstance(scheduler, str)
        client: Any = _connect(distributed.Client, scheduler) if self._is_ours else scheduler
        self._client, self._address = client, getattr(client.scheduler, "address", "")
        self._lost = (CancelledError, OSError, distributed.KilledWorker, RuntimeError)
        self._job, self._patience = secrets.token_hex(8), patience
        self._futures: set[Any] = set()
        self.workers, self._counted_at = 1, 0.0

    def submit(self, chunk: Chunk) -> Callable[[], Played]:
        """Without waiting for a worker, since some clusters start one only when there is work."""
        if self._client.status != "running":
            raise RunError(f"the scheduler at {self._address} was lost. {_CHECK}")
        # Pickled here, so that a worker checks its version before it loads anything else of ours.
        future = self._client.submit(
            _call, _version(chunk.setup.bot.traits.live), self._job, pickle.dumps(chunk), pure=False
        )
        self._futures.add(future)
        return lambda: self._result(future)

    def _result(self, future: Any) -> Played:
        last_seen, waiting = time.monotonic(), False
        # A timeout on Dask's own wait cancels a fetch that its next wait would share.
        fetched = ThreadPoolExecutor(1).submit(future.result)
        try:
            while True:
                if time.monotonic() > self._counted_at + 1:
                    threads = sum(self._client.nthreads().values())
                    self.workers, self._counted_at = max(threads, 1), time.monotonic()
                    last_seen = self._counted_at if threads else last_seen
                with suppress(TimeoutError):
                    played = fetched.result(timeout=0.5)
                    self._futures.discard(future)
                    return played
                if self._counted_at - last_seen > self._patience:
                    raise RunError(
                        f"the scheduler at {self._address} has no workers. Start some with: dask "
                        f"worker {self._address}. If they are queued, raise `scheduler_timeout`."
                    )
                if self._counted_at - last_seen > 1 and not waiting:
                    _log.info("Waiting for a worker to join %s...", self._address)
                    waiting = True
        except ImportError as error:
            raise InputError(f"a worker lacks {error.name}. {_INSTALL}") from None
        except self._lost as error:
            raise RunError(
                f"the cluster at {self._address} failed ({type(error).__name__}). {_CHECK}"
            ) from None

    def close(self) -> None:
        if self._client.status == "running":
            with suppress(*self._lost, ImportError):
                self._client.cancel(list(self._futures))
                self._client.run(end_job, self._job, on_error="ignore")
        if self._is_ours:
            self._client.close()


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
    python = f" on Python {sys.version_info.major}.{sys.version_info.minor}" * with_python
    return f"simbattle {version.VERSION} (engine {version.ENGINE_VERSION}){python}"


def _call(wanted: str, job: str, chunk: bytes) -> Played:
    """Every release has this function, with three parameters and this check first."""
    if (found := _version("Python" in wanted)) != wanted:
        raise InputError(f"a worker has {found}, but this is {wanted}. {_INSTALL}")
    return play_for(job, pickle.loads(chunk))
