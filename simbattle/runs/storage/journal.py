"""Games that have ended but aren't yet in their parquet file, kept beside it.

The file is a header line, which names the first game that it is for, and then records, in any
order. A record is a `_SIZES`, a CRC-32 (uint32), the shots fired in each game and their cells
(uint16), the outcomes (uint8) and the failures (JSON). Numbers are little-endian. A torn or
damaged record, and all after it, is played again.
"""

import json
import re
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from simbattle.files import atomic, writing
from simbattle.files.names import aside_name, fitting_name, free_name
from simbattle.game.outcomes import Cause, Failure
from simbattle.runs import migrate
from simbattle.runs.batches import Batch, Stretch, in_order
from simbattle.runs.setup import Setup

JOURNAL_FORMAT = 3
_SIZES = struct.Struct("<QIiII")
"""The first game; the numbers of games, of cells (-1 if they weren't kept) and of outcomes (0 if
all finished); and the failures' bytes."""
_CHECKSUM = struct.Struct("<I")
_LONGEST_HEADER = 200


class Journal:
    """Holds all games from `start` up to `stop`, and perhaps some later ones.

    The caller holds the output's lock.
    """

    def __init__(self, output: Path, setup: Setup, path: Path | None = None) -> None:
        name = fitting_name(output.name[:100], f".{setup.key[:8]}.unfinished")
        self.path, self._output, self._setup = path or output.with_name(name), output, setup
        self._title = f"simbattle unfinished run, format {JOURNAL_FORMAT}, {setup.key}, from game "
        self._empty(0)
        if not self.path.exists():
            return
        with self.path.open("rb") as file:
            start, stretches = self._read(file)
            self._empty(start or 0)
            for stretch in stretches:
                if start is None and not self.games:
                    self._empty(stretch.start)
                self._note(stretch)
                if start is not None:
                    self._sound_bytes = file.tell()

    def _empty(self, start: int) -> None:
        self.start = self.stop = start
        self.games: int = 0
        self._sound_bytes = 0
        self._later: dict[int, int] = {}  # where each stretch beyond `stop` starts and stops

    def _note(self, stretch: Stretch) -> None:
        self.games += stretch.games
        self._later[stretch.start] = stretch.stop
        while self.stop in self._later:
            self.stop = self._later.pop(self.stop)

    def missing(self, games: int) -> list[range]:
        """The gaps from `start` up to this many games."""
        later = sorted(self._later.items())
        starts = [self.stop, *(stop for _, stop in later)]
        stops = [*(min(start, games) for start, _ in later), games]
        return [gap for gap in map(range, starts, stops) if gap]

    def add(self, stretch: Stretch) -> Stretch:
        """Games that it lacks, as few as one. Gives them back, once they are safe."""
        if self.games and not self._sound_bytes:  # an earlier release wrote it
            self.start_at(self.start)
        parts = _record(stretch) if self.games else [self._header(self.start), *_record(stretch)]
        with writing(self.path), self.path.open("ab") as file:
            if file.tell() != self._sound_bytes:
                file.truncate(self._sound_bytes)
            file.writelines(parts)
        self._note(stretch)
        self._sound_bytes += sum(map(len, parts))
        return stretch

    def restart(self, start: int) -> None:
        """Drop all that it holds."""
        with writing(self.path):
            self.path.unlink(missing_ok=True)
        self._empty(start)

    def start_at(self, start: int) -> None:
        """Drop the games before this one."""
        if start < self.start or start >= max(self._later.values(), default=self.stop):
            self.restart(start)
            return
        with atomic(self.path, exclusive=True) as temporary, temporary.open("wb") as file:
            file.write(self._header(start))
            for stretch in self.stretches():
                if stretch.stop > start:
                    file.writelines(_record(stretch.within(range(start, stretch.stop))))
        vars(self).update(vars(Journal(self._output, self._setup, self.path)))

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

    def take_over(self, path: Path, start: int, read: Callable[[], Iterator[Stretch]]) -> None:
        """Merge another journal into this one and delete it, unless the two may disagree."""
        if not self.games:
            self.restart(start)
        elif start != self.start or not _agree(self.stretches(), read()):
            return
        for stretch in read():
            for gap in self.missing(stretch.stop):
                if gap.stop > stretch.start:
                    self.add(stretch.within(gap))
        with writing(path):
            path.unlink()

    def batches(self) -> Iterator[Batch]:
        """The games from `start` up to `stop`."""
        return (stretch.batch for stretch in self.stretches() if stretch.start < self.stop)

    def stretches(self) -> Iterator[Stretch]:
        """All its games, in order."""
        if self.games:
            with self.path.open("rb") as file:
                yield from in_order(self._read(file)[1], self.start)

    def _header(self, start: int) -> bytes:
        return f"{self._title}{start}\n".encode()

    def _read(self, file: BinaryIO) -> tuple[int | None, Iterable[Stretch]]:
        """The start that its header names, which an earlier release's doesn't; and its games."""
        header = file.readline(_LONGEST_HEADER)
        if named := re.fullmatch(rf"{self._title}([0-9]+)\n".encode(), header):
            return int(named[1]), _records(file, self.path.stat().st_size)
        return None, migrate.journal_2_stretches(header, file, self._setup.key)


def _record(stretch: Stretch) -> list[bytes | memoryview]:
    """In parts, which spares copying the cells."""
    shots, cells, outcomes, failures = stretch.batch
    parts: list[bytes | memoryview] = [
        shots.astype("<u2").tobytes(),
        b"" if cells is None else np.ascontiguousarray(cells, "<u2").view(np.uint8).data,
        b"" if outcomes is None else outcomes.tobytes(),
        json.dumps(failures).encode() if failures else b"",
    ]
    counts = len(shots), -1 if cells is None else len(cells), len(parts[2]), len(parts[3])
    sizes = _SIZES.pack(stretch.start, *counts)
    checksum = zlib.crc32(sizes)
    for part in parts:
        checksum = zlib.crc32(part, checksum)
    return [sizes, _CHECKSUM.pack(checksum), *parts]


def _records(file: BinaryIO, file_size: int) -> Iterator[Stretch]:
    while len(sizes := file.read(_SIZES.size)) == _SIZES.size:
        start, games, cells, outcomes, text = _SIZES.unpack(sizes)
        outcomes_at = 2 * (games + max(cells, 0))
        checksum = file.read(_CHECKSUM.size)
        payload = file.read(min(outcomes_at + outcomes + text, file_size))
        if checksum != _CHECKSUM.pack(zlib.crc32(payload, zlib.crc32(sizes))):
            return
        failures = json.loads(payload[-text:]) if text else []
        batch = Batch(
            np.frombuffer(payload, "<i2", games),
            np.frombuffer(payload, "<u2", cells, 2 * games) if cells >= 0 else None,
            np.frombuffer(payload, np.uint8, outcomes, outcomes_at) if outcomes else None,
            tuple(Failure(game, Cause(cause), *texts) for game, cause, *texts in failures),
        )
        yield Stretch(start, batch)


def _agree(ours: Iterator[Stretch], theirs: Iterator[Stretch]) -> bool:
    """Whether they have games in common, and those are the same. Both come in order."""
    one, other, have_common = next(ours, None), next(theirs, None), False
    while one and other:
        if shared := range(max(one.start, other.start), min(one.stop, other.stop)):
            if not one.within(shared).batch.is_like(other.within(shared).batch):
                return False
            have_common = True
        if one.stop <= other.stop:
            one = next(ours, None)
        else:
            other = next(theirs, None)
    return have_common
