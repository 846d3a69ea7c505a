"""The files that charts are drawn in, and how a page shows them."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.options import DARK_ENDING, ChartOptions
from simbattle.reports.tables import html_text, markdown_text


class ChartPaths(NamedTuple):
    """What was written for a single chart."""

    path: Path | None = None
    dark_path: Path | None = None
    data_path: Path | None = None


@dataclass(frozen=True)
class Images:
    options: ChartOptions
    charts: Collection[str]
    """The names of all in the folder."""
    link: Path = Path()
    """The way from the page to the folder."""

    def files(self, name: str) -> dict[str, str]:
        """A chart's, by theme."""
        dark = f"{name}{DARK_ENDING}"
        while dark in self.charts:
            dark += "_"  # which no chart's name has
        stems = zip(self.options.themes, (name, dark), strict=False)
        return {theme: f"{stem}.{self.options.suffix}" for theme, stem in stems}

    @property
    def follow_the_reader(self) -> bool:
        """Whether a chart is shown as a `<picture>`. No page shows a PDF as an image."""
        return len(self.options.themes) > 1 and self.options.suffix != "pdf"

    def markdown(self, name: str, chart: Chart) -> str:
        if self.follow_the_reader:
            # MkDocs reads Markdown even in an attribute, and a table's row ends at any |.
            text = html_text(chart.alt_text)
            return self._image(name, re.sub(r"[\\`*_\[\]|$]", lambda m: f"&#{ord(m[0])};", text))
        link = f"[{markdown_text(chart.alt_text)}]({self._addresses(name)[0]})"
        return link if self.options.suffix == "pdf" else f"!{link}"

    def html(self, name: str, chart: Chart) -> str:
        text = html_text(chart.alt_text)
        if self.options.suffix == "pdf":
            return f'<a href="{self._addresses(name)[0]}">{text}</a>'
        return self._image(name, text, ' style="max-width: 100%"')

    def _addresses(self, name: str) -> list[str]:
        return [quote((self.link / file).as_posix()) for file in self.files(name).values()]

    def _image(self, name: str, alt_text: str, style: str = "") -> str:
        first, *dark = self._addresses(name)
        image = f'<img src="{first}" alt="{alt_text}"{style} />'
        if not dark:
            return image
        source = f'<source media="(prefers-color-scheme: dark)" srcset="{dark[0]}" />'
        return f"<picture>{source}{image}</picture>"
