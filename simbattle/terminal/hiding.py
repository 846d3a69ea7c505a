"""The hardest fleets, drawn in the terminal."""

from itertools import islice

from rich.text import Text

from simbattle.analysis.hardest import Hardest
from simbattle.engine.game import RefereedGame
from simbattle.reports.subjects.hiding import ship_letters
from simbattle.terminal.board import board_lines, new_console, side_by_side


def print_fleets(hardest: Hardest) -> None:
    """The first two; the others are mostly variations."""
    console, rules = new_console(), hardest.usual.run.rules
    boards = [
        [
            Text(f"   {shots.text()} shots", "bold"),
            *board_lines(console, RefereedGame(rules, layout).view, overlay=ship_letters(layout)),
        ]
        for layout, shots, _ in islice(hardest.found.finalists, 2)
    ]
    console.print()
    console.print(side_by_side(console, *boards) if boards[1:] else Text("\n").join(boards[0]))
