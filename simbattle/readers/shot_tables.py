"""Anyone's table of shot counts: a CSV or parquet file, or a DataFrame."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from simbattle.errors import InputError, unknown_name
from simbattle.readers.lines import LineError
from simbattle.readers.tables import Row, Table, as_key, as_whole, find_table, rows_under
from simbattle.readers.text_files import read_text
from simbattle.stats import Histogram

MOST_SERIES, MOST_SHOTS, MOST_GAMES = 100, 10_000, 10**12
_MEGABYTES = 200
_NAMING = ("strategy", "player")
_COUNTING = ("frequency", "freq", "games", "count", "n")
_SHARING = ("share", "finished", "probability", "percent", "proportion")
_TOTAL = re.compile(r"(?m)(?:\b(?:sub)?totals?|^sum):?$")
_SUMMARY = re.compile(r"(?i)(mean|average|avg|median|min|max|sd|all|count)\W*")


class ShotCounts(NamedTuple):
    """One player's games. `rules` is empty if the table doesn't say."""

    rules: str
    name: str
    shots: Histogram


def read_table(path: Path, own_key: bytes) -> Any:
    """For `shot_counts`; None for what may be simbattle's own games, which have `own_key`."""
    if path.suffix.lower() in (".csv", ".tsv", ".txt"):
        return _in_text(read_text(path, "table", _MEGABYTES))
    import pyarrow as pa
    import pyarrow.parquet as pq

    with suppress(pa.ArrowException, OSError, ValueError), path.open("rb") as file:
        stored = pq.ParquetFile(file, page_checksum_verification=True)
        if own_key not in (stored.metadata.metadata or {}):
            return stored.read().to_pandas(ignore_metadata=True)
    return None


def _in_frame(frame: Any) -> Table:
    keys = [as_key(name) for name in frame.columns]
    values = frame.astype(object).where(frame.notna(), "").itertuples(index=False, name=None)
    rows = (Row(at, keys, [str(each).strip() for each in row]) for at, row in enumerate(values, 1))
    return Table([], keys, rows)


def _in_text(text: str) -> Table:
    """A single column of numbers needs no header."""
    table = find_table(text, lambda keys: "shots" in keys)
    if not table and re.match(r"\W*[^\W\d]", re.sub(r"(?m)^(#|sep=).*", "", text[:10_000])):
        table = find_table(text, any)  # to say which columns it has
    return table or Table([], ["shots"], rows_under(text, 0, ";", ["shots"], lambda keys: False))


def shot_counts(table: Any, source: str, by: str | None) -> list[ShotCounts]:
    """One for each rule set and each value of the column `by`, or else of the usual ones.

    `table` is from `read_table`, or a DataFrame.
    """
    table, unit = (table, "line") if isinstance(table, Table) else (_in_frame(table), "row")
    naming = _first(table.keys, *_NAMING) if by is None else as_key(by)
    for needed in filter(None, ["shots", naming]):
        if needed not in table.keys:
            raise InputError(
                f"{source}: {unknown_name('column', needed, filter(None, table.keys))}"
            )
    series, stem = defaultdict[tuple[str, str], Counter[int]](Counter), Path(source).stem
    try:
        for rules, name, shots, games in _games(table, naming):
            series[rules, name or stem][shots] += games
    except LineError as error:
        raise InputError(f"{source}, {str(error).replace('line', unit, 1)}") from None
    if not series:
        raise InputError(f"{source} has no games; give it a row for each.")
    if len(series) > MOST_SERIES:
        raise InputError(
            f"{source} would give {len(series):,} series, and {MOST_SERIES} is the most. Name "
            'another column with `by`, or pool them with `by=""`.'
        )
    span = range(1, max(map(max, series.values())) + 1)
    return [
        ShotCounts(*key, Histogram(np.array([counts[shots] for shots in span], np.int64), 1))
        for key, counts in series.items()
    ]


def _games(table: Table, naming: str) -> Iterator[tuple[str, str, int, int]]:
    """Each row's rules, name, shots and number of games."""
    for number, line in table.above:
        if re.fullmatch(r"""(.*[,;\t|])?[\s"]*[0-9]{1,3}[\s",;|]*""", line):
            raise LineError(
                number, "this stands above the header. If it is a title, start it with #."
            )
    counting, sharing = _first(table.keys, *_COUNTING), _first(table.keys, *_SHARING)
    counts, series, labels, total = list[int](), dict[str, int](), list[str](), 0
    is_rising = True
    for at, keys, fields in table.rows:
        if not any(fields) or _TOTAL.search("\n".join(fields[:2]).lower()):
            continue
        number, label, row = at, fields[0], dict(zip(keys, fields, strict=False))
        if len(fields) > len(keys) and any(fields[len(keys) :]):
            raise LineError(number, "this row has more fields than the header names.")
        if sharing and not counting and re.search(r"[0-9][.,e%]", row.get(sharing, "")):
            raise LineError(
                number,
                f"a row with a {sharing!r} stands for several games, but doesn't say how many. "
                "Add a column of games, or plot the games themselves.",
            )
        shots, name = _whole(number, "shots", row, 1, MOST_SHOTS), naming and row.get(naming, "")
        counts.append(_whole(number, counting, row, 0, MOST_GAMES) if counting else 1)
        is_rising &= shots > series.get(name, 0)
        series[name] = shots
        labels.append(label)
        total += shots
        if counts[-1]:
            yield row.get("rules", ""), name, shots, counts[-1]
    is_sum = len(counts) > 3 and 2 * shots == total and not counting
    if is_sum or (len(counts) > 1 and _SUMMARY.fullmatch(label) and labels.count(label) == 1):
        reason = "this could be a game, or sum up the rows above. If it is a game, move it up."
        raise LineError(number, reason)
    others = set(table.keys) - {"", "shots", "rules", naming, counting, *_NAMING, *_SHARING}
    is_index = counts == list(range(1, len(counts) + 1))
    is_doubtful = is_index or len(series) == len(counts) or (others and not is_rising)
    if counting not in ("", "frequency") and is_doubtful and max(counts, default=0) > 1:
        raise LineError(
            number,
            f"{counting!r} could say how many games took these shots, or something else. If it "
            "does, call that column frequency; if not, give it another name.",
        )


def _first(keys: list[str], *wanted: str) -> str:
    return next((key for key in wanted if key in keys), "")


def _whole(number: int, key: str, row: dict[str, str], lowest: int, highest: int) -> int:
    whole = as_whole(field := row.get(key, ""))
    if whole is None or not lowest <= whole <= highest:
        wanted = f"a whole number from {lowest} to {highest:,}"
        raise LineError(number, f"{key} must be {wanted}, not {field!r:.40}.")
    return whole
