"""The lines that pass between simbattle and a program. See docs/reference/bots.md."""

import json
import re
import struct
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from simbattle.errors import BotError
from simbattle.game.cells import Cell
from simbattle.game.outcomes import Cause
from simbattle.game.rules import Rules
from simbattle.game.view import Shot, last_ship
from simbattle.user_bots.calls.plain import cell_named

if TYPE_CHECKING:
    from simbattle.engine.game import RefereedGame

PROTOCOL_VERSION = 1

_PAIR = re.compile(r"[\[(]?\s*(-?[0-9]{1,9})\s*[,\s]\s*(-?[0-9]{1,9})\s*[\])]?")
_NAME = re.compile(r'"?[A-Za-z] ?[0-9]{1,4}"?')
_remembered = lru_cache(maxsize=1 << 14)  # `json` would take longer than the round trip


class Messages:
    """The lines about a `RefereedGame` as it stands."""

    def __init__(self, game: "RefereedGame") -> None:
        self._game, rules = game, game.rules
        self._rules = rules.to_dict()
        self._rows = struct.Struct(f"{rules.width}s" * rules.height).unpack
        self.cell_in = _remembered(partial(_parse_answer, rules))

    def place(self, seed: int) -> bytes:
        return _json({"type": "place", "seed": seed, "rules": self._rules}) + b"\n"

    def game(self, seed: int) -> bytes:
        message = {"type": "game", "protocol": PROTOCOL_VERSION, "seed": seed, "rules": self._rules}
        return _json(message) + b"\n"

    def turn(self) -> bytes:
        return b'{"type": "turn", "board": ["%b"], "afloat": %b, "last": %b}\n' % self._state()

    def end(self) -> bytes:
        line = b'{"type": "end", "board": ["%b"], "afloat": %b, "last": %b, "shots": %d}\n'
        return line % (*self._state(), len(self._game.history))

    def _state(self) -> tuple[bytes, bytes, bytes]:
        game, last = self._game, b"null"
        if game.history:
            shot, name = game.history[-1], None
            if shot.length and (names := game.rules.ship_names):
                name = names[last_ship(game.rules, game.history) or 0]
            last = _shot_json(shot, name)
        return b'", "'.join(self._rows(game.marks)), _lengths_json(game.afloat), last


def _json(value: object) -> bytes:
    return json.dumps(value).encode()


_lengths_json = _remembered(_json)


@_remembered
def _shot_json(shot: Shot, name: str | None) -> bytes:
    return _json(shot._asdict() | {"name": name})


def _parse_answer(rules: Rules, line: bytes) -> tuple[int, int]:
    """`[6, 1]`, `6 1` or `B7`. Whether a pair is on the board is for the referee to say."""
    text = text_of(line)
    if pair := _PAIR.fullmatch(text):
        return Cell(int(pair[1]), int(pair[2]))
    if _NAME.fullmatch(text):
        return cell_named(text.strip('"'), rules)
    raise BotError(
        f"it answered {text[:60]!r}, which is not a cell. Answer [row, column] or a name such as "
        "B7, and print anything else to standard error.",
        kind=Cause.UNREADABLE,
    )


def is_cell(line: bytes) -> bool:
    return bool(_PAIR.fullmatch(text := text_of(line)) or _NAME.fullmatch(text))


def text_of(line: bytes) -> str:
    return line.decode("utf-8-sig", "replace").strip()
