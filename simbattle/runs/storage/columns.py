"""Games as the columns of a table, and back.

Arrays are built from buffers, since pyarrow's usual constructors import all of pandas.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from simbattle.game.outcomes import Cause, Failure, Outcome
from simbattle.runs.batches import Batch
from simbattle.runs.setup import Run
from simbattle.runs.storage.metadata import RefusedError

NAMES = ("rules", "strategy", "outcome")
NUMBERS = ("game", "shots", "turns")
FAILURE_TEXTS = ("cause", "message", "last_lines")
ALL = {*NAMES, "seed", *NUMBERS, "cells", *FAILURE_TEXTS}
_OUTCOMES = [outcome.name.lower() for outcome in Outcome]


def games_table(run: Run, first_game: int, batch: Batch) -> pa.Table:
    """The columns that every bot's games have."""
    zeros = _numbers(np.zeros(batch.games, np.int8))
    outcomes = zeros if batch.outcomes is None else _numbers(batch.outcomes.view(np.int8))
    shots = batch.counted_shots(run.setup.shot_range[1]).astype(np.int32)
    saved_turns = run.setup.turns_less_shots()
    columns = {
        "rules": _names(zeros, [run.rules_name]),
        "strategy": _names(zeros, [run.label]),
        "seed": _repeated(run.setup.seed, batch.games),
        "game": _numbers(np.arange(first_game, first_game + batch.games, dtype=np.int64)),
        "shots": _numbers(shots),
        "turns": _numbers(shots + saved_turns if saved_turns else shots),
        "outcome": _names(outcomes, _OUTCOMES),
    }
    fields = [pa.field(name, column.type, nullable=False) for name, column in columns.items()]
    return pa.Table.from_arrays(list(columns.values()), schema=pa.schema(fields))


def stored_table(run: Run, first_game: int, batch: Batch) -> pa.Table:
    """With the cells of a slow bot, and the failures of a user's."""
    table, traits = games_table(run, first_game, batch), run.setup.bot.traits
    if traits.slow:
        table = table.append_column("cells", _cells_column(batch))
    if not traits.fixed:
        forfeited = batch.all_outcomes == Outcome.FORFEITED.value
        for name in FAILURE_TEXTS:
            texts = [getattr(failure, name) for failure in batch.failures]
            table = table.append_column(name, _texts(texts, forfeited))
    return table


def _numbers(values: NDArray) -> pa.Array:
    kind = pa.from_numpy_dtype(values.dtype)
    return pa.Array.from_buffers(kind, len(values), [None, pa.py_buffer(values)])


def _repeated(value: int, rows: int) -> pa.ChunkedArray:
    """The same short array over and over, which spares filling a long one."""
    block = _numbers(np.full(1 << 14, value, np.int64))
    blocks = [block.slice(0, rows - start) for start in range(0, rows, len(block))]
    return pa.chunked_array(blocks, block.type)


def _names(codes: pa.Array, names: Sequence[str]) -> pa.Array:
    return pa.DictionaryArray.from_arrays(
        codes, _texts(names, np.ones(len(names), bool)), safe=False
    )


def _texts(texts: Sequence[str], has_one: NDArray[np.bool_]) -> pa.Array:
    """These in the rows that have one, and null in the others."""
    encoded = [text.encode(errors="replace") for text in texts]
    sizes = np.zeros(len(has_one) + 1, np.int32)
    sizes[1:][has_one] = [len(text) for text in encoded]
    parts = np.packbits(has_one, bitorder="little"), sizes.cumsum(dtype=np.int32), b"".join(encoded)
    return pa.Array.from_buffers(pa.string(), len(has_one), list(map(pa.py_buffer, parts)))


def _cells_column(batch: Batch) -> pa.Array:
    if batch.cells is None:
        return pa.nulls(batch.games, pa.binary())
    offsets = 2 * np.cumsum(np.insert(batch.shots, 0, 0), dtype=np.int32)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(np.ascontiguousarray(batch.cells, "<u2"))]
    return pa.Array.from_buffers(pa.binary(), batch.games, buffers)


def batch_of(rows: pa.RecordBatch, run: Run, first_game: int, with_outcomes: bool) -> Batch:
    """Without their cells, games that weren't finished have the shots that they count as."""
    (fewest, most), shots = run.setup.shot_range, np.from_dlpack(rows["shots"])
    if shots.dtype.kind != "i" or shots.min() < fewest or shots.max() > most:
        raise RefusedError("has shot counts that its rules don't allow")
    batch = Batch(shots.astype(np.int16))
    if with_outcomes and (outcomes := _outcomes(rows["outcome"])) is not None:
        forfeits = np.flatnonzero(outcomes == Outcome.FORFEITED.value)
        batch = batch._replace(outcomes=outcomes, failures=_failures(rows, forfeits, first_game))
    if "cells" in rows.schema.names and not rows["cells"].null_count:
        batch = _with_cells(batch, rows["cells"], run)
    if batch.shots.max() > most or not np.array_equal(batch.counted_shots(most), shots):
        raise RefusedError("has shot counts that don't fit its games")
    return batch


def _outcomes(column: pa.DictionaryArray) -> NDArray[np.uint8] | None:
    """None if all finished."""
    if not isinstance(column, pa.DictionaryArray):
        column = column.dictionary_encode()
    codes = np.array(list(map(_OUTCOMES.index, column.dictionary.to_pylist())), np.uint8)
    indices = np.from_dlpack(column.indices)
    return codes.take(indices.astype(int)) if codes[: indices.max() + 1].any() else None


def _failures(rows: pa.RecordBatch, forfeits: NDArray, first_game: int) -> tuple[Failure, ...]:
    if not len(forfeits):
        return ()
    texts = (rows[name].take(_numbers(forfeits)).to_pylist() for name in FAILURE_TEXTS)
    return tuple(
        Failure(first_game + int(row), Cause(cause), message, last_lines)
        for row, cause, message, last_lines in zip(forfeits, *texts, strict=True)
    )


def _with_cells(batch: Batch, column: pa.Array, run: Run) -> Batch:
    _, offsets, content = column.buffers()
    starts = np.frombuffer(offsets, np.int32, len(column) + 1, 4 * column.offset)
    fired = (np.diff(starts) // 2).astype(np.int16)
    cells = np.frombuffer(content or b"", "<u2", int(fired.sum()), starts[0])
    highest = run.rules.cells if run.rules.repeats else run.rules.cells - 1  # see `Batch.cells`
    if cells.max(initial=0) > highest:
        raise RefusedError("has shots that are off its board")
    return batch._replace(shots=fired, cells=cells)
