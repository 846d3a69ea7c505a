"""One ship in words: by its ends, by its cells, or by its start and direction."""

import re
from typing import NamedTuple

from simbattle.errors import InputError
from simbattle.game.cells import BETWEEN, LETTER, NUMBER, Cell, Ship, numbered_cell
from simbattle.game.rules import Rules
from simbattle.readers.lines import read_cell

CELL = re.compile(rf"(?<![^\W_])(?:{LETTER}{NUMBER}|{NUMBER}{LETTER})(?![^\W_]|\s*=)")
"""A cell's name in a line that `tightened` has been over."""

BARE_NUMBER = re.compile(r"(?:(?<![\w)\]])-)?(?<![^\W_])(?<![0-9]\.)[0-9]+(?:\.[0-9]+)?(?![^\W_])")
_GLUED = re.compile(rf"\b({LETTER}{NUMBER})(?:({LETTER}{NUMBER})|([hv]))\b", re.IGNORECASE)
_SPACED = (
    re.compile(rf"\b({LETTER}){BETWEEN}({NUMBER})\b"),
    re.compile(rf"\b({NUMBER}){BETWEEN}({LETTER})\b"),
)
_SIDE_BY_SIDE = re.compile(r"\b[0-9]+\W{1,4}[0-9]+\b|=-?[0-9].*=-?[0-9]")
_AXIS = r"\b(?:x|y|row|col|column)="
_LETTERED_AXES = re.compile(
    rf"{_AXIS}({LETTER})\W+{_AXIS}({NUMBER})\b|{_AXIS}({NUMBER})\W+{_AXIS}({LETTER})\b",
    re.IGNORECASE,
)
_BROKEN = re.compile(rf"{CELL.pattern}-(?!{CELL.pattern})(\w+)")
_FIELD = re.compile(r"\b(\w+)\s*=\s*([-\w.]+)")
_COLUMN_KEY = re.compile(r"(start|end|from|to|bow|stern|pos)?_?(x|col|column)_?([0-9]|start|end)?")
_ROW_KEY = re.compile(r"(start|end|from|to|bow|stern|pos)?_?(y|row)_?([0-9]|start|end)?")
_LENGTH_KEY = re.compile(r"(ship)?_?(len|length|size)")
_DIRECTION_KEY = re.compile(r"(is)?_?(horizontal|vertical)")
_STEPS = {
    word: step
    for step, words in {
        (0, 1): "h horiz horizontal horizontally across r right e east",
        (1, 0): "v vert vertical vertically d down s south",
        (0, -1): "l left w west",
        (-1, 0): "u up n north",
    }.items()
    for word in words.split()
}


class Start(NamedTuple):
    """A ship whose length is left to its name, or to its place in the list."""

    cell: Cell
    step: tuple[int, int]
    name: str

    def ship(self, length: int, rules: Rules) -> Ship:
        end = Cell(
            *(at + (length - 1) * step for at, step in zip(self.cell, self.step, strict=True))
        )
        if length < 1:
            raise InputError(f"the ship at {self.cell} can't be {length} long.")
        if not (0 <= end.row < rules.height and 0 <= end.column < rules.width):
            raise InputError(f"a ship of {length} from {self.cell} runs off the board.")
        return Ship.between(self.cell, end)


def tightened(line: str) -> str:
    """The line with `B 7` as `B7`, if that is how it spells cells, and `A1A5` as `A1-A5`.

    A line keeps to one spelling, or else the `H 5` of `B2 H 5` would be a cell.
    """
    line = _GLUED.sub(lambda glued: f"{glued[1]}-{glued[2] or glued[3]}", line)
    if "=" in line:
        line = _LETTERED_AXES.sub(r"\1\2\3\4", line)
    if _SIDE_BY_SIDE.search(line):
        return line  # its cells are bare numbers
    most, best = len(CELL.findall(line)), line
    for spaced in _SPACED:
        text, count = spaced.subn(r"\1\2", line)
        if count > most:
            most, best = count, text
    return best


def is_known_key(key: str) -> bool:
    """Whether a number under this key, or in this column, says where a ship lies."""
    keys = (_COLUMN_KEY, _ROW_KEY, _LENGTH_KEY, _DIRECTION_KEY)
    return any(pattern.fullmatch(key.lower()) for pattern in keys)


def board_numbers(text: str) -> list[str]:
    """The bare numbers that could be rows or columns, unlike a year or a mean."""
    return [
        number
        for number in BARE_NUMBER.findall(text)
        if re.fullmatch(r"-?[0-2]?[0-9](\.0+)?", number)
    ]


def has_cell(text: str) -> bool:
    return bool(CELL.search(text)) or len(board_numbers(text)) > 1


def count_directions(text: str) -> int:
    return sum(word in _STEPS for word in re.findall(rf"\b{LETTER}+\b", text.lower()))


def read_ship(text: str, rules: Rules, coordinates: str | None) -> Ship | Start:
    """Any other words are the ship's name, or a note."""
    if (broken := _BROKEN.search(text)) and broken[1].lower() not in _STEPS:
        raise _not_a_ship(broken[0])
    rest, columns, rows, lengths = _without_fields(text)
    names = CELL.findall(rest)
    numbers = [_whole(number) for number in BARE_NUMBER.findall(CELL.sub(" ", rest))]
    step, name = _direction_and_name(rest)
    if names:
        cells = [read_cell(name, rules, coordinates) for name in names]
    else:
        if columns or rows:
            pairs = list(zip(columns, rows, strict=False)) if len(columns) == len(rows) else []
            coordinates = coordinates and f"xy{coordinates[-1]}"
        else:
            count = 2 if step and len(numbers) < 4 else len(numbers)
            pairs = list(zip(numbers[:count:2], numbers[1:count:2], strict=False)) * (
                count % 2 == 0
            )
            numbers = numbers[count:]
        cells = [numbered_cell(*pair, rules.width, rules.height, coordinates) for pair in pairs]
    if not cells or min(len(cells), count_directions(rest)) > 1:
        raise _not_a_ship(text)
    if len(cells) == 1 and step:
        start, lengths = Start(cells[0], step, name), lengths or numbers
        return start.ship(lengths[-1], rules) if lengths else start
    ship = Ship.between(*(cells if len(cells) == 2 else (min(cells), max(cells))))
    if len(cells) > 2 and sorted(cells) != ship.cells:
        raise InputError(f"the cells {' '.join(map(str, cells[:30]))} aren't one unbroken ship.")
    return ship


def _without_fields(text: str) -> tuple[str, list[int], list[int], list[int]]:
    """Takes out `x=1`, `row=2` and `size=3`, and gives the columns, rows and lengths."""
    columns: list[int] = []
    rows: list[int] = []
    lengths: list[int] = []

    def take(field: re.Match[str]) -> str:
        key, value = field[1].lower(), field[2]
        if flag := _DIRECTION_KEY.fullmatch(key):
            is_set = value.lower() in ("true", "1", "yes")
            return " h " if is_set == (flag[2] == "horizontal") else " v "
        for pattern, values in ((_COLUMN_KEY, columns), (_ROW_KEY, rows), (_LENGTH_KEY, lengths)):
            if pattern.fullmatch(key) and BARE_NUMBER.fullmatch(value):
                values.append(_whole(value))
                return " "
        return value

    return _FIELD.sub(take, text), columns, rows, lengths


def _direction_and_name(text: str) -> tuple[tuple[int, int] | None, str]:
    step, name = None, []
    for word in re.finditer(rf"\b{LETTER}+\b", text.lower()):
        # Before the cell, `D` or `S` is more likely a destroyer or a submarine.
        is_initial = word[0] in "resdlwun" and not re.search("[0-9]", text[: word.start()])
        if word[0] in _STEPS and not is_initial:
            step = _STEPS[word[0]]
        else:
            name.append(word[0])
    return step, " ".join(name)


def _whole(number: str) -> int:
    if not (found := re.fullmatch(r"(-?[0-9]{1,9})(\.0+)?", number)):
        raise InputError(f"{number[:20]} is not a row, a column or a length.")
    return int(found[1])


def _not_a_ship(text: str) -> InputError:
    return InputError(
        f"{text.strip()[:40]!r} is not a ship; write its two ends, such as A1-A5, or its start, "
        "direction and length, such as A1 V 5."
    )
