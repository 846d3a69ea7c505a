"""A board in play, for `odds` and `replay`; and a game as an animated GIF."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from PIL import Image

from simbattle.game.cells import HIT, MISS, OPEN, OPENED, SUNK, Cell, Layout
from simbattle.reports.charts.boards import Grid, draw_scale, draw_squares, label_board
from simbattle.reports.charts.canvas import Canvas
from simbattle.reports.charts.chart import Chart, Record
from simbattle.reports.charts.figures import figure_of, render
from simbattle.reports.charts.options import ChartOptions
from simbattle.reports.charts.styles import Theme

NUMBER = "number"
"""Stands in a key for the digits that water shows."""
_MEANINGS = {MISS: "miss", NUMBER: "clue", OPENED: "opened water", HIT: "hit", SUNK: "sunk"}
_FILLS = {HIT: "#E69F00", SUNK: "#D55E00"}
_POINTER = "#E0218A"
_CELL_INCHES, _LEAST_BOARD_INCHES = 0.43, 3.6
_GIF_DPI, _LAST_FRAME_MS = 90, 2500


@dataclass(frozen=True)
class BoardInPlay(Chart):
    marks: Sequence[str]
    """A string of them for each row."""
    key: frozenset[str]
    """The marks to explain. An animation's key doesn't change."""
    heat: Grid | None = None
    scale_label: str = ""
    """Without one there is no colour bar."""
    texts: Grid | None = None
    """For the open cells."""
    top: float = 1
    pointer: tuple[Cell | None, str] = (None, "")
    """A cell to pick out, and what it is."""
    layout: Layout = ()
    order: dict[Cell, int] = field(default_factory=dict)
    """When each cell was shot, which tells a whole game in one picture."""

    def data(self) -> list[Record]:
        return [
            {"row": row, "column": column, "mark": mark}
            | ({"chance": self.heat[row][column]} if self.heat else {})
            for row, marks in enumerate(self.marks)
            for column, mark in enumerate(marks)
        ]

    def size(self) -> tuple[float, float]:
        rows, columns = len(self.marks), len(self.marks[0])
        cell = max(_CELL_INCHES, _LEAST_BOARD_INCHES / max(rows, columns))
        return max(cell * columns + 0.7 + (0.9 if self.scale_label else 0), 5.2), cell * rows + 1.05

    def draw(self, canvas: Canvas) -> None:
        [axes], theme = canvas.panels(), canvas.theme
        shares = self._where_open(self.heat, None)
        mesh = draw_squares(axes, shares, self._where_open(self.texts, ""), theme, self.top)
        label_board(axes)
        axes.set_autoscale_on(False)
        for row, marks in enumerate(self.marks):
            for column, mark in enumerate(marks):
                self._draw_cell(axes, Cell(row, column), mark, theme)
        for first, last in self.layout:
            _outline(axes, first, last, 0.46, edgecolor=theme.paper, linewidth=2.6)
            _outline(axes, first, last, 0.46, edgecolor=theme.ink, linewidth=1.4)
        if cell := self.pointer[0]:
            _outline(axes, cell, cell, 0.5, edgecolor=_POINTER, linewidth=2.6, clip_on=False)
        if self.scale_label:
            draw_scale(canvas, mesh, [axes], self.scale_label)
        if key := self._key(theme):
            canvas.legend(axes, list(key.values()), list(key), below=True)

    def _where_open(self, grid: Grid | None, elsewhere: Any) -> Grid:
        return [
            [grid[r][c] if grid and mark == OPEN else elsewhere for c, mark in enumerate(marks)]
            for r, marks in enumerate(self.marks)
        ]

    def _draw_cell(self, axes: Axes, cell: Cell, mark: str, theme: Theme) -> None:
        row, column = map(float, cell)
        if mark in _FILLS:
            _outline(axes, cell, cell, 0.48, fill=True, facecolor=_FILLS[mark], lw=0, zorder=1.5)
        if cell in self.order:  # small and in a corner, where no clue could be
            ink = "black" if mark in _FILLS else theme.faint_ink
            corner = column - 0.41, row - 0.39
            axes.text(*corner, str(self.order[cell]), va="top", color=ink, fontsize="x-small")
        if self.order:
            row, column = row + 0.15, column + 0.14
        if mark != OPEN:
            axes.plot(column, row, **_symbol(NUMBER if mark.isdigit() else mark, theme))
        if mark.isdigit():
            centred: dict[str, Any] = {"ha": "center", "va": "center_baseline"}
            axes.text(column, row, mark, fontsize="small", fontweight="bold", **centred)

    def _key(self, theme: Theme) -> dict[str, Any]:
        key: dict[str, Any] = {}
        used = {NUMBER if mark.isdigit() else mark for mark in self.key}
        for mark in (mark for mark in _MEANINGS if mark in used):
            symbol = Line2D([], [], **_symbol(mark, theme))
            square = Line2D([], [], ls="", marker="s", markersize=12, color=_FILLS.get(mark))
            key[_MEANINGS[mark]] = (square, symbol) if mark in _FILLS else symbol
        if self.layout:
            key["ship"] = Patch(fill=False, edgecolor=theme.ink, linewidth=1.4)
        if name := self.pointer[1]:
            frame: dict[str, Any] = {"mfc": "none", "mec": _POINTER, "mew": 2.2, "markersize": 11}
            key[name] = Line2D([], [], ls="", marker="s", **frame)
        return key


def _symbol(mark: str, theme: Theme) -> dict[str, Any]:
    symbols: dict[str, dict[str, Any]] = {
        MISS: {"marker": "o", "markersize": 4, "color": theme.ink},
        OPENED: {"marker": "_", "markersize": 6, "color": theme.faint_ink},
        NUMBER: {"marker": "o", "markersize": 13, "color": theme.faint_ink, "mfc": theme.paper},
        HIT: {"marker": "x", "markersize": 7, "color": "black", "mew": 1.2},
        SUNK: {"marker": "X", "markersize": 9, "color": "black", "mew": 0},
    }
    return symbols[mark] | {"linestyle": "none"}


def _outline(axes: Axes, first: Cell, last: Cell, reach: float, **options: Any) -> None:
    sides = last.column - first.column + 2 * reach, last.row - first.row + 2 * reach
    corner = first.column - reach, first.row - reach
    options = {"fill": False, "zorder": 2.5} | options
    axes.add_patch(Rectangle(corner, *sides, **options))


def animation(moments: Sequence[Chart], options: ChartOptions, seconds_per_shot: float) -> bytes:
    wordiest = max(moments, key=lambda moment: len(options.worded(moment.title)))
    size = figure_of(wordiest, options).get_size_inches().tolist()
    options = replace(options, size=size, dpi=options.dpi or _GIF_DPI)
    frames = [
        Image.open(io.BytesIO(render(moment, "png", options))).convert("RGB").quantize(128)
        for moment in moments
    ]
    durations = [max(round(seconds_per_shot * 1000), 20)] * (len(frames) - 1) + [_LAST_FRAME_MS]
    output = io.BytesIO()
    frames[0].save(
        output, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0
    )
    return output.getvalue()
