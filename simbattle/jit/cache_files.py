"""A kernel's machine code on disk, with a checksum. numba would run whatever bytes it found."""

import hashlib
import os
import pickle
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import IndexDataCacheFile

_CHECKSUM_BYTES = hashlib.sha256().digest_size


class CheckedFiles(IndexDataCacheFile):
    """Takes the place of a dispatcher's own files. A damaged one is as good as none."""

    def __init__(self, cache: Any) -> None:
        self._folder, self._stem = Path(cache.cache_path), cache._impl.filename_base

    def load(self, key: Any) -> Any:
        path = self._path(key)
        try:
            content = path.read_bytes()
        except OSError:
            return None
        checksum, code = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
        return pickle.loads(code) if checksum == _checksum(path, code) else None

    def save(self, key: Any, data: Any) -> None:
        path, code = self._path(key), self._dump(data)
        with self._open_for_write(path) as file:
            file.write(_checksum(path, code) + code)

    def mark_used(self, key: Any) -> None:
        with suppress(OSError):
            os.utime(self._path(key))

    def keep_last_used(self, most_files: int, most_bytes: int) -> None:
        """Of all the files of this function's module, as it is now or was."""
        paths = self._folder.glob(f"{self._stem.partition('.')[0]}.*.nbc")
        files = sorted(
            ((path.stat(), path) for path in paths), key=lambda each: -each[0].st_mtime_ns
        )
        for place, total in enumerate(accumulate(status.st_size for status, _ in files)):
            if place >= most_files or total > most_bytes:
                files[place][1].unlink(missing_ok=True)

    def _path(self, key: Any) -> Path:
        variant = hashlib.sha256(repr((numba.__version__, key)).encode()).hexdigest()[:12]
        return self._folder / f"{self._stem}.{variant}.nbc"


def _checksum(path: Path, code: bytes) -> bytes:
    """Of the name too, so that no kernel's code can pass for another's."""
    return hashlib.sha256(path.name.encode() + code).digest()
