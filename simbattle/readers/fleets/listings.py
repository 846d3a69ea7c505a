"""A file that lists ships: a fleet on each line, or a ship on each line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from simbattle.errors import InputError, counted
from simbattle.game.cells import Ship
from simbattle.readers.drawings import is_row, marks_of
from simbattle.readers.fleets.lists import ListReader
from simbattle.readers.fleets.ships import (
    BARE_NUMBER,
    CELL,
    Start,
    count_directions,
    has_cell,
    is_known_key,
    tightened,
)
from simbattle.readers.fleets.spots import Fleet
from simbattle.readers.lines import LineError, numbered_lines, without_comment

_FIELDS = re.compile(r"[,;\t|]| +")
_REMEMBERED_LINES = 100_000


class _Doubt(NamedTuple):
    """A line that may be a title, though something in it looks like a cell."""

    number: int
    reason: str


class Listing:
    def __init__(self, reader: ListReader) -> None:
        self.reader, self.count = reader, reader.count
        self.keys: list[str] = []  # of a table's columns
        self.ships: list[Ship | Start] = []  # of the fleet so far
        self.opening = (0, "")  # the line of the first of those
        self.doubts: list[_Doubt] = []  # since the last fleet
        self.known_ships: dict[str, Ship | Start] = {}

    def fleets(self, text: str) -> Iterator[Fleet]:
        for number, line in numbered_lines(text):
            line = self._keyed(without_comment(line))
            try:
                found = self.known_ships.get(line) or self._read(line)
            except InputError as error:
                self._doubt(number, line, error)
                continue
            if isinstance(found, list):
                self._close()
                yield found
            elif found:
                self.opening = self.opening if self.ships else (number, line)
                self.ships.append(found)
                if len(self.ships) == self.count:
                    yield self._gathered()
        self._close()

    def _read(self, line: str) -> Fleet | Ship | Start | None:
        """None for a title."""
        if fleet := self.reader.plain_fleet(line):
            return fleet
        text, rules = tightened(line), self.reader.rules
        if not has_cell(text):
            marks = marks_of(line, rules.width)
            if len(set(marks) - {""}) > 1 and is_row(marks, rules) and max(map(len, marks)) == 1:
                raise InputError(_MIXED)
            if re.fullmatch(r"\s*[0-9]+,", line):
                raise InputError("a number stands alone; if this is JSON, it is damaged.")
            self._note_keys(line)
            return None
        # In `A3 V 3; C2 H 2`, the first cell is no name before a single ship.
        is_several = count_directions(text) > 1
        for spelling in [text] if is_several else self.reader.with_and_without_name(text):
            if self.count > 1 and (ship := self.reader.single_ship(spelling)):
                if len(self.known_ships) < _REMEMBERED_LINES:
                    self.known_ships[line] = ship
                return ship
        if self._note_keys(line):
            return None
        try:
            return self.reader.whole_fleet(line)
        except InputError:
            if self.ships and len(CELL.findall(text)) <= rules.fleet[0]:
                self.reader.ship(text)  # it was meant as one ship, so its fault is the one to tell
            raise

    def _note_keys(self, line: str) -> bool:
        """Remembers a header that says which column is `x`, `row` or `size`."""
        keys = [
            key.strip("\"' ")
            for key in _FIELDS.split(re.sub(r" *([,;|]) *", r"\1", line.strip(" ")))
        ]
        names = [key for key in keys if not is_known_key(key)]
        if is_header := len(names) < len(keys) and not any(
            CELL.search(name) or BARE_NUMBER.search(name) for name in names
        ):
            self.keys = keys
        return is_header

    def _keyed(self, line: str) -> str:
        """A table's row, with its numbers as `x=3`. Those of other columns say nothing of ships."""
        if not self.keys:
            return line
        fields = re.split(r"[,;\t|]", line) if re.search(r"[,;\t|]", line) else line.split()
        if len(fields) != len(self.keys) or self._note_keys(line):
            return line
        named = []
        has_axes = any(key.lower().startswith(("x", "col")) for key in self.keys)
        for key, field in zip(self.keys, (field.strip("\"' ") for field in fields), strict=True):
            is_value = re.fullmatch(r"[-0-9.]+|true|false|yes|no", field, re.IGNORECASE)
            if (is_value or len(field) == 1) and is_known_key(key):
                named.append(f"{key}={field}")
            elif not (is_value and (has_axes or CELL.search(line))):
                named.append(field)
        return ",".join(named)

    def _doubt(self, number: int, line: str, error: InputError) -> None:
        """Refuses the line, unless it may be a title. Enough lines for a fleet are never titles."""
        if self.ships or str(error) == _MIXED or self.reader.surely_lists_ships(line):
            raise LineError(number, error) from None
        self.doubts.append(_Doubt(number, str(error)))
        if len(self.doubts) >= self.count:
            raise LineError(*self.doubts[0]) from None

    def _gathered(self) -> Fleet:
        try:
            fleet = self.reader.fleet(self.ships)
        except InputError as error:
            raise LineError(self.opening[0], f"in the fleet that starts here, {error}") from None
        self.ships = []
        self._close()
        return fleet

    def _close(self) -> None:
        """Refuses an unfinished fleet, and tells of the lines that were taken for titles."""
        number, line = self.opening
        if len(self.ships) == 1 < self.count - 1 and not self.reader.surely_lists_ships(line):
            self.doubts.append(_Doubt(number, "it is no whole fleet."))
        elif self.ships and len(self.ships) + len(self.doubts) == self.count:
            raise LineError(*self.doubts[0])
        elif self.ships:
            found = counted(len(self.ships), "ship")
            raise LineError(number, f"the fleet that starts here has {found}, not {self.count}.")
        for doubt in self.doubts:
            self.reader.warn_of_title(*doubt)
        self.ships, self.doubts = [], []


_MIXED = (
    "this looks like a row of a grid, but the file lists ships. Keep grids in a file of their own."
)
