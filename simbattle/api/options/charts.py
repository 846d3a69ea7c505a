"""The options that say how charts look. `ChartOptions` judges their values."""

from collections.abc import Sequence
from typing import Annotated, TypedDict

from simbattle.api.options.declaration import CHARTS, Option, choices
from simbattle.api.options.games import FileName
from simbattle.reports.charts.options import FORMATS, ByName, Limits, Lines


class PictureOptions(TypedDict, total=False):
    """For any picture."""

    theme: Annotated[
        str | None,
        Option(
            CHARTS,
            "KIND",
            "The colours: light, dark or both, which adds a file such as NAME-dark.svg.",
            default_text="light",
        ),
    ]
    size: Annotated[
        str | Sequence[float] | None,
        Option(CHARTS, "WxH", "The picture's size in inches, such as 8x4.5."),
    ]
    dpi: Annotated[
        int | None,
        Option(CHARTS, "N", "Dots per inch, for a PNG or a GIF.", default_text="150; 90 for a GIF"),
    ]
    style: Annotated[
        FileName | None, Option(CHARTS, "FILE", "A matplotlib style: fonts, colours and more.")
    ]
    title: Annotated[str | None, Option(CHARTS, "TEXT", 'Your own title; "" for none.')]
    caption: Annotated[str | None, Option(CHARTS, "TEXT", 'Your own caption; "" for none.')]
    labels: Annotated[
        ByName,
        Option(CHARTS, "NAME=TEXT", "What charts call a strategy or a rule set.", repeats=True),
    ]


class AxesOptions(PictureOptions, total=False):
    """For charts with axes and series."""

    colours: Annotated[
        ByName,
        Option(
            CHARTS,
            "NAME=COLOUR",
            "A series' colour, such as hard=teal.",
            repeats=True,
            other_names=("colors",),
        ),
    ]
    colors: ByName
    x_limits: Annotated[
        Limits, Option(CHARTS, "LOW:HIGH", "The ends of the x axis, such as 20:60 or 20:.")
    ]
    y_limits: Annotated[
        Limits, Option(CHARTS, "LOW:HIGH", "The ends of the y axis; shares are in per cent.")
    ]
    x_lines: Annotated[
        Lines, Option(CHARTS, "X[=TEXT]", "A line at this x, such as 38.4=published.", repeats=True)
    ]
    y_lines: Annotated[
        Lines, Option(CHARTS, "Y[=TEXT]", "A line at this y, such as 50=half.", repeats=True)
    ]
    bin_width: Annotated[
        int | None,
        Option(
            CHARTS,
            "SHOTS",
            "The width of a distribution's bins.",
            default_text="wider for few games",
        ),
    ]


class ReportChartOptions(AxesOptions, total=False):
    """For the charts in a report's folder."""

    chart_format: Annotated[
        str | None,
        Option(CHARTS, "KIND", choices("The charts' format", FORMATS), default_text="svg"),
    ]
