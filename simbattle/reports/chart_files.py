"""A single chart as a file, with its data beside it."""

import logging
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

from simbattle.files import content_hash
from simbattle.files.names import fitting_name
from simbattle.files.outputs import Origin, Output, SealedOutput
from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.figures import render
from simbattle.reports.charts.options import DARK_ENDING, FORMATS, ChartOptions, chart_format
from simbattle.reports.images import ChartPaths
from simbattle.reports.tables import Table
from simbattle.runs import migrate

_FINGERPRINT = re.compile(rb"data-[0-9a-f]{16}")
_log = logging.getLogger(__name__)


class _DarkTwin(SealedOutput):
    """Nobody named this file, so it mustn't replace a chart that was given that name."""

    @classmethod
    def of(cls, light: Path) -> Self:
        path = light.with_name(fitting_name(light.stem, DARK_ENDING + light.suffix))
        return cls(path, partial(migrate.is_unsealed_picture, path))

    def is_there(self) -> bool:
        with suppress(OSError):
            return self.path.is_file() and self._origin_of(self.path.read_bytes()) is Origin.OURS
        return False

    def _origin_of(self, found: bytes) -> Origin:
        origin = super()._origin_of(found)
        is_named = origin is Origin.OURS and _FINGERPRINT.search(found)
        return Origin.OTHER_CHART if is_named else origin


def picture_files(
    path: Path, chart_options: ChartOptions, force: bool, formats: tuple[str, ...] = FORMATS
) -> dict[str, SealedOutput]:
    """By theme. Those that couldn't or mustn't be written are refused here."""
    chart_format(path, formats)
    both = SealedOutput(path, partial(migrate.is_unsealed_picture, path)), _DarkTwin.of(path)
    files = dict(zip(chart_options.themes, both, strict=False))
    for file in files.values():
        file.check(force)
    return files


def save_chart(
    chart: Chart, path: Path, chart_options: ChartOptions, force: bool, sources: Iterable[Path] = ()
) -> ChartPaths:
    pictures = picture_files(path, chart_options, force)
    content, beside = (
        Table("", chart.data()).csv().encode(errors="replace"),
        path.with_suffix(".csv"),
    )
    if os.path.exists(beside) and any(each.exists() and beside.samefile(each) for each in sources):  # noqa: PTH110
        beside = path.with_suffix(".data.csv")
    drawn = {
        file: render(
            chart,
            chart_format(path),
            replace(chart_options, theme=theme),
            keyword=_fingerprint(content) if file.path == path else "",
        )
        for theme, file in pictures.items()
    }
    data = Output(beside, partial(_origin_of_data, content, path))
    is_refused = data.origin().needs_force and not force
    if is_refused:
        _log.warning(
            "The chart's data isn't saved: %s is there, and isn't simbattle's. Choose another "
            "`out`, or add `force=True` to set that file aside.",
            beside,
        )
    else:
        data.write(content)  # first, while the old chart still vouches for the old data
    for file, picture in drawn.items():
        file.write(picture)
    if len(drawn) == 1 and (twin := _DarkTwin.of(path)).is_there():
        _log.warning("Left from an earlier run, and not updated: %s.", twin.path)
    paths = ChartPaths(*(file.path for file in drawn))
    return paths._replace(data_path=None if is_refused else beside)


def _fingerprint(content: bytes) -> str:
    return f"data-{content_hash('data.csv', content)}"


def _origin_of_data(fresh: bytes, chart: Path, found: bytes) -> Origin:
    """A chart carries the fingerprint of the data that was saved with it."""
    fingerprint = _fingerprint(found)
    if fingerprint == _fingerprint(fresh):
        return Origin.OURS
    for each in [chart, *(chart.with_suffix(f".{ending}") for ending in FORMATS)]:
        with suppress(OSError):
            if each.is_file() and fingerprint.encode() in each.read_bytes():
                return Origin.OURS
    return Origin.FOREIGN
