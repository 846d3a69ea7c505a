"""A report's folder, and filling it."""

import json
import logging
import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from simbattle.analysis.experiment import Experiment
from simbattle.files import check_writable, content_hash, digest, write_bytes
from simbattle.files.outputs import Origin, Output
from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.options import FORMATS, ChartOptions
from simbattle.reports.documents.filling import Documents, FilledDocument
from simbattle.reports.folder.manifest import MANIFEST, Manifest, looks_like_ours, read_manifest
from simbattle.reports.images import Images
from simbattle.reports.report import Report, planned_names
from simbattle.reports.tables import Table

REPORT, GAMES = "report.md", "games"
_REPORT_START = b"<!-- Written by simbattle"
_log = logging.getLogger(__name__)


class Contents(Protocol):
    """What a folder shows: an experiment's report, or a tournament's."""

    @property
    def tables(self) -> Mapping[str, Table]: ...

    @property
    def charts(self) -> Mapping[str, Chart]: ...

    def markdown(self, images: Images) -> str: ...


class File(NamedTuple):
    content: Callable[[], bytes]
    figures: str = ""
    """The name of the CSV file that holds them."""
    recipe: str = ""
    """A chart's. While it stays the same, so does the content."""
    has_style: bool = False
    """Then it may also depend on the fonts that are installed, which no recipe can see."""


@dataclass(frozen=True)
class Folder:
    path: Path
    chart_options: ChartOptions
    settings: Mapping[str, Any] = field(default_factory=dict)
    """An experiment file's keys, as the user wrote them."""
    documents: Documents = field(default_factory=Documents)

    def check(self, experiment: Experiment, force: bool) -> None:
        """Refuse, before any game is played, a folder that couldn't or mustn't be written."""
        self.documents.check(experiment, for_writing=True)
        manifest = read_manifest(self.path)
        self.documents.check_places(manifest.documents if manifest else {}, self.path, force)
        self.check_files(*planned_names(experiment), force)

    def check_files(self, tables: Collection[str], charts: Collection[str], force: bool) -> None:
        """The same, for a report with these tables and charts."""
        manifest = read_manifest(self.path)
        check_writable(self.path / REPORT)
        if (ending := self.path.suffix.lower()[1:]) in FORMATS:
            _log.warning(
                "%s will be a folder, with a report and its charts. `chart_format=%r` sets their "
                "format; for a single chart, use plot.",
                self.path,
                ending,
            )
        names = [REPORT, MANIFEST, *(f"{name}.csv" for name in tables)]
        images = Images(self.chart_options, charts)
        for name in charts:
            names += [*images.files(name).values(), _figures_file(name, tables)]
        for name in names:
            self._output(name, manifest).check(force)

    def write(self, report: Report, force: bool) -> None:
        documents = self.filled_documents(report)  # a faulty marker must stop all writing
        self.write_files(report, force, self.asked(report), documents)

    def write_files(
        self,
        report: Contents,
        force: bool,
        asked: str = "",
        documents: Sequence[FilledDocument] = (),
    ) -> None:
        """Only what has changed is drawn and written; with `force`, so is a chart with a style."""
        files, found = self.files(report), read_manifest(self.path)
        earlier = found or Manifest()
        contents = {
            name: self._as_drawn(name, file, earlier.files.get(name, {}), force) or file.content()
            for name, file in files.items()
        }
        outputs = {name: self._output(name, found) for name in contents}
        left = {name: entry for name, entry in earlier.files.items() if name not in files}
        left = {name: entry for name, entry in left.items() if os.path.lexists(self.path / name)}
        listed = left | {name: _entry(name, files[name], contents[name]) for name in files}
        marked = {document.name: document.hashes for document in documents}
        manifest = Manifest(listed, asked, marked)
        if manifest != found:
            self._output(MANIFEST, found).write(manifest.while_replacing(earlier).encode())
        for name, content in contents.items():
            outputs[name].write(content)
        for document in documents:
            document.write(earlier.documents)
        if manifest != found:
            write_bytes(self.path / MANIFEST, manifest.encode())
        if left:
            names = ", ".join(left)
            _log.warning("Left in %s from an earlier run, and not updated: %s.", self.path, names)

    @property
    def has_damaged_manifest(self) -> bool:
        return self._output(MANIFEST, read_manifest(self.path)).origin() is Origin.DAMAGED

    def _output(self, name: str, manifest: Manifest | None) -> Output:
        is_our_folder = (self.read(REPORT) or b"").startswith(_REPORT_START)

        def origin_of(content: bytes) -> Origin:
            if manifest:
                return Origin.OURS if name == MANIFEST else manifest.origin_of(name, content)
            if name == MANIFEST:
                is_damaged = is_our_folder or looks_like_ours(content)
                return Origin.DAMAGED if is_damaged else Origin.FOREIGN
            return Origin.UNPROVEN if is_our_folder else Origin.FOREIGN

        return Output(self.path / name, origin_of)

    def _as_drawn(
        self, name: str, file: File, entry: Mapping[str, str], force: bool
    ) -> bytes | None:
        """The chart that is there, if it came from the same recipe and nobody has edited it."""
        is_alike = file.recipe == entry.get("recipe") and not (force and file.has_style)
        found = self.read(name) if is_alike else None
        return found if found and content_hash(name, found) == entry.get("hash") else None

    def filled_documents(self, report: Report) -> list[FilledDocument]:
        return list(self.documents.filled(report, self.path, self.chart_options))

    def files(self, report: Contents) -> dict[str, File]:
        def text(make: Callable[[], str], figures: str = "") -> File:
            return File(lambda: make().encode(errors="replace"), figures)

        images = Images(self.chart_options, report.charts)
        files = {REPORT: text(partial(report.markdown, images))}
        for name, table in report.tables.items():
            files[f"{name}.csv"] = text(table.csv, f"{name}.csv")
        for name, chart in report.charts.items():
            figures = _figures_file(name, report.tables)
            has_style = bool(chart.options.style or self.chart_options.style)
            for theme, picture in images.files(name).items():
                themed = chart.with_options(ChartOptions(theme=theme))
                recipe = themed.recipe(self.chart_options)
                files[picture] = File(partial(self._draw, themed), figures, recipe, has_style)
            files[figures] = text(Table("", chart.data()).csv, figures)
        return files

    def _draw(self, chart: Chart) -> bytes:
        from simbattle.reports.charts.figures import render

        return render(chart, self.chart_options.suffix, self.chart_options)

    def asked(self, report: Report) -> str:
        """A digest of what the user chose, and of nothing that simbattle chooses for them."""
        experiment = report.findings.experiment
        runs = [[run.games, run.setup.seed] for run in experiment.runs]
        given = [each for s in experiment.sections for each in s.chart_options.values()]
        styles = [
            ChartOptions(style=each["style"]).portable() for each in given if each.get("style")
        ]
        chosen = [experiment.title, self.settings, runs, self.chart_options.portable(), styles]
        return digest(json.dumps(chosen, default=str, sort_keys=True), 16)

    def read(self, name: str) -> bytes | None:
        try:
            return (self.path / name).read_bytes()
        except OSError:
            return None


def _figures_file(chart: str, tables: Collection[str]) -> str:
    return f"{chart}.chart.csv" if chart in tables else f"{chart}.csv"


def _entry(name: str, file: File, content: bytes) -> dict[str, str]:
    entry = {"figures": file.figures, "recipe": file.recipe, "hash": content_hash(name, content)}
    return {key: value for key, value in entry.items() if value}
