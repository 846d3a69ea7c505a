"""Writing files so that a reader finds the old one or the whole new one, and naming them."""

import errno
import hashlib
import json
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from simbattle.errors import InputError, RunError

LOCAL_RESULTS = Path("results", "local")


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


def free_name(path: Path, word: str) -> Path:
    """Where a file can be set aside: `games.earlier-1.parquet`, or the next number."""
    names = (path.with_name(f"{path.stem}.{word}-{number}{path.suffix}") for number in count(1))
    return next(name for name in names if not name.exists())


def foreign_file(path: Path) -> InputError:
    return InputError(
        f"{path} exists, and simbattle didn't write it. Choose another `out`, or add `force=True` "
        "to replace it."
    )


def check_writable(path: Path) -> None:
    """Make the file's folder and prove that the file could be written, before work is spent."""
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder; give `out` the name of a file.")
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not an ordinary file; give `out` another name.")
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=path.parent):
            pass
        if path.is_relative_to(LOCAL_RESULTS) and not (LOCAL_RESULTS / ".gitignore").exists():
            (LOCAL_RESULTS / ".gitignore").write_text("*\n")
    except OSError as error:
        in_the_way = error.errno in (errno.EEXIST, errno.ENOTDIR)
        reason = "a file stands where its folder should be" if in_the_way else error.strerror
        raise InputError(f"can't write {path}: {reason}. Choose another `out`.") from None


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write into one message."""
    try:
        yield
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else str(error)
        raise RunError(f"can't write {path}: {reason}. Fix that, and repeat the command.") from None


@contextmanager
def atomic(path: Path, exclusive: bool = False) -> Iterator[Path]:
    """Yields a temporary file that replaces `path` if the block ends well.

    A caller that holds a lock says `exclusive`, so that a killed run's leftover is overwritten.
    """
    path = path.resolve()
    owner = digest(path.name) if exclusive else f"{digest(path.name)}-{os.getpid()}"
    temporary = path.with_name(f".simbattle-{owner}.tmp")
    with writing(path):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            yield temporary
            with temporary.open("rb+") as written:
                os.fsync(written.fileno())
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    with atomic(path) as temporary:
        temporary.write_bytes(content)
