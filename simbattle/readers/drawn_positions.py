"""A position drawn as a grid, which gives no order of shots."""

import re

from simbattle.errors import InputError, counted
from simbattle.game.cells import HIT, MISS, OPENED, SUNK, Cell, Ship
from simbattle.game.rules import Rules
from simbattle.game.view import Shot
from simbattle.readers.drawings import Block, blocks, is_drawn, marks_of, sample, without_blank_rows
from simbattle.readers.lines import LineError, without_comment

_UNTOUCHED = (".", "·", "-", "_", "?", "", "~", "0")  # the first that a grid has
_RESULTS = {
    mark: result
    for result, marks in {
        "miss": (MISS.upper(), OPENED, "M", "•"),
        "hit": (HIT.upper(), "H"),
        "sunk": (SUNK, "S"),
    }.items()
    for mark in marks
}
_LISTED_SHOT = re.compile(r"[0-9]\W*(hit|miss|sunk|water)\b|\b[a-z][0-9]{1,2}\b", re.IGNORECASE)
_MARKS = {*_UNTOUCHED, *_RESULTS, *"12345678"}
_LEGEND = (
    "Draw . where no shot fell, o or m for a miss, x or h for a hit and # or s for a sunk ship."
)


def is_grid(text: str, rules: Rules) -> bool:
    """Whether about half of a board's rows are there."""
    lines = (marks_of(line, rules.width) for line in sample(text) if not _LISTED_SHOT.search(line))
    return 2 * sum(is_drawn(marks, rules, alike=_MARKS) for marks in lines) >= rules.height


def _check_title(number: int, title: str) -> None:
    if _LISTED_SHOT.search(without_comment(title)):
        raise LineError(number, "this looks like a shot, but the position is a grid. Draw it.")


def drawn_shots(text: str, rules: Rules) -> list[Shot]:
    """Water, then each sunk ship from end to end, then the other hits."""
    found = list(blocks(text, rules, _check_title))
    if len(found) != 1:
        raise InputError(f"a position is one grid, not {len(found)}. {_LEGEND}")
    marks = _marks(found[0], rules)
    results = {cell: _RESULTS.get(mark, "miss") for cell, mark in marks.items()}
    shots = [
        Shot(cell, "miss", int(mark) if mark.isdigit() else None)
        for cell, mark in marks.items()
        if results[cell] == "miss"
    ]
    hits = {cell: result for cell, result in results.items() if result != "miss"}
    while sunk := [cell for cell, result in hits.items() if result == "sunk"]:
        ship = _sunk_ship(sunk[0], hits, rules)
        shots += [Shot(cell, "hit") for cell in ship.cells[:-1]]
        length = ship.length if rules.shows_length else None
        shots.append(Shot(ship.last, "sunk", None, length, ship if rules.shows_outline else None))
        hits = {cell: result for cell, result in hits.items() if cell not in ship.cells}
    return shots + [Shot(cell, "hit") for cell in hits]


def _marks(block: Block, rules: Rules) -> dict[Cell, str]:
    """The marks of the cells that were shot or opened."""
    present = {mark for row in block.rows if any(row) for mark in row[: rules.width]}
    untouched = next((mark for mark in _UNTOUCHED if mark in present), None)
    numbers, rows, *_ = block if untouched == "" else without_blank_rows(block)
    while len(rows) > rules.height and not any(rows[-1]) and not block.after_title | (not rows[0]):
        rows = rows[:-1]
    if len(rows) != rules.height:
        reason = f"this grid has {counted(len(rows), 'row')}, but the board has {rules.height}."
        raise LineError(numbers[0], reason)
    marks = {}
    shown = {*_RESULTS, *"012345678"} if rules.shows_numbers else {*_RESULTS}
    for row, (number, line) in enumerate(zip(numbers, rows, strict=False)):
        if any(line[rules.width :]) or (len(line) < rules.width and untouched != ""):
            raise LineError(
                number, f"this row has {counted(len(line), 'cell')}, not {rules.width}."
            )
        for column, mark in enumerate(line[: rules.width]):
            if mark in shown and (mark != untouched or mark == "0"):
                marks[Cell(row, column)] = mark
            elif mark != untouched:
                raise LineError(number, f"{mark[:20]!r} is no mark of a position. {_LEGEND}")
    return marks


def _sunk_ship(cell: Cell, hits: dict[Cell, str], rules: Rules) -> Ship:
    """The ship sunk at `cell`, if it is the same in whatever order the hits came."""
    joined = [cell]
    for row, column in joined:
        around = (
            Cell(row - 1, column),
            Cell(row + 1, column),
            Cell(row, column - 1),
            Cell(row, column + 1),
        )
        joined += [other for other in around if other in hits and other not in joined]
    ship = Ship(min(joined), max(joined))
    is_straight = ship.length == len(joined) == len(ship.cells)
    if rules.touching:
        # Without a length, a list of shots couldn't say that all these cells were one ship.
        is_straight &= rules.shows_length or len(joined) == 1
        sums = 1  # a bit for each length that shorter ships add up to
        for length in rules.fleet:
            sums |= sums << length if length < len(joined) else 0
        is_straight &= not sums >> len(joined) & 1 and all(hits[each] == "sunk" for each in joined)
    if not is_straight:
        raise InputError(
            f"the grid doesn't show which cells were the ship sunk at {cell}, as it has no "
            "order of shots. List the shots in order instead: F6 hit, F7 sunk."
        )
    return ship
