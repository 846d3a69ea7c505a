"""Themes, users' style files, and the pens that tell series apart."""

import cmath
import colorsys
import logging
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, count
from typing import Any, NamedTuple

import matplotlib as mpl
import matplotlib.style
from matplotlib.colors import to_hex, to_rgb

from simbattle.errors import InputError
from simbattle.files import as_path

_THEMES = {  # paper, ink, faint ink, grid lines, heat
    "light": ("#FFFFFF", "#1F2328", "#59636E", "#E1E4E8", "YlGnBu"),
    "dark": ("#0D1117", "#E6EDF3", "#9DA7B3", "#30363D", "cividis"),
}
_USUAL: dict[str, Any] = {
    "svg.fonttype": "none",
    "savefig.dpi": 150,
    "figure.constrained_layout.h_pad": 0.08,
    "figure.constrained_layout.w_pad": 0.1,
    "figure.titleweight": "bold",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": "medium",
    "axes.titlelocation": "left",
    "legend.frameon": False,
    "lines.linewidth": 1.6,
}
LITERAL_TEXT: dict[Any, Any] = {"text.parse_math": False, "text.usetex": False}
"""A `$` in a user's label is a dollar sign."""

# The first ten are from Okabe and Ito's and Paul Tol's palettes, made for colour-blind readers.
_LEVELS = {"hard": "#D55E00", "normal": "#0072B2", "easy": "#009E73", "blind": "#999999"}
_OTHERS = ("#CC79A7", "#56B4E9", "#E69F00", "#8866DD", "#999933", "#AA3377", "#A0693D", "#22BBBB")
_MARKERS = "os^DvPX<>p"
_GOLDEN_TURN = 0.381966


def style_settings(style: str) -> dict[Any, Any]:
    """Those of a style file, or of one of matplotlib's own styles."""
    if style in mpl.style.library:
        return dict(mpl.style.library[style])
    if not os.path.isfile(path := as_path("`style`", style)):  # noqa: PTH113  # Path's may raise
        raise InputError(f"there is no style file {style}. Check the path.")

    def refuse(complaint: logging.LogRecord) -> bool:
        raise ValueError(complaint.getMessage())

    # Matplotlib would log a bad line and go on without it.
    (log := logging.getLogger("matplotlib")).addFilter(refuse)
    try:
        settings = mpl.rc_params_from_file(path, use_default_template=False)
    except (OSError, ValueError) as error:
        cause = re.sub(r" in file .*?, line", " on line", str(error).strip().partition("\n")[0])
        raise InputError(f"{style} is no matplotlib style: {cause:.200}. Correct it.") from None
    finally:
        log.removeFilter(refuse)
    return {key: settings[key] for key in settings if not key.startswith(("backend", "interac"))}


@contextmanager
def styled(theme: str, style: str | None, width: float | None) -> Iterator[None]:
    """Matplotlib's settings are the theme's and then the style's, whatever the user's rc says."""
    paper, ink, faint_ink, grid, heat = _THEMES[theme]
    settings: dict[Any, Any] = _USUAL | {"grid.color": grid, "image.cmap": heat}
    settings |= dict.fromkeys(["figure.facecolor", "axes.facecolor"], paper)
    settings |= dict.fromkeys(["axes.edgecolor", "xtick.color", "ytick.color"], faint_ink)
    settings |= dict.fromkeys(["text.color", "axes.labelcolor"], ink)
    own = style_settings(style) if style else {}
    settings |= {f"{a}tick.labelcolor": ink for a in "xy" if f"{a}tick.color" not in own}
    if width:  # a narrow chart, as for a column of print, has small type
        settings["font.size"] = min(max(round(1.6 * width), 7), 10)
    settings |= own
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    with mpl.rc_context():
        mpl.rcdefaults()
        mpl.rcParams.update(settings | LITERAL_TEXT | {"svg.hashsalt": "simbattle"})
        yield


@dataclass(frozen=True)
class Theme:
    """The colours of what is no series."""

    paper: Any
    ink: Any
    heat: str

    @classmethod
    def in_force(cls) -> "Theme":
        settings = mpl.rcParams
        return cls(settings["axes.facecolor"], settings["text.color"], settings["image.cmap"])

    def tint(self, share_of_ink: float) -> str:
        mixed = zip(to_rgb(self.paper), to_rgb(self.ink), strict=True)
        return to_hex([paper + share_of_ink * (ink - paper) for paper, ink in mixed])  # type: ignore[arg-type]

    @property
    def faint_ink(self) -> str:
        return self.tint(0.7)

    @property
    def rule(self) -> str:
        return self.tint(0.12)


class Pen(NamedTuple):
    """Its marker tells it apart where colour can't, as in grey print."""

    colour: Any
    marker: str = "o"


def pens_for(names: Iterable[str], chosen: dict[str, str]) -> dict[str, Pen]:
    """No two have one colour. A level has its own, unless the style brings a palette."""
    listed = list(dict.fromkeys(names))
    cycle = mpl.rcParams["axes.prop_cycle"]
    is_usual = cycle == mpl.rcParamsDefault["axes.prop_cycle"]
    palette = [*_OTHERS, *_LEVELS.values()] if is_usual else cycle.by_key().get("color", [])
    colours = {name: _LEVELS[name] for name in listed if is_usual and name in _LEVELS} | chosen
    taken = set(map(to_hex, colours.values()))
    # All of middling brightness, so that they show on white and on black.
    tints = (cmath.rect(0.2, cmath.tau * turn * _GOLDEN_TURN) for turn in count())
    hues = (colorsys.yiq_to_rgb(0.52, tint.real, tint.imag) for tint in tints)
    free = (colour for colour in chain(palette, hues) if to_hex(colour) not in taken)
    return {
        name: Pen(colours.get(name) or next(free), _MARKERS[place % len(_MARKERS)])
        for place, name in enumerate(listed)
    }
