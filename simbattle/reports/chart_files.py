"""A single chart as a file, with its data beside it."""

import logging
import os
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from simbattle.files import content_hash
from simbattle.files.outputs import Origin, Output, SealedOutput
from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.figures import render
from simbattle.reports.charts.options import FORMATS, ChartOptions, chart_format
from simbattle.reports.tables import Table
from simbattle.runs import migrate

_log = logging.getLogger(__name__)


def picture_file(path: Path, formats: tuple[str, ...] = FORMATS) -> SealedOutput:
    chart_format(path, formats)
    return SealedOutput(path, partial(migrate.is_unsealed_picture, path))


def save_chart(
    chart: Chart, path: Path, chart_options: ChartOptions, force: bool, sources: Iterable[Path] = ()
) -> Path | None:
    """Gives the path of the data, unless someone else's file is in its way."""
    picture = picture_file(path)
    picture.check(force)
    content, beside = (
        Table("", chart.data()).csv().encode(errors="replace"),
        path.with_suffix(".csv"),
    )
    if os.path.exists(beside) and any(each.exists() and beside.samefile(each) for each in sources):  # noqa: PTH110
        beside = path.with_suffix(".data.csv")
    drawn = render(chart, chart_format(path), chart_options, keyword=_fingerprint(content))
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
    picture.write(drawn)
    return None if is_refused else beside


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
