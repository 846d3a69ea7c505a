"""Histograms of shots: on one axis where they can share it, and else a row for each."""

import statistics
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from simbattle.reports.charts.chart import Record
from simbattle.reports.charts.curves import Curve, Curves, marked
from simbattle.reports.charts.options import Name
from simbattle.reports.charts.texts import shortened, text_inches

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from simbattle.reports.charts.canvas import Canvas

_MOST_OVERLAID = 3
_TALLEST_OVERLAID = 2.2  # times the lowest peak
_ROUND_WIDTHS = (1, 2, 5, 10)
_USUAL_PEAK, _TALLEST_PEAK = 0.75, 2.4  # in rows
_MOST_ROOMY_ROWS = 8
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

    def _labels(self, curves: list[Curve], width: int = 40) -> list[str]:
        return [self.text(Name(curve.name), width, lines=2) for curve in curves]

    @property
    def _rows_per_share(self) -> float:
        """One scale for all, so that heights compare. A tall shape may reach into rows above."""
        peaks = [self._binned(curve)[0].max() for curve in self.curves]
        return min(_USUAL_PEAK / statistics.median(peaks), _TALLEST_PEAK / max(peaks))

    def size(self) -> tuple[float, float]:
        if not self._in_rows:
            width, height = super().size()
            return max(width, 8.3) if self.exact else width, height
        row = 0.55 if len(self.curves) <= _MOST_ROOMY_ROWS else 0.36
        height = row * len(self.curves) + 0.45 * len(self.panels) + 0.7
        return 7.2 + text_inches(self._labels(self.curves)), height

    @property
    def _apart(self) -> dict[tuple[str, str], list[Curve]]:
        return {}  # it has rows for that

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
        from matplotlib.lines import Line2D

        entries, curves = {}, self.panels[rules]
        for place, curve in enumerate(curves):
            look = marked(canvas, curve.name, place, len(curves))
            shares, edges = self._draw_shape(canvas, axes, curve, 0, 1)
            tall = shares >= shares.max() / 10
            axes.plot((edges[:-1] + self._width / 2)[tall], shares[tall], linestyle="", **look)
            entries[Line2D([], [], **look)] = self._legend(curve)
            if exact := self.exact.get((rules, curve.name)):
                entries[self._draw_exact(canvas, axes, exact, 0, 1)] = _EXACT
        canvas.legend(axes, list(entries), list(entries.values()))

    def _draw_rows(self, canvas: "Canvas", axes: "Axes", rules: str) -> None:
        """Row i stands on y = i, and y runs downwards."""
        curves, scale, peaks = self.panels[rules], -self._rows_per_share, []
        for place, curve in enumerate(curves):
            axes.axhline(place, color=canvas.theme.tint(0.25), linewidth=0.8, zorder=0.8)
            shares, edges = self._draw_shape(canvas, axes, curve, place, scale)
            peaks.append((shares.max(), place, edges[shares.argmax()]))
            if exact := self.exact.get((rules, curve.name)):
                self._draw_exact(canvas, axes, exact, place, scale)
        share, tallest, left = max(peaks)
        name = shortened(self.options.worded(Name(curves[tallest].name)), 20)
        axes.use_sticky_edges = False
        is_right = left > statistics.mean(axes.get_xlim())
        axes.annotate(
            f"{name}'s peak: {share:.1%} of games",
            (left + self._width * is_right, tallest + scale * share),
            (0, 3),
            textcoords="offset points",
            ha="right" if is_right else "left",
            fontsize="x-small",
            bbox={"facecolor": canvas.theme.paper, "linewidth": 0, "pad": 0.5, "alpha": 0.8},
            zorder=4,
        )
        axes.set_ylim(len(curves) - 0.8, min(row + scale * peak for peak, row, _ in peaks) - 0.4)
        axes.grid(axis="x")
        labels = self._labels(curves, min(40, int(4.5 * canvas.inches)))
        places = [row - 0.25 for row in range(len(curves))]
        canvas.label_rows(axes, labels, [curve.note for curve in curves], places)

    def _draw_shape(
        self, canvas: "Canvas", axes: "Axes", curve: Curve, base: float, scale: float
    ) -> tuple[NDArray, NDArray]:
        from matplotlib import rcParams

        (shares, edges), pen = self._binned(curve), canvas.pens[curve.name]
        shape: dict[str, Any] = {"edges": edges, "baseline": base, "color": pen.colour}
        axes.stairs(base + scale * shares, fill=True, alpha=0.22, linewidth=0, **shape)
        axes.stairs(base + scale * shares, linewidth=0.8 * rcParams["lines.linewidth"], **shape)
        return shares, edges

    def _draw_exact(
        self, canvas: "Canvas", axes: "Axes", curve: Curve, base: float, scale: float
    ) -> Any:
        shares, edges = self._binned(curve)
        seen = shares >= shares.max() / 200
        x, y = (edges[:-1] + self._width / 2)[seen], base + scale * shares[seen]
        return axes.plot(x, y, "o", color=canvas.theme.ink, markersize=2.2, zorder=3)[0]
