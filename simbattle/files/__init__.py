"""The one writer. Nothing that a user made or edited is ever destroyed.

`outputs` decides what may be replaced, `seals` lets a file show that it is unchanged, and `disk`
does the replacing.
"""

from simbattle.files.disk import atomic, check_writable, write_bytes, writing
from simbattle.files.names import LOCAL_RESULTS, as_path, content_hash, digest, slug

__all__ = [
    "LOCAL_RESULTS",
    "as_path",
    "atomic",
    "check_writable",
    "content_hash",
    "digest",
    "slug",
    "write_bytes",
    "writing",
]
