"""Boards drawn as rows of marks, typed, printed by a program or saved from a spreadsheet."""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from simbattle.game.cells import COLUMN_LETTERS, CYRILLIC_LETTERS, LETTER
from simbattle.game.rules import Rules
from simbattle.readers.lines import numbered_lines
from simbattle.readers.tables import SEPARATORS, as_whole, split

Marks = tuple[str, ...]
"""A row's cells in capitals, "" where one is empty. An empty line has none."""

USUAL_WATER = frozenset(["", *".·~-_0O"])
_SAMPLE_LINES = 200
_BRACKETS = re.compile(r"""^\s*(?:[\w.]+\s*=\s*|[\w.]*\((?=\[))|[\])}]+[,;]?\s*$|[\[\](){}']""")
_BARS = str.maketrans("│┃║", "|||")
_FRAME = re.compile(r"[-=_*+|:\s\u2500-\u257f]*")


class Block(NamedTuple):
    """Rows that no title or column heading interrupts."""

    numbers: "array[int]"
    rows: list[Marks]
    after_title: bool
    is_labelled: bool = False


def marks_of(text: str, width: int, spaces_are_cells: bool = False) -> Marks:
    """A line cut into marks. A label at its left is the first of them."""
    text = text.upper().translate(_BARS)
    if re.search(r"\[.\] ?\[.\]", text):
        text = re.sub(r"\[(.)\] ?", r"|\1", text.rstrip()) + "|"
    text = _BRACKETS.sub("", text)
    separator = next((separator for separator in SEPARATORS if separator in text), None)
    if separator is None:
        text = text.replace('"', "")
        if spaces_are_cells and len(text.rstrip()) <= width:
            return tuple(mark.strip() for mark in text[:width])
        words = text.split()
        if (len(words) in (1, 2) and len(words) != width and len(words[0]) <= 3) or len(words) == 1:
            words[-1:] = words[-1]  # packed, perhaps after the row's label
        return tidied(words)
    if separator == "|":
        text = text.strip().removeprefix("|").removesuffix("|")
    fields = split(text, separator) or [""]
    if separator == "|" and len(fields) < min(width, 4):  # a frame, not a bar after each cell
        label = tidied(fields[:1]) if len(fields) > 1 else ()
        body = fields[len(label)]
        return label + marks_of(body, width, spaces_are_cells=len(body) == width)
    while len(fields) > width and len(note := fields[-1].strip()) > 2 and as_whole(note) is None:
        if fields.count(fields[-1]) > 1:
            break  # a long mark, such as `True`
        fields.pop()
    return tidied(fields)


def tidied(fields: list[str]) -> Marks:
    marks = [field.strip().strip('"') for field in fields]
    if marks and re.fullmatch(rf"({LETTER}|[0-9]+)[:.]", marks[0]):
        marks[0] = marks[0][:-1]
    return tuple(
        mark if len(mark) < 3 or as_whole(mark) is None else str(as_whole(mark)) for mark in marks
    )


def is_drawn(marks: Sequence[str], rules: Rules, alike: Collection[str] = ()) -> bool:
    """The one test that tells a drawing from words and lists: it is mostly one mark, its water.

    Marks in `alike` count as one.
    """
    counts = Counter("" if mark in alike else mark for mark in marks)
    return len(marks) >= min(rules.width, 4) and 2 * max(counts.values()) > len(marks)


def is_row(marks: Sequence[str], rules: Rules) -> bool:
    is_whole = len(marks) >= rules.cells
    return _spans(marks, rules) and is_drawn(marks if is_whole else marks[-rules.width :], rules)


def _spans(marks: Sequence[str], rules: Rules) -> bool:
    """As long as a row with its labels, or as a whole grid with its index."""
    return len(marks) - rules.width in (0, 1, 2) or len(marks) - rules.cells in (0, 1)


def sample(text: str) -> list[str]:
    """Enough of a text to tell its form."""
    lines = (line for _, line in numbered_lines(text) if line.strip())
    return list(islice(lines, _SAMPLE_LINES))


def _has_a_word(text: str) -> bool:
    return any(len(set(word)) > 2 for word in re.findall(rf"{LETTER}+", text.upper()))


def _spaces_are_cells(text: str, width: int) -> bool:
    lines = [line.rstrip() for line in sample(text) if not _has_a_word(line)]
    drawn = [line for line in lines if len(line) <= width and not set(line) & set(SEPARATORS)]
    counts = Counter("".join(line.ljust(width) for line in drawn))
    return 2 * len(drawn) > len(lines) and 3 * counts[" "] > counts.total()


@lru_cache
def _numberings(count: int) -> list[Marks]:
    alphabets = (COLUMN_LETTERS, CYRILLIC_LETTERS, CYRILLIC_LETTERS.replace("К", "ЙК"))
    numbers = (range(count), range(1, count + 1), [n % 10 for n in range(1, count + 1)])
    return [
        *(tuple(letters[:count]) for letters in alphabets),
        *(tuple(map(str, numbering)) for numbering in numbers),
    ]


def _is_heading(marks: Marks, count: int) -> bool:
    joined = "".join(marks)
    return count > 1 and joined != "01" and any(joined == "".join(n) for n in _numberings(count))


def _kind(text: str, marks: Marks, rules: Rules, spaces_are_cells: bool) -> str:
    """In a drawing, what is no `heading` (the columns' labels), `frame` or `title` is a `row`."""
    width, filled = rules.width, Counter(filter(None, marks))
    if _is_heading(marks, width) or _is_heading(marks, rules.cells):
        return "heading"
    has_long_mark = any(len(mark) > 1 and as_whole(mark) is None for mark in filled)
    if filled and _FRAME.fullmatch(text) and (has_long_mark or len(marks) != width):
        is_ruled = len(set("".join(filled))) == 1
        if re.search(r"\+.*\+|[\u2500-\u257f]{3}|\|.*--|--.*\|", text) and not is_ruled:
            return "frame"
        if is_ruled and (has_long_mark or len(marks) > width or not spaces_are_cells):
            return "frame" if has_long_mark and "|" in text else "title"
    if len(filled) > 1 and is_drawn([*filled.elements()], rules):
        return "row"
    if has_long_mark or _has_a_word(text):
        # Ships with a letter each may spell a word, but it then has water or a ship's repeats.
        has_water = not has_long_mark and filled.keys() & (USUAL_WATER - {"O"})
        is_marks = has_water or max(filled.values(), default=0) > 2
        return "row" if is_marks and _spans(marks, rules) else "title"
    is_cut = spaces_are_cells or set(text) & set(SEPARATORS) or set(marks) & USUAL_WATER
    return "row" if len(marks) >= width or is_cut or not filled else "title"


def blocks(text: str, rules: Rules, check_title: Callable[[int, str], None]) -> Iterator[Block]:
    """The text's rows, without their labels. `check_title` sees each line that is passed over."""
    width, spaces_are_cells = rules.width, _spaces_are_cells(text, rules.width)

    @lru_cache(maxsize=100_000)
    def read(line: str) -> tuple[str, Marks]:
        marks = marks_of(line, width, spaces_are_cells)
        return _kind(line, marks, rules, spaces_are_cells), marks

    block, index_columns = Block(array("i"), [], False), 0
    for number, line in numbered_lines(text):
        kind, marks = read(line)
        if kind == "row" and len(marks) - index_columns == rules.cells > width + 2:  # a whole grid
            block.numbers.extend([number] * rules.height)
            starts = range(index_columns, len(marks), width)
            block.rows.extend(marks[at : at + width] for at in starts)
        elif kind == "row":
            block.numbers.append(number)
            block.rows.append(marks)
        elif kind != "frame":
            if any(map(any, block.rows)):
                yield _without_labels(block, rules)
            block = Block(array("i"), [], kind == "title")
            if kind == "title":
                check_title(number, line)
            else:  # pandas leaves the heading of its index empty
                index_columns = int(len(marks) == rules.cells + 1 and not marks[0])
    if any(map(any, block.rows)):
        yield _without_labels(block, rules)


def without_blank_rows(block: Block) -> Block:
    numbers = (number for number, row in zip(block.numbers, block.rows, strict=True) if any(row))
    return Block(array("i", numbers), list(filter(any, block.rows)), block.after_title)


def _without_labels(block: Block, rules: Rules) -> Block:
    rows, height, width = list(filter(any, block.rows)), rules.height, rules.width
    labelled = (len(rows) >= height > 2 or len(rows[0]) > width) and any(
        all(row[0] == labels[i % height] for i, row in enumerate(rows))
        for labels in _numberings(height)
    )
    if not labelled:
        return block
    # Labels say which row is which, so blank rows are only gaps. A label may also end its row.
    bare = {row: row[1:-1] if row[width + 1 :] == row[:1] else row[1:] for row in set(rows)}
    filled = without_blank_rows(block)
    return Block(filled.numbers, [bare[row] or ("",) for row in rows], False, is_labelled=True)
