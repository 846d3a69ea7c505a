"""Charts of coloured squares: heat maps of a board."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from simbattle.game.cells import COLUMN_LETTERS
from simbattle.reports.charts.chart import Chart, Record, grid_for
from simbattle.reports.charts.options import Phrase

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from simbattle.reports.charts.canvas import Canvas
    from simbattle.reports.charts.styles import Theme

Grid = Sequence[Sequence[Any]]


@dataclass(frozen=True)
class Board:
    title: Phrase
    shares: Grid
    """From 0 to 1; None leaves a cell uncoloured."""
    texts: Grid | None = None
    of: Record = field(default_factory=dict)
    """What it is of, as the first columns of its data."""


@dataclass(frozen=True)
class Boards(Chart):
    """Heat maps on one colour scale."""

    boards: list[Board]
    scale_label: str

    def summary(self) -> list[Phrase]:
        return [board.title for board in self.boards]

    def data(self) -> list[Record]:
        return [
            board.of | {"row": row, "column": column, "share": share}
            for board in self.boards
            for row, shares in enumerate(board.shares)
            for column, share in enumerate(shares)
        ]

    def size(self) -> tuple[float, float]:
        height, width = np.max([np.shape(board.shares) for board in self.boards], axis=0)
        cell = (
            0.36
            if any(board.texts for board in self.boards)
            else 0.23
            if len(self.boards) <= 9
            else 0.18
        )
        rows, columns = grid_for(len(self.boards))
        return (
            max(columns * (max(width * cell, 1.8) + 0.5) + 1.2, 5.5),
            rows * (max(height * cell, 1.8) + 0.8),
        )

    def draw(self, canvas: "Canvas") -> None:
        shape = grid_for(len(self.boards))
        panels = canvas.panels(*shape, count=len(self.boards))
        top = max(share or 0 for board in self.boards for row in board.shares for share in row)
        for axes, board in zip(panels, self.boards, strict=True):
            mesh = draw_squares(axes, board.shares, board.texts, canvas.theme, top or 1)
            label_board(axes)
            axes.set_title(self.text(board.title, int(11 * (canvas.inches - 1.2) / shape[1]) - 2))
        if self.scale_label:
            draw_scale(canvas, mesh, panels, self.scale_label)


def draw_squares(
    axes: "Axes",
    shares: Grid,
    texts: Grid | None,
    theme: "Theme",
    top: float,
    font_size: str = "small",
    colours: Any = None,
) -> Any:
    """Cell (row, column) is centred on y = row, x = column, with row 0 at the top."""
    values = np.ma.masked_invalid(np.array(shares, float))
    edges = [np.arange(length + 1) - 0.5 for length in values.shape[::-1]]
    options: dict[str, Any] = {"edgecolors": theme.paper, "linewidth": 0.8}
    axes.grid(False)
    mesh = axes.pcolormesh(*edges, values, cmap=colours or theme.heat, vmin=0, vmax=top, **options)
    for (row, column), text in np.ndenumerate(np.array(texts or [[]], str)):
        share = shares[row][column]
        ink = theme.ink if share is None else readable_on(mesh.to_rgba(share))
        axes.text(column, row, text, ha="center", va="center", color=ink, fontsize=font_size)
    axes.set(aspect="equal", facecolor=theme.rule, ylim=(edges[1][-1], -0.5))
    axes.xaxis.tick_top()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return mesh


def draw_scale(canvas: "Canvas", mesh: Any, panels: "list[Axes]", label: str) -> Any:
    shrink = min(0.8, 3.5 / canvas.figure.get_figheight())
    scale = canvas.figure.colorbar(
        mesh, ax=panels, format=canvas.percent_ticks(), shrink=shrink, aspect=25, pad=0.03
    )
    scale.set_label(label)
    scale.outline.set_visible(False)
    return scale


def label_board(axes: "Axes") -> None:
    width, height = round(axes.get_xlim()[1] + 0.5), round(axes.get_ylim()[0] + 0.5)
    axes.set_xticks(range(width), COLUMN_LETTERS[:width], fontsize="small")
    axes.set_yticks(range(height), [str(row + 1) for row in range(height)], fontsize="small")


def readable_on(background: Any) -> str:
    return "black" if np.dot(background[:3], (0.299, 0.587, 0.114)) > 0.52 else "white"
