"""A line, a table's row or a JSON object as the words that place ships."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from simbattle.errors import InputError
from simbattle.game.cells import BETWEEN, COLUMN_LETTERS, LETTER, NUMBER, Cell, numbered_cell
from simbattle.game.layouts import DASH_PATTERN
from simbattle.game.rules import Rules
from simbattle.readers.lines import read_cell
from simbattle.readers.tables import Record, as_whole, by_axes


class Direction(NamedTuple):
    down: int
    across: int


Word = Cell | Direction | int | str
"""Text is a part of a name, or one of `PUNCTUATION`."""

DASH = "-"
PUNCTUATION = frozenset([DASH, *";|\t,/)]", ""])
FORMS = "Write its two ends, such as A1-A5, or its start, direction and length, such as A1 V 5."
DIRECTIONS = {
    word: Direction(*step)
    for step, words in {
        (0, 1): "h horiz horizontal horizontally across r right e east",
        (1, 0): "v vert vertical vertically d down s south",
        (0, -1): "l left w west",
        (-1, 0): "u up n north",
    }.items()
    for word in words.split()
}
_INITIALS = frozenset("resdlwun")  # of directions, and of ships too
CELL = re.compile(rf"(?<![^\W_])(?:{LETTER}{NUMBER}|{NUMBER}{LETTER})(?![^\W_])")
_WORD = re.compile(
    rf"(?P<cell>{CELL.pattern})|[(\[]\s*(-?{NUMBER})[\s,;]+(-?{NUMBER})\s*[)\]]"
    r"|(?P<number>(?:(?<![\w)\]])-)?[0-9]+(?:\.[0-9]+(?:e\+[0-9]+)?)?(?![^\W_]))"
    rf"|(?P<dash>{DASH_PATTERN})|[^\W_]+|[;|\t,/)\]]",
    re.IGNORECASE,
)
_DATE = re.compile(r"\b(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})([T ,]+\d\d?:[\d:.]+)?")
_GLUED = re.compile(rf"\b({LETTER}{NUMBER})(?:({LETTER}{NUMBER})|([hv]))\b", re.IGNORECASE)
_SPACED = (
    re.compile(rf"\b({LETTER}){BETWEEN}({NUMBER})\b"),
    re.compile(rf"\b({NUMBER}){BETWEEN}({LETTER})\b"),
)
_SIDE_BY_SIDE = re.compile(r"(?<![\w.])[0-2]?[0-9](\.0+(e\+00)?)?(?!\.[0-9])\W{1,6}[0-2]?[0-9]\b")
_BY_AXIS = re.compile(r"""\b(x|row)['"]?\s*[=:]\s*[0-9]""")
_RANGE = re.compile(rf"{CELL.pattern}\s*[-–—]\s*{CELL.pattern}")
_END = r"(start|end|stop|finish|from|to|bow|stern|head|tail|origin|anchor|at|point|pos|position)"
_KINDS = {
    "x": rf"{_END}?_?(x|col|column)_?([0-9]|start|end)?",
    "y": rf"{_END}?_?(y|row)_?([0-9]|start|end)?",
    "place": rf"(ship_|{_END}_)?({_END}|(cell|square|coord|coordinate|location|position)s?)_?\d?",
    "length": r"(ship)?_?(len|length|size)",
    "direction": r"dir|direction|orient|orientation|facing|axis",
    "horizontal": r"(is)?_?horizontal",
    "vertical": r"(is)?_?vertical",
    "name": r"(ship|boat)?_?(id|name|type|kind|class)?(?<=.)",
}
_SWITCHES = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@lru_cache(maxsize=1000)
def kind_of(key: str) -> str | None:
    """What a column or a member with this key tells of a ship."""
    return next((kind for kind, keys in _KINDS.items() if re.fullmatch(keys, key)), None)


def _tightened(line: str) -> str:
    """The line with `B 7` as `B7`, if that is how it spells cells, and `A1A5` as `A1-A5`.

    A line keeps to one spelling, or else the `H 5` of `B2 H 5` would be a cell.
    """
    line = re.sub("  +", " ", _DATE.sub(" ", line))
    line = _GLUED.sub(lambda glued: f"{glued[1]}-{glued[2] or glued[3]}", line)
    if _SIDE_BY_SIDE.search(line):
        return line
    spellings = [(line, len(CELL.findall(line))), *(each.subn(r"\1\2", line) for each in _SPACED)]
    return max(spellings, key=lambda spelling: spelling[1])[0]


class WordReader:
    def __init__(self, rules: Rules, coordinates: str | None) -> None:
        self.rules, self.coordinates = rules, coordinates
        self.words = lru_cache(100_000)(self._words)
        self._cell = lru_cache(None)(lambda name: read_cell(name, rules, coordinates))

    def has_cells(self, line: str) -> bool:
        """False for what is plainly a title, though it may have a `v2` or a date in it."""
        line = _tightened(line)
        has_name = not all(map(self._has_no_column, CELL.findall(line)))
        return has_name or any(each.search(line) for each in (_RANGE, _SIDE_BY_SIDE, _BY_AXIS))

    def _names_cells(self, field: str) -> bool:
        """Unlike a note, such as `plan A1`, or a decimal."""
        others = set(re.findall(rf"{LETTER}{{2,}}", field.casefold())) - {"to", *DIRECTIONS}
        is_decimal = re.fullmatch(r"[-0-9]+[,.][0-9]+", field)
        return bool(
            _RANGE.search(field) or (not others and not is_decimal and self.has_cells(field))
        )

    def _has_no_column(self, name: str) -> bool:
        return name.strip("0123456789").upper() in COLUMN_LETTERS[self.rules.width :]

    def _words(self, text: str) -> tuple[Word, ...]:
        text = self._without_label(_tightened(text))
        words: list[Word] = []
        for found in _WORD.finditer(text):
            word = found[0].casefold()
            if found["cell"]:
                words.append(self._cell(word))
            elif found[2]:
                words.append(self.cell(int(found[2]), int(found[3]), self.coordinates))
            elif found["number"]:
                is_note = as_whole(word) is None and Cell in map(type, words)
                words.append("" if is_note else _whole(word))
            elif found["dash"]:
                words.append(DASH)
            elif word in DIRECTIONS and (word not in _INITIALS or _awaits_direction(words)):
                words.append(DIRECTIONS[word])
            elif word.isalnum() and text[found.start() - 1] == "-" and _ends_in_a_dash(words):
                raise InputError(f"'{words[-2]}-{found[0][:20]}' is not a ship. {FORMS}")
            else:
                words.append(word)
        return tuple(words)

    def _without_label(self, text: str) -> str:
        """`Game 2:` and `2.` are labels. So is `v2` before a fleet, if there is no column V."""
        text = re.sub(rf"^(\W*(?:{LETTER}+\W+)+)[0-9]+\s*:|^\s*[0-9]+[.)]\s", r"\1", text)
        if not (first := CELL.search(text)) or not self.has_cells(rest := text[first.end() :]):
            return text
        is_joined = re.match(rf"(?!:){DASH_PATTERN}|\W*[hv]\b", rest, re.IGNORECASE)
        is_label = not is_joined and self._has_no_column(first[0])
        return text[: first.start()] + rest.lstrip(":") if is_label else text

    def cell(self, one: int, other: int, coordinates: str | None) -> Cell:
        return numbered_cell(one, other, self.rules.width, self.rules.height, coordinates)

    def paired(self, words: Iterable[Word], coordinates: str | None) -> list[Word]:
        """The words with their bare numbers as cells, unless they have cells already.

        An odd number out is a length beside its direction, or else it counts the lines.
        """
        words = list(words)
        kinds = [type(word) for word in words if word not in PUNCTUATION]
        if Cell in kinds:
            return words
        length_leads = Direction in kinds and kinds[-2:] != [Direction, int]
        paired: list[Word] = []
        for _, group in groupby(words, lambda word: isinstance(word, int) or word in PUNCTUATION):
            run = list(group)
            numbers = [(at, word) for at, word in enumerate(run) if isinstance(word, int)]
            if len(numbers) % 2 and not length_leads:
                del numbers[0]
            for (start, one), (end, other) in zip(numbers[::2], numbers[1::2], strict=False):
                run[start : end + 1] = [self.cell(one, other, coordinates), *[""] * (end - start)]
            paired += run
        return paired

    def of_record(self, record: Record, coordinates: str | None) -> list[Word]:
        """Other keys' cells count only if no key says where the ship is."""
        has_place = any(kind_of(key) in ("x", "place") for key, _ in record)
        words: list[Word] = []
        axes: dict[str, list[str]] = {"x": [], "y": []}
        for key, field in record:
            kind, value = kind_of(key), field.casefold()
            if kind in axes:
                axes[kind].append(field)
            elif kind in ("horizontal", "vertical") and value in _SWITCHES:
                words.append(DIRECTIONS["h" if _SWITCHES[value] == (kind == "horizontal") else "v"])
            elif kind in ("horizontal", "vertical", "direction") and value not in PUNCTUATION:
                if value not in DIRECTIONS:
                    raise InputError(f"{field[:20]!r} is not a direction, such as H or V.")
                words.append(DIRECTIONS[value])
            elif kind == "length":
                words.append(_whole(field))
            elif kind == "place" or (not kind and not has_place and self._names_cells(field)):
                words += [",", *self.paired(self.words(field), self.coordinates)]
            elif kind != "name" and value in DIRECTIONS and value not in _INITIALS:
                words.append(DIRECTIONS[value])
            elif kind == "name" or not re.search("[0-9]", field):
                words.append(value)
        if len(axes["x"]) != len(axes["y"]):
            raise InputError("a cell needs both its row and its column.")
        for x, y in zip(axes["x"], axes["y"], strict=True):
            if x.isalpha() != y.isalpha() and len(letter := max(x, y)) == 1:
                words.append(self._cell(f"{letter}{_whole(min(x, y))}"))
            else:
                words.append(self.cell(_whole(x), _whole(y), by_axes(coordinates)))
        return words


def _ends_in_a_dash(words: list[Word]) -> bool:
    return len(words) > 1 and isinstance(words[-2], Cell) and words[-1] == DASH


def _awaits_direction(words: list[Word]) -> bool:
    """Anywhere but after a place, `D` or `S` is more likely a destroyer or a submarine."""
    kinds = [type(word) for word in words[-6:] if word not in PUNCTUATION]
    return kinds[-1:] == [Cell] or kinds[-2:] in ([Cell, int], [int, int])


def _whole(text: str) -> int:
    if (whole := as_whole(text)) is None:
        raise InputError(f"{text[:20]} is not a row, a column or a length.")
    return whole
