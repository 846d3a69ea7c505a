"""What `play` remembers: the game in progress, the last settings and the records."""

import json
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from simbattle.errors import InputError, whole_number
from simbattle.files import write_bytes, writing
from simbattle.files.disk import copy_aside
from simbattle.game.rules import Rules
from simbattle.readers.text_files import read_text
from simbattle.reports.tables import Table
from simbattle.terminal.match import Match

SAVE_FORMAT = 2
_log = logging.getLogger(__name__)


@dataclass
class Record:
    rules: str
    opponent: str
    played: int = 0
    won: int = 0
    best: int | None = None
    """The fewest shots in a win that counted."""

    def __post_init__(self) -> None:
        for number in (self.played, self.won, 0 if self.best is None else self.best):
            whole_number("a record", number, 0, 10**12)


@dataclass
class Saves:
    path: Path
    match: Match | None = None
    last_rules: Rules | None = None
    last_strategy: tuple[str, str] | None = None
    """As typed, with the folder that it was typed in."""
    records: list[Record] = field(default_factory=list)

    def record_for(self, match: Match) -> Record:
        for record in self.records:
            if (record.rules, record.opponent) == (match.rules.name, match.opponent):
                return record
        self.records.append(Record(match.rules.name, match.opponent))
        return self.records[-1]

    def write(self) -> None:
        stored = {
            "format": SAVE_FORMAT,
            "match": self.match and self.match.to_dict(),
            "last_rules": self.last_rules and self.last_rules.to_dict(),
            "last_strategy": self.last_strategy,
            "records": [asdict(record) for record in self.records],
        }
        write_bytes(self.path, f"{json.dumps(stored, indent=1)}\n".encode())


def home() -> Path:
    chosen = os.environ.get("SIMBATTLE_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("simbattle", appauthor=False)


@contextmanager
def open_saves() -> Iterator[Saves]:
    """Locked, so that two games can't overwrite each other's moves."""
    folder = home()
    lock = FileLock(folder / "play.lock")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError("a game is open in another terminal. Quit that one first.") from None
    except OSError as error:
        raise InputError(
            f"can't save games in {folder}: {error.strerror}. Set SIMBATTLE_HOME to another folder."
        ) from None
    try:
        yield _read(folder / "play.json")
    finally:
        lock.release()


_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


def _read(path: Path) -> Saves:
    saves = Saves(path)
    with writing(path):
        try:
            path.stat()
        except FileNotFoundError:
            return saves
    version: Any = None
    try:
        stored = json.loads(read_text(path, "saved game"))
        if (version := whole_number("the format", stored["format"], 1, 10**6)) <= SAVE_FORMAT:
            # The records come first, so that a damaged game doesn't take them with it.
            saves.records = [Record(**record) for record in stored["records"]]
            saves.last_rules = stored["last_rules"] and Rules.from_dict(stored["last_rules"])
            if stored["last_strategy"]:
                text, folder = stored["last_strategy"]
                saves.last_strategy = str(text), str(folder)
            saves.match = stored["match"] and Match.from_dict(stored["match"])
    except _DAMAGE:
        _set_aside(saves)
    if version and version > SAVE_FORMAT:
        raise InputError(f"{path} is from a newer simbattle. Upgrade, or set SIMBATTLE_HOME.")
    return saves


def _set_aside(saves: Saves) -> None:
    aside = copy_aside(saves.path, "damaged")
    saves.write()
    kept = " Your records are intact." if saves.records else ""
    _log.warning("The save is damaged, and is set aside as %s.%s", aside, kept)


def records_text(saves: Saves) -> str:
    if not saves.records:
        return "No finished games yet."
    note = "best is the fewest shots in a win without the heat map or a --seed."
    return Table("Your records", [asdict(record) for record in saves.records], note).text().rstrip()
