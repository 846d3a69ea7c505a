"""`tournament.json`: what it takes to go on with a tournament, or to replay any of its matches."""

import base64
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from simbattle.errors import InputError
from simbattle.files.outputs import SealedOutput
from simbattle.files.seals import is_intact
from simbattle.game.outcomes import Cause, Failure
from simbattle.game.rules import Rules
from simbattle.runs.setup import Fleets

TOURNAMENT_FILE = "tournament.json"
TOURNAMENT_FORMAT = 1
_KEY = "simbattle_tournament"


@dataclass(frozen=True)
class Placed:
    """What an entrant answered when it was asked for its fleets."""

    fleets: Fleets | None = None
    """None if it gave none. The rules' placement stands in for any that failed."""
    failures: tuple[Failure, ...] = ()


@dataclass
class TournamentFile:
    rules: Rules
    seed: int
    games: int
    bots: dict[str, str]
    """Each entrant's `spec`, by its name."""
    placed: dict[str, Placed] = field(default_factory=dict)
    """For those that have been asked. They needn't give the same fleets twice."""
    files: dict[str, dict[str, str]] = field(default_factory=dict)
    """Once all is played: the file of each entrant's games against each opponent."""

    @property
    def is_finished(self) -> bool:
        return bool(self.files)

    def write(self, folder: Path) -> None:
        content = {
            _KEY: TOURNAMENT_FORMAT,
            "rules": self.rules.to_dict(),
            "seed": self.seed,
            "games": self.games,
            "bots": self.bots,
            "files": self.files,
            "placed": {name: _stored(placed) for name, placed in self.placed.items()},
        }
        output_in(folder).write(f"{json.dumps(content, indent=2)}\n".encode())

    @classmethod
    def read(cls, folder: Path) -> "TournamentFile | None":
        """None if there is none, or it isn't as simbattle wrote it."""
        try:
            content = (folder / TOURNAMENT_FILE).read_bytes()
        except OSError:
            return None
        if not (_KEY.encode() in content and is_intact(content)):
            return None
        stored = json.loads(content)
        if stored[_KEY] > TOURNAMENT_FORMAT:
            raise InputError(
                f"{folder} was written by a newer simbattle; upgrade, or change `out`."
            )
        rules = Rules.from_dict(stored["rules"])
        placed = {name: _placed(name, each, rules) for name, each in stored["placed"].items()}
        return cls(rules, stored["seed"], stored["games"], stored["bots"], placed, stored["files"])


def output_in(folder: Path) -> SealedOutput:
    return SealedOutput(folder / TOURNAMENT_FILE, lambda _unsealed: False)


def _stored(placed: Placed) -> dict[str, Any]:
    fleets = placed.fleets and base64.b64encode(placed.fleets.numbers.data).decode()
    return {"fleets": fleets, "failures": [each._asdict() for each in placed.failures]}


def _placed(name: str, stored: dict[str, Any], rules: Rules) -> Placed:
    failures = (Failure(**each | {"cause": Cause(each["cause"])}) for each in stored["failures"])
    fleets = None
    if stored["fleets"]:
        numbers = np.frombuffer(base64.b64decode(stored["fleets"]), "<u2")
        fleets = Fleets.of(numbers.reshape(-1, len(rules.fleet)), name)
    return Placed(fleets, tuple(failures))
