"""What a chart draws on."""

from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter
from matplotlib.transforms import offset_copy

from simbattle.errors import InputError
from simbattle.reports.charts.options import ChartOptions
from simbattle.reports.charts.styles import Theme, pens_for
from simbattle.reports.charts.texts import text_inches, wrapped

_NARROWEST_PLOT = 3.6  # inches; a legend that would leave less goes underneath


def type_scale() -> float:
    """How much larger than 10 points the style's text is."""
    return float(mpl.rcParams["font.size"]) / 10


class Canvas:
    """Where a chart is drawn: a whole figure, or the place of the caller's own axes."""

    def __init__(
        self,
        options: ChartOptions,
        series: list[str],
        figure: Figure,
        axes: Axes | None = None,
    ) -> None:
        self.figure, self._axes, self._choices = figure, axes, options.given
        self.theme = Theme.in_force()
        self.pens = pens_for(series, self._choices.get("colours", {}))
        self.inches = (axes or figure).bbox.width / figure.dpi / type_scale()
        """Its width, as if the text were 10 points."""

    def panels(
        self, rows: int = 1, columns: int = 1, count: int | None = None, **shared: Any
    ) -> list[Axes]:
        """With a `count`, only so many of the grid's places are filled."""
        if self._axes and rows * columns == 1:
            return [self._axes]
        place = self._axes and self._axes.get_subplotspec()
        grid = (
            place.subgridspec(rows, columns) if place else self.figure.add_gridspec(rows, columns)
        )
        if self._axes:
            self._axes.set_axis_off()
        panels = list(grid.subplots(squeeze=False, **shared).ravel())
        for unused in panels[count:] if count else ():
            unused.remove()
        return panels[:count]

    def legend(
        self, axes: Axes, handles: Sequence[Any], texts: Sequence[str], below: bool = False
    ) -> None:
        """Beside the axes if there is room, and else under them."""
        entry = text_inches(texts) + 0.6
        place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1), "handlelength": 2.6}
        if below or self.inches - entry < _NARROWEST_PLOT:
            drop = 0.14 + 0.29 * type_scale() if axes.get_xlabel() else (0 if below else 0.2)
            under = offset_copy(axes.transAxes, axes.figure.figure, y=-drop)
            room = min(self.inches - 0.4, 5.6)
            in_a_row = sum(text_inches([text]) + 0.42 for text in texts) <= room
            columns = len(texts) if in_a_row else max(int((room - 0.5) / entry), 1)
            place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "bbox_transform": under}
            place |= {"ncols": columns, "columnspacing": 1, "handletextpad": 0.4}
            place |= {"handlelength": 1.3} if below else {}
        # Matplotlib may drop a label that starts with an underscore, so the texts are set after.
        legend = axes.legend(handles, ["."] * len(texts), **place)
        for shown, text in zip(legend.get_texts(), texts, strict=True):
            shown.set_text(text)

    @staticmethod
    def percent_ticks() -> FuncFormatter:
        return FuncFormatter(lambda share, _place: f"{round(100 * share, 6):g}%")

    def label_rows(
        self, axes: Axes, labels: Sequence[str], notes: Sequence[str], places: Sequence[float]
    ) -> None:
        """A row has its label to the left and its note to the right."""
        axes.set_yticks(places, labels)
        right = axes.secondary_yaxis("right")
        right.set_yticks(places[: len(notes)], notes)
        for side, name in ((axes, "left"), (right, "right")):
            side.tick_params(axis="y", length=0)
            side.spines[name].set_visible(False)

    def fit_axis(self, axes: Axes, name: str, unit: float = 1) -> None:
        """The user's reference lines and limits on axis `x` or `y`, which are in this unit."""
        lines = {unit * at: text for at, text in self._choices.get(f"{name}_lines", {}).items()}
        ends = [end and unit * end for end in self._choices.get(f"{name}_limits", (None, None))]
        places = [place for place in (*lines, *ends) if place is not None]
        if getattr(axes, f"get_{name}scale")() == "log" and min(places, default=1) <= 0:
            raise InputError(f"this chart's {name} axis is logarithmic; keep to places above 0.")
        for place, text in lines.items():
            self._reference_line(axes, name, place, text)
        if places:
            low, high = getattr(axes, f"get_{name}lim")()
            spare = (high - low) / 50
            low = min([low, *(max(at - spare, at / 2) if at > 0 else at - spare for at in lines)])
            high = max([high, *(at + spare for at in lines)])
            low, high = (u if e is None else e for e, u in zip(ends, (low, high), strict=True))
            if low >= high:
                raise InputError(f"`{name}_limits` leaves out the whole chart; give both ends.")
            axes.set(**{f"{name}lim": (low, high)})

    def _reference_line(self, axes: Axes, name: str, place: float, text: str) -> None:
        upright = name == "x"
        line = axes.axvline if upright else axes.axhline
        line(place, color=self.theme.ink, linewidth=0.9, linestyle=(0, (3, 2)), zorder=4)
        axes.annotate(
            wrapped(text, 40),
            (place, 1) if upright else (1, place),
            (3, -2) if upright else (-2, 3),
            axes.get_xaxis_transform() if upright else axes.get_yaxis_transform(),
            "offset points",
            ha="left" if upright else "right",
            va="top" if upright else "bottom",
            fontsize="small",
            bbox={"facecolor": self.theme.paper, "linewidth": 0, "pad": 1, "alpha": 0.8},
            annotation_clip=True,
            zorder=5,
        )
