"""What every chart is. Matplotlib is loaded only when one is drawn."""

import hashlib
import io
import pickle
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from simbattle.files import digest
from simbattle.reports.charts.options import ChartOptions, Phrase, names_in
from simbattle.reports.charts.texts import printable, wrapped
from simbattle.version import VERSION

if TYPE_CHECKING:
    from simbattle.reports.charts.canvas import Canvas

_LONGEST_ALT_TEXT = 150

Record = dict[str, Any]


@dataclass(frozen=True)
class Chart:
    """A chart is plain data, so that it can be compared with the one on disk without drawing."""

    title: Phrase
    caption: Phrase
    """The rules, games and seed."""
    options: ChartOptions = field(default=ChartOptions(), kw_only=True)
    """Its own choices, which beat those that it is drawn with."""
    company: tuple[str, ...] = field(default=(), kw_only=True)
    """The series of all the charts in its report, so that each keeps its pen throughout."""

    def data(self) -> list[Record]:
        """The numbers that it shows, a row for each point, under names that outlast its wording."""
        raise NotImplementedError

    def size(self) -> tuple[float, float]:
        """In inches at 10 points, without the title and the caption."""
        raise NotImplementedError

    def draw(self, canvas: "Canvas") -> None:
        raise NotImplementedError

    @property
    def series(self) -> list[str]:
        """The names of those that need a pen."""
        return []

    @property
    def named(self) -> list[str]:
        """Those that a label or a colour could be meant for."""
        keys = ("rules", "strategy", "against", "first")
        in_data = [row[key] for row in self.data() for key in keys if row.get(key)]
        return [*self.company, *self.series, *in_data, *names_in((self.title, self.caption))]

    def summary(self) -> list[Phrase]:
        """What it shows, item by item, for those who can't see it."""
        return []

    @property
    def alt_text(self) -> str:
        """The title, and the summary if all of it is short enough to listen to."""
        items = "; ".join(map(self.options.worded, self.summary()))
        title = (self.options.title or self.options.worded(self.title)).rstrip(".")
        both = ". ".join(filter(None, [title, items]))
        return printable(both if len(both) <= _LONGEST_ALT_TEXT else title)

    def recipe(self, options: ChartOptions) -> str:
        """A digest of all that decides its picture: its content, its look and the code."""
        choices = options.overridden_by(self.options).given
        if "style" in choices:
            from simbattle.reports.charts.styles import style_settings

            choices["style"] = repr(style_settings(choices["style"]))
        pickler = pickle.Pickler(pickled := io.BytesIO(), protocol=4)
        pickler.fast = True  # equal values give equal bytes, whichever objects they share
        pickler.dump([replace(self, options=ChartOptions()), choices, _drawing_code()])
        return hashlib.sha256(pickled.getvalue()).hexdigest()[:16]

    def with_options(self, options: ChartOptions) -> Self:
        return replace(self, options=self.options.overridden_by(options))

    def text(self, phrase: Phrase, width: int, lines: int = 3) -> str:
        return wrapped(self.options.worded(phrase), width, lines)


def grid_for(panels: int) -> tuple[int, int]:
    """Rows and columns, with few places left empty."""
    columns = {4: 2, 9: 3}.get(panels, min(panels, 3 if panels <= 6 else 4 if panels <= 20 else 5))
    return -(-panels // columns), columns


@cache
def _drawing_code() -> list[str]:
    sources = [path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("*.py"))]
    return [VERSION, version("matplotlib"), digest(sources, 16)]
