"""Anyone's table of shot counts: a CSV or parquet file, or a DataFrame."""

import re
import unicodedata
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import chain, count, islice, pairwise
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from simbattle.errors import InputError, unknown_name
from simbattle.readers.lines import LineError, numbered_lines
from simbattle.readers.summary_rows import SummaryRows
from simbattle.readers.tables import Row, TextTable, as_key, as_whole, find_table, rows_under
from simbattle.readers.text_files import read_text
from simbattle.stats import Histogram

MOST_SERIES, MOST_SHOTS, MOST_GAMES = 100, 10_000, 10**12
TEXT_ENDINGS = (".csv", ".tsv", ".txt")
_MEGABYTES = 200
_NAMING = ("strategy", "player")
_COUNTING = (
    *("frequency", "freq", "occurrences", "games", "number_of_games", "num_games", "n_games"),
    *("count", "counts", "times", "n"),
)
_SHARING = ("share", "finished", "probability", "percent", "proportion", "cumulative")


class ShotCounts(NamedTuple):
    """One player's games. `rules` is empty if the table doesn't say."""

    rules: str
    name: str
    shots: Histogram


class _RowOfGames(NamedTuple):
    """What a row says."""

    rules: str
    name: str
    shots: int
    games: int
    failed: bool


def read_table(path: Path, own_key: bytes) -> Any:
    """For `shot_counts`; None for what may be simbattle's own games, which have `own_key`."""
    if path.suffix.lower() in TEXT_ENDINGS:
        return _in_text(read_text(path, "table", _MEGABYTES, shows_names=True))
    import pyarrow as pa
    import pyarrow.parquet as pq

    with suppress(pa.ArrowException, OSError, ValueError), path.open("rb") as file:
        stored = pq.ParquetFile(file, page_checksum_verification=True)
        if own_key not in (stored.metadata.metadata or {}):
            return stored.read().to_pandas(ignore_metadata=True)
    return None


def _in_frame(frame: Any) -> TextTable:
    columns = [each.astype(str).where(each.notna(), "").tolist() for _, each in frame.items()]
    rows = zip(count(1), map("\t".join, zip(*columns, strict=True)), zip(*columns, strict=True))
    return TextTable([], [as_key(name) for name in frame.columns], rows)


def _in_text(text: str) -> TextTable:
    """A single column of numbers needs no header."""
    table = find_table(text, lambda keys: "shots" in keys)
    number, opening = next(numbered_lines(text), (1, ""))
    if not table and re.match(r"\W*[^\W\d]", opening) and "#" not in opening:
        table = find_table(text, any)  # to say which columns it has
    rows = rows_under(text, number - 1, ";", ["shots"], lambda _: False)
    return table or TextTable([], ["shots"], rows)


def shot_counts(table: Any, source: str, by: str | None) -> list[ShotCounts]:
    """One for each rule set and each value of the column `by`, or else of the usual ones.

    `table` is from `read_table`, or a DataFrame.
    """
    table, unit = (table, "line") if isinstance(table, TextTable) else (_in_frame(table), "row")
    naming = _first(table.keys, *_NAMING) if by is None else as_key(by)
    for needed in filter(None, ["shots", naming]):
        if needed not in table.keys:
            raise InputError(
                f"{source}: {unknown_name('column', needed, filter(None, table.keys))}"
            )
        if table.keys.count(needed) > 1:
            raise InputError(f"{source} has two columns called {needed!r}. Keep one.")
    series, stem = defaultdict[tuple[str, str], Counter[int]](Counter), Path(source).stem
    spellings, failures = dict[str, str](), Counter[tuple[str, str]]()
    try:
        for (rules, name, shots, games, failed), rows in _tallied(table, naming):
            alike = unicodedata.normalize("NFKC", name).casefold().removesuffix(".")
            if games:
                key = rules, spellings.setdefault(alike, name or stem)
                series[key][shots] += 0 if failed else games * rows
                failures[key] += games * rows if failed else 0
    except LineError as error:
        raise InputError(f"{source}, {str(error).replace('line', unit, 1)}") from None
    if not series:
        raise InputError(f"{source} has no games; give it a row for each.")
    if len(series) > MOST_SERIES:
        raise InputError(
            f"{source} would give {len(series):,} series, and {MOST_SERIES} is the most. Name "
            'another column with `by`, or pool them with `by=""`.'
        )
    longest = max(map(max, series.values()))
    return [ShotCounts(*key, _histogram(series[key], failures[key], longest)) for key in series]


def _histogram(finished: Counter[int], failed: int, longest: int) -> Histogram:
    """Games that weren't finished count as the series' longest, as `to_frame` has them."""
    span = range(1, (max(finished) if failed else longest) + 1)
    counts = np.array([finished[shots] for shots in span], np.int64)
    counts[-1] += failed
    return Histogram(counts, 1, failed=failed)


def _tallied(table: TextTable, naming: str) -> list[tuple[_RowOfGames, int]]:
    """Each thing that is said, and by how many rows. Rows that are alike are read only once."""
    for number, line in table.above:
        if re.fullmatch(r"""(.*[,;\t|])?[\s"]*[0-9]{1,3}[\s",;|]*""", line):
            raise LineError(
                number, "this stands above the header. If it is a title, start it with #."
            )
    keys, width = table.keys, len(table.keys)
    counting, sharing = _first(keys, *_COUNTING), _first(keys, *_SHARING)
    used = {"rules", naming, "shots", "outcome", counting, sharing} - {""}
    telling = itemgetter(*(at for at, key in enumerate(keys) if key in used))
    read, rows_alike = dict[object, _RowOfGames](), dict[object, int]()
    others = set(keys) - {"", *used, *_NAMING, *_SHARING}
    first = list(islice(table.rows, 1000))
    if not counting:
        _check_no_counts(keys, others, first)
    summaries = SummaryRows(keys.index(naming) if naming else None)
    for row in chain(first, table.rows):
        number, line, fields = row
        if not line.strip() or summaries.is_total(row):
            continue
        if len(fields) != width:
            if "".join(fields[width:]).strip():
                raise LineError(number, "this row has more fields than the header names.")
            fields = [*fields, *[""] * width]
        told = telling(fields)
        try:
            rows_alike[told] += 1
        except KeyError:
            read[told] = _games(number, dict(table.record(fields)), naming, counting, sharing)
            rows_alike[told] = 1
    tally = [(read[told], rows) for told, rows in rows_alike.items()]
    total = sum(games.shots * rows for games, rows in tally)
    is_sum = sum(rows_alike.values()) > 3 and not counting and 2 * read[told].shots == total
    if doubtful := summaries.last if is_sum else summaries.doubtful():
        raise LineError(
            doubtful,
            "this could be a game, or sum up the rows above. Take it out or, if it is a game, move "
            "it between two others.",
        )
    if counting not in ("", "frequency") and _may_be_no_frequency(tally, bool(others)):
        raise LineError(
            summaries.last,
            f"{counting!r} could say how many games took these shots, or something else. If it "
            "does, call that column frequency; if not, give it another name.",
        )
    return tally


def _games(
    number: int, row: dict[str, str], naming: str, counting: str, sharing: str
) -> _RowOfGames:
    if sharing and not counting and re.search(r"[0-9][.,e%]", row.get(sharing, "")):
        raise LineError(
            number,
            f"a row with a {sharing!r} stands for several games, but doesn't say how many. "
            "Add a column of games, or plot the games themselves.",
        )
    shots = _whole(number, "shots", row, 1, MOST_SHOTS)
    games = _whole(number, counting, row, 0, MOST_GAMES) if counting else 1
    failed = row.get("outcome", "").lower() in ("unfinished", "forfeited")
    return _RowOfGames(row.get("rules", ""), naming and row.get(naming, ""), shots, games, failed)


def _check_no_counts(keys: list[str], others: set[str], rows: list[Row]) -> None:
    """Shots that rise from row to row, beside one column of whole numbers, may be a tally."""
    if len(others) != 1 or len(rows := [row for row in rows if len(row[2]) == len(keys)]) < 3:
        return
    [other] = others
    shots, counts = (
        np.array([as_whole(fields[keys.index(key)]) for _, _, fields in rows], float)
        for key in ("shots", other)
    )
    is_numbering = (np.diff(counts) == 1).all()
    if (np.diff(shots) > 0).all() and not np.isnan(counts).any() and not is_numbering:
        raise LineError(
            rows[0][0],
            f"{other!r} could say how many games took these shots. If it does, call that column "
            "frequency; if not, take it out.",
        )


def _may_be_no_frequency(tally: list[tuple[_RowOfGames, int]], has_other_columns: bool) -> bool:
    """The counts may number the rows, or be each player's total, or measure something else."""
    said = [games for games, rows in tally for _ in range(min(rows, 2))]
    counts = [row.games for row in said]
    neighbours = pairwise(sorted(said, key=lambda row: row.name))
    is_rising = all(one.shots < other.shots for one, other in neighbours if one.name == other.name)
    return max(counts, default=0) > 1 and (
        counts == list(range(1, len(said) + 1))
        or len({row.name for row in said}) == len(said)
        or (has_other_columns and not is_rising)
    )


def _first(keys: list[str], *wanted: str) -> str:
    return next((key for key in wanted if key in keys), "")


def _whole(number: int, key: str, row: dict[str, str], lowest: int, highest: int) -> int:
    whole = as_whole(field := row.get(key, ""))
    if whole is None or not lowest <= whole <= highest:
        wanted = f"a whole number from {lowest} to {highest:,}"
        raise LineError(number, f"{key} must be {wanted}, not {field!r:.40}.")
    return whole
