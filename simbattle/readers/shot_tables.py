"""Anyone's table of shot counts: a CSV or parquet file, or a DataFrame."""

import re
import unicodedata
from collections import Counter, defaultdict, deque
from contextlib import suppress
from itertools import chain, count, islice, pairwise
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from simbattle.errors import InputError, unknown_name
from simbattle.readers.lines import LineError, numbered_lines
from simbattle.readers.tables import Row, Table, as_key, as_whole, find_table, rows_under
from simbattle.readers.text_files import read_text
from simbattle.stats import Histogram

MOST_SERIES, MOST_SHOTS, MOST_GAMES = 100, 10_000, 10**12
TEXT_ENDINGS = (".csv", ".tsv", ".txt")
_MEGABYTES = 200
_NAMING = ("strategy", "player")
_COUNTING = ("frequency", "freq", "occurrences", "games", "number_of_games", "count", "n")
_SHARING = ("share", "finished", "probability", "percent", "proportion", "cumulative")
_TOTAL = re.compile(r"\t*([^\t]*\t)?[^\t]*\b(sub)?totals?[ :]*(\t|$)")
_FIGURE = re.compile(r"(?i)(total|sum|mean|average|avg|median|min|max|sd|std|all|count)\b")


class ShotCounts(NamedTuple):
    """One player's games. `rules` is empty if the table doesn't say."""

    rules: str
    name: str
    shots: Histogram


class _Games(NamedTuple):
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


def _in_frame(frame: Any) -> Table:
    columns = [each.astype(str).where(each.notna(), "").tolist() for _, each in frame.items()]
    rows = zip(count(1), map("\t".join, zip(*columns, strict=True)), zip(*columns, strict=True))
    return Table([], [as_key(name) for name in frame.columns], rows)


def _in_text(text: str) -> Table:
    """A single column of numbers needs no header."""
    table = find_table(text, lambda keys: "shots" in keys)
    number, opening = next(numbered_lines(text), (1, ""))
    if not table and re.match(r"\W*[^\W\d]", opening) and "#" not in opening:
        table = find_table(text, any)  # to say which columns it has
    rows = rows_under(text, number - 1, ";", ["shots"], lambda _: False)
    return table or Table([], ["shots"], rows)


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


def _tallied(table: Table, naming: str) -> list[tuple[_Games, int]]:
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
    read, rows_alike = dict[object, _Games](), dict[object, int]()
    first, last = list(islice(table.rows, 1000)), deque[Row](maxlen=8)
    for row in chain(first, table.rows):
        number, line, fields = row
        if not line.strip() or ("total" in line.lower() and _TOTAL.match(line.lower())):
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
        last.append(row)
    tally = [(read[told], rows) for told, rows in rows_alike.items()]
    total = sum(games.shots * rows for games, rows in tally)
    is_sum = sum(rows_alike.values()) > 3 and not counting and 2 * read[told].shots == total
    names = {games.name for games in read.values() if games.name}
    if doubtful := last[-1][0] if is_sum else _figure_among(first, [*last], names):
        raise LineError(
            doubtful,
            "this could be a game, or sum up the rows above. Take it out or, if it is a game, move "
            "it to the top.",
        )
    has_others = bool(set(keys) - {"", *used, *_NAMING, *_SHARING})
    if counting not in ("", "frequency") and _may_be_no_frequency(tally, has_others):
        raise LineError(
            last[-1][0],
            f"{counting!r} could say how many games took these shots, or something else. If it "
            "does, call that column frequency; if not, give it another name.",
        )
    return tally


def _games(number: int, row: dict[str, str], naming: str, counting: str, sharing: str) -> _Games:
    if sharing and not counting and re.search(r"[0-9][.,e%]", row.get(sharing, "")):
        raise LineError(
            number,
            f"a row with a {sharing!r} stands for several games, but doesn't say how many. "
            "Add a column of games, or plot the games themselves.",
        )
    shots = _whole(number, "shots", row, 1, MOST_SHOTS)
    games = _whole(number, counting, row, 0, MOST_GAMES) if counting else 1
    failed = row.get("outcome", "").lower() in ("unfinished", "forfeited")
    return _Games(row.get("rules", ""), naming and row.get(naming, ""), shots, games, failed)


def _figure_among(first: list[Row], last: list[Row], names: set[str]) -> int | None:
    """The number of a last row that breaks the games' numbering, or is called `Mean` or the like.

    A level may be called `average` too, and a player `Max`, but those come again.
    """
    labels = {number: fields[:2] for number, _, fields in first + last}
    times = Counter(chain(*labels.values()))
    for place, ((_, _, above), (number, _, fields)) in enumerate(pairwise(last)):
        is_numbered = place > 0 and as_whole(above[0]) == (as_whole(last[0][2][0]) or 0) + place
        if is_numbered and not re.search("[0-9#]", fields[0]):
            return number
        for label, earlier in zip(fields[:2], above, strict=False):
            comes_once = times[label] == 1 and (label not in names or number == last[-1][0])
            if _FIGURE.match(label) and (comes_once or earlier[:1].isdigit()):
                return number
    return None


def _may_be_no_frequency(tally: list[tuple[_Games, int]], has_other_columns: bool) -> bool:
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
