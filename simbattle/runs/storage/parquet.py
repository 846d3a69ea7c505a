"""Games as parquet files: a row for each game, and the settings in the metadata."""

import os
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from simbattle.errors import InputError
from simbattle.files import atomic
from simbattle.runs import migrate
from simbattle.runs.batches import Batch, regrouped
from simbattle.runs.games import IN_MEMORY, Games
from simbattle.runs.setup import Run, Setup
from simbattle.runs.storage import columns, metadata
from simbattle.runs.storage.metadata import RefusedError
from simbattle.version import ENGINE_VERSION

_ROW_GROUP, _ROW_GROUP_WITH_CELLS = 1 << 20, 1 << 13  # more cells would need fresh memory


def write_games(path: Path, run: Run, batches: Iterable[Batch]) -> None:
    """The caller holds the file's lock. The bytes don't depend on how the games were batched."""
    with closing(_writer(path, run)) as writer:
        next(writer)
        for batch in regrouped(batches, _ROW_GROUP, _ROW_GROUP_WITH_CELLS):
            writer.send(batch)
        next(writer, None)


def _writer(path: Path, run: Run) -> Generator[None, Batch | None, None]:
    """Is sent each batch and then None, so that a failure to play is never one to write."""
    schema = columns.stored_table(run, 0, Batch(np.zeros(0, np.int16))).schema
    with (
        atomic(path, exclusive=True) as temporary,
        temporary.open("wb") as file,
        pq.ParquetWriter(
            file,
            schema.with_metadata({metadata.SETTINGS_KEY: metadata.settings_text(run)}),
            use_dictionary=[*columns.NAMES, *columns.FAILURE_TEXTS],
            column_encoding=dict.fromkeys(columns.NUMBERS, "DELTA_BINARY_PACKED"),
            compression={"seed": "zstd", "cells": "zstd"},
            write_statistics=False,
            write_batch_size=1 << 14,
            write_page_checksum=True,
        ) as writer,
    ):
        first_game = 0
        while (batch := (yield)) is not None:
            writer.write_table(columns.stored_table(run, first_game, batch), _ROW_GROUP)
            first_game += batch.games
        if run.setup.fleets:  # apart from the schema's metadata, which is stored twice
            writer.add_key_value_metadata({metadata.FLEETS_KEY: metadata.packed(run.setup.fleets)})


class SavedGames:
    """A file as it was when it was opened."""

    def __init__(self, path: Path) -> None:
        self.path, self._stamp = path, (0, 0)
        self._held: list[Batch] = []
        self._is_sound = False
        with self._reading() as file:
            self.run, self.engine = metadata.read_settings(file.metadata.metadata or {}, path)
            self.has_other_columns = not columns.ALL.issuperset(file.schema.names)
            self._has_outcomes = migrate.has_outcomes(file.metadata.metadata)

    def is_of(self, setup: Setup) -> bool:
        return (self.engine, self.run.setup.key) == (ENGINE_VERSION, setup.key)

    @property
    def modified(self) -> int:
        return self._stamp[1]

    def whole(self) -> Games:
        """Its games, once every column has been read and found sound."""
        if self.run.games > IN_MEMORY and not self._is_sound:
            deque(self._stored(names=None), maxlen=0)
            self._is_sound = True
        return self.held()

    def held(self) -> Games:
        """Its games. If they are few they are read now, and so outlast the file."""
        if self.run.games <= IN_MEMORY and not self._held:
            self._held = list(self._stored(names=None))
        return Games(self.run, self)

    def batches(self, with_cells: bool) -> Iterator[Batch]:
        if self._held:
            return iter(self._held)
        wanted = ["shots", "outcome", *columns.FAILURE_TEXTS]
        return self._stored([*wanted, "cells"] if with_cells else wanted)

    def _stored(self, names: list[str] | None) -> Iterator[Batch]:
        rows = 0
        with self._reading() as file:
            for group in range(file.num_row_groups):
                for part in file.read_row_group(group, names, use_threads=False).to_batches():
                    yield columns.batch_of(part, self.run, rows, self._has_outcomes)
                    rows += part.num_rows
            if rows != self.run.games:
                raise RefusedError(f"is damaged: it has {rows:,} of its {self.run.games:,} games")

    @contextmanager
    def _reading(self) -> Iterator[pq.ParquetFile]:
        path, fix = self.path, "Give a file of games that simbattle saved."
        try:
            file = path.open("rb")
        except OSError as error:
            raise InputError(f"can't read {path}: {error.strerror}. {fix}") from None
        with file:
            status = os.fstat(file.fileno())
            if self._stamp not in ((0, 0), stamp := (status.st_size, status.st_mtime_ns)):
                raise InputError(f"{path} has changed since it was opened. Load it again.")
            self._stamp = stamp
            try:
                # Buffering ahead reads from threads, which can abort Python as it exits.
                yield pq.ParquetFile(file, pre_buffer=False, page_checksum_verification=True)
            except RefusedError as refusal:
                raise InputError(f"{path} {refusal}. {fix}") from None
            except (pa.ArrowException, OSError, ValueError, LookupError, TypeError):
                raise InputError(f"{path} is damaged, or is not a parquet file. {fix}") from None
