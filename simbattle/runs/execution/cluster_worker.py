"""What runs on a Dask worker."""

import pickle
import threading
import time
from contextlib import suppress
from typing import Any

from simbattle.runs.execution.chunks import Played
from simbattle.runs.execution.jobs import Job

_ASKING_SECONDS = 2.0
_jobs: dict[str, Job] = {}
_adding = threading.Lock()


def play_for(key: str, chunk: bytes) -> Played:
    """`key` names a task that the client holds for as long as it wants the job."""
    from distributed import get_worker

    with _adding:
        if not (job := _jobs.get(key)):
            job = _jobs[key] = Job()
            threading.Thread(target=_end_with_task, args=(key, get_worker()), daemon=True).start()
    return job.play(pickle.loads(chunk))


def end_job(key: str) -> None:
    if job := _jobs.get(key):
        job.end()


def _end_with_task(key: str, worker: Any) -> None:
    """The scheduler forgets a client's tasks however the client goes, even if it is killed."""
    from distributed.core import Status
    from distributed.utils import sync

    while worker.status != Status.closed:
        time.sleep(_ASKING_SECONDS)
        with suppress(OSError, RuntimeError):
            if sync(worker.loop, worker.scheduler.get_task_status, keys=[key])[key] is None:
                break
    end_job(key)
    del _jobs[key]
