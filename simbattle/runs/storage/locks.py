"""Letting one process at a time write an output. The lock dies with its process."""

import errno
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, SoftFileLock, Timeout

from simbattle.files import digest, writing
from simbattle.files.names import real_path

_NO_LOCKS = (errno.ENOLCK, errno.EOPNOTSUPP, 524)  # as network file systems put it
_log = logging.getLogger(__name__)


@contextmanager
def locked(output: Path) -> Iterator[None]:
    output = real_path(output)
    path = output.with_name(f".simbattle-{digest(output.name)}.lock")
    with writing(output):
        try:
            lock = _acquired(FileLock(path), output)
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                raise
            lock = _acquired(SoftFileLock(path.with_suffix(".soft-lock")), output)
    try:
        yield
    finally:
        with suppress(OSError):
            path.unlink()  # whoever waits notices, and locks a new file
        lock.release()


def _acquired(lock: BaseFileLock, output: Path) -> BaseFileLock:
    try:
        lock.acquire(blocking=False)
    except Timeout:
        _log.info("Waiting for another simbattle that is writing %s...", output.name)
        lock.acquire()
    return lock
