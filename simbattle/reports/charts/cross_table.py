"""A cross-table: the share of matches that each side wins against each other."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from simbattle.reports.charts.boards import draw_scale, draw_squares
from simbattle.reports.charts.chart import Chart, Record
from simbattle.reports.charts.options import Name, Phrase
from simbattle.reports.charts.texts import shortened, text_inches
from simbattle.stats import Estimate

if TYPE_CHECKING:
    from simbattle.reports.charts.canvas import Canvas

_MOST_NAMED = 8  # columns; more have only the rows' numbers
_LONGEST_NAME = 40
_WIDEST_HEADINGS, _MARGINS = 8.0, 2.4  # inches
_ROOM_FOR_DECIMALS, _ROOM_FOR_FIGURES = 0.48, 0.24  # inches across a cell
_LOSING, _WINNING = "#C8501E", "#1F6FB8"


@dataclass(frozen=True)
class CrossTable(Chart):
    names: list[str]
    """Best first."""
    shares: list[list[Estimate | None]]
    """The row's against the column's. That of a side against itself is only in the data."""
    columns: tuple[str, str, str]
    """The names in the data of the row, the column and the share."""
    x_label: str
    y_label: str = ""
    totals: tuple[float, ...] = ()

    def summary(self) -> list[Phrase]:
        pairs = zip(self.names, self.totals, strict=False)
        return [(Name(name), f": {total:.0%}") for name, total in pairs]

    def data(self) -> list[Record]:
        keys = *self.columns, f"{self.columns[2]}_low", f"{self.columns[2]}_high"
        return [
            dict(zip(keys, (name, other, *share), strict=True))
            for name, shares in zip(self.names, self.shares, strict=True)
            for other, share in zip(self.names, shares, strict=True)
            if share
        ]

    @property
    def _drawn(self) -> list[list[Estimate | None]]:
        return [
            [
                None if row == column and self.names[1:] else share
                for column, share in enumerate(each)
            ]
            for row, each in enumerate(self.shares)
        ]

    def with_precision(self) -> "CrossTable":
        """Its caption ends by saying how sure the cells are."""
        ends = (
            end - each.value for row in self._drawn for each in row if each for end in each.ci95
        )
        points = math.ceil(1000 * max(map(abs, ends))) / 10
        return replace(
            self,
            caption=(
                self.caption,
                f" Cells are in per cent, with 95% intervals within {points:g} points.",
            ),
        )

    def _labels(self, width: int = _LONGEST_NAME) -> list[str]:
        return [shortened(self.options.worded(Name(name)), width) for name in self.names]

    def size(self) -> tuple[float, float]:
        count, label = len(self.names), text_inches(self._labels())
        width, height = (0.6, 0.42) if count <= _MOST_NAMED else (0.32, 0.26)
        if count <= _MOST_NAMED and count * label <= _WIDEST_HEADINGS:
            width = max(label, 0.7)
        return max(count * width + label + _MARGINS, 6.5), max(count * height, 1.8) + 0.9

    def draw(self, canvas: "Canvas") -> None:
        from matplotlib.colors import LinearSegmentedColormap

        [axes], places, theme = canvas.panels(), range(len(self.names)), canvas.theme
        rows = self._labels(min(_LONGEST_NAME, max(int(5 * canvas.inches) - 12, 12)))
        cell = (canvas.inches - text_inches(rows) - _MARGINS) / len(places) + 1e-6
        font_size, digits = ("medium", 1) if cell >= _ROOM_FOR_DECIMALS else ("small", 0)
        shares = [[share and share.value for share in row] for row in self._drawn]
        texts = [["" if s is None else f"{100 * s:.{digits}f}" for s in row] for row in shares]
        colours = LinearSegmentedColormap.from_list("", [_LOSING, theme.tint(0.06), _WINNING])
        shown = texts if cell >= _ROOM_FOR_FIGURES else None
        mesh = draw_squares(axes, shares, shown, theme, 1, font_size, colours)
        columns = rows
        if text_inches(rows) > cell:
            columns = [str(place + 1) for place in places]
            rows = [f"{label} ({number})" for label, number in zip(rows, columns, strict=True)]
        axes.set_xticks(places, columns, fontsize=font_size)
        canvas.label_rows(axes, rows, [f"{total:.1%}" for total in self.totals], places)
        axes.set(xlabel=self.x_label, ylabel=self.y_label, aspect="auto", facecolor=theme.paper)
        axes.xaxis.set_label_position("top")
        draw_scale(canvas, mesh, [axes], "won by the row").set_ticks([0, 0.25, 0.5, 0.75, 1])
