"""The options of charts, and the `plot` command."""

from dataclasses import dataclass
from typing import Annotated, Any

import typer

import simbattle
from simbattle.cli.options import CHARTS, MAIN, OUTPUT, Adjust, Labels, keywords, option, out_option
from simbattle.cli.output import Output


def _text(flag: str, metavar: str, text: str, **more: Any) -> Any:
    return option(CHARTS, flag, metavar, text, **more)


Force = Annotated[
    bool, option(OUTPUT, "--force", None, "Set aside an edited or foreign file in the way.")
]


@dataclass(frozen=True)
class Look:
    """For any picture."""

    theme: Annotated[
        str | None, _text("--theme", "KIND", "light or dark.", show_default="light")
    ] = None
    size: Annotated[str | None, _text("--size", "WxH", "The picture in inches, such as 8x4.5.")] = (
        None
    )
    dpi: Annotated[
        int | None,
        _text("--dpi", "N", "Dots per inch, for a PNG or a GIF.", show_default="150; 90 for a GIF"),
    ] = None
    style: Annotated[
        str | None, _text("--style", "FILE", "A matplotlib style: fonts, colours and more.")
    ] = None
    title: Annotated[str | None, _text("--title", "TEXT", 'Your own; "" for none.')] = None
    caption: Annotated[str | None, _text("--caption", "TEXT", 'Your own; "" for none.')] = None
    labels: Annotated[
        list[str] | None,
        _text("--labels", "NAME=TEXT", "What charts call a strategy or a rule set; repeat it."),
    ] = None


@dataclass(frozen=True)
class AxesLook(Look):
    """For charts with axes and series."""

    colours: Annotated[
        list[str] | None,
        _text("--colours --colors", "NAME=COLOUR", "Such as hard=teal; repeat it."),
    ] = None
    x_limits: Annotated[
        str | None, _text("--x-limits", "LOW:HIGH", "The x axis, such as 20:60 or 20:.")
    ] = None
    y_limits: Annotated[
        str | None, _text("--y-limits", "LOW:HIGH", "The same for y; shares are in %.")
    ] = None
    x_lines: Annotated[
        list[str] | None,
        _text("--x-lines", "X[=TEXT]", "A reference line, such as 38.4=published; repeat it."),
    ] = None
    y_lines: Annotated[
        list[str] | None, _text("--y-lines", "Y[=TEXT]", "The same on the y axis.")
    ] = None
    bin_width: Annotated[
        int | None,
        _text(
            "--bin-width", "SHOTS", "For a distribution's bins.", show_default="wider for few games"
        ),
    ] = None


@dataclass(frozen=True)
class FolderLook(AxesLook):
    chart_format: Annotated[
        str | None,
        _text("--chart-format", "KIND", "svg, png or pdf.", show_default="svg"),
    ] = None


def plot(
    *,
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...", help="Saved games, or CSV or parquet tables with a shots column."
        ),
    ],
    kind: Annotated[
        str,
        option(
            MAIN,
            "--kind",
            "KIND",
            "distribution, finished or means; and for saved games differences, changes, matches, "
            "sweep, precision, fleets, first-shot or hit-rate.",
        ),
    ] = "distribution",
    label: Labels = None,
    by: Annotated[
        str | None,
        option(
            MAIN,
            "--by",
            "COLUMN",
            "What tells a table's series apart.",
            show_default="strategy or player",
        ),
    ] = None,
    adjust: Adjust = None,
    out: Annotated[
        str | None, out_option("FILE", "An .svg, .png or .pdf; by default under results/local/.")
    ] = None,
    look: AxesLook,
    force: Force = False,
    output: Output,
) -> None:
    """Chart saved games or your own table, without playing any.

    The chart's data is saved beside it, as CSV.

    \b
    Examples:
      simbattle plot hard.parquet --out hard.svg
      simbattle plot normal.parquet hard.parquet --kind finished --out finished.png
      simbattle plot people.csv hard.parquet --size 6x3 --title "" --out people.pdf
    """
    options = keywords(look) | {"kind": kind, "label": label, "by": by, "force": force}
    result = simbattle.plot(files, adjust=adjust, out=out or True, **options)
    output.print(result.to_dict() if output.json else f"Chart: {result.path}")
    if result.data_path:
        output.say(f"Its data: {result.data_path}")
