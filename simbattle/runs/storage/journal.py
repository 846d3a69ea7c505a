"""Games that are finished but not yet in their parquet file, kept beside it.

The file is a header line, then records. A record is its first game (uint64), its numbers of games
and of cells and a CRC-32 (uint32), then the shot counts and the cells (uint16), all little-endian.
A torn or damaged record, and all after it, is played again.
"""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from simbattle.files import writing
from simbattle.runs.batches import Batch
from simbattle.runs.setup import Setup

JOURNAL_FORMAT = 2
_SIZES, _CHECKSUM = struct.Struct("<QII"), struct.Struct("<I")


def journal_header(journal_format: int, key: str) -> bytes:
    return f"simbattle unfinished run, format {journal_format}, {key}\n".encode()


class Journal:
    """Holds the games from `start` up to `stop`. The caller holds the output's lock."""

    def __init__(self, output: Path, setup: Setup) -> None:
        self.path = output.with_name(f"{output.name[:100]}.{setup.key[:8]}.unfinished")
        self._header = journal_header(JOURNAL_FORMAT, setup.key)
        self.start = self.stop = length = 0
        for first_game, batch, end in self._records():
            self.start = self.start if length else first_game
            self.stop, length = first_game + batch.games, end
        if self.path.exists():
            with writing(self.path), self.path.open("rb+") as file:
                file.truncate(length)

    @property
    def games(self) -> int:
        return self.stop - self.start

    def restart(self, start: int) -> None:
        """Drop all that it holds."""
        self.path.unlink(missing_ok=True)
        self.start = self.stop = start

    def append(self, batch: Batch) -> None:
        arrays = [array.astype("<u2").tobytes() for array in batch if array is not None]
        sizes = _SIZES.pack(self.stop, batch.games, 0 if batch.cells is None else len(batch.cells))
        payload = b"".join(arrays)
        checksum = _CHECKSUM.pack(zlib.crc32(payload, zlib.crc32(sizes)))
        with writing(self.path), self.path.open("ab") as file:
            file.write((b"" if file.tell() else self._header) + sizes + checksum + payload)
        self.stop += batch.games

    def batches(self) -> Iterator[Batch]:
        return (batch for _, batch, _ in self._records())

    def _records(self) -> Iterator[tuple[int, Batch, int]]:
        """Each sound record's first game, its games, and where it ends."""
        if not self.path.exists():
            return
        with self.path.open("rb") as file:
            if file.read(len(self._header)) != self._header:
                return
            while len(sizes := file.read(_SIZES.size)) == _SIZES.size:
                first_game, games, cells = _SIZES.unpack(sizes)
                checksum = file.read(_CHECKSUM.size)
                payload = file.read(min(2 * (games + cells), self.path.stat().st_size))
                if checksum != _CHECKSUM.pack(zlib.crc32(payload, zlib.crc32(sizes))):
                    return
                fired = np.frombuffer(payload, "<u2", offset=2 * games) if cells else None
                yield first_game, Batch(np.frombuffer(payload, "<i2", games), fired), file.tell()
