"""Replacing a file's content, and nothing else about it: its mode, owner and links stay."""

import errno
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from simbattle.errors import InputError, RunError
from simbattle.files.names import LOCAL_RESULTS, digest, free_name, real_path

_REASONS = {
    errno.EEXIST: "a file stands where its folder should be",
    errno.ENOTDIR: "a file stands where its folder should be",
    errno.ELOOP: "its symbolic links go round in a loop",
}


def check_writable(path: Path) -> None:
    """Make the file's folder and prove that the file could be written, before work is spent."""
    try:
        with suppress(FileNotFoundError):
            mode = path.stat().st_mode
            if stat.S_ISDIR(mode):
                raise InputError(f"{path} is a folder; give `out` the name of a file.")
            if not stat.S_ISREG(mode):
                raise InputError(f"{path} is not an ordinary file; give `out` another name.")
        folder = real_path(path).parent
        folder.mkdir(parents=True, exist_ok=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):
            path.stat()  # a name that is too long shows only once its folder is there
        with tempfile.TemporaryFile(dir=folder):
            pass
        if path.is_relative_to(LOCAL_RESULTS) and not (LOCAL_RESULTS / ".gitignore").exists():
            (LOCAL_RESULTS / ".gitignore").write_text("*\n")
    except OSError as error:
        raise InputError(f"can't write {path}: {_reason(error)}. Choose another `out`.") from None


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write into one message."""
    try:
        yield
    except OSError as error:
        raise RunError(
            f"can't write {path}: {_reason(error)}. Fix that, and repeat the command."
        ) from None


def _reason(error: OSError) -> str:
    return _REASONS.get(error.errno, os.strerror(error.errno)) if error.errno else str(error)


@contextmanager
def atomic(path: Path, exclusive: bool = False) -> Iterator[Path]:
    """Yields a temporary file, whose content `path` takes if the block ends well.

    A caller that holds a lock says `exclusive`, so that a killed run's leftover is overwritten.
    """
    named, path = path, real_path(path)
    owner = digest(path.name) if exclusive else f"{digest(path.name)}-{os.getpid()}"
    temporary = path.with_name(f".simbattle-{owner}.tmp")
    with writing(named):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            temporary.unlink(missing_ok=True)
            temporary.touch(0o600 if path.exists() else 0o666)  # the old file may be private
            yield temporary
            with temporary.open("rb+") as written:
                os.fsync(written.fileno())
            if not path.exists() or (path.stat().st_nlink == 1 and _made_like(temporary, path)):
                temporary.replace(path)
            else:
                _overwrite(path, temporary)
        finally:
            temporary.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    with atomic(path) as temporary:
        temporary.write_bytes(content)


def copy_aside(path: Path, word: str = "earlier") -> Path:
    """A copy, so that the file itself keeps its links when it is replaced."""
    aside = free_name(path, word)
    if not (path.is_file() and os.access(path, os.R_OK)):
        raise InputError(f"{path} can't be read, so no copy of it can be kept. Move it away.")
    with atomic(aside) as temporary:
        temporary.chmod(0o600)
        shutil.copyfile(path, temporary)
    with suppress(OSError):  # some file systems have no modes
        _made_like(aside, path)
        shutil.copystat(path, aside)
    return aside


def _made_like(new: Path, old: Path) -> bool:
    """Give a file another's owner, mode and access lists. False if that isn't allowed."""
    wanted, found = old.stat(), new.stat()
    try:
        if (wanted.st_uid, wanted.st_gid) != (found.st_uid, found.st_gid):
            os.chown(new, wanted.st_uid, wanted.st_gid)
        shutil.copystat(old, new)
        os.utime(new)
    except OSError:
        return False
    return True


def _overwrite(path: Path, source: Path) -> None:
    """In place, which takes more than one step. The room comes first: a full disk harms nothing."""
    size = path.stat().st_size
    try:
        with path.open("ab") as end, source.open("rb") as new:
            new.seek(size)
            shutil.copyfileobj(new, end)
    except BaseException:
        os.truncate(path, size)
        raise
    with path.open("rb+") as target, source.open("rb") as new:
        shutil.copyfileobj(new, target)
        target.truncate()
        target.flush()
        os.fsync(target.fileno())
