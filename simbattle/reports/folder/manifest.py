"""A folder's record of what simbattle wrote there, and of what it was asked for."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from simbattle.errors import InputError
from simbattle.runs import migrate

MANIFEST = "manifest.json"
MANIFEST_FORMAT = 2
_KEY = "simbattle_manifest"


@dataclass(frozen=True)
class Manifest:
    files: dict[str, dict[str, str]] = field(default_factory=dict)
    """Each file's `hash`, and for a table or a chart the CSV file that holds its `figures`.
    A chart also has the `recipe` that it was drawn from.

    A file of an earlier run stays listed with none, so that it is still known to be ours.
    """
    asked: str = ""
    """A digest of the user's settings. While they stay, only figures can make a file stale."""
    documents: dict[str, list[str]] = field(default_factory=dict)
    """The hashes of each document's marked places."""

    @property
    def knows_settings(self) -> bool:
        return self.asked != migrate.UNKNOWN_SETTINGS

    def encode(self) -> bytes:
        content = asdict(self) | {_KEY: MANIFEST_FORMAT}
        return f"{json.dumps(content, indent=1, sort_keys=True)}\n".encode()


def read_manifest(folder: Path) -> Manifest | None:
    """None if there is none of ours."""
    try:
        content = json.loads((folder / MANIFEST).read_bytes())
        if (version := int(content[_KEY])) <= MANIFEST_FORMAT:
            content = migrate.manifest(content, version)
            files = {name: dict(entry) for name, entry in content["files"].items()}
            marked = {name: list(each) for name, each in content.get("documents", {}).items()}
            return Manifest(files, content.get("asked", ""), marked)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None
    raise InputError(f"{folder} was written by a newer simbattle; upgrade, or change `out`.")
