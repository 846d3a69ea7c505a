"""Reading text as people save it: any usual encoding, byte-order mark and line ending."""

import re
import sys
from os import PathLike, fspath
from pathlib import Path

from simbattle.errors import InputError

STANDARD_INPUT = "-"
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1251"]  # unlimited, short files are misread
_GARBLED = re.compile(r"\b[À-ÿ]{2,}\b|[A-Za-z][А-џ]|[А-џ][A-Za-z]")  # one code page as the other


def read_text(
    path: str | PathLike[str], kind: str, megabytes: int = 16, shows_names: bool = False
) -> str:
    """The text of a file, or of standard input for the string "-", with plain line endings.

    `kind` names it in messages. A garbled word is harmless, unless the caller `shows_names`.
    """
    from charset_normalizer import from_bytes

    name = f"the {kind} {source_name(path)}"
    limit = megabytes * 10**6
    try:
        if path == STANDARD_INPUT:
            raw = sys.stdin.buffer.read(limit + 1) if sys.stdin else b""
        else:
            with Path(path).open("rb") as file:
                raw = file.read(limit + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"can't read {name}: {reason}. Check the path.") from None
    if len(raw) > limit:
        raise InputError(f"{name} is larger than the limit of {megabytes} MB. Shorten it.")
    # Cells and grids look like noise to the library: it must reject no reading for that, and its
    # ranking only counts among the readings that aren't UTF-8.
    readings = from_bytes(raw, cp_isolation=_ENCODINGS, threshold=100)
    decoded = max(readings, key=lambda each: "utf_8" in each.could_be_from_charset, default=None)
    if decoded is None or "\0" in (text := str(decoded)):
        raise InputError(f"{name} is not text. Save it as plain text or CSV.")
    if shows_names and decoded.encoding.startswith("cp") and (word := _GARBLED.search(text)):
        raise InputError(f"the encoding of {name} is unclear at {word[0]!r}. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")


def source_name(path: str | PathLike[str]) -> str:
    return "<stdin>" if path == STANDARD_INPUT else fspath(path)
