"""What filling a document must know of its language."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class Comment(NamedTuple):
    line: int
    start: int
    end: int
    text: str
    is_ended: bool
    doubt: str
    """Why it may not be a comment to every program that shows the document, and the fix."""


class Syntax:
    heading: re.Pattern[str]
    """simbattle writes none, so one between two markers shows that the first wasn't closed."""

    def __init__(self, text: str) -> None:
        self._text, self.lines = text, _LINE.findall(text)
        self._starts = [0, *accumulate(map(len, self.lines))]

    def comments(self) -> Iterator[Comment]:
        """Those that really are comments, and not text that looks like one."""
        raise NotImplementedError

    def margin(self, line: int) -> str:
        """What new lines start with, to belong where this one does."""
        raise NotImplementedError

    def block(self, line: int, text: str) -> list[str]:
        """The lines with which a table or a chart stands apart, after a marker on this line."""
        raise NotImplementedError

    def starts_its_line(self, comment: Comment) -> bool:
        return not self._before(comment).strip()

    def _before(self, comment: Comment) -> str:
        return self._text[self._starts[comment.line - 1] : comment.start].removeprefix("\ufeff")

    def _comments_in(
        self, first: int, last: int, pattern: re.Pattern[str], doubt: str = ""
    ) -> Iterator[Comment]:
        """The pattern passes over what hides a comment, and has the groups `comment` and `end`."""
        for found in pattern.finditer(self._text, self._starts[first], self._starts[last]):
            if found["comment"] is not None:
                line = bisect_right(self._starts, found.start())
                yield Comment(line, *found.span(), found["comment"], bool(found["end"]), doubt)
