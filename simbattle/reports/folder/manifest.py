"""A folder's record of what simbattle wrote there, and of what it was asked for."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from simbattle.errors import InputError
from simbattle.files import content_hash
from simbattle.files.outputs import Origin
from simbattle.runs import migrate

MANIFEST = "manifest.json"
MANIFEST_FORMAT = 2
_KEY = "simbattle_manifest"
_DAMAGE = (
    OSError,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    OverflowError,
    RecursionError,
)


@dataclass(frozen=True)
class Manifest:
    files: dict[str, dict[str, str]] = field(default_factory=dict)
    """Each file's `hash`, and for a table or a chart the CSV file that holds its `figures`.
    A chart also has the `recipe` that it was drawn from.

    A file of an earlier run stays listed, so that it is still known to be ours. While the folder
    is being written, a file may instead have the hash under `replaces`.
    """
    asked: str = ""
    """A digest of the user's settings. While they stay, only figures can make a file stale."""
    documents: dict[str, list[str]] = field(default_factory=dict)
    """The hashes of each document's marked places."""

    @property
    def knows_settings(self) -> bool:
        return self.asked != migrate.UNKNOWN_SETTINGS

    def origin_of(self, name: str, content: bytes) -> Origin:
        if (entry := self.files.get(name)) is None:
            return Origin.FOREIGN
        if content_hash(name, content) in (entry.get("hash"), entry.get("replaces")):
            return Origin.OURS
        return Origin.EDITED if "hash" in entry else Origin.UNPROVEN

    def while_replacing(self, earlier: "Manifest") -> "Manifest":
        """One that knows the old content and the new, in case the writing is cut short."""
        files = {}
        for name, entry in self.files.items():
            old = earlier.files.get(name, {})
            replaced = old.get("replaces") or old.get("hash")
            files[name] = entry | {"replaces": replaced} if replaced else entry
        documents = {
            name: sorted({*hashes, *earlier.documents.get(name, ())})
            for name, hashes in self.documents.items()
        }
        return Manifest(files, self.asked, documents)

    def encode(self) -> bytes:
        content = asdict(self) | {_KEY: MANIFEST_FORMAT}
        return f"{json.dumps(content, indent=1, sort_keys=True)}\n".encode()


def looks_like_ours(content: bytes) -> bool:
    return _KEY.encode() in content or content.startswith(b'{\n "asked": ')


def read_manifest(folder: Path) -> Manifest | None:
    """None if there is none of ours, or it is damaged."""
    try:
        content = json.loads((folder / MANIFEST).read_bytes())
        if (version := int(content[_KEY])) <= MANIFEST_FORMAT:
            content = migrate.manifest(content, version)
            files = {name: dict(entry) for name, entry in content["files"].items()}
            marked = {name: list(each) for name, each in content.get("documents", {}).items()}
            return Manifest(files, content.get("asked", ""), marked)
    except _DAMAGE:
        return None
    raise InputError(f"{folder} was written by a newer simbattle; upgrade, or change `out`.")
