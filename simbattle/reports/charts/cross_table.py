"""A tournament's cross-table: each entrant's score against each other."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from simbattle.reports.charts.boards import draw_scale, draw_squares, losing_to_winning
from simbattle.reports.charts.chart import Chart, Record
from simbattle.reports.charts.options import Name, Phrase
from simbattle.reports.charts.texts import printable, text_inches
from simbattle.stats import Estimate

if TYPE_CHECKING:
    from simbattle.reports.charts.canvas import Canvas

_MOST_NAMED = 8  # columns; more have only the rows' numbers
_LONGEST_NAME = 28


@dataclass(frozen=True)
class CrossTable(Chart):
    names: list[str]
    """Best first."""
    scores: list[list[Estimate | None]]
    """The row's against the column's."""
    totals: list[float]

    def summary(self) -> list[Phrase]:
        pairs = zip(self.names, self.totals, strict=True)
        return [(Name(name), f": {total:.0%}") for name, total in pairs]

    def data(self) -> list[Record]:
        return [
            {"strategy": name, "against": other}
            | dict(zip(("score", "score_low", "score_high"), score, strict=True))
            for name, scores in zip(self.names, self.scores, strict=True)
            for other, score in zip(self.names, scores, strict=True)
            if score
        ]

    @property
    def _labels(self) -> list[str]:
        """On one line each, and cut in the middle, since long names often differ at the end."""
        labels = []
        for name in self.names:
            whole, half = printable(self.options.worded(Name(name))), _LONGEST_NAME // 2
            labels.append(f"{whole[:half]}…{whole[-half:]}" if whole[_LONGEST_NAME:] else whole)
        return labels

    @property
    def _has_named_columns(self) -> bool:
        return len(self.names) <= _MOST_NAMED and text_inches(self._labels) <= 1.1

    def size(self) -> tuple[float, float]:
        count, label = len(self.names), text_inches(self._labels)
        width, height = (0.55, 0.42) if count <= _MOST_NAMED else (0.3, 0.26)
        if self._has_named_columns:
            width = max(label, 0.7)
        return max(count * width + label + 2.2, 6.5), max(count * height, 1.8) + 0.9

    def draw(self, canvas: "Canvas") -> None:
        [axes], places = canvas.panels(), range(len(self.names))
        shares = [[score and score.value for score in row] for row in self.scores]
        texts = [[f"{100 * score.value:.0f}" if score else "" for score in r] for r in self.scores]
        font_size = "medium" if len(places) <= _MOST_NAMED else "small"
        colours = losing_to_winning(canvas.theme)
        mesh = draw_squares(axes, shares, texts, canvas.theme, 1, font_size, colours)
        rows = self._labels
        columns = rows if self._has_named_columns else [str(place + 1) for place in places]
        if not self._has_named_columns:
            rows = [f"{label} ({number})" for label, number in zip(rows, columns, strict=True)]
        axes.set_xticks(places, columns, fontsize=font_size)
        canvas.label_rows(axes, rows, [f"{total:.1%}" for total in self.totals])
        axes.set(xlabel="against", aspect="auto", facecolor=canvas.theme.paper)
        axes.xaxis.set_label_position("top")
        draw_scale(canvas, mesh, [axes], "the row's score").set_ticks([0, 0.25, 0.5, 0.75, 1])
