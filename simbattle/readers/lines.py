"""A text's lines with their numbers, so that a fault can be pointed at."""

import io
import re
from collections.abc import Iterator

from simbattle.errors import InputError
from simbattle.game.cells import LETTER, NUMBER, Cell, parse_cell
from simbattle.game.rules import Rules

LONGEST_LINE = 20_000
TOO_LONG = f"it is longer than the limit of {LONGEST_LINE:,} characters."
_SEPARATOR_HINT = re.compile(r'"?sep=.\W*')  # a spreadsheet may add it
_EMOJI_STYLE = "\ufe0f"  # it only says how the mark before it is drawn
_HAS_CELL = re.compile(
    rf"\b{LETTER}\W{{0,3}}[0-9].*[0-9]|\b{LETTER} ?[0-9]+\s+\w|[0-9]\W*\w?\W+[0-9]"
    rf"|\b{LETTER}{NUMBER}\s*$"
)
_SPREADSHEET_ERROR = r"#(?:[^\sa-z,;]{2,8}[!?]|N/?[AV]\b)"
# `#3` is a label, `#,cell` a header, and `####` what a spreadsheet had no room for.
_COMMENT = re.compile(rf"""[\s"']*(?!{_SPREADSHEET_ERROR})#(?![0-9]+\b|#*"?[,;\t]\W*\w)""")


class LineError(InputError):
    def __init__(self, number: int, reason: object) -> None:
        super().__init__(f"line {number}: {reason}")


def lines_of(text: str) -> Iterator[str]:
    """With their ends. A list of millions of lines would take many times the text's memory."""
    return io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), "utf-8")


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    for number, ended in enumerate(lines_of(text.replace(_EMOJI_STYLE, "")), start=1):
        if len(line := ended.removesuffix("\n")) > LONGEST_LINE:
            raise LineError(number, TOO_LONG)
        if line[:3] != "```" and (number > 1 or not _SEPARATOR_HINT.fullmatch(line)):
            yield number, line


def is_comment(line: str) -> bool:
    return "#" in line and bool(_COMMENT.match(line))


def check_no_error(line: str) -> None:
    if not is_comment(line) and (error := re.search(_SPREADSHEET_ERROR, line)):
        raise InputError(f"{error[0]} stands where a spreadsheet lost a value. Put it back.")


def without_comment(line: str) -> str:
    """A comment fills its line or follows the data; the `#` of `Game # 2:` is only a label's."""
    if "#" not in line:
        return line
    if is_comment(line):
        return ""
    before, line = "", re.sub(r"#(?= ?[0-9]+ ?:)", " ", line)
    for part in line.split("#"):
        before += part + " "
        if _HAS_CELL.search(before):
            break
    return before


def read_cell(text: str, rules: Rules, coordinates: str | None) -> Cell:
    """`parse_cell`, with the likely cause where a file's cell is none."""
    try:
        return parse_cell(text, rules.width, rules.height, coordinates)
    except InputError as error:
        if re.search("[À-ÿ]", text):
            hint = "The file's encoding may have been mistaken; save it as UTF-8."
        elif re.sub(r"\D", "", text) == "0":
            hint = 'The rows seem to count from 0; if so, say so with `coordinates="xy0"`.'
        else:
            raise
        raise InputError(f"{error} {hint}") from None
