"""Filling the marked places of an experiment's documents."""

import logging
import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from simbattle.analysis.experiment import Experiment
from simbattle.errors import InputError, located, unknown_name
from simbattle.files import content_hash, write_bytes
from simbattle.files.names import real_path
from simbattle.files.outputs import Origin, keep_unless_ours
from simbattle.reports.charts.options import ChartOptions
from simbattle.reports.documents.markers import Document, Place, unwrapped
from simbattle.reports.documents.quotes import Quote
from simbattle.reports.images import Images
from simbattle.reports.kinds.registry import CHARTS, TABLES
from simbattle.reports.report import Report, name_stems

Written = Mapping[str, Collection[str]]
"""By document, the hashes of what simbattle wrote in its places."""

LONGEST_PLACEHOLDER = 20
_TABLE_OR_CHART = re.compile(
    r"\*\*.*\*\* \|.*\| --|!?\[.*\]\(\S*\)$|<table> <caption>|<(picture|img)\b.*>$"
)
_MKDOCS_REMEDY = re.compile(rb"(?mi)^(use_directory_urls:\s*(false|no)|hooks:)")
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
        return _hash(self.link, place.words, content)

    @property
    def hashes(self) -> list[str]:
        """Of each content in its place, and alone, so that it is known once it has been moved."""
        in_place = {self.hash(place, each.content) for place, each in self.fillings.items()}
        alone = {_hash(unwrapped(each.content)) for each in self.fillings.values()}
        return sorted(in_place | alone)

    def write(self, written: Written) -> None:
        document, contents = self.document, {p: each.content for p, each in self.fillings.items()}
        if (refilled := document.refilled(contents)) == document.bytes:
            return
        origins = (
            _origin(document, place, self.name, self.link, written)
            for place, content in contents.items()
            if unwrapped(content) != unwrapped(document.content(place))
        )
        if any(origin is not Origin.OURS for origin in origins):
            keep_unless_ours(document.path, Origin.MIXED)
        write_bytes(document.path, refilled)
        _log.info("Updated %s", document.path)
        if not document.is_html and any("<picture>" in each for each in contents.values()):
            _warn_of_mkdocs(document.path)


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
            document = Document(path)
            if not (quotes := self.quotes(document)):
                _log.warning("%s has no marker for %s.", path, self.experiment)
            elif for_writing and not all(
                os.access(p, os.W_OK) for p in (path, real_path(path).parent)
            ):
                raise InputError(f"can't write the document {path}. Make it writable.")
            for place, quote in quotes.items():
                if not any(f"{quote.name}-".startswith(f"{stem}-") for stem in stems):
                    with located(f"{path}, line {place.line}"):
                        raise _unknown("table or chart", quote.name, stems)
                if quote.is_figure and place.starts_its_line and not document.is_html:
                    _log.warning(
                        "%s, line %s: Markdown reads a line that starts with a marker as HTML. "
                        "Put a word before the marker.",
                        path,
                        place.line,
                    )

    def check_places(self, written: Written, folder: Path, force: bool) -> None:
        """Refuse to empty a place that holds the user's own text."""
        for name, path in self.paths.items():
            document, link = Document(path), _link(path, folder).as_posix()
            for place in self.quotes(document):
                if _origin(document, place, name, link, written).needs_force and not force:
                    raise document.fault(
                        place.line,
                        "this place holds text that simbattle didn't write. Move that out of it, "
                        "or add `force=True` to set a copy of the document aside.",
                    )

    def filled(self, report: Report, folder: Path, look: ChartOptions) -> Iterator[FilledDocument]:
        for name, path in self.paths.items():
            document, fillings = Document(path), {}
            link = _link(path, folder)
            images = Images(look, report.charts, link)
            for place, quote in self.quotes(document).items():
                with located(f"{path}, line {place.line}"):
                    text, source = _shown(quote, report, images, document.is_html)
                    is_table = source.endswith(".csv") and not quote.is_figure
                    is_block = is_table or (not quote.is_figure and place.starts_its_line)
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
        if real_path(document) not in map(real_path, self.listed_by(other).values()):
            raise InputError(f"{other} doesn't keep this marker true; add this to its documents.")
        return other.samefile(self.experiment)


def _warn_of_mkdocs(page: Path) -> None:
    """It serves page.md at page/, and corrects paths for that only where they are in Markdown."""
    for folder in real_path(page).parent.parents:
        with suppress(OSError):
            is_seen_to = _MKDOCS_REMEDY.search((settings := folder / "mkdocs.yml").read_bytes())
            if not is_seen_to and page.stem not in ("index", "README"):
                _log.warning(
                    "MkDocs won't find the charts of %s, since it adjusts no path in a <picture>. "
                    "Add use_directory_urls: false to %s, or choose one `theme`.",
                    page,
                    settings,
                )


def _hash(*texts: str) -> str:
    return content_hash("", "\n".join(texts).encode(errors="replace"))


def _origin(document: Document, place: Place, name: str, link: str, written: Written) -> Origin:
    """Whose text is in a place."""
    found = document.content(place)
    text, hashes = unwrapped(found), {_hash(link, place.words, found), _hash(unwrapped(found))}
    if len(text) <= LONGEST_PLACEHOLDER or any(hashes.intersection(h) for h in written.values()):
        return Origin.OURS
    if name in written:
        return Origin.EDITED
    # With no record, as when the folder isn't in git, only its form can tell.
    is_one_line = len(found.splitlines()) == 1
    return Origin.UNPROVEN if is_one_line or _TABLE_OR_CHART.match(text) else Origin.FOREIGN


def _link(document: Path, folder: Path) -> Path:
    """The way to the folder from where the document really is, if that is behind a link."""
    home, as_named = real_path(document).parent, os.path.relpath(folder, document.parent)
    if real_path(home / as_named) == real_path(folder):
        return Path(as_named)
    return Path(os.path.relpath(real_path(folder.parent) / folder.name, home))


def _unknown(kind: str, name: str, known: Collection[str]) -> InputError:
    offered: dict[str, Collection[str]] = {"table": TABLES, "chart": CHARTS}
    if keys := [f"{each}s" for each in kind.split(" or ") if name in offered[each]]:
        return InputError(
            f"the experiment makes no {kind} called {name!r}. Add it to {' or '.join(keys)}. It "
            f"makes: {', '.join(known)}."
        )
    return unknown_name(kind, name, known)


def _shown(quote: Quote, report: Report, images: Images, as_html: bool) -> tuple[str, str]:
    """What is written, and the file that it is of. A table comes before a chart of its name."""
    if quote.name in report.tables and not quote.wants_chart:
        return quote.text(report.tables[quote.name], as_html), f"{quote.name}.csv"
    if quote.rows or quote.columns:
        raise _unknown("table", quote.name, report.tables)
    if quote.name not in report.charts:
        known = {} if quote.wants_chart else report.tables
        kind = "chart" if quote.wants_chart else "table or chart"
        raise _unknown(kind, quote.name, {**known, **report.charts})
    first, *_ = images.files(quote.name).values()
    image = images.html if as_html else images.markdown
    return image(quote.name, report.charts[quote.name]), first
