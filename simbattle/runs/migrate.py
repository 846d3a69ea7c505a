"""What earlier releases stored, brought forward as it is opened.

No other module knows an old format. Nothing here changes a file.
"""

import re
from pathlib import Path
from typing import Any

from simbattle.files import LOCAL_RESULTS

UNKNOWN_SETTINGS = "unknown"


def manifest(stored: dict[str, Any], version: int) -> dict[str, Any]:
    """Format 1 has no digest of the settings, and hashes only of the charts."""
    if version > 1:
        return stored
    files = {
        name: {"hash": entry["file"]} if "file" in entry else {}
        for name, entry in stored["files"].items()
    }
    return {"files": files, "asked": UNKNOWN_SETTINGS, "documents": {}}


def is_unsealed_picture(path: Path, content: bytes) -> bool:
    """Up to 0.2.0 pictures had no checksum, but most can be told from other programs'."""
    is_matplotlibs = b"<cc:Work>" in content or b"Matplotlib pdf backend" in content
    is_undated = b"<dc:date>" not in content and b"/CreationDate" not in content
    names_its_data = re.search(rb"data-[0-9a-f]{16}", content) is not None
    return names_its_data or (is_matplotlibs and is_undated) or path.is_relative_to(LOCAL_RESULTS)


def is_unsealed_fleets(content: bytes) -> bool:
    return content.startswith(b"# Written by simbattle")


def is_unsealed_benchmark(content: bytes) -> bool:
    return re.match(rb'\{\s*"bots": \[\s*\{', content) is not None
