"""Cells and ships, and how people write them: `B7`, `A1-A5`."""

import re
from contextlib import suppress
from operator import index
from string import ascii_uppercase
from typing import Any, NamedTuple

from simbattle.errors import InputError

OPEN, MISS, OPENED, HIT, SUNK = ".", "o", "~", "x", "#"
"""The marks on a board. Water that shows a number has that digit instead."""

COORDINATES = ("xy0", "xy1", "rowcol0", "rowcol1")
"""How bare numbers name a cell: which comes first, and whether they count from 0 or 1."""

CELL_FORMS = "(row, column) as whole numbers, a name such as 'B7', or row × width + column"

COLUMN_LETTERS = ascii_uppercase
CYRILLIC_LETTERS = "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЭ"
_COLUMNS = {
    letter: column
    for letters in (COLUMN_LETTERS, CYRILLIC_LETTERS)
    for column, letter in enumerate(letters)
}

# The parts of a cell's name. Any letter fits, so that a wrong one is refused and not passed over.
LETTER, NUMBER, BETWEEN = r"[^\W\d_]", r"[0-9]{1,4}", r"""[\s,;.'"-]{1,4}"""
_CELL = re.compile(rf"({LETTER})(?:{BETWEEN})?({NUMBER})|({NUMBER})(?:{BETWEEN})?({LETTER})")


class Cell(NamedTuple):
    """A zero-based place on the board; `A1` is (0, 0), top left."""

    row: int
    column: int

    def __str__(self) -> str:
        return "pass" if self is NO_CELL else f"{COLUMN_LETTERS[self.column]}{self.row + 1}"


NO_CELL = Cell(-1, -1)
"""Where a wasted shot went if the bot named no cell. Test for it with `is`."""


class Ship(NamedTuple):
    """A straight ship, from its top or left end to the other."""

    first: Cell
    last: Cell

    @classmethod
    def between(cls, one_end: Cell, other_end: Cell) -> "Ship":
        if one_end.row != other_end.row and one_end.column != other_end.column:
            raise InputError(
                f"{one_end}-{other_end} is not straight; a ship's ends share a row or a column."
            )
        return cls(min(one_end, other_end), max(one_end, other_end))

    @property
    def cells(self) -> list[Cell]:
        return [
            Cell(row, column)
            for row in range(self.first.row, self.last.row + 1)
            for column in range(self.first.column, self.last.column + 1)
        ]

    @property
    def length(self) -> int:
        return self.last.row - self.first.row + self.last.column - self.first.column + 1

    def gap(self, other: "Ship") -> int:
        """King's moves between the nearest cells: 0 overlaps, 1 touches."""
        return max(
            0,
            self.first.row - other.last.row,
            other.first.row - self.last.row,
            self.first.column - other.last.column,
            other.first.column - self.last.column,
        )

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}-{self.last}"


Layout = tuple[Ship, ...]
"""A whole fleet on the board, longest ship first."""


def is_cell_name(text: str) -> bool:
    """Whether it names a cell of some board."""
    found = _CELL.fullmatch(text.strip().upper())
    return bool(found and (found[1] or found[4]) in _COLUMNS)


def parse_cell(text: str, width: int, height: int, coordinates: str | None = None) -> Cell:
    """Read `b7`, `B 7`, `7b` or `Б7` as a cell of a board of this size."""
    first = _first_number(coordinates)
    extent = f"from A{first} to {COLUMN_LETTERS[width - 1]}{height - 1 + first}"
    found = _CELL.fullmatch(text.strip().upper())
    if not found or (found[1] or found[4]) not in _COLUMNS:
        raise InputError(
            f"{text.strip()[:40]!r} is not a cell; give a letter and a number, {extent}."
        )
    letter, number = found[1] or found[4], int(found[2] or found[3])
    cell = Cell(number - first, _COLUMNS[letter])
    if not (0 <= cell.row < height and cell.column < width):
        raise InputError(f"{letter}{number} is off the board, which runs {extent}.")
    return cell


def as_cell(given: Any, width: int, height: int) -> tuple[int, int]:
    """From a pair, a name or a flat index. Whether a number is on the board is for the referee."""
    try:
        row, column = given
        if type(row) is not bool and type(column) is not bool and type(given) is not bytes:
            return index(row), index(column)
    except (TypeError, ValueError):
        pass
    if isinstance(given, str):
        return parse_cell(given, width, height)
    if type(given) is not bool:
        with suppress(TypeError):
            return divmod(index(given), width)
    raise InputError(f"{given!r:.60} is not a cell; give {CELL_FORMS}.")


def numbered_cell(one: int, other: int, width: int, height: int, coordinates: str | None) -> Cell:
    """The cell that two bare numbers name."""
    cells = {}
    for way in [coordinates] if coordinates else COORDINATES:
        first = _first_number(way)
        row, column = (other, one) if way.startswith("xy") else (one, other)
        if 0 <= row - first < height and 0 <= column - first < width:
            cells[way] = Cell(row - first, column - first)
    if coordinates is None:
        readings = ", ".join(f"{cell} by {way}" for way, cell in cells.items())
        raise InputError(
            f"the cell {one},{other} could be x,y or row,column, counted from 0 or from 1: "
            f"{readings or 'each is off the board'}. Say which with "
            f'`coordinates="{next(iter(cells), "xy0")}"`, or write cells with letters: A1-A5.'
        )
    if not cells:
        raise InputError(
            f"the cell {one},{other} is off the board, whose columns run from {first} to "
            f"{width - 1 + first} and rows from {first} to {height - 1 + first}."
        )
    return cells[coordinates]


def _first_number(coordinates: str | None) -> int:
    return int(coordinates[-1]) if coordinates else 1


def ship_positions(length: int, width: int, height: int) -> list[Ship]:
    """Every place for a ship on an empty board: those across, then those down."""
    directions = [(0, length - 1), (length - 1, 0)] if length > 1 else [(0, 0)]
    return [
        Ship(Cell(row, column), Cell(row + down, column + across))
        for down, across in directions
        for row in range(height - down)
        for column in range(width - across)
    ]
