"""A chart as a matplotlib figure, and as the same bytes every time."""

import io
import logging
import re
import warnings
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from simbattle.errors import InputError
from simbattle.reports.charts.canvas import Canvas, type_scale
from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.options import ChartOptions
from simbattle.reports.charts.styles import LITERAL_TEXT, Theme, style_settings, styled
from simbattle.reports.charts.texts import CHARACTERS_PER_INCH, wrapped

_log = logging.getLogger(__name__)
_NO_DATES = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}, "png": {}}
_MOST_PIXELS = 100_000_000
_MOST_LINES = 40


class _Figure(Figure):
    def savefig(self, *arguments: Any, **keywords: Any) -> None:
        """With TrueType fonts, since publishers refuse matplotlib's usual Type 3."""
        with mpl.rc_context({"pdf.fonttype": 42}):
            super().savefig(*arguments, **keywords)

    def _repr_png_(self) -> bytes:
        """So that a notebook shows it, even if pyplot was never used there."""
        self.savefig(output := io.BytesIO(), format="png")
        return output.getvalue()


def figure_of(chart: Chart, options: ChartOptions, axes: Axes | None = None) -> Figure:
    """On the caller's axes, the chart takes their size and style, and has no caption."""
    options = options.overridden_by(chart.options)
    chart, series = replace(chart, options=options), [*chart.company, *chart.series]
    title = options.worded(chart.title) if options.title is None else options.title
    caption = options.worded(chart.caption) if options.caption is None else options.caption
    if axes is not None:
        figure: Any = axes.get_figure()
        with mpl.rc_context(LITERAL_TEXT):
            chart.draw(canvas := Canvas(options, series, figure, axes))
            axes.set_title(_lines(title, canvas.inches * 0.9))
        return figure.figure  # the whole, if the axes are in a subfigure
    style = options.given.get("style")
    with _styled(options):
        size = options.given.get("size") or (style and style_settings(style).get("figure.figsize"))
        width, height = (side / type_scale() for side in size) if size else chart.size()
        title, caption = _lines(title, width * 0.8), _lines(caption, width * 1.3)
        if not size:
            height += 0.25 * len(title.splitlines()) + 0.16 * len(caption.splitlines())
        inches = size or (width * type_scale(), height * type_scale())
        figure = _Figure(inches, options.dpi, layout="constrained")
        left: dict[str, Any] = {"x": 0.1 / inches[0], "ha": "left"}
        if title:
            figure.suptitle(title, **left)
        if caption:
            figure.supxlabel(caption, fontsize="small", color=Theme.in_force().faint_ink, **left)
        chart.draw(Canvas(options, series, figure))
    return figure


def _styled(options: ChartOptions) -> AbstractContextManager[None]:
    return styled(
        options.theme_name,
        options.given.get("style"),
        options.given.get("size", [None])[0],
    )


def _lines(text: str, inches: float) -> str:
    """Broken where the text is, and else between sentences if they fit."""
    width, lines = int(inches * CHARACTERS_PER_INCH), []
    for paragraph in text.splitlines():
        first, *others = re.split(r"(?<=\.) ", paragraph)
        lines.append(first)
        for sentence in others:
            fits = len(lines[-1]) + len(sentence) < width
            lines[-1:] = [f"{lines[-1]} {sentence}"] if fits else [lines[-1], sentence]
    return "\n".join(wrapped(line, width, _MOST_LINES) for line in lines)


def render(chart: Chart, file_format: str, options: ChartOptions, keyword: str = "") -> bytes:
    """The keyword goes into the file's metadata."""
    options, output = options.overridden_by(chart.options), io.BytesIO()
    metadata = _NO_DATES[file_format] | ({"Keywords": keyword} if keyword else {})
    with (
        _styled(options),
        warnings.catch_warnings(record=True) as caught,
    ):
        warnings.simplefilter("always")
        figure, usual = figure_of(chart, options), mpl.rcParams["savefig.dpi"]
        dpi = options.dpi or (figure.dpi if usual == "figure" else usual)
        if file_format == "png" and figure.get_size_inches().prod() * dpi**2 > _MOST_PIXELS:
            raise InputError(f"a PNG has at most {_MOST_PIXELS:,} pixels; lower `dpi` or `size`.")
        if options.size:
            mpl.rcParams["savefig.bbox"] = "standard"  # a style's `tight` would change the size
        figure.savefig(output, format=file_format, dpi=dpi, metadata=metadata)
    complaints = " ".join(str(warning.message) for warning in caught)
    if file_format != "svg" and "Glyph" in complaints:
        _log.warning("The chart's font lacks some of your characters; an SVG would keep them.")
    if "collapsed" in complaints:
        _log.warning("The chart's text doesn't fit; give a larger `size` or shorter `labels`.")
    return output.getvalue()
