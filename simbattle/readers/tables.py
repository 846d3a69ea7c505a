"""The one reader of tables, for fleets, positions and shot counts.

A table is found by its header, and the header shows the separator.
"""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from simbattle.errors import InputError
from simbattle.readers.lines import (
    LONGEST_LINE,
    TOO_LONG,
    LineError,
    is_comment,
    lines_of,
    numbered_lines,
)

SEPARATORS = "\t;|,"
_MOST_TITLE_LINES = 50
_HAS_CONTENT, _HAS_DIGIT = re.compile(r"[^\W_]").search, re.compile("[0-9]").search

Row = tuple[int, str, Sequence[str]]
"""Its number, its fields joined by tabs, and its fields. A blank row or a comment has none."""
Record = tuple[tuple[str, str], ...]
"""Each field that is filled, after its key."""


class TextTable(NamedTuple):
    above: list[tuple[int, str]]
    """The lines before the header, for the caller to check that they are no data."""
    keys: list[str]
    rows: Iterator[Row]

    def record(self, fields: Sequence[str]) -> Record:
        """Fields past the header's end have its last key."""
        keys = self.keys + self.keys[-1:] * (len(fields) - len(self.keys))
        return tuple([pair for pair in zip(keys, map(str.strip, fields), strict=False) if pair[1]])


@lru_cache(maxsize=1000)
def as_key(heading: object) -> str:
    """`Ship ID`, `shipId` and `ship-id` are all `ship_id`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(heading))
    return "_".join(re.findall(r"[^\W_]+", words)).casefold()


@lru_cache(maxsize=10_000)
def as_whole(field: str) -> int | None:
    """`45`, `45.0`, `45,0` or `4.5e+01`; but `1.000` could be 1 or a thousand."""
    is_number = re.fullmatch(
        r"(?i)-?[0-9]{1,15}([.,](?![0-9]{3}$)[0-9]*)?(e[-+]?[0-9]{1,2})?", field
    )
    return int(value) if is_number and (value := float(field.replace(",", "."))) % 1 == 0 else None


def by_axes(coordinates: str | None) -> str:
    """The `coordinates` for an x and a y, whose keys have settled the order."""
    if coordinates is None:
        raise InputError(
            "the rows and columns could count from 0 or from 1, with A1 as 0,0 or as 1,1. Say "
            'which with `coordinates="xy0"` or `coordinates="xy1"`.'
        )
    return f"xy{coordinates[-1]}"


def split(line: str, separator: str) -> list[str]:
    skips_spaces = separator == " " or '"' in line
    return next(csv.reader([line], delimiter=separator, skipinitialspace=skips_spaces), [])


def find_table(text: str, is_header: Callable[[list[str]], bool]) -> TextTable | None:
    """The table under the line that `is_header` accepts, or the widest of several."""
    top = list(islice(numbered_lines(text), _MOST_TITLE_LINES))
    filled = [(number, line.strip(" ")) for number, line in top if _HAS_CONTENT(line)]
    headers = []
    for (number, line), (_, below) in zip(filled, filled[1:] + filled[-1:], strict=True):
        if is_comment(line) or re.search(r"[=:] ?[0-9]", line):
            continue
        separators = [separator for separator in SEPARATORS if separator in line]
        if not separators:  # a title has spaces too, but not as many as the line below
            separators = [" " if 1 < len(line.split()) == len(below.split()) else ";"]
        for separator in separators:
            if is_header(keys := [as_key(field) for field in split(line, separator)]):
                headers.append((sum(map(bool, keys)), -number, separator, keys))
    if not headers:
        return None
    _, number, separator, keys = max(headers)
    above = [(at, line) for at, line in top if at < -number and not is_comment(line)]
    return TextTable(above, keys, rows_under(text, -number, separator, keys, is_header))


def rows_under(
    text: str, header: int, separator: str, keys: list[str], is_header: Callable[[list[str]], bool]
) -> Iterator[Row]:
    """The rows below the line `header`, without any repeat of that."""
    lines: Iterator[str] = islice(lines_of(text), header, None)
    if "#" in text:  # in a row with separators, `#Ann` is a field
        lines = (
            "" if is_comment(line) and ("# " in line or separator not in line) else line
            for line in lines
        )
    # If a quotation is left open, it swallows the added last line.
    reader = csv.reader(chain(lines, ["\n"]), delimiter=separator, skipinitialspace=True)
    number, following, fields = header, header + 1, list[str]()
    try:
        for fields in reader:
            number, following, line = following, header + reader.line_num + 1, "\t".join(fields)
            if "\n" in line and any(field.count(separator) >= len(keys) - 1 for field in fields):
                break  # whole rows lie between two stray quotation marks
            if len(line) > LONGEST_LINE:
                raise LineError(number, TOO_LONG)
            if line[-1:].isdigit() or _HAS_DIGIT(line):
                yield number, line, fields
            elif not _HAS_CONTENT(line):
                yield number, "", ()
            elif not is_header(again := list(map(as_key, fields))):
                yield number, line, fields
            elif any(key not in ("", known) for key, known in zip(again, keys, strict=False)):
                raise LineError(number, "this header differs from the first. Keep to one.")
    except csv.Error:
        raise LineError(following, f"a quotation mark is never closed, or {TOO_LONG}") from None
    if fields:
        raise LineError(number, "a quotation mark opens here, and isn't closed in this row.")
