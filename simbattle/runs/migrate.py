"""What earlier releases stored, brought forward as it is opened.

No other module knows an old format. Nothing here changes a file.
"""

from typing import Any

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
