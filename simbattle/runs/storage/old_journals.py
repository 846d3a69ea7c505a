"""Journals of format 1, from release 0.1.0. Their keys hash the label and the number of games.

A record is a number of games and a CRC-32 (uint32), then that many shot counts (int16).
"""

import hashlib
import json
import re
import struct
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from simbattle.bots.registry import levels_of
from simbattle.game.layouts import layout_text
from simbattle.game.numbering import positions_for
from simbattle.runs.batches import Batch
from simbattle.runs.setup import Run
from simbattle.runs.storage.journal import journal_header

_RECORD = struct.Struct("<II")
_RULES = "preset width height fleet touching sunk numbers shoot_again placement"
_OPTIONS = "checkerboard weight fit attention effort greedy informative"
_START = journal_header(1, "").rstrip(b"\n")


def is_of(path: Path, run: Run) -> bool:
    """Whether this is such a journal, for any number of the run's games."""
    with path.open("rb") as file:
        header = file.readline(100)
    if not header.startswith(_START):
        return False
    named = re.search(r"_([0-9]+)_seed[0-9]+_[0-9a-f]{8}\.parquet", path.name)
    # Only a default name gives the number away; otherwise every likely one is tried.
    rounded = (digits * 10**zeros for zeros in range(2, 9) for digits in range(1000, 10_000))
    counts = [int(named[1])] if named else chain([run.games], range(1, 100_000), rounded)
    return header.removeprefix(_START).strip().decode(errors="replace") in _keys(run, counts)


def _keys(run: Run, counts: Iterable[int]) -> Iterator[str]:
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


def batches(path: Path) -> Iterator[Batch]:
    with path.open("rb") as file:
        file.readline()
        while len(record := file.read(_RECORD.size)) == _RECORD.size:
            games, checksum = _RECORD.unpack(record)
            payload = file.read(min(2 * games, path.stat().st_size))
            if not payload or len(payload) != 2 * games or zlib.crc32(payload) != checksum:
                return
            yield Batch(np.frombuffer(payload, "<i2"))
