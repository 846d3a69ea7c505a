"""A checksum inside a file, by which simbattle knows its own work and sees any edit.

It stands where the format allows a comment, and covers every other byte.
"""

import hashlib
import re
import struct
import zlib

_WORDS = b"Written by simbattle, checksum "
_SEAL = re.compile(_WORDS + rb"([0-9a-f]{16})")
_PNG, _GIF, _PDF = b"\x89PNG", b"GIF8", b"%PDF"


def sealed(content: bytes) -> bytes:
    """Of a PNG, GIF, PDF, SVG, a JSON object, or text with `#` comments."""
    place, comment = _comment(content, _WORDS + _checksum(content))
    return content[:place] + comment + content[place:]


def has_seal(content: bytes) -> bool:
    return _SEAL.search(content) is not None


def is_intact(content: bytes) -> bool:
    """Whether it is as it was sealed, whatever git has made of a text's line endings."""
    if not content.startswith((_PNG, _GIF, _PDF)):
        content = content.replace(b"\r\n", b"\n")
    if not (seal := _SEAL.search(content)):
        return False
    _, comment = _comment(content, seal[0])
    return sealed(content.replace(comment, b"", 1)) == content


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest()[:16].encode()


def _comment(content: bytes, text: bytes) -> tuple[int, bytes]:
    """Where a comment goes in this kind of file, and how it is written."""
    if content.startswith(_PNG):
        chunk = b"tEXtComment\0" + text
        length, crc = struct.pack(">I", len(chunk) - 4), struct.pack(">I", zlib.crc32(chunk))
        return content.rfind(b"IEND") - 4, length + chunk + crc
    if content.startswith(_GIF):
        return len(content) - 1, b"\x21\xfe" + bytes([len(text)]) + text + b"\0"
    if content.startswith(_PDF):
        return content.rfind(b"startxref"), b"% " + text + b"\n"  # so that no offset moves
    if content.startswith(b"<"):
        return len(content), b"<!-- " + text + b" -->\n"
    if content.startswith(b"{"):
        return 1, b'\n  "comment": "' + text + b'",'
    return len(content), b"# " + text + b"\n"
