"""What may be replaced: the one rule for every file that a command writes."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from simbattle.errors import InputError
from simbattle.files.disk import check_writable, copy_aside, write_bytes, writing
from simbattle.files.seals import has_seal, is_intact, sealed

_LARGEST = 1 << 29  # bytes; no file that is judged by its content comes near this
_log = logging.getLogger(__name__)


class Origin(Enum):
    """Whose work is in a file. A value follows the file's name in a message."""

    OURS = "is as simbattle wrote it"
    UNPROVEN = "may have been edited since simbattle wrote it"
    EDITED = "was edited since simbattle wrote it"
    MIXED = "has text between its markers that simbattle may not have written"
    DAMAGED = "is damaged"
    UNREADABLE = "exists, and is damaged or not simbattle's"
    IRREPLACEABLE = "holds games that simbattle can't play again"
    OTHER_CHART = "is a chart of its own, and not this one in the dark theme"
    FOREIGN = "exists, and simbattle didn't write it"

    @property
    def needs_force(self) -> bool:
        return self not in (Origin.OURS, Origin.UNPROVEN)


def refuse_without_force(path: Path, origin: Origin, force: bool) -> None:
    """To be called before work is spent."""
    if origin.needs_force and not force:
        raise InputError(
            f"{path} {origin.value}. Choose another `out`, or add `force=True` to set it aside."
        )


def keep_unless_ours(path: Path, origin: Origin) -> None:
    """To be called just before the file is replaced.

    It asks for no `force`: what is here now was let through, or came while the work was done.
    """
    if origin is not Origin.OURS:
        _log.warning("%s %s, so it is kept as %s.", path, origin.value, copy_aside(path))


@dataclass(frozen=True)
class Output:
    """A file that a command will write."""

    path: Path
    origin_of: Callable[[bytes], Origin]
    """Judges what is there by its content."""

    def origin(self) -> Origin:
        with writing(self.path):
            if not self.path.exists():
                return Origin.OURS
            found = self._read()
        return Origin.FOREIGN if found is None else self.origin_of(found)

    def check(self, force: bool) -> None:
        """Refuse, before work is spent, a file that couldn't or mustn't be replaced."""
        check_writable(self.path)
        refuse_without_force(self.path, self.origin(), force)

    def write(self, content: bytes) -> None:
        check_writable(self.path)
        found = self._read()
        if found == content:
            return
        if found is None or found.replace(b"\r\n", b"\n") != content:  # or nothing would be lost
            keep_unless_ours(self.path, self.origin())
        write_bytes(self.path, content)

    def _read(self) -> bytes | None:
        try:
            return self.path.read_bytes() if self.path.stat().st_size <= _LARGEST else None
        except OSError:
            return None


@dataclass(frozen=True)
class SealedOutput:
    """A file that stands alone, and so carries its own checksum."""

    path: Path
    is_from_a_release: Callable[[bytes], bool]
    """Whether content without a seal looks as if an earlier simbattle wrote it."""

    def check(self, force: bool) -> None:
        Output(self.path, self._origin_of).check(force)

    def write(self, content: bytes) -> None:
        def origin_of(found: bytes) -> Origin:
            return Origin.OURS if found == content else self._origin_of(found)

        Output(self.path, origin_of).write(sealed(content))

    def _origin_of(self, found: bytes) -> Origin:
        if has_seal(found):
            return Origin.OURS if is_intact(found) else Origin.EDITED
        return Origin.UNPROVEN if self.is_from_a_release(found) else Origin.FOREIGN
