"""Where a browser takes a comment for one: not in a tag, a script, a style or a text area."""

import re
from collections.abc import Iterator

from simbattle.reports.documents.syntax import Comment, Syntax

_ONLY_TEXT = "script|style|textarea|title|xmp|iframe|noembed|noframes"
_REST_OF_TAG = r"""(?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*+"""
# Whichever starts first wins.
_TOKEN = re.compile(
    r"<!--(?P<comment>(?=-?>)|.*?)(?P<end>--!?>|(?<=<!--)-?>|\Z)"
    rf"|<(?P<element>{_ONLY_TEXT})(?=[\s/>]){_REST_OF_TAG}.*?(?:</(?P=element)[\s/>]|\Z)"
    rf"|</?[a-z]{_REST_OF_TAG}",
    re.DOTALL | re.IGNORECASE,
)
_SAYS_UTF_8 = re.compile(r"""<meta\s[^<>]*charset\s*=\s*["']?utf-?8""", re.IGNORECASE)


class Html(Syntax):
    heading = re.compile(r"<h[1-6][\s>]", re.IGNORECASE)

    @property
    def may_be_in_any_encoding(self) -> bool:
        return self._text.isascii() and not _SAYS_UTF_8.search(self._text)

    def comments(self) -> Iterator[Comment]:
        return self._comments_in(0, len(self.lines), _TOKEN)

    def margin(self, line: int) -> str:
        text = self.lines[line - 1].removeprefix("\ufeff")
        return text[: len(text) - len(text.lstrip(" \t"))]

    def block(self, line: int, text: str) -> list[str]:
        return text.splitlines()
