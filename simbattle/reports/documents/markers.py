"""Finding the marked places in a document, and refilling them without touching the rest."""

import codecs
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from simbattle.errors import InputError
from simbattle.files.names import real_path
from simbattle.reports.documents.html import Html
from simbattle.reports.documents.markdown import Markdown
from simbattle.reports.documents.syntax import Comment

MOST_MEGABYTES = 16
_HTML = {".html", ".htm"}
_OTHER_KINDS = {
    *(".xhtml", ".xml", ".svg", ".rst", ".rest", ".tex", ".adoc", ".asciidoc"),
    *(".org", ".typ", ".ipynb", ".json", ".docx", ".odt", ".rtf", ".pdf"),
}
_CLOSING = "<!-- /simbattle -->"
_MARKER = re.compile(r"\s*(?P<slash>/?)\s*simbattle\b\s*(?P<colon>:?)(?P<words>.*)", re.S | re.I)
_NOT_UTF_8 = re.compile("[\udc80-\udcff]")
_WIDE = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


@dataclass(frozen=True)
class Place:
    """What stands between an opening marker and its closing one."""

    words: str
    line: int
    start: int
    end: int
    margin: str
    """What keeps new lines in the marker's list or quotation."""
    starts_its_line: bool
    newline: str


class Document:
    def __init__(self, path: Path) -> None:
        if not os.path.isfile(path):  # noqa: PTH113  # Path's own fails on a name that is too long
            raise InputError(f"the document {path} is not a file. Create it, or correct its path.")
        endings = {path.suffix.lower(), real_path(path).suffix.lower()}
        if endings & _OTHER_KINDS:
            raise InputError(
                f"{path} is not Markdown or HTML, and only those can be filled. Take it out of the "
                "documents, and have it include one of those or the folder's files."
            )
        if path.stat().st_size > MOST_MEGABYTES * 10**6:
            raise InputError(f"{path} is larger than the limit of {MOST_MEGABYTES} MB. Split it.")
        try:
            self.path, self.bytes = path, path.read_bytes()
            self._codec = _WIDE.get(self.bytes[:2], "utf-8")
            self.text = self.bytes.decode(self._codec, "surrogateescape")
        except (OSError, UnicodeError) as error:
            raise InputError(f"can't read the document {path}: {error}.") from None
        self.is_html = bool(endings & _HTML)
        self._syntax = syntax = Html(self.text) if self.is_html else Markdown(self.text)
        # Bytes that aren't UTF-8 come back as they were. Character references suit any encoding.
        is_unsure = isinstance(syntax, Html) and syntax.may_be_in_any_encoding
        self._is_unicode = not (is_unsure or _NOT_UTF_8.search(self.text))
        self.places = list(self._places())

    def content(self, place: Place) -> str:
        return self.text[place.start : place.end]

    def fitted(self, place: Place, text: str, is_block: bool) -> str:
        """`text` as it is to stand in the place."""
        if not self._is_unicode:
            text = text.encode("ascii", "xmlcharrefreplace").decode()
        if not is_block:
            return text
        lines = ((place.margin + line).rstrip() for line in self._syntax.block(place.line, text))
        return place.newline.join(["", *lines, place.margin])

    def refilled(self, contents: Mapping[Place, str]) -> bytes:
        pieces, done = [], 0
        for place in filter(contents.__contains__, self.places):
            pieces += [self.text[done : place.start], contents[place]]
            done = place.end
        return "".join([*pieces, self.text[done:]]).encode(self._codec, "surrogateescape")

    def fault(self, line: int, fault: str) -> InputError:
        return InputError(f"{self.path}, line {line}: {fault}")

    def _places(self) -> Iterator[Place]:
        opening, lookalike = None, 0
        for comment in self._syntax.comments():
            marker = _MARKER.fullmatch(comment.text)
            if not marker or not (marker["slash"] or marker["colon"]):
                if opening:
                    break  # simbattle writes no comment, so this may be a misspelt marker
                if marker:
                    lookalike = comment.line
            elif comment.doubt:
                raise self.fault(comment.line, comment.doubt)
            elif not comment.is_ended or "<!--" in marker["words"]:
                raise self.fault(comment.line, "this marker never ends; add -->.")
            elif opening:
                has_heading = self._syntax.heading.search(self.text, opening.end, comment.start)
                if has_heading or not marker["slash"]:
                    break
                yield self._place(opening, comment.start)
                opening, lookalike = None, 0
            elif not marker["slash"]:
                opening = comment
            elif lookalike:
                raise self.fault(lookalike, "write this marker as <!-- simbattle: NAME -->.")
            else:
                raise self.fault(comment.line, f"{_CLOSING} closes nothing; open it, or remove it.")
        if opening:
            raise self.fault(
                opening.line,
                f"this marker is not closed; add {_CLOSING} before the next comment or heading.",
            )

    def _place(self, opening: Comment, end: int) -> Place:
        line, lines = opening.line, self._syntax.lines
        newline = re.search(r"\r\n?|\n", lines[line - 1] + lines[max(line - 2, 0)])
        words = unwrapped(opening.text.partition(":")[2])
        if _NOT_UTF_8.search(words):
            raise self.fault(line, "a marker with such letters needs UTF-8; save the file so.")
        margin, is_first = self._syntax.margin(line), self._syntax.starts_its_line(opening)
        return Place(
            words, line, opening.end, end, margin, is_first, newline[0] if newline else "\n"
        )


def unwrapped(text: str) -> str:
    """On one line, without the margins of a quotation."""
    return " ".join(re.sub(r"[\r\n][ \t>]*", " ", text).split())
