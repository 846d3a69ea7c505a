"""A position's odds, drawn in the terminal."""

from rich.text import Text

from simbattle.analysis.position import Position
from simbattle.game.cells import Cell
from simbattle.reports.subjects.odds import best_shot, cell_texts, legend, marks, notes
from simbattle.terminal.board import grid_lines, heat_style, new_console


def print_odds(position: Position) -> None:
    shot, chances, best = marks(position), position.odds.chances, position.odds.best

    def drawn(cell: Cell, text: str) -> Text:
        shown = f"{text:>5}" if text[-1] in "])" else f"{text:>4} "
        if cell in shot or best is None or chances[cell] == 0:
            return Text(shown, "bold" if cell in shot else "dim")
        return Text(shown, heat_style(chances[cell] / chances[best]))

    console = new_console()
    cells = [
        [drawn(Cell(row, column), text) for column, text in enumerate(texts)]
        for row, texts in enumerate(cell_texts(position))
    ]
    console.print(Text("\n").join(grid_lines(cells)))
    console.print(f"Chances are in per cent.\n{legend(position)}\n")
    for line in [best_shot(position), *notes(position)]:
        console.print(line, soft_wrap=False, width=80)
