"""A board for a notebook."""

import html

from simbattle.game.cells import COLUMN_LETTERS, HIT, OPEN, SUNK
from simbattle.game.view import View

_CELL = "width:1.9em;height:1.9em;padding:0;text-align:center;"
# Each has an ink of its own, so that it reads on a light or a dark page.
_PAINTS = {OPEN: "#DCEAF5;color:#8A9BA8", HIT: "#E69F00;color:#000", SUNK: "#D55E00;color:#000"}
_WATER = "#7FB2D9;color:#000"


def board_html(view: View, title: str) -> str:
    last = view.history[-1].cell if view.history else None
    letters = ["", *COLUMN_LETTERS[: view.width]]
    rows = ["".join(f'<th style="{_CELL}">{letter}</th>' for letter in letters)]
    for row, marks in enumerate(view.board):
        cells = (_cell(mark, (row, column) == last) for column, mark in enumerate(marks))
        rows.append(f'<th style="{_CELL}">{row + 1}</th>{"".join(cells)}')
    table = "".join(f"<tr>{row}</tr>" for row in rows)
    key = "<br>".join(map(html.escape, view.key_lines()))
    return (
        f"<div><p><b>{html.escape(title)}</b></p>"
        f'<table style="border-collapse:collapse;width:auto">{table}</table><p>{key}</p></div>'
    )


def _cell(mark: str, is_last: bool) -> str:
    style = f"{_CELL}border:1px solid #FFF;background:{_PAINTS.get(mark, _WATER)}"
    if is_last:
        style += ";outline:2px solid #E0218A;outline-offset:-2px"
    return f'<td style="{style}">{mark}</td>'
