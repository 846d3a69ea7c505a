"""Charts of curves: shares finished, hit rates, sweeps and precision."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from simbattle.reports.charts.chart import Chart, Record
from simbattle.reports.charts.options import Name, Phrase
from simbattle.reports.charts.texts import text_inches

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D

    from simbattle.reports.charts.canvas import Canvas
    from simbattle.reports.charts.styles import Pen

_LEGEND_WIDTH = 30
_MOST_TICKS = 12
_STYLES: dict[str, dict[str, Any]] = {
    "line": {"marker": ""},
    "steps": {"marker": "", "drawstyle": "steps-post"},
    "points": {"markersize": 4.5},
    "hollow": {"markersize": 4.5, "markerfacecolor": "none", "linewidth": 0.8},
}


@dataclass(frozen=True)
class Curve:
    name: str
    """The strategy or the rule set, which decides the pen."""
    of: Record
    """What it is of, as the first columns of its data."""
    x: Sequence[Any]
    y: Sequence[float]
    style: str = "line"
    """`line`, `steps`, `points` (a line with markers) or `hollow` (a fainter one)."""
    band: tuple[Sequence[float], Sequence[float]] | None = None
    note: str = ""
    dot: tuple[float, float] | None = None
    """One point to mark."""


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
        return list(
            dict.fromkeys((Name(c.name), (f": {c.note}" if c.note else "")) for c in self.curves)
        )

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

    def size(self) -> tuple[float, float]:
        panels = [[self._legend(curve) for curve in one] for one in self.panels.values()]
        legend_lines = max(sum(label.count("\n") + 1 for label in labels) for labels in panels)
        height = max(3.6 if len(panels) == 1 else 2.7, 0.22 * legend_lines + 0.9)
        return 6.6 + max(map(text_inches, panels)), height * len(panels)

    def draw(self, canvas: "Canvas") -> None:
        rows = canvas.panels(len(self.panels), sharex=True)
        rows[-1].set_xlabel(self.x.label)
        for axes, (rules, curves) in zip(rows, self.panels.items(), strict=True):
            if len(self.panels) > 1:
                axes.set_title(self.text(Name(rules), 70))
            self._draw_panel(canvas, axes, curves)
        for axes in rows:
            self._fit(canvas, axes)

    def _draw_panel(self, canvas: "Canvas", axes: "Axes", curves: list[Curve]) -> None:
        end = max((curve.x[-1] for curve in self.curves if curve.style == "steps"), default=0)
        handles = [_draw_curve(axes, curve, canvas.pens[curve.name], end) for curve in curves]
        canvas.legend(axes, handles, [self._legend(curve) for curve in curves])
        if self.level:
            (height, name), faint = self.level, canvas.theme.faint_ink
            axes.axhline(height, color=faint, linewidth=0.8, zorder=1.5)
            place = (0, height), (3, 3), axes.get_yaxis_transform(), "offset points"
            axes.annotate(name, *place, color=faint, fontsize="small", annotation_clip=True)

    def _fit(self, canvas: "Canvas", axes: "Axes") -> None:
        from matplotlib.ticker import MaxNLocator

        axes.set_ylabel(self.y.label)
        axes.grid(axis="y")
        places = {x for curve in self.curves for x in curve.x}
        if self.x.scale == "log":
            axes.set_xscale("log")
            _plain_log_ticks(axes.xaxis, (1,) if max(places) > 100 * min(places) else (1, 2, 5))
            if self.y.scale != "log" and len(places) <= _MOST_TICKS:
                axes.set_xticks(sorted(places))
                axes.minorticks_off()
        elif all(isinstance(x, int) for x in places):
            whole = MaxNLocator("auto", integer=True, min_n_ticks=1, steps=[1, 2, 5, 10])
            axes.xaxis.set_major_locator(whole)
        if self.y.scale == "log":
            axes.set_yscale("log")
            _plain_log_ticks(axes.yaxis, (1, 2, 5))
        elif self.y.scale == "share":
            axes.set_ylim(0, min(axes.get_ylim()[1], 1.02))
            axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 2.5, 5, 10]))
            axes.yaxis.set_major_formatter(canvas.percent_ticks())
        canvas.fit_axis(axes, "x")
        canvas.fit_axis(axes, "y", 0.01 if self.y.scale == "share" else 1)


def _plain_log_ticks(axis: Any, multiples: tuple[int, ...]) -> None:
    from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

    axis.set_major_locator(LogLocator(subs=multiples, numticks=_MOST_TICKS))
    axis.set_major_formatter(FuncFormatter(lambda value, _place: f"{value:,.12g}"))
    axis.set_minor_formatter(NullFormatter())


def _draw_curve(axes: "Axes", curve: Curve, pen: "Pen", end: float) -> "Line2D":
    """Steps rise from nothing, and go on level as far as `end`."""
    from matplotlib.lines import Line2D

    x, y = list(curve.x), list(curve.y)
    if curve.band:
        axes.fill_between(x, *curve.band, color=pen.colour, alpha=0.22, linewidth=0)
    if curve.style == "steps":
        x, y = [x[0], *x, end], [0, *y, y[-1]]
    options: dict[str, Any] = {
        "color": pen.colour,
        "linestyle": pen.dashes,
        "marker": pen.marker,
    }
    [line] = axes.plot(x, y, **options | _STYLES[curve.style])
    if not curve.dot:
        return line
    axes.plot(*curve.dot, zorder=3, **options)
    return Line2D([], [], **options)
