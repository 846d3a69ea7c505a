"""Drawing boards with rich. Every mark differs in shape, so colour is never needed."""

import math
from collections.abc import Mapping, Sequence

from rich.console import Console
from rich.text import Text

from simbattle.errors import counted
from simbattle.game.cells import COLUMN_LETTERS, HIT, MISS, OPEN, OPENED, SUNK, Cell, Layout
from simbattle.game.rules import rule_text
from simbattle.game.view import View, marks_under

SHIP, MAY_LIE, MAY_NOT_LIE = "=", "+", "!"
CELL_WIDTH = ROW_NUMBER_WIDTH = 3
_STYLES = {
    OPEN: "dim",
    MISS: "cyan",
    OPENED: "dim cyan",
    HIT: "bold yellow",
    SUNK: "bold red",
    SHIP: "bold green",
    MAY_LIE: "bold green",
    MAY_NOT_LIE: "bold red",
}
_SHADES, _PLAIN_SHADES = "░▒▓█", ":+*@"
_HEAT_COLOURS = (17, 24, 31, 72, 149, 226)  # of the 256, from dark blue to yellow


def new_console() -> Console:
    """Users' text is never read as markup, and lines break only where we break them."""
    return Console(highlight=False, markup=False, emoji=False, soft_wrap=True)


def heat_style(share: float) -> str:
    """A background for a share from 0 to 1, with ink that can be read on it."""
    step = min(int(share * len(_HEAT_COLOURS)), len(_HEAT_COLOURS) - 1)
    return f"color({16 if step >= 3 else 231}) on color({_HEAT_COLOURS[step]})"


def grid_lines(cells: Sequence[Sequence[Text]]) -> list[Text]:
    """Cells of one width, under the columns' letters and beside the rows' numbers."""
    width = len(cells[0][0])
    letters = "".join(f"{letter} ".rjust(width) for letter in COLUMN_LETTERS[: len(cells[0])])
    rows = [Text.assemble((f"{number:2} ", "bold"), *row) for number, row in enumerate(cells, 1)]
    return [Text(f"   {letters}", "bold"), *rows]


def board_lines(
    console: Console,
    view: View,
    ships: Layout = (),
    heat: Sequence[Sequence[float]] | None = None,
    overlay: Mapping[Cell, str] | None = None,
    cursor: Cell | None = None,
) -> list[Text]:
    """`ships` show where they haven't been hit. The last shot is in brackets.

    `overlay` gives marks in place of the board's own.
    """
    ship_cells = {cell for ship in ships for cell in ship.cells}
    last = view.history[-1].cell if view.history else None

    def drawn(cell: Cell, mark: str) -> Text:
        mark = (overlay or {}).get(cell, mark)
        if mark == OPEN and heat is not None and (share := heat[cell.row][cell.column]) > 0:
            # The fullest shade is kept for the very top, which is where the bot fires.
            shade = _shades(console)[3 if share == 1 else math.ceil(share * 3) - 1]
            return Text(f"{shade * 2} ", f"color({_HEAT_COLOURS[1 + int(share * 4)]})")
        mark = SHIP if mark == OPEN and cell in ship_cells else mark
        return Text(f"[{mark}]" if cell == last else f" {mark} ", _STYLES.get(mark, "bold cyan"))

    def pointed(cell: Cell, mark: str) -> Text:
        text = drawn(cell, mark)
        return (
            Text(f">{text.plain[1]}<", f"{text.style} not dim reverse") if cell == cursor else text
        )

    return grid_lines(
        [
            [pointed(Cell(row, column), mark) for column, mark in enumerate(marks)]
            for row, marks in enumerate(view.board)
        ]
    )


def panel(title: str, board: list[Text], view: View) -> list[Text]:
    tally = f"   {counted(len(view.history), 'shot')}, {counted(int(view.hits.sum()), 'hit')}"
    heading = "Ships left" if view.rules.shows_sinkings else "Fleet"
    left = f"   {heading}: {rule_text(view.afloat) or 'none'}"
    return [Text(f"   {title}", "bold"), *board, Text(tally), Text(left)]


def side_by_side(console: Console, left: list[Text], right: list[Text]) -> Text:
    """One above the other, if the terminal is too narrow."""
    left_width, gap = max(map(len, left)), 4
    if left_width + gap + max(map(len, right)) > console.width:
        return Text("\n").join([*left, Text(), *right])
    return Text("\n").join(
        Text.assemble(one, " " * (left_width + gap - len(one)), other)
        for one, other in zip(left, right, strict=True)
    )


def legend(console: Console, view: View, ships: bool = False, heat: bool = False) -> str:
    keys = [f"{SHIP} ship"] if ships else []
    keys += [f"{mark} {word}" for mark, word in marks_under(view.rules).items() if mark != OPEN]
    lines = ["  ".join([*keys, "[ ] last shot"])]
    return "\n".join(lines + ([f"{_shades(console)} heat, from low to the top"] if heat else []))


def _shades(console: Console) -> str:
    return _SHADES if console.encoding.startswith("utf") else _PLAIN_SHADES
