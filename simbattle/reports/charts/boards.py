"""Charts of coloured squares: heat maps of a board, and the matrix of match odds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from simbattle.game.cells import COLUMN_LETTERS
from simbattle.reports.charts.chart import Chart, Record
from simbattle.reports.charts.options import Name, Phrase
from simbattle.reports.charts.texts import text_inches
from simbattle.stats import Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from simbattle.reports.charts.canvas import Canvas
    from simbattle.reports.charts.styles import Theme

Grid = Sequence[Sequence[Any]]
_LOSING, _WINNING = "#C8501E", "#1F6FB8"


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

    @property
    def _shape(self) -> tuple[int, int]:
        boards = len(self.boards)
        columns = {4: 2, 7: 4, 8: 4}.get(boards, min(boards, 3))
        return -(-boards // columns), columns

    def size(self) -> tuple[float, float]:
        height, width = np.max([np.shape(board.shares) for board in self.boards], axis=0)
        cell = 0.42 if any(board.texts for board in self.boards) else 0.23
        rows, columns = self._shape
        return (
            max(columns * (max(width * cell, 2) + 0.5) + 1.2, 5.5),
            rows * (max(height * cell, 2) + 0.8),
        )

    def draw(self, canvas: "Canvas") -> None:
        panels = canvas.panels(*self._shape)
        top = max(share or 0 for board in self.boards for row in board.shares for share in row)
        for axes, board in zip(panels, self.boards, strict=False):
            mesh = draw_squares(axes, board.shares, board.texts, canvas.theme, top or 1)
            label_board(axes)
            axes.set_title(self.text(board.title, 30))
        for unused in panels[len(self.boards) :]:
            unused.set_visible(False)
        if self.scale_label:
            draw_scale(canvas, mesh, panels, self.scale_label)


@dataclass(frozen=True)
class MatchMatrix(Chart):
    names: list[str]
    chances: list[list[Estimate]]
    """That the row's strategy wins when it starts against the column's."""

    def summary(self) -> list[Phrase]:
        return [Name(name) for name in self.names]

    def data(self) -> list[Record]:
        return [
            {"first": first, "second": second, "win": win, "win_low": low, "win_high": high}
            for first, chances in zip(self.names, self.chances, strict=True)
            for second, (win, low, high) in zip(self.names, chances, strict=True)
        ]

    @property
    def _labels(self) -> list[str]:
        return [self.text(Name(name), 26, lines=4) for name in self.names]

    @property
    def _slanted(self) -> bool:
        return len(self.names) * text_inches(self._labels) > 6

    def size(self) -> tuple[float, float]:
        label, count = text_inches(self._labels), len(self.names)
        side = count * (0.75 if self._slanted else max(0.9, label))
        return max(side + label + 2, 7), max(count * 0.55, 1.8) + 1 + 0.5 * label * self._slanted

    def draw(self, canvas: "Canvas") -> None:
        [axes], places = canvas.panels(), range(len(self.names))
        shares = [[chance.value for chance in row] for row in self.chances]
        texts = [[f"{share:.1%}" for share in row] for row in shares]
        sides = losing_to_winning(canvas.theme)
        mesh = draw_squares(axes, shares, texts, canvas.theme, 1, "medium", sides)
        slant: dict[str, Any] = {"rotation": 30, "ha": "left", "rotation_mode": "anchor"}
        axes.set_xticks(places, self._labels, **slant if self._slanted else {})
        axes.set_yticks(places, self._labels)
        axes.set(xlabel="goes second", ylabel="starts", aspect="auto")
        axes.xaxis.set_label_position("top")
        draw_scale(canvas, mesh, [axes], "the starter wins").set_ticks([0, 0.25, 0.5, 0.75, 1])


def losing_to_winning(theme: "Theme") -> Any:
    from matplotlib.colors import LinearSegmentedColormap

    return LinearSegmentedColormap.from_list("", [_LOSING, theme.tint(0.06), _WINNING])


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
    scale = canvas.figure.colorbar(
        mesh, ax=panels, format=canvas.percent_ticks(), shrink=0.8, aspect=25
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
