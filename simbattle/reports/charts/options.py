"""How charts are to look. Matplotlib is loaded only to check a colour or a style."""

import os
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from simbattle.errors import (
    InputError,
    known_name,
    real_number,
    some_text,
    unknown_name,
    whole_number,
)
from simbattle.files import as_path

FORMATS = ("svg", "png", "pdf")
THEME_NAMES = ("light", "dark")
DARK_ENDING = "-dark"
"""What the theme `both` adds to a name for its second file."""
_FARTHEST = 1e12

Limits = str | Sequence[float | None] | None
"""`"20:60"` or `(20, 60)`. Either end may be left open."""
Lines = float | str | Sequence[float | str] | Mapping[float, str] | None
"""Places on an axis, each with any text: `38.4`, `["38.4=published"]` or `{38.4: "published"}`."""
ByName = str | Sequence[str] | Mapping[str, str] | None
"""For strategies and rule sets: `{"hard": "Hard"}` or `["hard=Hard"]`."""


class Name(str):
    """A strategy or a rule set in a chart's text, which the user may give a label."""


Phrase = str | tuple["Phrase", ...]
"""Text, or pieces of it in order."""


def names_in(phrase: Phrase) -> list[str]:
    if isinstance(phrase, tuple):
        return [name for piece in phrase for name in names_in(piece)]
    return [phrase] if isinstance(phrase, Name) else []


@dataclass(frozen=True)
class ChartOptions:
    """None leaves a choice to the experiment file, or else to simbattle."""

    theme: str | None = None
    chart_format: str | None = None
    """In a folder. A single chart has the format that its name ends in."""
    size: str | Sequence[float] | None = None
    """Of the whole picture, in inches."""
    dpi: int | None = None
    style: str | os.PathLike[str] | None = None
    title: str | None = None
    """Empty leaves it out, as it does the caption."""
    caption: str | None = None
    labels: ByName = None
    colours: ByName = None
    x_limits: Limits = None
    y_limits: Limits = None
    x_lines: Lines = None
    y_lines: Lines = None
    bin_width: int | None = None

    def __post_init__(self) -> None:
        for name, value in self.given.items():
            object.__setattr__(self, name, _CHECKS[name](f"`{name}`", value))

    @property
    def given(self) -> dict[str, Any]:
        """The choices that were made, each in one form: tuples for pairs, dicts for the lists."""
        return {name: value for name, value in vars(self).items() if value is not None}

    @property
    def themes(self) -> tuple[str, ...]:
        """A file is drawn in each."""
        return THEME_NAMES if self.theme == "both" else (self.theme or THEME_NAMES[0],)

    @property
    def theme_name(self) -> str:
        """That of a single figure."""
        return self.themes[0]

    @property
    def suffix(self) -> str:
        return self.chart_format or FORMATS[0]

    def overridden_by(self, other: "ChartOptions") -> "ChartOptions":
        """Labels and colours add up."""
        ours, theirs = self.given, other.given
        both = {"labels", "colours"} & ours.keys() & theirs.keys()
        return replace(self, **theirs | {name: ours[name] | theirs[name] for name in both})

    def as_typed(self, typed: Mapping[str, str]) -> "ChartOptions":
        """Strategies are shown as the user spelt them, and may be named so here."""
        names = {text.strip(): name for name, text in typed.items()}
        labels, colours = (
            {names.get(key, key): value for key, value in self.given.get(choice, {}).items()}
            for choice in ("labels", "colours")
        )
        spelt = {name: text for text, name in names.items()}
        return replace(self, labels=spelt | labels, colours=colours)

    def portable(self) -> dict[str, Any]:
        """The choices, with what a style file says in place of where it is."""
        is_file = self.style and os.path.isfile(path := as_path("`style`", self.style))  # noqa: PTH113
        return self.given | ({"style": path.read_bytes().decode().split()} if is_file else {})

    def worded(self, phrase: Phrase) -> str:
        """With labels for its names. A preset's label also serves its variants."""
        if isinstance(phrase, tuple):
            return "".join(map(self.worded, phrase))
        if not isinstance(phrase, Name):
            return phrase
        labels = self.given.get("labels", {})
        name = max((name for name in labels if _is_variant(phrase, name)), key=len, default=None)
        if name is None:
            return phrase
        return " ".join([labels[name], *(w for w in _words(phrase) if w not in _words(name))])

    def check_names(self, known: Collection[str]) -> None:
        """A label or a colour for something that isn't there is surely a slip."""
        for choice in ("labels", "colours"):
            for name in self.given.get(choice, ()):
                is_preset = choice == "labels" and any(_is_variant(each, name) for each in known)
                if not (name in known or is_preset):
                    raise unknown_name(f"name in `{choice}`:", name, dict.fromkeys(known))


def _words(name: str) -> list[str]:
    """A rule set's preset and options. Any other name is one word."""
    return re.split(r"(?<!,) (?=\w+=)", name)


def _is_variant(name: str, of: str) -> bool:
    return _words(name)[0] == _words(of)[0] and set(_words(of)) <= set(_words(name))


def _number(value: Any) -> Any:
    with suppress(ValueError):
        return float(value) if isinstance(value, str) else value
    return value


def _two(name: str, value: Any, joint: str, example: str) -> list[Any]:
    pair = re.split(joint, value) if isinstance(value, str) else value
    if not isinstance(pair, list | tuple) or len(pair) != 2:
        raise InputError(f"{name} is {example}, not {value!r}.")
    return [_number(each) for each in pair]


def _size(name: str, value: Any) -> tuple[float, ...]:
    sides = _two(name, value, "[xX×,]", "a width and a height in inches, such as 8x4.5")
    return tuple(real_number(f"each side of {name}, in inches,", side, 1, 50) for side in sides)


def _limits(name: str, value: Any) -> tuple[float | None, float | None]:
    low, high = (
        None
        if end in (None, "")
        else real_number(f"each end of {name}", end, -_FARTHEST, _FARTHEST)
        for end in _two(name, value, ":", "the two ends of an axis, such as 20:60")
    )
    if low is not None and high is not None and low >= high:
        raise InputError(f"{name} must go from the lower end to the higher, not {value!r}.")
    return low, high


def _listed(value: Any) -> Sequence[Any]:
    return value if isinstance(value, list | tuple) else [value]


def _lines(name: str, value: Any) -> dict[float, str]:
    def parted(line: Any) -> tuple[Any, str]:
        return line.partition("=")[::2] if isinstance(line, str) else (line, "")

    lines = value.items() if isinstance(value, Mapping) else map(parted, _listed(value))
    return {
        real_number(f"a place in {name}", _number(place), -_FARTHEST, _FARTHEST): some_text(
            f"a text in {name}", text
        ).strip()
        for place, text in lines
    }


def _by_name(name: str, value: Any) -> dict[str, str]:
    def parted(entry: Any) -> list[str]:
        if not isinstance(entry, str) or "=" not in entry:
            raise InputError(f"each of {name} is a name, then =, then its own; not {entry!r}.")
        # Names have = in them, as in density:weight=5.
        return [side.strip() for side in entry.rsplit(" = " if " = " in entry else "=", 1)]

    entries = value.items() if isinstance(value, Mapping) else map(parted, _listed(value))
    return {some_text(f"a name in {name}", a): some_text(f"each of {name}", b) for a, b in entries}


def _colours(name: str, value: Any) -> dict[str, str]:
    for colour in (colours := _by_name(name, value)).values():
        from matplotlib.colors import is_color_like

        if not is_color_like(colour):
            raise InputError(f"{colour!r} in {name} is no colour; write one as teal or #008080.")
    return colours


def _style(name: str, value: Any) -> str:
    from simbattle.reports.charts.styles import style_settings

    text = some_text(name, os.fspath(value) if isinstance(value, os.PathLike) else value)
    style_settings(text)
    return text


_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "theme": lambda _name, value: known_name("theme", value, (*THEME_NAMES, "both")),
    "chart_format": lambda _name, value: known_name("chart format", value, FORMATS),
    "size": _size,
    "dpi": lambda name, value: whole_number(name, value, 30, 1200),
    "style": _style,
    "title": some_text,
    "caption": some_text,
    "labels": _by_name,
    "colours": _colours,
    "x_limits": _limits,
    "y_limits": _limits,
    "x_lines": _lines,
    "y_lines": _lines,
    "bin_width": lambda name, value: whole_number(name, value, 1, 1000),
}


def chart_format(path: Path, formats: tuple[str, ...] = FORMATS) -> str:
    if (suffix := path.suffix.lower().removeprefix(".")) not in formats:
        endings = ", ".join(f".{name}" for name in formats)
        raise InputError(f"can't tell what to draw as {path.name!r}; end it with one of {endings}.")
    return suffix
