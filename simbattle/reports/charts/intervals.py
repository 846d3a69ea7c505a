"""Charts of estimates with their intervals, one to a row: means, differences and claims."""

import math
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import TYPE_CHECKING, Any

from simbattle.reports.charts.chart import Chart, Record
from simbattle.reports.charts.options import Phrase
from simbattle.reports.charts.texts import text_inches
from simbattle.stats import Estimate

if TYPE_CHECKING:
    from simbattle.reports.charts.canvas import Canvas

_LABEL_WIDTH = 52
_VERDICTS = {  # the marker, whether it is filled, and any colour but the ink's
    "established": ("o", True, None),
    "not established": ("o", False, None),
    "equivalent": ("s", False, None),
    "place settled": ("o", True, None),
    "place not settled": ("o", False, None),
    "pass": ("o", True, None),
    "inconclusive": ("o", False, None),
    "gap": ("D", False, None),
    "fail": ("X", True, "#E5484D"),
}


@dataclass(frozen=True)
class IntervalRow:
    label: Phrase
    of: Record
    """What it is of, as the first columns of its data."""
    estimate: Estimate
    note: str
    name: str = ""
    """The strategy, where it decides the pen."""
    verdict: str = ""
    """Else this does, and the key explains it."""
    tolerance: float | None = None
    """Drawn as a bar around zero."""
    heading: Phrase = ""
    """Rows that follow one another under one heading are a group."""
    start: float | None = None
    """The usual value, from which a line leads to this one."""
    is_luck_out: bool = False


@dataclass(frozen=True)
class Intervals(Chart):
    rows: list[IntervalRow]
    column: str
    """The estimates' name in the data."""
    x_label: str
    around_zero: bool = False
    undrawn: tuple[IntervalRow, ...] = ()
    """Rows that are only in the data."""

    @property
    def series(self) -> list[str]:
        return [row.name for row in self.rows if row.name]

    def summary(self) -> list[Phrase]:
        return [(r.heading, (", " if r.heading else ""), r.label, f": {r.note}") for r in self.rows]

    def data(self) -> list[Record]:
        columns = self.column, f"{self.column}_low", f"{self.column}_high"
        return [
            row.of
            | {k: None if math.isnan(x) else x for k, x in zip(columns, row.estimate, strict=True)}
            | ({} if row.tolerance is None else {"tolerance": row.tolerance})
            | ({} if row.start is None else {"usual": row.start})
            for row in (*self.rows, *self.undrawn)
        ]

    def _lines(self, width: int = _LABEL_WIDTH) -> list[tuple[str, IntervalRow | None]]:
        """From the top: the rows' labels, and the headings, which have no row."""
        lines: list[tuple[str, IntervalRow | None]] = []
        for heading, rows in groupby(self.rows, lambda row: row.heading):
            lines += [(self.text(heading, width), None)] if heading else []
            lines += [(self.text(row.label, width), row) for row in rows]
        return lines

    def _key(self) -> list[str]:
        """None, where every point is the usual one."""
        used = [name for name in _VERDICTS if any(row.verdict == name for row in self.rows)]
        return [] if used in (["established"], ["place settled"]) else used

    def size(self) -> tuple[float, float]:
        labels = [label for label, _ in self._lines()]
        width = 4.6 + text_inches(labels) + text_inches(row.note for row in self.rows)
        key_height = 0.3 if self._key() else 0
        return max(width, 7), 1 + key_height + sum(map(_height, labels))

    def draw(self, canvas: "Canvas") -> None:
        from matplotlib.lines import Line2D
        from matplotlib.patches import Patch

        [axes], theme = canvas.panels(), canvas.theme
        lines = self._lines(min(_LABEL_WIDTH, max(int(6 * canvas.inches) - 10, 24)))
        axes.use_sticky_edges = False
        heights = [_height(label) / _height("") for label, _ in lines]
        places = [
            end - (own + 1) / 2 for end, own in zip(accumulate(heights), heights, strict=True)
        ]
        for place, (_, row) in zip(places, lines, strict=True):
            if row is None:
                continue
            point = _point(canvas, row.name, row.verdict)
            if row.tolerance is None:
                axes.axhline(place, color=theme.rule, linewidth=0.8, zorder=0.8)
            else:
                axes.barh(place, 2 * row.tolerance, 0.62, -row.tolerance, color=theme.tint(0.16))
            if row.start is not None:
                line: dict[str, Any] = {"color": point["color"], "alpha": 0.45, "linewidth": 4}
                axes.plot([row.start, row.estimate.value], [place] * 2, **line)
            axes.plot(row.estimate.ci95, [place] * 2, color=point["color"], marker="|")
            axes.plot(row.estimate.value, place, **point)
        if self.around_zero:
            axes.axvline(0, color=theme.faint_ink, linewidth=1, zorder=1.5)
        has_bars = any(row.tolerance is not None for row in self.rows)
        axes.grid(False)
        axes.grid(not has_bars, axis="x")
        axes.set(xlabel=self.x_label, ylim=(sum(heights) - 0.4, -0.6))
        canvas.label_rows(
            axes,
            [label for label, _ in lines],
            [row.note if row else "" for _, row in lines],
            places,
        )
        for label, (_, row) in zip(axes.get_yticklabels(), lines, strict=True):
            label.set_fontweight("normal" if row else "bold")
        if key := self._key():
            handles: list[Any] = [Line2D([], [], **_point(canvas, "", name)) for name in key]
            handles += [Patch(color=theme.tint(0.16))] if has_bars else []
            canvas.legend(axes, handles, key + (["tolerance"] if has_bars else []), below=True)
        canvas.fit_axis(axes, "x")


def _height(label: str) -> float:
    """Of its row, in inches."""
    return 0.29 + 0.17 * label.count("\n")


def _point(canvas: "Canvas", name: str, verdict: str) -> dict[str, Any]:
    pen = canvas.pens.get(name)
    marker, filled, colour = (pen.marker, True, pen.colour) if pen else _VERDICTS[verdict]
    colour = colour or canvas.theme.ink
    face = colour if filled else canvas.theme.paper
    return {"marker": marker, "color": colour, "markerfacecolor": face, "linestyle": "none"}
