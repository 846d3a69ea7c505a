"""Anyone's table with a `shots` column: a CSV or parquet file, or a DataFrame."""

import io
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from simbattle.errors import InputError, unknown_name
from simbattle.readers.text_files import read_text
from simbattle.stats import Histogram

MOST_SERIES, MOST_SHOTS = 100, 10_000
_NAMING_COLUMNS = ("strategy", "player")
_MEGABYTES = 200


class ShotCounts(NamedTuple):
    """One player's games. `rules` is empty if the table doesn't say."""

    rules: str
    name: str
    shots: Histogram


def read_table(path: Path, own_key: bytes) -> pd.DataFrame | None:
    """None for what may be simbattle's own games, whose reader says best what is wrong."""
    if path.suffix.lower() in (".csv", ".tsv", ".txt"):
        text = read_text(path, "table", _MEGABYTES)
        separator = max(",;\t", key=text.lstrip().partition("\n")[0].count)
        try:
            return pd.read_csv(
                io.StringIO(text), sep=separator, dtype=str, keep_default_na=False, index_col=False
            )
        except ValueError as error:
            raise InputError(f"can't read {path} as CSV: {str(error).strip()}.") from None
    with suppress(pa.ArrowException, OSError, ValueError), path.open("rb") as file:
        stored = pq.ParquetFile(file, page_checksum_verification=True)
        if own_key not in (stored.metadata.metadata or {}):
            return stored.read().to_pandas(ignore_metadata=True)
    return None


def shot_counts(table: pd.DataFrame, source: str, by: str | None) -> list[ShotCounts]:
    """One for each rule set and each value of the column `by`, or else of the usual ones."""
    table = table.rename(columns=lambda name: str(name).strip().lower())
    table = table.loc[:, ~table.columns.duplicated()].reset_index(drop=True)
    column = next((c for c in _NAMING_COLUMNS if c in table), "") if by is None else by.lower()
    for needed in filter(None, ["shots", column]):
        if needed not in table:
            raise InputError(f"{source}: {unknown_name('column', needed, table.columns)}")
    if table.empty:
        raise InputError(f"{source} has no games; give it a row for each.")
    shots = pd.to_numeric(table["shots"].astype(str), errors="coerce").to_numpy(float)
    if len(bad := np.flatnonzero(~np.isin(shots, np.arange(1, MOST_SHOTS + 1)))):
        raise InputError(
            f"{source}, row {bad[0] + 1}: shots must be a whole number from 1 to {MOST_SHOTS:,}, "
            f"not {str(table['shots'][bad[0]])!r:.40}."
        )

    def texts(name: str, usual: str) -> pd.Series:
        values = (
            table[name].astype(object) if name and name in table else pd.Series("", table.index)
        )
        return values.where(values.notna(), "").astype(str).str.strip().replace("", usual)

    keys = [texts("rules", ""), texts(column, Path(source).stem)]
    groups = pd.Series(shots.astype(int)).groupby(keys, sort=False)
    if groups.ngroups > MOST_SERIES:
        raise InputError(
            f"{source} would give {groups.ngroups:,} series, and {MOST_SERIES} is the most. Name "
            'another column with `by`, or pool them with `by=""`.'
        )
    lowest, highest = 1, int(shots.max())
    return [
        ShotCounts(str(rules), str(name), Histogram.of(games.to_numpy(), lowest, highest))
        for (rules, name), games in groups
    ]
