"""Finding the marked places in a Markdown file, and refilling them without touching the rest."""

import codecs
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path

from simbattle.errors import InputError

MOST_MEGABYTES = 16
_CLOSING = "<!-- /simbattle -->"
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
# As in Markdown, whichever starts first wins: an escape, a code span or a comment.
_INLINE = re.compile(
    r"\\.|(?P<ticks>`++)(?:.*?(?<!`)(?P=ticks)(?!`))?|<!--(?P<comment>.*?)(?P<end>-->|\Z)",
    re.DOTALL,
)
_MARKER = re.compile(r"\s*(?P<slash>/?)\s*simbattle\b\s*(?P<colon>:?)(?P<words>.*)", re.S | re.I)
_CONTAINERS = re.compile(r"(?:[ \t>]|(?:[-+*]|[0-9]+[.)])[ \t])*")
_NOT_UTF_8 = re.compile("[\udc80-\udcff]")
_WIDE = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


@dataclass(frozen=True)
class Place:
    """What stands between an opening marker and its closing one."""

    words: str
    line: int
    start: int
    end: int
    margin: str | None
    """What keeps new lines in the marker's list or quotation. None if it follows other text."""
    newline: str


class Document:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise InputError(f"the document {path} is not a file. Create it, or correct its path.")
        if path.stat().st_size > MOST_MEGABYTES * 10**6:
            raise InputError(f"{path} is larger than the limit of {MOST_MEGABYTES} MB. Split it.")
        try:
            self.path, self.bytes = path, path.read_bytes()
            self._codec = _WIDE.get(self.bytes[:2], "utf-8")
            self.text = self.bytes.decode(self._codec, "surrogateescape")
        except (OSError, UnicodeError) as error:
            raise InputError(f"can't read the document {path}: {error}.") from None
        # Bytes that aren't UTF-8 come back as they were. Character references suit any encoding.
        self._is_unicode = not _NOT_UTF_8.search(self.text)
        self._lines = _LINE.findall(self.text)
        self._starts = [0, *accumulate(map(len, self._lines))]
        self.places = list(self._places())

    def content(self, place: Place) -> str:
        return self.text[place.start : place.end]

    def fitted(self, place: Place, text: str, is_block: bool) -> str:
        """`text` as it is to stand in the place."""
        if not self._is_unicode:
            text = text.encode("ascii", "xmlcharrefreplace").decode()
        if not is_block:
            return text
        margin = place.margin or ""
        lines = ((margin + line).rstrip() for line in ["", *text.splitlines(), ""])
        return place.newline.join(["", *lines, margin])

    def refilled(self, contents: Mapping[Place, str]) -> bytes:
        pieces, done = [], 0
        for place in filter(contents.__contains__, self.places):
            pieces += [self.text[done : place.start], contents[place]]
            done = place.end
        return "".join([*pieces, self.text[done:]]).encode(self._codec, "surrogateescape")

    def _fault(self, line: int, fault: str) -> InputError:
        return InputError(f"{self.path}, line {line}: {fault}")

    def _places(self) -> Iterator[Place]:
        opening, opened, lookalike = None, 0, 0
        for line, comment in self._comments():
            if not (marker := _MARKER.fullmatch(comment["comment"])):
                continue
            if not (marker["slash"] or marker["colon"]):
                lookalike = line
            elif not comment["end"] or "<!--" in marker["words"]:
                raise self._fault(line, "this marker never ends; add -->.")
            elif marker["slash"] and opening:
                yield self._place(opening, opened, comment.start())
                opening, lookalike = None, 0
            elif marker["slash"] and lookalike:
                raise self._fault(lookalike, "write this marker as <!-- simbattle: NAME -->.")
            elif marker["slash"]:
                raise self._fault(line, f"{_CLOSING} closes nothing; open it, or remove it.")
            elif opening:
                break
            else:
                opening, opened = comment, line
        if opening:
            raise self._fault(opened, f"this marker is not closed; add {_CLOSING} after it.")

    def _place(self, opening: re.Match[str], line: int, end: int) -> Place:
        before = self.text[self._starts[line - 1] : opening.start()].removeprefix("\ufeff")
        margin = re.sub(r"[^>\t]", " ", before) if _CONTAINERS.fullmatch(before) else None
        newline = re.search(r"\r\n?|\n", self._lines[line - 1] + self._lines[max(line - 2, 0)])
        words = " ".join(opening["comment"].partition(":")[2].split())
        if _NOT_UTF_8.search(words):
            raise self._fault(line, "a marker with such letters needs UTF-8; save the file so.")
        return Place(words, line, opening.end(), end, margin, newline[0] if newline else "\n")

    def _comments(self) -> Iterator[tuple[int, re.Match[str]]]:
        """Those outside code, with their lines."""
        from markdown_it import MarkdownIt

        parser = MarkdownIt().enable("table").disable("inline")
        blocks = [(t.type, t.map) for t in parser.parse(self.text.removeprefix("\ufeff")) if t.map]
        code = {lines[0] for kind, lines in blocks if kind in ("fence", "code_block")}
        edges = {0, len(self._lines), *(line for _, lines in blocks for line in lines)}
        for first, last in pairwise(sorted(edges)):
            found = _INLINE.finditer(self.text, self._starts[first], self._starts[last])
            for each in () if first in code else found:
                if each["comment"] is not None:
                    yield bisect_right(self._starts, each.start()), each
