"""A kernel's machine code on disk, with a checksum. numba would run whatever bytes it found."""

import hashlib
import pickle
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

    def _path(self, key: Any) -> Path:
        variant = hashlib.sha256(repr((numba.__version__, key)).encode()).hexdigest()[:12]
        return self._folder / f"{self._stem}.{variant}.nbc"


def _checksum(path: Path, code: bytes) -> bytes:
    """Of the name too, so that no kernel's code can pass for another's."""
    return hashlib.sha256(path.name.encode() + code).digest()
