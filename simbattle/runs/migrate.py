"""What earlier releases stored, brought forward as it is opened.

No other module knows an old format. Nothing here changes a file.
"""

import base64
import glob
import hashlib
import json
import os
import re
import struct
import zlib
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from simbattle.bots.registry import levels_of
from simbattle.files import LOCAL_RESULTS, digest, slug
from simbattle.game.layouts import layout_text
from simbattle.game.numbering import positions_for
from simbattle.game.rules import Rules
from simbattle.readers.fleets import read_fleets
from simbattle.runs.batches import Batch, Stretch, numbered
from simbattle.runs.setup import Fleets, Run

UNKNOWN_SETTINGS = "unknown"
_RECORD = struct.Struct("<II")
_SIZES_2 = struct.Struct("<QII")
_RULES = "preset width height fleet touching sunk numbers shoot_again placement"
_OPTIONS = "checkerboard weight fit attention effort greedy informative"
_JOURNAL_START = b"simbattle unfinished run, format 1, "


def parquet_metadata(metadata: Mapping[bytes, bytes]) -> Mapping[bytes, bytes]:
    """Format 1 has no checksum, and lists its fleets as text among the settings."""
    settings, forward = json.loads(metadata[b"simbattle"]), dict(metadata)
    if settings["format"] > 1 or "checksum" in settings:
        return metadata
    if listed := settings["fleets"]:
        lines = str(listed["layouts"]).split("\n")
        fleets = Fleets.of(read_fleets(lines, Rules.from_dict(settings["rules"])))
        settings["fleets"] = {"path": listed["path"], "key": fleets.key}
        forward[b"simbattle.fleets"] = base64.b64encode(fleets.numbers.data)
    settings["format"] = 2
    forward[b"simbattle"] = json.dumps(settings | {"checksum": digest(settings)}).encode()
    return forward


def has_outcomes(metadata: Mapping[bytes, bytes]) -> bool:
    """Before format 3 a parquet file had no such column, and every game was finished."""
    return bool(json.loads(metadata[b"simbattle"])["format"] >= 3)


def old_default_names(run: Run) -> str:
    """A pattern. Release 0.1.0's default names also had the label and the number of games."""
    return f"{slug(run.rules_name)}_*_*_seed{run.setup.seed}_*.parquet"


def old_journal_names(run: Run, file: str | None) -> str:
    """A pattern, for the journals of this file or of one with a default name."""
    return f"{glob.escape(file[:100]) if file else old_default_names(run)}.*.unfinished"


def is_old_journal_of(path: Path, run: Run) -> bool:
    """Whether it is of format 1, and for any number of the run's games."""
    with path.open("rb") as file:
        header = file.readline(100)
    if not header.startswith(_JOURNAL_START):
        return False
    named = re.search(r"_([0-9]+)_seed[0-9]+_[0-9a-f]{8}\.parquet", path.name)
    # Only a default name gives the number away; otherwise every likely one is tried.
    rounded = (digits * 10**zeros for zeros in range(2, 9) for digits in range(1000, 10_000))
    counts = [int(named[1])] if named else chain([run.games], range(1, 100_000), rounded)
    return header.removeprefix(_JOURNAL_START).strip().decode(
        errors="replace"
    ) in _old_journal_keys(run, counts)


def _old_journal_keys(run: Run, counts: Iterable[int]) -> Iterator[str]:
    """They hashed the label and the number of games too."""
    setup, bot = run.setup, run.setup.bot.to_dict()
    if "options" in bot:
        known = _OPTIONS.split() + re.findall(r"(\w+)=", setup.bot.spec)
        bot["options"] = {name: value for name, value in bot["options"].items() if name in known}
    rules = {name: setup.rules.to_dict()[name] for name in _RULES.split()}
    layouts = map(positions_for(run.rules).layout, setup.fleets.numbers if setup.fleets else [])
    fleets = json.dumps("\n".join(map(layout_text, layouts)) or None)
    start = hashlib.sha256(f'[{{"fleets": {fleets}, "games": '.encode())
    levels = [
        level for level, spec in levels_of(run.rules.preset).items() if spec == setup.bot.spec
    ]
    ends = []
    for label in {run.label, setup.bot.spec, *levels}:
        rest = {"rules": rules, "seed": setup.seed, "strategy": bot | {"label": label}}
        ends.append(", " + json.dumps([rest, run.rules_name, 1], sort_keys=True).removeprefix("[{"))
    for games in counts:
        for end in ends:
            key = start.copy()
            key.update(f"{games}{end}".encode())
            yield key.hexdigest()[:16]


def journal_1_stretches(path: Path) -> Iterator[Stretch]:
    return numbered(_journal_1_batches(path), 0)


def _journal_1_batches(path: Path) -> Iterator[Batch]:
    """A record is a number of games and a CRC-32 (uint32), then the shot counts (int16)."""
    with path.open("rb") as file:
        file.readline()
        while len(record := file.read(_RECORD.size)) == _RECORD.size:
            games, checksum = _RECORD.unpack(record)
            payload = file.read(min(2 * games, path.stat().st_size))
            if not payload or len(payload) != 2 * games or zlib.crc32(payload) != checksum:
                return
            yield Batch(np.frombuffer(payload, "<i2"))


def journal_2_stretches(header: bytes, file: BinaryIO, key: str) -> Iterator[Stretch]:
    """The games after the header line, if that is of format 2 and has this key. They have no gaps.

    A record is its first game (uint64), its numbers of games and of cells and a CRC-32 (uint32),
    then the shot counts and the cells (uint16).
    """
    if header != f"simbattle unfinished run, format 2, {key}\n".encode():
        return
    while len(sizes := file.read(_SIZES_2.size)) == _SIZES_2.size:
        start, games, cells = _SIZES_2.unpack(sizes)
        checksum = file.read(4)
        payload = file.read(min(2 * (games + cells), os.fstat(file.fileno()).st_size))
        if checksum != zlib.crc32(payload, zlib.crc32(sizes)).to_bytes(4, "little"):
            return
        fired = np.frombuffer(payload, "<u2", offset=2 * games) if cells else None
        yield Stretch(start, Batch(np.frombuffer(payload, "<i2", games), fired))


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
    return content.startswith(b"# Written by simbattle, format 1")


def is_unsealed_benchmark(content: bytes) -> bool:
    return re.match(rb'\{\s*"bots": \[\s*\{', content) is not None
