"""A text that lists ships: a fleet, a ship or a cell on each line, perhaps under a header."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial

from simbattle.errors import InputError, known_name
from simbattle.game.cells import COORDINATES, Cell
from simbattle.game.rules import Rules
from simbattle.readers.drawings import is_row, marks_of
from simbattle.readers.fleets.ships import OWNER, FleetBuilder, Found
from simbattle.readers.fleets.spots import Fleet
from simbattle.readers.fleets.words import CELL, WordReader, kind_of
from simbattle.readers.lines import LineError, check_no_error, numbered_lines, without_comment
from simbattle.readers.tables import Record, TextTable, find_table

TITLE_HINT = "If this line is a title, start it with #."
_PLAIN_SHIP = re.compile(rf"{CELL.pattern}(?: ?[-–:] ?{CELL.pattern}|-\w+)*")


class ListReader:
    def __init__(
        self, rules: Rules, coordinates: str | None = None, lengths: object = None
    ) -> None:
        if coordinates is not None:
            coordinates = known_name("`coordinates` setting", coordinates, COORDINATES)
        self.rules, self.coordinates = rules, coordinates
        self.words, self.builder = WordReader(rules, coordinates), FleetBuilder(rules, lengths)
        self.line = lru_cache(100_000)(self._line)
        self._record = lru_cache(100_000)(self._of_record)
        self._plain = {} if coordinates in ("xy0", "rowcol0") else self.builder.spots.by_name

    def fleets(self, text: str) -> Iterator[Fleet]:
        builder, opening = self.builder, 0
        try:
            for number, found in self._found(text):
                opening = opening if builder.parts else number
                if fleet := builder.add(found):
                    yield fleet
            builder.check_finished()
        except LineError:
            raise
        except InputError as error:
            raise LineError(opening, f"in the fleet that starts here, {error}") from None

    def _found(self, text: str) -> Iterator[tuple[int, Found]]:
        table, line = find_table(text, self._is_header), ""
        try:
            for number, line in table.above if table else numbered_lines(text):
                yield number, self.line(line)
            line = ""  # no row is a title
            if table:
                row = lru_cache(100_000)(partial(self._row, table))
                owners = [(at, key) for at, key in enumerate(table.keys) if OWNER.fullmatch(key)]
                for number, _, fields in table.rows:
                    if owners:
                        self.builder.check_owner(
                            tuple(
                                [
                                    (key, fields[at])
                                    for at, key in owners
                                    if any(fields[at : at + 1])
                                ]
                            )
                        )
                    yield number, row(*fields)
        except LineError:
            raise
        except InputError as error:
            is_wordy = len(re.findall(r"\b[^\W\d]{3,}\b", line)) > 1
            raise LineError(number, f"{error} {TITLE_HINT}" if is_wordy else error) from None

    def _is_header(self, keys: list[str]) -> bool:
        others = [key for key in keys if not kind_of(key)]
        is_data = any(re.fullmatch(r"[0-9_]+", key) or self.words.has_cells(key) for key in others)
        return len(others) < len(keys) and sum(map(bool, keys)) > 1 and not is_data

    def _row(self, table: TextTable, *fields: str) -> Found:
        """A row whose keys place no ship is read as a line."""
        record, line = table.record(fields), ",".join(fields)
        is_title = len(record) == 1 and " " in line and not self.words.has_cells(line)
        if is_title or not re.search("[0-9]", line):
            return self.line(line)
        told = tuple([(key, field) for key, field in record if kind_of(key) or not field.isdigit()])
        return self.plain_fleet(line) or self._record(told) or self.line(line)

    def _of_record(self, record: Record) -> Found:
        words = self.words.of_record(record, self.coordinates)
        return self.builder.read(words) if Cell in map(type, words) else None

    def _line(self, written: str) -> Found:
        words, line = self.words, without_comment(written)
        if fleet := self.plain_fleet(line):
            return fleet
        if words.has_cells(line):
            return self.builder.read(words.paired(words.words(line), self.coordinates))
        marks = marks_of(line, self.rules.width)
        if len(set(marks) - {""}) > 1 and is_row(marks, self.rules) and max(map(len, marks)) == 1:
            raise InputError("this looks like a row of a grid. Keep grids in a file of their own.")
        check_no_error(written)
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
