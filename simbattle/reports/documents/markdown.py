"""Which parts of a Markdown text are prose, in which a comment counts, and which are code."""

import re
from collections.abc import Iterator
from itertools import pairwise

from simbattle.errors import InputError
from simbattle.reports.documents.syntax import Comment, Syntax

# Whichever starts first wins: an escape, a code span or a comment.
_COMMENT = r"\\.|<!--(?P<comment>.*?)(?P<end>-->|\Z)"
_IN_HTML = re.compile(_COMMENT, re.DOTALL)
_IN_PROSE = re.compile(rf"(?P<ticks>`++)(?:.*?(?<!`)(?P=ticks)(?!`))?|{_COMMENT}", re.DOTALL)
_IN_A_ROW = re.compile(
    rf"(?P<ticks>`++)(?:(?:\\\||[^|])*?(?<!`)(?P=ticks)(?!`))?|{_COMMENT}", re.DOTALL
)
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*(?:\r\n?|\n)(?:[^\r\n]*[:=]|#)")
_CONTAINERS = re.compile(r"(?:[ \t>]|(?:[-+*]|[0-9]+[.)])[ \t])*+")
# An admonition, a tab, a footnote or a definition, whose later lines are indented by four.
_INDENTING = re.compile(r'(?:!!!|\?\?\?\+?|===[+!]*(?= +")|\[\^[^\]\s]+\]:|:(?=[ \t]))[ \t]*')
_FENCED_ADMONITION = re.compile(
    r"[^`~]*[`~]+[ \t]*(?:ad-|\{(?:admonition|attention|caution|danger|dropdown|error|hint"
    r"|important|note|seealso|tip|warning)\})"
)
_TAG = re.compile(
    r"<(/?)(?!(?:br|hr|img|input|link|meta|source)\b)[a-z][\w.-]*(?:\s[^<>]*)?(?<!/)>", re.I
)


class Markdown(Syntax):
    heading = re.compile(r"[\r\n][ \t>]*#{1,6}[ \t]")

    def margin(self, line: int) -> str:
        """What keeps new lines in this one's list, quotation, admonition or footnote."""
        text = _as_commonmark(self.lines[line - 1].removeprefix("\ufeff"))
        return re.sub(r"[^>\t]", " ", text[: _margin_of(text)])

    def block(self, line: int, text: str) -> list[str]:
        if self.lines[line - 1].lstrip(" \t>").startswith("|"):
            raise InputError("a table can't stand in a table's cell. Name one figure.")
        return ["", *text.splitlines(), ""]

    def starts_its_line(self, comment: Comment) -> bool:
        return _CONTAINERS.fullmatch(self._before(comment)) is not None

    def comments(self) -> Iterator[Comment]:
        """Those outside code."""
        for stretch in self._stretches():
            yield from self._comments_in(*stretch)

    def _stretches(self) -> Iterator[tuple[int, int, re.Pattern[str], str]]:
        """Runs of lines that aren't code, each with the way to search it and any doubt."""
        body = self._front_matter()
        yield 0, body, _IN_HTML, "a marker can't stand in the front matter; move it below."
        kinds, edges = self._blocks(body)
        open_elements, is_in_directive = 0, False
        for first, last in pairwise(edges):
            kind, text = kinds.get(first), "".join(self.lines[first:last])
            if kind == "code_block" and (open_elements or is_in_directive):
                doubt = "indented here, this marker may be code or not; unindent it, or fence it."
                yield first, last, _IN_HTML, doubt
            elif kind == "fence" and _FENCED_ADMONITION.match(self.lines[first]):
                doubt = "fenced so, this marker may be code or not; fence it with ::: instead."
                yield first, last, _IN_HTML, doubt
            elif kind == "html_block":
                for slash in _TAG.findall(text):
                    open_elements = max(0, open_elements + (-1 if slash else 1))
                yield first, last, _IN_HTML, ""
            elif kind not in ("fence", "code_block"):
                for name in re.findall(r"(?m)^[ \t>]*:::+[ \t]*(\S?)", text):
                    is_in_directive = bool(name)
                yield first, last, _IN_A_ROW if kind == "tr_open" else _IN_PROSE, ""

    def _front_matter(self) -> int:
        """How many lines it takes."""
        if not _FRONT_MATTER.match("".join(self.lines[:2]).removeprefix("\ufeff")):
            return 0
        ends = (n for n, line in enumerate(self.lines) if line.rstrip() in ("---", "+++", "..."))
        return next((line + 1 for line in ends if line), 0)

    def _blocks(self, body: int) -> tuple[dict[int, str], list[int]]:
        """The innermost block that starts on each line, and the lines where any starts or ends."""
        from markdown_it import MarkdownIt

        lines = [_as_commonmark(line.removeprefix("\ufeff").rstrip("\r\n")) for line in self.lines]
        source = "\n".join([""] * body + lines[body:])
        tokens = MarkdownIt().enable("table").disable("inline").parse(source)
        blocks = [
            (token.type, token.map) for token in tokens if token.map and token.type != "inline"
        ]
        edges = {body, len(lines), *(line for _, span in blocks for line in span)}
        return {span[0]: kind for kind, span in blocks}, sorted(edges)


def _margin_of(line: str) -> int:
    found = _CONTAINERS.match(line)
    return found.end() if found else 0


def _as_commonmark(line: str) -> str:
    """CommonMark takes the body of an admonition for code, but not that of a list item like it."""
    margin = _margin_of(line)
    if found := _INDENTING.match(line, margin):
        return f"{line[:margin]}-   x {line[found.end() :]}"
    return line
