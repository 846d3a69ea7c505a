"""Judging what is on disk by its figures, not by its wording or its looks.

Whichever version wrote it, it is fresh as long as nobody has edited it, none of its figures has
moved, and the user asks for the same. If they don't, it must be what would be written today.
What the manifest has no hash of is judged by its figures alone.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from simbattle.files import content_hash
from simbattle.reports.documents.filling import FilledDocument, Filling
from simbattle.reports.documents.markers import Place
from simbattle.reports.folder.contents import File, Folder
from simbattle.reports.folder.manifest import MANIFEST, Manifest, read_manifest
from simbattle.reports.moves import Move, Record, find_moves, read_records
from simbattle.reports.report import Report

_CAUSES = {
    "missing": "is missing",
    "edited": "was edited",
    "moved": "is out of date",
    "settings": "was made with other settings",
    "damaged": "is damaged",
    "differs": "is edited or out of date",
}
_MOST_SHOWN = 8


@dataclass(frozen=True)
class Stale:
    name: str
    """In the folder, or among the experiment's documents."""
    path: str
    cause: str
    moves: Sequence[Move] = ()
    place: Place | None = None

    def __str__(self) -> str:
        where = f", line {self.place.line}: {self.place.words}" if self.place else ""
        lines = [f"{self.path}{where} {_CAUSES[self.cause]}", *map(str, self.moves[:_MOST_SHOWN])]
        more = len(self.moves) - _MOST_SHOWN
        if more > 0:
            lines.append(f"and {more:,} more")
        return "\n  ".join(lines)

    def to_dict(self) -> dict[str, Any]:
        where = {"line": self.place.line, "marker": self.place.words} if self.place else {}
        moved = [move.to_dict() for move in self.moves]
        return {"file": self.name} | where | {"cause": self.cause, "moved": moved}


def find_stale(report: Report, folder: Folder) -> list[Stale]:
    if folder.has_damaged_manifest:
        return [Stale(MANIFEST, str(folder.path / MANIFEST), "damaged")]
    judge = _Judge(report, folder)
    return [*judge.files(), *judge.places()]


class _Judge:
    def __init__(self, report: Report, folder: Folder) -> None:
        self.report, self.folder = report, folder
        self.manifest = read_manifest(folder.path) or Manifest()

    @cached_property
    def fresh(self) -> dict[str, File]:
        return self.folder.files(self.report)

    @cached_property
    def asked_alike(self) -> bool:
        if self.manifest.knows_settings:
            return self.manifest.asked == self.folder.asked(self.report)
        # Other settings then show as other rows or other charts, if they show at all.
        has_same_rows = all(len(was) == len(now) for was, now in self.figures.values())
        has_same_files = all(name in self.fresh for name in self.manifest.files if self._hash(name))
        return bool(self.figures) and has_same_rows and has_same_files

    @cached_property
    def figures(self) -> dict[str, tuple[list[Record], list[Record]]]:
        """Each unedited CSV file's rows, as they were and as they are now."""
        return {
            name: (_records(stored), _records(file.content()))
            for name, file in self.fresh.items()
            if name == file.figures and (stored := self._as_written(name))
        }

    @cached_property
    def moves(self) -> dict[str, list[Move]]:
        return {name: find_moves(*both) for name, both in self.figures.items()}

    def files(self) -> Iterator[Stale]:
        for name in self.fresh:
            if cause := self._cause(name):
                yield self._file(name, cause, self.moves.get(name, ()))

    def places(self) -> Iterator[Stale]:
        for each in self.folder.filled_documents(self.report):
            for place, filling in each.fillings.items():
                if stale := self._place(each, place, filling):
                    yield Stale(each.name, str(each.document.path), *stale, place)

    def _file(self, name: str, cause: str, moves: Sequence[Move] = ()) -> Stale:
        return Stale(name, str(self.folder.path / name), cause, moves)

    def _hash(self, name: str) -> str | None:
        return self.manifest.files.get(name, {}).get("hash")

    def _as_written(self, name: str) -> bytes | None:
        """The file, unless it isn't listed or its hash shows that it was edited."""
        found = self.folder.read(name) if name in self.manifest.files else None
        return found if found and self._hash(name) in (None, content_hash(name, found)) else None

    def _has_moved(self, name: str) -> bool:
        """The report, and a chart whose data wasn't saved, move with any figure in the folder."""
        source = self.fresh[name].figures
        if source in self.manifest.files:
            return bool(self.moves.get(source))
        return any(self.moves.values())

    def _cause(self, name: str) -> str | None:
        if self.asked_alike and name not in self.manifest.files:
            return None  # the version that wrote the folder made no such file
        if (found := self.folder.read(name)) is None:
            return "missing"
        if not self._as_written(name):
            return "edited" if self._hash(name) else "differs"
        if self._has_moved(name):
            return "moved" if self._hash(name) else "differs"
        is_fresh = self.asked_alike or _is_alike(name, found, self.fresh[name].content())
        return None if is_fresh else "settings"

    def _place(
        self, filled: FilledDocument, place: Place, filling: Filling
    ) -> tuple[str, list[Move]] | None:
        found, quote = filled.document.content(place), filling.quote
        if (marked := filled.hash(place, found)) == filled.hash(place, filling.content):
            return None
        if not found.strip():
            return "missing", []
        if marked not in self.manifest.documents.get(filled.name, ()):
            figures = quote.columns if quote.is_figure else []
            cause = "edited" if filled.name in self.manifest.documents else "differs"
            return cause, [Move({}, column, found, filling.content) for column in figures]
        stored, fresh = self.figures.get(self.fresh[filling.source].figures, ([], []))
        moves = find_moves(list(filter(quote.takes, stored)), list(filter(quote.takes, fresh)))
        if quote.rows and not all(map(quote.finds_all_in, (stored, fresh))):
            # It quotes a pair from the side that the CSV file doesn't have, or didn't.
            moves = find_moves(stored, fresh)
            if moves and quote.is_figure:
                moves = [Move({}, quote.columns[0], found, filling.content)]
        elif quote.columns:
            shown = read_records(quote.part_of(self.report.tables[quote.name]).csv())[0]
            moves = [move for move in moves if move.column in shown]
        if moves:
            return "moved", moves
        return None if self.asked_alike else ("settings", [])


def _records(content: bytes) -> list[Record]:
    return read_records(content.decode(errors="replace"))


def _is_alike(name: str, found: bytes, fresh: bytes) -> bool:
    return content_hash(name, found) == content_hash(name, fresh)
