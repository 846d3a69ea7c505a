"""Naming files, and what is in them."""

import hashlib
import json
import os
import re
from itertools import count
from pathlib import Path

from simbattle.errors import InputError

LOCAL_RESULTS = Path("results", "local")
_LONGEST_NAME = 255  # bytes, on most file systems


def digest(value: object, length: int = 8) -> str:
    """A short, stable name for plain data."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:length]


def content_hash(name: str, content: bytes) -> str:
    """Of text, whatever git has made of its line endings."""
    is_text = not name.endswith((".png", ".pdf"))
    return hashlib.sha256(content.replace(b"\r\n", b"\n") if is_text else content).hexdigest()[:16]


def slug(text: str, longest: int = 40) -> str:
    """Text made safe for a file name. Pair it with a `digest` where names must differ."""
    return "-".join(re.findall(r"[a-z0-9]+(?:\.[0-9]+)?", text.lower()))[:longest].strip("-.")


def as_path(name: str, value: object) -> Path:
    """What was given for the parameter `name`, with any `~` spelt out."""
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str) or "\0" in text:
        raise InputError(f"{name} must be a file's or a folder's name, not {value!r}.")
    return Path(os.path.expanduser(text))  # noqa: PTH111  # Path's own refuses `~draft.parquet`


def real_path(path: Path) -> Path:
    """Unlike `Path.resolve`, it leaves a loop of links to whatever opens the file."""
    return Path(os.path.realpath(path))


def fitting_name(stem: str, ending: str) -> str:
    """The two joined. A stem that leaves no room is cut, and a digest keeps it distinct."""
    if len(os.fsencode(stem + ending)) <= _LONGEST_NAME:
        return stem + ending
    ending = f"-{digest(stem)}{ending}"
    while stem and len(os.fsencode(stem + ending)) > _LONGEST_NAME:
        stem = stem[:-1]
    return stem + ending


def aside_name(path: Path, number: int, word: str = "earlier") -> Path:
    """Such as `games.earlier-1.parquet`."""
    return path.with_name(fitting_name(path.stem, f".{word}-{number}{path.suffix}"))


def free_name(path: Path, word: str = "earlier") -> Path:
    """Where a file can be set aside."""
    names = (aside_name(path, number, word) for number in count(1))
    return next(name for name in names if not os.path.lexists(name))
