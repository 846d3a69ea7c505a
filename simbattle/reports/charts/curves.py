"""Charts of curves: shares finished, hit rates, sweeps and precision."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from simbattle.reports.charts.chart import Chart, Record, grid_for
from simbattle.reports.charts.options import Name, Phrase
from simbattle.reports.charts.texts import shortened, text_inches, wrapped

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D

    from simbattle.reports.charts.canvas import Canvas

_LEGEND_WIDTH = 30
_MOST_TICKS = 12
_MOST_TOGETHER = 6  # series on one pair of axes; more get a small panel each
_SMALL_PANEL = 2.3, 1.7  # inches
_MARKER_GAP = 0.13  # of the axes' diagonal
_STYLES: dict[str, dict[str, Any]] = {
    "line": {},
    "steps": {"drawstyle": "steps-post"},
    "points": {"markevery": None},
    "hollow": {"markevery": None, "markerfacecolor": "none", "linewidth": 0.8},
}


@dataclass(frozen=True)
class Curve:
    name: str
    """The strategy or the rule set, which decides the pen. A lone curve needs none."""
    of: Record
    """What it is of, as the first columns of its data."""
    x: Sequence[Any]
    y: Sequence[float]
    style: str = "line"
    """`line`, `steps`, `points` (a line with a marker at each) or `hollow` (a fainter one)."""
    band: tuple[Sequence[float], Sequence[float]] | None = None
    note: str = ""


@dataclass(frozen=True)
class Axis:
    column: str
    """Its name in the data."""
    label: str
    scale: str = "linear"
    """Or `log`, or `share`, which is shown in per cent."""


@dataclass(frozen=True)
class Curves(Chart):
    panels: dict[str, list[Curve]]
    """By the name of their rules."""
    x: Axis
    y: Axis
    level: tuple[float, str] | None = None
    """A line across, and its name."""

    @property
    def curves(self) -> list[Curve]:
        return [curve for panel in self.panels.values() for curve in panel]

    @property
    def series(self) -> list[str]:
        return [curve.name for curve in self.curves]

    def summary(self) -> list[Phrase]:
        return [(Name(curve.name), f": {curve.note}") for curve in self.curves if curve.note]

    def data(self) -> list[Record]:
        columns = self.x.column, self.y.column, f"{self.y.column}_low", f"{self.y.column}_high"
        return [
            curve.of | dict(zip(columns, point, strict=False))
            for curve in self.curves
            for point in zip(curve.x, curve.y, *curve.band or (), strict=True)
        ]

    def _legend(self, curve: Curve) -> str:
        """The note is never cut or broken."""
        label = self.text(Name(curve.name), _LEGEND_WIDTH)
        joint = ": " if len(label) + len(curve.note) <= _LEGEND_WIDTH + 8 else ":\n"
        return joint.join(filter(None, [label, curve.note]))

    @property
    def _apart(self) -> dict[tuple[str, str], list[Curve]]:
        """By rules and name, the curves of each small panel; none if they can share their axes."""
        apart: dict[tuple[str, str], list[Curve]] = {}
        for rules, curves in self.panels.items():
            for curve in curves:
                apart.setdefault((rules, curve.name), []).append(curve)
        return apart if max(Counter(rules for rules, _ in apart).values()) > _MOST_TOGETHER else {}

    def size(self) -> tuple[float, float]:
        if self._apart:
            rows, columns = grid_for(len(self._apart))
            return columns * _SMALL_PANEL[0] + 0.8, rows * _SMALL_PANEL[1] + 0.6
        panels = [[self._legend(curve) for curve in one] for one in self.panels.values()]
        legend_lines = max(sum(label.count("\n") + 1 for label in labels) for labels in panels)
        height = max(3.6 if len(panels) == 1 else 2.7, 0.22 * legend_lines + 0.9)
        return 6.6 + max(map(text_inches, panels)), height * len(panels)

    def draw(self, canvas: "Canvas") -> None:
        if self._apart:
            self._draw_apart(canvas)
            return
        rows = canvas.panels(len(self.panels), sharex=True)
        rows[-1].set_xlabel(self.x.label)
        for axes, (rules, curves) in zip(rows, self.panels.items(), strict=True):
            if len(self.panels) > 1:
                axes.set_title(self.text(Name(rules), 70))
            lines = self._draw_curves(canvas, axes, curves)
            if curves[0].name:
                canvas.legend(axes, lines, [self._legend(curve) for curve in curves])
        for axes in rows:
            self._fit(canvas, axes)

    def _draw_apart(self, canvas: "Canvas") -> None:
        apart, shape = self._apart, grid_for(len(self._apart))
        panels = canvas.panels(*shape, sharex=True, sharey=True, count=len(apart))
        width = int(14 * (canvas.inches - 0.8) / shape[1]) - 3
        for axes, ((rules, name), curves) in zip(panels, apart.items(), strict=True):
            self._draw_curves(canvas, axes, curves)
            names = [rules, name] if len(self.panels) > 1 else [name]
            lines = [shortened(self.options.worded(Name(each)), width) for each in names]
            note = (
                [wrapped(curves[0].note, width, lines=5)]
                if len(curves) == 1 and curves[0].note
                else []
            )
            axes.set_title("\n".join(lines + note), fontsize="small", pad=3)
        for place, axes in enumerate(panels):
            self._fit(canvas, axes, is_small=True)
            is_lowest = place + shape[1] >= len(panels)
            axes.tick_params(labelbottom=is_lowest, labelsize="small")
            axes.set_xlabel(self.x.label * is_lowest, fontsize="small")
            is_left_middle = place == (shape[0] - 1) // 2 * shape[1]
            axes.set_ylabel(self.y.label * is_left_middle, fontsize="small")

    def _draw_curves(self, canvas: "Canvas", axes: "Axes", curves: list[Curve]) -> "list[Line2D]":
        if self.level:
            (height, name), faint = self.level, canvas.theme.faint_ink
            axes.axhline(height, color=faint, linewidth=0.8, zorder=1.5)
            if not self._apart:
                place = (0, height), (3, 3), axes.get_yaxis_transform(), "offset points"
                axes.annotate(name, *place, color=faint, fontsize="small", annotation_clip=True)
        end = max((curve.x[-1] for curve in self.curves if curve.style == "steps"), default=0)
        return [
            _draw_curve(axes, curve, marked(canvas, curve.name, place, len(curves)), end)
            for place, curve in enumerate(curves)
        ]

    def _fit(self, canvas: "Canvas", axes: "Axes", is_small: bool = False) -> None:
        from matplotlib.ticker import MaxNLocator

        axes.set_ylabel(self.y.label)
        axes.grid(axis="both" if is_small else "y")
        places = {x for curve in self.curves for x in curve.x}
        if self.x.scale == "log":
            axes.set_xscale("log")
            is_wide = max(places) > (10 if is_small else 100) * min(places)
            _plain_log_ticks(axes.xaxis, (1,) if is_wide else (1, 2, 5))
            if self.y.scale != "log" and len(places) <= (5 if is_small else _MOST_TICKS):
                axes.set_xticks(sorted(places))
                axes.minorticks_off()
        elif all(isinstance(x, int) for x in places):
            whole = MaxNLocator("auto", integer=True, min_n_ticks=1, steps=[1, 2, 5, 10])
            axes.xaxis.set_major_locator(whole)
        if self.y.scale == "log":
            axes.set_yscale("log")
            low, high = axes.get_ylim()
            _plain_log_ticks(axes.yaxis, (1, 2, 3, 5) if high < 10 * low else (1, 2, 5))
        elif self.y.scale == "share":
            axes.set_ylim(0, min(axes.get_ylim()[1], 1.02))
            axes.yaxis.set_major_locator(
                MaxNLocator(3 if is_small else 6, steps=[1, 2, 2.5, 5, 10])
            )
            axes.yaxis.set_major_formatter(canvas.percent_ticks())
        canvas.fit_axis(axes, "x")
        canvas.fit_axis(axes, "y", 0.01 if self.y.scale == "share" else 1)


def _plain_log_ticks(axis: Any, multiples: tuple[int, ...]) -> None:
    from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

    axis.set_major_locator(LogLocator(subs=multiples, numticks=_MOST_TICKS))
    axis.set_major_formatter(FuncFormatter(lambda value, _place: f"{value:,.12g}"))
    axis.set_minor_formatter(NullFormatter())


def marked(canvas: "Canvas", name: str, place: int, among: int) -> dict[str, Any]:
    """A solid line, with markers along it if it has company. Each series starts them elsewhere."""
    pen, gap = canvas.pens[name], _MARKER_GAP
    marker, every = pen.marker if among > 1 else "", (gap * (place + 0.5) / among, gap)
    return {"color": pen.colour, "marker": marker, "markersize": 5, "markevery": every}


def _draw_curve(axes: "Axes", curve: Curve, look: dict[str, Any], end: float) -> "Line2D":
    """Steps rise from nothing, and go on level as far as `end`."""
    x, y = list(curve.x), list(curve.y)
    if curve.band:
        axes.fill_between(x, *curve.band, color=look["color"], alpha=0.22, linewidth=0)
    if curve.style == "steps":
        axes.plot([x[-1], end], [y[-1]] * 2, color=look["color"])
        x, y = [x[0], *x], [0, *y]
    elif curve.style != "line":
        look = look | {"marker": look["marker"] or "o"}
    return axes.plot(x, y, **look | _STYLES[curve.style])[0]
