"""Fleets in nested values: JSON, or Python's lists and arrays."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from numbers import Number
from typing import Any

from simbattle.errors import InputError
from simbattle.game.cells import COLUMN_LETTERS, Cell, Ship
from simbattle.readers.drawings import Marks, is_drawn, is_row, marks_of, tidied
from simbattle.readers.fleets.grids import GridReader
from simbattle.readers.fleets.lists import ListReader
from simbattle.readers.fleets.ships import CELL, Start, has_cell, is_known_key, tightened
from simbattle.readers.fleets.spots import Fleet
from simbattle.readers.lines import LONGEST_LINE, LineError, without_comment

DEEPEST = 20
_TOO_DEEP = f"lists are nested deeper than the limit of {DEEPEST}."
_BETWEEN_DOCUMENTS = re.compile(r"[\s,]*")
_NO_SHIPS = (
    "this object holds no ships that can be read. Give each its two ends, or its start, length and "
    "direction (h or v)."
)


class _Members(list[tuple[str, Any]]):
    """An object's keys and values. Unlike a dict, it loses none whose key is repeated."""


def json_documents(text: str) -> list[Any] | None:
    """The values in a text of one or more pieces of JSON; None if it isn't meant as that."""
    if not re.match(r"\s*[\[{]", text):
        return None
    decoder = json.JSONDecoder(object_pairs_hook=_Members, parse_int=str, parse_float=str)
    documents, at = [], 0
    try:
        while (at := _BETWEEN_DOCUMENTS.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            document, at = decoder.raw_decode(text, at)
            documents.append(document)
            if len(documents) == 2 and all(map(_is_plain, documents[0])):
                return None  # a list on each line, such as a grid's rows, is read as text
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        if re.match(r'[\s\[]*\{\s*"', text):
            raise LineError(error.lineno, f"this is not valid JSON: {error.msg}.") from None
        return None
    return documents


class ValueReader:
    def __init__(self, grids: GridReader, lines: ListReader, nested: ListReader) -> None:
        """`nested` reads lists of bare numbers, which may count differently from text."""
        self.grids, self.lines, self.nested, self.rules = grids, lines, nested, grids.rules
        self._rows: dict[Any, Marks] = {}
        self._tightened = lru_cache(100_000)(tightened)

    def fleets(self, value: Any, depth: int = 0) -> Iterator[Fleet]:
        """`value` is a grid, a list of ships or a line, or else it holds those."""
        if depth > DEEPEST:
            raise InputError(_TOO_DEEP)
        if isinstance(value, str):
            yield self._line(value)
        elif rows := self._grid(value):
            yield self.grids.fleet(rows)
        elif ships := self._ships(value):
            for start in range(0, len(ships), self.lines.count):
                yield self.nested.fleet(ships[start : start + self.lines.count])
        elif isinstance(value, Mapping | _Members):
            yield from self._fleets_among(_members(value), depth)
        elif len(items := _items(value)) == 0:
            raise InputError(f"{_text(value)[:40] or 'an empty value'} is not a fleet.")
        elif all(map(_is_plain, items)) and not any(map(self._may_be_a_line, items)):
            yield self._reader(text := _text(value)[:LONGEST_LINE]).whole_fleet(text)
        else:
            for item in items:
                yield from self.fleets(item, depth + 1)

    def _line(self, text: str) -> Fleet:
        if len(text) > LONGEST_LINE:
            raise InputError(f"it is longer than the limit of {LONGEST_LINE:,} characters.")
        if "\n" in text.strip() and (rows := self._grid(text.strip("\n").split("\n"))):
            return self.grids.fleet(rows)
        return self.lines.whole_fleet(without_comment(text))

    def _reader(self, text: str) -> ListReader:
        return self.lines if CELL.search(tightened(text)) else self.nested

    def _may_be_a_line(self, item: Any) -> bool:
        if not isinstance(item, str):
            return False
        return "\n" in item or len(re.findall("[0-9]+", item[:200])) >= max(self.lines.count, 2)

    def _fleets_among(self, members: list[tuple[str, Any]], depth: int) -> Iterator[Fleet]:
        """An object may describe its fleets too, with a name, a date or the board's size."""
        doubts: list[tuple[str, InputError]] = []
        found = False
        for key, member in members:
            found_here = False
            try:
                for fleet in self.fleets(member, depth + 1):
                    found = found_here = True
                    yield fleet
            except InputError as error:
                text = "" if found_here else _text(member)[:LONGEST_LINE]
                marks = tuple(re.sub(r"[\s,;\[\]\"']", "", text.upper()))
                is_grid = 2 * len(marks) > self.rules.cells and is_drawn(marks, self.rules)
                if found_here or is_grid or self.lines.surely_lists_ships(text):
                    raise
                if has_cell(tightened(text)):
                    doubts.append((key, error))
        if not found:
            raise doubts[0][1] if doubts else InputError(_NO_SHIPS)
        for key, _ in doubts:
            self.lines.warn("key", f"{key[:40]!r} is no fleet, and is passed over.")

    def _grid(self, value: Any) -> list[Marks] | None:
        items = () if isinstance(value, Mapping | _Members) else _items(value)
        if not 0 < len(items) <= 4 * self.rules.height:
            return None
        rows = []
        for item in items:
            if not (row := self._row(item)):
                return None
            rows.append(row)
        if len(rows) == self.rules.height and {len(row) for row in rows} == {self.rules.width}:
            return rows
        if self.rules.width > 4 and 2 * sum(is_row(row, self.rules) for row in rows) > len(rows):
            wide = next((len(row) for row in rows if len(row) != self.rules.width), len(rows[0]))
            raise InputError(
                f"this grid is {wide}x{len(rows)}, but the board is {self.rules.board}."
            )
        return None

    def _row(self, value: Any) -> Marks | None:
        if isinstance(value, str):
            if len(value) > 8 * self.rules.width or CELL.search(value) or "\n" in value:
                return None
            return marks_of(
                value, self.rules.width, spaces_are_cells=len(value) == self.rules.width
            )
        marks: Any = () if isinstance(value, Mapping | _Members | Cell) else _items(value)
        if not 0 < len(marks) < 100 or not _is_plain(marks[0]):
            return None
        try:
            if (key := tuple(marks)) not in self._rows:
                texts = [_text(int(mark) if isinstance(mark, bool) else mark) for mark in marks]
                if any(map(CELL.search, texts)):
                    return None
                self._rows[key] = tidied([text.upper() for text in texts])
        except TypeError:  # it holds lists
            return None
        return self._rows[key]

    def _ships(self, value: Any) -> list[Ship | Start] | None:
        """The ships in `value`, if most of what it holds is single ships."""
        count = self.lines.count
        is_object = isinstance(value, Mapping | _Members)
        parts = [_Members([member]) for member in _members(value)] if is_object else _items(value)
        first = [self._ship(part, strict=False) for part in parts[: count + 2 * is_object]]
        if not any(first) or 2 * sum(map(bool, first)) < min(len(first), count):
            return None
        if is_object:
            parts = [part for part in parts if has_cell(tightened(_text(part)))]
        elif len(parts) > count and all(map(_is_plain, parts)) and len(parts) % count:
            return None  # cells, not ships
        return [ship for part in parts if (ship := self._ship(part, strict=True))]

    def _ship(self, value: Any, strict: bool) -> Ship | Start | None:
        """Unless `strict`, None for whatever is not a ship of the fleet."""
        if isinstance(value, Ship) and _is_hashable(value) and value in self.lines.spots.of:
            return value
        items = _items(value)
        if not strict and len(items) > 2 * len(COLUMN_LETTERS):
            return None
        text = self._tightened(_text(value)[:LONGEST_LINE])
        reader = self.lines if isinstance(value, str) or CELL.search(text) else self.nested
        return reader.ship(text) if strict else reader.single_ship(text)


def _is_hashable(value: Any) -> bool:
    return all(isinstance(end, tuple) and all(map(_is_plain, end)) for end in value)


def _is_plain(value: Any) -> bool:
    return value is None or isinstance(value, str | int | float | bytes | Number)


def _members(value: Any) -> list[tuple[str, Any]]:
    return value if isinstance(value, _Members) else [(str(k), v) for k, v in value.items()]


def _items(value: Any) -> Any:
    """What a list, a tuple or an array holds; nothing for other values."""
    if isinstance(value, list | tuple):
        return value
    if hasattr(value, "tolist") and getattr(value, "ndim", 0) > 0:
        return value if value.ndim > 2 else value.tolist()
    return ()


def _text(value: Any, depth: int = 0) -> str:
    """The value as a line could say it."""
    if depth > DEEPEST:
        raise InputError(_TOO_DEEP)
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, int) and abs(value) >= 10**9:
        raise InputError("a number is far too large for a row, a column or a mark.")
    if isinstance(value, Mapping | _Members):
        parts: Iterable[str] = (_member_text(*member, depth) for member in _members(value))
    elif len(items := _items(value)) or isinstance(value, list | tuple):
        parts = (_text(item, depth + 1) for item in items[:1000])
    else:
        return str(value)
    return " ".join(parts)


def _member_text(key: str, value: Any, depth: int) -> str:
    text = _text(value, depth + 1)
    if is_known_key(key) and _is_plain(value):
        return f"{key}={text}"
    if _is_plain(value) and re.fullmatch(r"[-+.0-9e]+", text):
        return ""  # a number that says nothing of the ship's place
    return f"{'' if re.search('[0-9]', key) or len(key) < 2 else key} {text}"
