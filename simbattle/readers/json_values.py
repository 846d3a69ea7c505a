"""JSON, and Python's own lists, dicts and arrays, as nested values."""

import json
import re
from collections.abc import Mapping, Sequence
from numbers import Number
from typing import Any

from simbattle.errors import InputError
from simbattle.readers.lines import LONGEST_LINE, TOO_LONG, LineError
from simbattle.readers.tables import Record, as_key

DEEPEST = 20
TOO_DEEP = f"lists are nested deeper than the limit of {DEEPEST}."
_NEXT_DOCUMENT = re.compile(r"[^\s,]")


class _Members(list[tuple[str, Any]]):
    """An object's keys and values. Unlike a dict, it loses none whose key is repeated."""


def json_documents(text: str) -> list[Any] | None:
    """The values in a text of one or more pieces of JSON; None if it isn't meant as that."""
    if not re.match(r"(\s|(```|//|# ).*)*+[\[{]", text):
        return None
    text = re.sub(r"(?m)^(```|//|# ).*", "", text)  # fences and comments
    decoder = json.JSONDecoder(object_pairs_hook=_Members, parse_int=str, parse_float=str)
    documents, at = [], 0
    try:
        while found := _NEXT_DOCUMENT.search(text, at):
            document, at = decoder.raw_decode(text, found.start())
            documents.append(document)
            if len(documents) == 2 and all(map(is_plain, documents[0])):
                return None  # a list on each line, such as a grid's rows, is read as text
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    except json.JSONDecodeError as error:
        if re.match(r'[\s\[]*\{\s*"', text):
            raise LineError(error.lineno, f"this is not valid JSON: {error.msg}.") from None
        return None
    return documents


def is_plain(value: Any) -> bool:
    return value is None or isinstance(value, str | int | float | Number)


def members_of(value: Any) -> list[tuple[str, Any]]:
    """An object's keys, spelt as a table's are, and its values; nothing for other values."""
    pairs = value.items() if isinstance(value, Mapping) else ()
    return [(as_key(key), each) for key, each in (value if isinstance(value, _Members) else pairs)]


def record_of(value: Any) -> Record:
    """An object as a table's row."""
    return tuple((key, text) for key, each in members_of(value) if (text := text_of(each)))


def items_of(value: Any) -> Sequence[Any]:
    """What a list, a tuple or an array holds; nothing for other values."""
    if isinstance(value, list | tuple):
        return () if isinstance(value, _Members) else value
    if hasattr(value, "tolist") and getattr(value, "ndim", 0) > 0:
        return value if value.ndim > 2 else value.tolist()
    return ()


def text_of(value: Any) -> str:
    """A plain value as it would be typed."""
    if isinstance(value, int) and abs(value) >= 10**20:
        raise InputError("a number is far too large for a row, a column or a mark.")
    if len(text := "" if value is None else str(value)) > LONGEST_LINE:
        raise InputError(TOO_LONG)
    return text
