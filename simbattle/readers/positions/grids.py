"""A position drawn as a grid, which gives no order of shots."""

import re
from collections.abc import Mapping

from simbattle.errors import InputError, counted
from simbattle.game.cells import HIT, MISS, OPENED, SUNK, Cell, Ship
from simbattle.game.rules import Rules
from simbattle.game.view import Shot
from simbattle.readers.drawings import (
    Block,
    Marks,
    blocks,
    is_drawn,
    marks_of,
    sample,
    without_blank_rows,
)
from simbattle.readers.lines import LineError, without_comment

_UNTOUCHED = (".", "·", "-", "_", "?", "", "~", "0")  # the first that a grid has
_MEANINGS = {
    mark: meaning
    for meaning, marks in {
        "miss": (MISS.upper(), OPENED, "M", "•"),
        "hit": (HIT.upper(), "H"),
        "sunk": (SUNK, "S"),
    }.items()
    for mark in marks
}
_LISTED_SHOT = re.compile(r"[0-9]\W*(hit|miss|sunk|water)\b|\b[a-z][0-9]{1,2}\b", re.IGNORECASE)
_LEGEND = (
    "Draw . where no shot fell, o or m for a miss, x or h for a hit and # or s for a sunk ship."
)


def parse_marks(value: object) -> dict[str, str]:
    """From `x=miss,h=hit`, or a dict of the same."""
    if isinstance(value, Mapping):
        value = ",".join(f"{mark}={meaning}" for mark, meaning in value.items())
    marks: dict[str, str] = {}
    for part in () if value is None else str(value).split(","):
        found = re.fullmatch(r"(?i)(.*)=\s*(open|miss|hit|sunk)\s*", part)
        if not found or (mark := found[1].strip().upper()) in marks:
            raise InputError(
                "`marks` gives each mark one meaning, open, miss, hit or sunk, as in "
                f'"x=miss,h=hit"; not {part[:40]!r}.'
            )
        marks[mark] = found[2].lower()
    return marks


def is_grid(text: str, rules: Rules, given: dict[str, str]) -> bool:
    """Whether about half of a board's rows are there."""
    known = {*_UNTOUCHED, *_MEANINGS, *"12345678", *given}
    lines = (marks_of(line, rules.width) for line in sample(text) if not _LISTED_SHOT.search(line))
    return 2 * sum(is_drawn(marks, rules, alike=known) for marks in lines) >= rules.height


def _check_title(number: int, title: str) -> None:
    if _LISTED_SHOT.search(without_comment(title)):
        raise LineError(number, "this looks like a shot, but the position is a grid. Draw it.")


def drawn_shots(text: str, rules: Rules, given: dict[str, str]) -> list[Shot]:
    """Water, then each sunk ship from end to end, then the other hits."""
    found = list(blocks(text, rules, _check_title))
    if len(found) != 1:
        raise InputError(f"a position is one grid, not {len(found)}. {_LEGEND}")
    results = _results(found[0], rules, given)
    shots = [
        Shot(cell, "miss", int(result) if result.isdigit() else None)
        for cell, result in results.items()
        if result not in ("hit", "sunk")
    ]
    hits = {cell: result for cell, result in results.items() if result in ("hit", "sunk")}
    while sunk := [cell for cell, result in hits.items() if result == "sunk"]:
        ship = _sunk_ship(sunk[0], hits, rules)
        shots += [Shot(cell, "hit") for cell in ship.cells[:-1]]
        length = ship.length if rules.shows_length else None
        shots.append(Shot(ship.last, "sunk", None, length, ship if rules.shows_outline else None))
        hits = {cell: result for cell, result in hits.items() if cell not in ship.cells}
    return shots + [Shot(cell, "hit") for cell in hits]


def _results(block: Block, rules: Rules, given: dict[str, str]) -> dict[Cell, str]:
    """What each cell that was shot or opened showed: `miss`, a number, `hit` or `sunk`."""
    present = {mark for row in block.rows if any(row) for mark in row[: rules.width]}
    usual = present - given.keys()
    for one, other in ("XH", "OM", "S#"):
        if {one, other} <= usual:
            meaning, rival = _MEANINGS[one], {"X": "miss", "O": "open", "S": "hit"}[one]
            raise InputError(
                f"the grid has both {one} and {other}, so {one} could mean {meaning} or {rival}. "
                f'Say which with `marks="{one.lower()}={rival},{other.lower()}={meaning}"`, or '
                f"with {one.lower()}={meaning}."
            )
    opens = [mark for mark in given if given[mark] == "open" and mark in present]
    untouched = next((mark for mark in (*opens, *_UNTOUCHED) if mark in {*opens, *usual}), None)
    meanings = _MEANINGS | {untouched or "": "open"}
    meanings |= {digit: digit for digit in "012345678" if rules.shows_numbers} | given
    rows = _rows(block if untouched == "" else without_blank_rows(block), rules.height)
    results = {}
    for row, (number, line) in enumerate(rows):
        if any(line[rules.width :]) or (len(line) < rules.width and untouched != ""):
            raise LineError(
                number, f"this row has {counted(len(line), 'cell')}, not {rules.width}."
            )
        for column, mark in enumerate(line[: rules.width]):
            if mark not in meanings:
                hint = f'Or say what it means, as in `marks="{mark[:20].lower()}=sunk"`.'
                raise LineError(number, f"{mark[:20]!r} is no mark of a position. {_LEGEND} {hint}")
            if meanings[mark] != "open":
                results[Cell(row, column)] = meanings[mark]
    return results


def _rows(block: Block, height: int) -> list[tuple[int, Marks]]:
    """Blank rows are left out only where that can move no shot."""
    lines = list(zip(block.numbers, block.rows, strict=True))
    if sum(map(bool, block.rows)) >= height:  # empty lines are gaps, as every row has separators
        lines = [(number, row) for number, row in lines if row]
    filled = [any(row) for _, row in lines]
    has_gap = len(lines) > height and filled != sorted(filled, reverse=True)
    if len(lines) < height or any(filled[height:]) or has_gap:
        reason = f"this grid has {counted(len(lines), 'row')}, but the board has {height}."
        raise LineError(lines[0][0], reason)
    return lines[:height]


def _sunk_ship(cell: Cell, hits: dict[Cell, str], rules: Rules) -> Ship:
    """The ship sunk at `cell`, if it is the same in whatever order the hits came."""
    joined = [cell]
    for row, column in joined:
        around = [other for other in hits if abs(other.row - row) + abs(other.column - column) == 1]
        joined += [other for other in around if other not in joined]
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
