"""A text that lists ships: a fleet, a ship or a cell on each line, perhaps under a header."""

import re
from collections.abc import Iterator
from functools import lru_cache

from simbattle.errors import InputError
from simbattle.game.cells import Cell
from simbattle.readers.drawings import is_row, marks_of
from simbattle.readers.fleets.ships import FleetBuilder, Found
from simbattle.readers.fleets.spots import Fleet
from simbattle.readers.fleets.words import CELL, WordReader, kind_of
from simbattle.readers.lines import LineError, numbered_lines, without_comment
from simbattle.readers.tables import Row, as_key, find_table

TITLE_HINT = "If this line is a title, start it with #."
_PLAIN_SHIP = re.compile(rf"{CELL.pattern}(?: ?[-–:] ?{CELL.pattern}|-\w+)*")
_KEYED = re.compile(r"""\b(\w+)['"]?\s*[=:]\s*['"]?([-\w.]+)""")


class ListReader:
    def __init__(self, words: WordReader, builder: FleetBuilder) -> None:
        self.words, self.builder, self.rules = words, builder, words.rules
        self.line = lru_cache(100_000)(self._line)
        counts_from_1 = not (words.coordinates or "").endswith("0")
        self._plain = builder.spots.by_name if counts_from_1 else {}

    def fleets(self, text: str) -> Iterator[Fleet]:
        builder, opening = self.builder, 0
        try:
            for number, line, row in self._lines(text):
                opening = opening if builder.parts else number
                if fleet := builder.add(self._read(number, line, row)):
                    yield fleet
            builder.check_finished()
        except LineError:
            raise
        except InputError as error:
            raise LineError(opening, f"in the fleet that starts here, {error}") from None

    def _read(self, number: int, line: str, row: Row | None) -> Found:
        try:
            return self._row(row, line) if row else self.line(line)
        except InputError as error:
            is_wordy = len(re.findall(r"\b[^\W\d]{3,}\b", line)) > 1 and not row
            raise LineError(number, f"{error} {TITLE_HINT}" if is_wordy else error) from None

    def _lines(self, text: str) -> Iterator[tuple[int, str, Row | None]]:
        table = find_table(text, self._is_header)
        for number, line in table.above if table else numbered_lines(text):
            yield number, without_comment(line), None
        for row in table.rows if table else ():
            yield row.number, ",".join(row.fields), row

    def _is_header(self, keys: list[str]) -> bool:
        others = [key for key in keys if not kind_of(key)]
        is_data = any(re.fullmatch(r"[0-9_]+", key) or self.words.has_cells(key) for key in others)
        return len(others) < len(keys) and sum(map(bool, keys)) > 1 and not is_data

    def _row(self, row: Row, line: str) -> Found:
        if not re.search("[0-9]", line) or self.plain_fleet(line):
            return self.line(line)
        if len(row.record) == 1 and " " in line and not self.words.has_cells(line):
            return None  # a title between fleets
        words = self.words.of_record(row.record, self.words.coordinates)
        has_cells = any(isinstance(word, Cell) for word in words)
        return self.builder.read(words) if has_cells else self.line(line)

    def _line(self, line: str) -> Found:
        if fleet := self.plain_fleet(line):
            return fleet
        words, coordinates = self.words, self.words.coordinates
        record = [(as_key(key), value) for key, value in _KEYED.findall(line)]
        if {"x", "y"} <= {kind_of(key) for key, _ in record}:
            return self.builder.read(words.of_record(record, coordinates))
        if words.has_cells(line):
            return self.builder.read(words.paired(words.words(line), coordinates))
        marks = marks_of(line, self.rules.width)
        if len(set(marks) - {""}) > 1 and is_row(marks, self.rules) and max(map(len, marks)) == 1:
            raise InputError("this looks like a row of a grid. Keep grids in a file of their own.")
        if re.fullmatch(r"\s*[0-9]+,", line):
            raise InputError("a number stands alone; if this is JSON, it is damaged.")
        return None

    def plain_fleet(self, line: str) -> Fleet | None:
        """The usual `A1-A5 C3-F3 ...` or `A1 A5 C3 F3 ...`, by look-up alone."""
        ships = _PLAIN_SHIP.findall(line.upper())
        if len(ships) == 2 * self.builder.count:
            ships = [f"{one}-{other}" for one, other in zip(ships[::2], ships[1::2], strict=True)]
        try:
            return self.builder.spots.legal([self._plain[ship] for ship in ships])
        except KeyError:
            return None
