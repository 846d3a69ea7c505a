"""Filling the marked places of an experiment's documents."""

import logging
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote as percent_encoded

from simbattle.analysis.experiment import Experiment
from simbattle.errors import InputError, located, unknown_name
from simbattle.files import atomic, content_hash
from simbattle.reports.documents.markers import Document, Place
from simbattle.reports.documents.quotes import Quote
from simbattle.reports.report import Report, image, name_stems

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Filling:
    """What a place should hold now."""

    quote: Quote
    content: str
    source: str
    """The file in the folder that it shows."""


@dataclass(frozen=True)
class FilledDocument:
    name: str
    """As the experiment lists it."""
    document: Document
    link: str
    """The way from it to the folder."""
    fillings: dict[Place, Filling]

    def hash(self, place: Place, content: str) -> str:
        marked = "\n".join([self.link, place.words, content])
        return content_hash("", marked.encode(errors="replace"))

    @property
    def hashes(self) -> list[str]:
        return sorted({self.hash(place, each.content) for place, each in self.fillings.items()})

    def write(self) -> None:
        content = self.document.refilled({p: each.content for p, each in self.fillings.items()})
        if content != self.document.bytes:
            with atomic(self.document.path) as temporary:
                temporary.write_bytes(content)
                shutil.copymode(self.document.path, temporary)
            _log.info("Updated %s", self.document.path)


@dataclass(frozen=True)
class Documents:
    """They are read afresh each time, since their author may be at work while games are played."""

    paths: Mapping[str, Path] = field(default_factory=dict)
    experiment: Path = Path()
    listed_by: Callable[[Path], Mapping[str, Path]] = lambda _experiment: {}
    """Another experiment's documents."""

    def check(self, experiment: Experiment, for_writing: bool) -> None:
        """Refuse what can be refused before any game is played."""
        stems = name_stems(experiment)
        for path in self.paths.values():
            if not (quotes := self.quotes(Document(path))):
                _log.warning("%s has no marker for %s.", path, self.experiment)
            elif for_writing and not all(
                os.access(p, os.W_OK) for p in (path, path.resolve().parent)
            ):
                raise InputError(f"can't write the document {path}. Make it writable.")
            for place, quote in quotes.items():
                if not any(f"{quote.name}-".startswith(f"{stem}-") for stem in stems):
                    with located(f"{path}, line {place.line}"):
                        raise unknown_name("table or chart", quote.name, stems)

    def filled(self, report: Report, folder: Path, suffix: str) -> Iterator[FilledDocument]:
        for name, path in self.paths.items():
            document, fillings = Document(path), {}
            link = Path(os.path.relpath(folder, path.parent))
            for place, quote in self.quotes(document).items():
                with located(f"{path}, line {place.line}"):
                    text, source = _shown(quote, report, link, suffix)
                is_table = source.endswith(".csv") and not quote.is_figure
                is_block = is_table or (not quote.is_figure and place.margin is not None)
                fillings[place] = Filling(quote, document.fitted(place, text, is_block), source)
            yield FilledDocument(name, document, link.as_posix(), fillings)

    def quotes(self, document: Document) -> dict[Place, Quote]:
        """This experiment's. Any other marker must be sure to be kept true by another."""
        quotes = {}
        for place in document.places:
            with located(f"{document.path}, line {place.line}"):
                quotes[place] = Quote.parse(place.words)
        is_ours: dict[str, bool] = {}
        is_shared = any(quote.experiment for quote in quotes.values())
        for place, quote in quotes.items():
            with located(f"{document.path}, line {place.line}"):
                if is_shared and not quote.experiment:
                    raise InputError(
                        "other markers here name their experiment, so this one must too, as in "
                        f"{self.experiment.stem}/{quote.name}."
                    )
                if quote.experiment not in is_ours:
                    is_ours[quote.experiment] = self._is_ours(quote.experiment, document.path)
        return {place: quote for place, quote in quotes.items() if is_ours[quote.experiment]}

    def _is_ours(self, name: str, document: Path) -> bool:
        if name in ("", self.experiment.stem):
            return True
        other = (document if "/" in name else self.experiment).parent / f"{name}.toml"
        if not os.path.isfile(other):  # noqa: PTH113  # Path's own fails on a name that is too long
            raise InputError(f"there is no experiment {other}; correct the marker's name.")
        if document.resolve() not in map(Path.resolve, self.listed_by(other).values()):
            raise InputError(f"{other} doesn't keep this marker true; add this to its documents.")
        return other.samefile(self.experiment)


def _shown(quote: Quote, report: Report, link: Path, suffix: str) -> tuple[str, str]:
    """The Markdown, and the file that it is of. A table comes before a chart of its name."""
    if quote.name in report.tables and not quote.wants_chart:
        return quote.text(report.tables[quote.name]), f"{quote.name}.csv"
    if quote.rows or quote.columns:
        raise unknown_name("table", quote.name, report.tables)
    if quote.name not in report.charts:
        known = {} if quote.wants_chart else report.tables
        kind = "chart" if quote.wants_chart else "table or chart"
        raise unknown_name(kind, quote.name, {**known, **report.charts})
    name = f"{quote.name}.{suffix}"
    return image(report.charts[quote.name], percent_encoded((link / name).as_posix())), name
