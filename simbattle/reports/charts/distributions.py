"""Histograms of shots: on one axis where they can share it, and else a row for each."""

import statistics
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from simbattle.reports.charts.chart import Record
from simbattle.reports.charts.curves import Curve, Curves
from simbattle.reports.charts.options import Name
from simbattle.reports.charts.texts import text_inches

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from simbattle.reports.charts.canvas import Canvas

_MOST_OVERLAID = 3
_TALLEST_OVERLAID = 2.2  # times the lowest peak
_ROUND_WIDTHS = (1, 2, 5, 10)
_ROW_HEIGHT = 0.86
_EXACT = "random fire, exact"


def bin_width_for(spreads: list[tuple[float, int]]) -> int:
    """Scott's rule for the middle one of these standard deviations and numbers of games."""
    width = statistics.median(3.49 * sd / games ** (1 / 3) for sd, games in spreads)
    return min(_ROUND_WIDTHS, key=lambda each: abs(each - width))


@dataclass(frozen=True)
class Distributions(Curves):
    """Each curve has the share of games that end on each shot."""

    usual_width: int = 1
    games: dict[tuple[str, str], int] = field(default_factory=dict)
    """How many each curve is of, by its panel and its name."""
    exact: dict[tuple[str, str], Curve] = field(default_factory=dict)
    """What a curve would be after endless games, by its panel and its name."""

    def data(self) -> list[Record]:
        exact = {
            (*curve.of.values(), x): y
            for curve in self.exact.values()
            for x, y in zip(curve.x, curve.y, strict=True)
        }
        rows = []
        for row in super().data():
            rules, name, shots, share = row.values()
            rows.append(row | {"frequency": round(share * self.games[rules, name])})
            if exact:
                rows[-1]["exact"] = exact.get((rules, name, shots))
        return rows

    @property
    def _width(self) -> int:
        return self.options.bin_width or self.usual_width

    def _binned(self, curve: Curve) -> tuple[NDArray, NDArray]:
        """Shares and edges. Bins end on multiples of their width, as 96 to 100 does."""
        bins = (np.array(curve.x) - 1) // self._width
        shares = np.bincount(bins - bins[0], curve.y)
        return shares, (bins[0] + np.arange(len(shares) + 1)) * self._width + 0.5

    @property
    def _in_rows(self) -> bool:
        if self.options.y_limits or self.options.y_lines:  # these ask for one axis of shares
            return False
        panels = ([self._binned(c)[0].max() for c in curves] for curves in self.panels.values())
        return any(
            len(peaks) > _MOST_OVERLAID or max(peaks) > _TALLEST_OVERLAID * min(peaks)
            for peaks in panels
        )

    def _labels(self, curves: list[Curve], width: int = 30) -> list[str]:
        return [self.text(Name(curve.name), width) for curve in curves]

    def size(self) -> tuple[float, float]:
        if not self._in_rows:
            width, height = super().size()
            return max(width, 8.3) if self.exact else width, height
        height = 0.55 * len(self.curves) + 0.45 * len(self.panels) + 0.7
        return 7.6 + text_inches(self._labels(self.curves)), height

    def draw(self, canvas: "Canvas") -> None:
        rows, in_rows = canvas.panels(len(self.panels), sharex=True), self._in_rows
        bins = f", in bins of {self._width}" if self._width > 1 else ""
        rows[-1].set_xlabel(self.x.label + bins)
        for axes, rules in zip(rows, self.panels, strict=True):
            if len(self.panels) > 1:
                axes.set_title(self.text(Name(rules), 70))
            (self._draw_rows if in_rows else self._draw_overlaid)(canvas, axes, rules)
        for axes in rows:
            if in_rows:
                canvas.fit_axis(axes, "x")
            else:
                self._fit(canvas, axes)

    def _draw_overlaid(self, canvas: "Canvas", axes: "Axes", rules: str) -> None:
        entries = {}
        for curve in self.panels[rules]:
            entries[self._draw_shape(canvas, axes, curve, 0, 1)] = self._legend(curve)
            if exact := self.exact.get((rules, curve.name)):
                entries[self._draw_exact(canvas, axes, exact, 0, 1)] = _EXACT
        canvas.legend(axes, list(entries), list(entries.values()))

    def _draw_rows(self, canvas: "Canvas", axes: "Axes", rules: str) -> None:
        """Each is as tall as its row, and says how tall that is."""
        curves, faint = self.panels[rules], canvas.theme.faint_ink
        for place, curve in enumerate(curves):
            (shares, edges), base = self._binned(curve), place + _ROW_HEIGHT / 2
            scale = -0.78 * _ROW_HEIGHT / shares.max()
            axes.axhline(base, color=canvas.theme.tint(0.25), linewidth=0.8, zorder=0.8)
            self._draw_shape(canvas, axes, curve, base, scale).set_linestyle("-")
            peak = edges[shares.argmax()] + self._width / 2, base + scale * shares.max()
            axes.annotate(
                f"peak {shares.max():.1%}",
                peak,
                (0, 2),
                textcoords="offset points",
                ha="center",
                fontsize="x-small",
                color=faint,
            )
            if exact := self.exact.get((rules, curve.name)):
                self._draw_exact(canvas, axes, exact, base, scale)
        axes.use_sticky_edges = False
        axes.set_ylim(len(curves) - 0.5, -0.65)
        axes.grid(axis="x")
        labels = self._labels(curves, min(30, int(4 * canvas.inches)))
        canvas.label_rows(axes, labels, [curve.note for curve in curves])

    def _draw_shape(
        self, canvas: "Canvas", axes: "Axes", curve: Curve, base: float, scale: float
    ) -> Any:
        from matplotlib import rcParams

        (shares, edges), pen = self._binned(curve), canvas.pens[curve.name]
        shape: dict[str, Any] = {"edges": edges, "baseline": base, "color": pen.colour}
        axes.stairs(base + scale * shares, fill=True, alpha=0.22, linewidth=0, **shape)
        thickness = rcParams["lines.linewidth"]
        return axes.stairs(base + scale * shares, linestyle=pen.dashes, lw=thickness, **shape)

    def _draw_exact(
        self, canvas: "Canvas", axes: "Axes", curve: Curve, base: float, scale: float
    ) -> Any:
        shares, edges = self._binned(curve)
        seen = shares >= shares.max() / 200
        x, y = (edges[:-1] + self._width / 2)[seen], base + scale * shares[seen]
        return axes.plot(x, y, "o", color=canvas.theme.ink, markersize=2.2, zorder=3)[0]
