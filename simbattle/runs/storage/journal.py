"""Games that are finished but not yet in their parquet file, kept beside it.

The file is a header line, then records. A record is its first game (uint64), its numbers of games
and of cells and a CRC-32 (uint32), then the shot counts and the cells (uint16), all little-endian.
A torn or damaged record, and all after it, is played again.
"""

import struct
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from simbattle.files import writing
from simbattle.files.names import aside_name, fitting_name, free_name
from simbattle.runs.batches import Batch, regrouped
from simbattle.runs.setup import Setup

JOURNAL_FORMAT = 2
_SIZES, _CHECKSUM = struct.Struct("<QII"), struct.Struct("<I")
_COMPARED_AT_ONCE = 1 << 12


class Journal:
    """Holds the games from `start` up to `stop`. The caller holds the output's lock."""

    def __init__(self, output: Path, setup: Setup, path: Path | None = None) -> None:
        name = fitting_name(output.name[:100], f".{setup.key[:8]}.unfinished")
        self.path, self._output, self._setup = path or output.with_name(name), output, setup
        self._header = f"simbattle unfinished run, format {JOURNAL_FORMAT}, {setup.key}\n".encode()
        self.start = self.stop = self._sound_bytes = 0
        for first_game, batch, end in self._records():
            if not self._sound_bytes:
                self.start = first_game
            self.stop, self._sound_bytes = first_game + batch.games, end

    @property
    def games(self) -> int:
        return self.stop - self.start

    def restart(self, start: int) -> None:
        """Drop all that it holds."""
        with writing(self.path):
            self.path.unlink(missing_ok=True)
        self.start = self.stop = start
        self._sound_bytes = 0

    def append(self, batch: Batch) -> Batch:
        """Gives the batch back, once it is safe. It may be as small as one game."""
        record = _record(self.stop, batch)
        if not self._sound_bytes:
            record = self._header + record
        with writing(self.path), self.path.open("ab") as file:
            if file.tell() != self._sound_bytes:
                file.truncate(self._sound_bytes)
            file.write(record)
        self.stop += batch.games
        self._sound_bytes += len(record)
        return batch

    def set_aside(self) -> Path:
        """Give its file another name. `restart` must follow."""
        with writing(self.path):
            return self.path.rename(free_name(self.path))

    def those_set_aside(self) -> "list[Journal]":
        """The newest first."""
        found = [
            path
            for path in self.path.parent.glob("*.earlier-*.unfinished")
            if (number := path.stem.rpartition("-")[2]).isdecimal()
            and path == aside_name(self.path, int(number))
        ]
        found.sort(key=lambda path: -path.stat().st_mtime_ns)
        journals = (Journal(self._output, self._setup, path) for path in found)
        return [journal for journal in journals if journal.games]

    def take_over(self, path: Path, start: int, read: Callable[[], Iterator[Batch]]) -> None:
        """Merge another journal into this one and delete it, unless the two disagree."""
        if self.games and not (start == self.start and _agree(self.batches(), read())):
            return
        if sum(batch.games for batch in read()) > self.games:
            self.restart(start)
            for batch in read():
                self.append(batch)
        with writing(path):
            path.unlink()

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


def _record(first_game: int, batch: Batch) -> bytes:
    payload = b"".join(array.astype("<u2").tobytes() for array in batch[:2] if array is not None)
    sizes = _SIZES.pack(first_game, batch.games, 0 if batch.cells is None else len(batch.cells))
    return sizes + _CHECKSUM.pack(zlib.crc32(payload, zlib.crc32(sizes))) + payload


def _agree(ours: Iterator[Batch], theirs: Iterator[Batch]) -> bool:
    """Whether the games that both have are the same."""
    sides = (regrouped(each, _COMPARED_AT_ONCE, _COMPARED_AT_ONCE) for each in (ours, theirs))
    for pair in zip(*sides, strict=False):
        shared = min(batch.games for batch in pair)
        if not all(map(np.array_equal, *(batch.cut(shared)[0] for batch in pair))):
            return False
    return True
