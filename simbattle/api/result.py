"""What every public function returns."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from simbattle.api.arguments import chart_options_from
from simbattle.api.names import table_format
from simbattle.api.options.charts import AxesOptions
from simbattle.api.options.declaration import completed
from simbattle.errors import InputError, known_name
from simbattle.reports.charts.options import ChartOptions
from simbattle.reports.printed import printed
from simbattle.reports.report import Part

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from simbattle.reports.charts.chart import Chart

Charts = Mapping[str, Callable[[], "Chart"]]
"""By kind, the usual one first."""


class Result:
    """Its figures are worked out when they are asked for."""

    chart_options = ChartOptions()

    def to_dict(self) -> dict[str, Any]:
        """The command's JSON, less the paths of files that weren't written."""
        raise NotImplementedError

    def _parts(self) -> list[Part]:
        raise NotImplementedError

    def _charts(self) -> Charts:
        return {}

    @property
    def tables(self) -> "dict[str, pd.DataFrame]":
        return {name: t.frame() for part in self._parts() for name, t in part.tables.items()}

    def plot(
        self, kind: str | None = None, ax: "Axes | None" = None, **options: Unpack[AxesOptions]
    ) -> "Figure":
        """One of its charts, as a new figure or on your axes. Nothing is written.

        The keywords are those of charts, such as `title`, `size` and `colours`.
        """
        from matplotlib.axes import Axes

        from simbattle.reports.charts.figures import figure_of

        if not (charts := self._charts()):
            raise InputError("this result has no chart; see its tables.")
        if not isinstance(ax, Axes | None):
            raise InputError(f"`ax` must be matplotlib's Axes, not {ax!r}.")
        name = next(iter(charts)) if kind is None else known_name("chart", kind, charts)
        own, chart = chart_options_from(completed(options, AxesOptions)), charts[name]()
        own.check_names(chart.named)
        return figure_of(chart.with_options(own), self.chart_options, ax)

    def text(self, format: str = "text") -> str:
        """What the command prints: as `text`, `markdown`, `html`, `latex` or `csv`."""
        format = table_format(format)
        return printed(self._printed_parts(format), format)

    def _printed_parts(self, format: str) -> list[Part]:
        return self._parts()

    def __repr__(self) -> str:
        return self.text().rstrip()

    def _repr_html_(self) -> str:
        # The classes keep a notebook from reading a `$` in a label as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{printed(self._parts(), "html")}</div>'


class PicturedResult(Result):
    """One that `out` saves as a single chart."""

    path: Path | None = None
    dark_path: Path | None = None
    """The second file of the theme `both`."""
    data_path: Path | None = None

    def _written(self) -> dict[str, str]:
        return written(path=self.path, dark=self.dark_path, data=self.data_path)


def written(**paths: Path | None) -> dict[str, str]:
    """The JSON for the files that were written."""
    return {key: str(path) for key, path in paths.items() if path}
