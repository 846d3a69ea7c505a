"""Which figures differ between a CSV file as it was written and as it would be now."""

import csv
import io
import math
import shlex
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from simbattle.stats import Estimate

Record = dict[str, str]
Figure = Estimate | float | str | None
_ENDS = ("_low", "_high")


@dataclass(frozen=True)
class Move:
    row: Record
    """The cells that tell it from the other rows."""
    column: str
    was: Figure
    now: Figure

    def __str__(self) -> str:
        was, now = figure_text(self.was), figure_text(self.now)
        if was == now:
            was, now = figure_text(self.was, 6), figure_text(self.now, 6)
        row = " ".join(f"{column}={shlex.quote(cell)}" for column, cell in self.row.items())
        move = f"{self.column} moved from {was} to {now}"
        return f"{row}: {move}" if row else move

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = {"row": self.row, "column": self.column}
        for key, figure in (("from", self.was), ("to", self.now)):
            found[key] = figure.value if isinstance(figure, Estimate) else figure
            found[f"{key}_ci95"] = figure.ci95 if isinstance(figure, Estimate) else None
        return found


def read_records(text: str) -> list[Record]:
    try:
        return list(csv.DictReader(io.StringIO(text, newline=""), restkey="", restval=""))
    except csv.Error:
        return []


def figure_in(record: Record, column: str) -> Figure:
    """A cell as a number if it is one, with its interval if that stands beside it."""
    value, low, high = (_number(record.get(column + end, "")) for end in ("", *_ENDS))
    if value is None:
        return record.get(column) or None
    return value if low is None or high is None else Estimate(value, low, high)


def figure_text(figure: Figure, decimals: int | None = None) -> str:
    if isinstance(figure, Estimate):
        return figure.text(decimals)
    if isinstance(figure, float):
        usual = next((digits for digits in (0, 1) if round(figure, digits) == figure), 2)
        decimals = usual if decimals is None else decimals
        return f"{round(figure, decimals) + 0.0:,.{decimals}f}"
    return figure or "nothing"


def find_moves(old: list[Record], new: list[Record]) -> list[Move]:
    """Wording, the order of rows, and columns, rows or cells that are new don't count."""
    if not old or not new:
        return []
    shared = [column for column in old[0] if column and column in new[0]]
    naming = _naming_columns(old, shared)
    ends = {column + end for column in shared for end in _ENDS}
    columns = [c for c in shared if c not in ends and (_is_numeric(old, c) or c == "verdict")]
    before, after = _by_name(old, naming), _by_name(new, naming)
    if len(old) == len(new) and _words(old, naming) != _words(new, naming):  # perhaps reworded
        after = dict(zip(before, new, strict=True))
    return [
        Move({name: record[name] for name in naming}, column, was, now)
        for key, record in before.items()
        for column in columns
        if _differ(was := figure_in(record, column), now := figure_in(after.get(key, {}), column))
    ]


def _number(text: str) -> float | None:
    try:
        return number if math.isfinite(number := float(text)) else None
    except ValueError:
        return None


def _is_numeric(records: list[Record], column: str) -> bool:
    return all(_number(record[column] or "0") is not None for record in records)


def _naming_columns(records: list[Record], columns: list[str]) -> list[str]:
    """The text that rows start with, and as many more columns as it takes to tell them apart."""
    least = len(list(takewhile(lambda column: not _is_numeric(records, column), columns)))
    for count in range(least, len(columns)):
        if len({tuple(record[c] for c in columns[:count]) for record in records}) == len(records):
            return columns[:count]
    return columns[:least]


def _words(records: list[Record], naming: list[str]) -> set[tuple[str, ...]]:
    texts = [column for column in naming if not _is_numeric(records, column)]
    return {tuple(record[column] for column in texts) for record in records}


def _by_name(records: list[Record], naming: list[str]) -> dict[tuple[Any, ...], Record]:
    named, seen = {}, Counter[tuple[str, ...]]()
    for record in records:
        seen[name := tuple(record[column] for column in naming)] += 1
        named[name, seen[name]] = record
    return named


def _differ(was: Figure, now: Figure) -> bool:
    if not isinstance(was, Estimate | float) or not isinstance(now, Estimate | float):
        return was not in (None, now)
    numbers = (figure if isinstance(figure, Estimate) else [figure] for figure in (was, now))
    # Platforms may round a quantile's sixth decimal, or the sums behind the luck, differently.
    noise = 1.5e-6 + (1e-4 * was.margin if isinstance(was, Estimate) else 0)
    return any(abs(a - b) > noise for a, b in zip(*numbers, strict=False))
