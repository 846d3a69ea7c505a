"""A log of shots: its tables, and the choice of one player's entries."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from simbattle.errors import InputError, some_text, unknown_name
from simbattle.game.rules import Rules
from simbattle.readers.json_values import items_of, json_documents, members_of, record_of
from simbattle.readers.lines import LineError
from simbattle.readers.tables import Record, as_whole, find_table

RESULT = r"(?:hit|miss|water|sunk|wasted)\b"
BY_AXES = re.compile(r"\[ [0-9]+ [0-9]+\]")  # a cell from the columns x and y
_COLUMN = re.compile(
    r"(?:(.+?)_)??(?:(?P<cell>cell|shot|square|target|guess|position|coord(?:inate)?s?)"
    r"|(?P<x>x|col|column)|(?P<y>y|row)|(?P<result>result|outcome|answer|response)"
    r"|(?P<sunk>sunk|sank|destroyed)|(?P<length>(?:ship_)?(?:length|size))|(?P<ship>ship|ship_name|ends)"
    r"|(?P<number>number|neighbou?rs))(?:_?\w?[0-9])?"
)
_PLAYER = re.compile(r"(player|shooter|attacker|user|game)(_name|_id)?|who|by|side|team|name")
_COUNTS = r"turn|round|move|step|shot"


class Entry(NamedTuple):
    line: int
    player: str
    turn: int | None
    shots: str

    @classmethod
    def prefixed(cls, line: int, prefix: str, shots: str) -> "Entry":
        """A prefix may count turns or time; whatever else it says could name a player."""
        prefix = re.sub(r"(?i)\b(player)\W*(?=[0-9])|(?<=[0-9])t(?=[0-9])", r"\1_", prefix)
        words = re.findall(rf"(?i)\b(?!(?:{_COUNTS})[0-9]*\b|[0-9])\w+", prefix)
        without_times = re.sub(r"[0-9]+([-:./][0-9]+)+", "", prefix)
        turn, *others = re.findall(r"\b[0-9]+\b", without_times) or [""]
        return cls(line, " ".join(words + others).replace("_", " "), as_whole(turn), shots)


def _is_header(keys: list[str]) -> bool:
    kinds = {found.lastgroup for key in keys if (found := _COLUMN.fullmatch(key))}
    return "result" in kinds and ("cell" in kinds or {"x", "y"} <= kinds)


def in_table(text: str, rules: Rules) -> list[Entry] | None:
    """None if the text is no table. JSON objects are rows too, numbered as if each had a line."""
    objects = [each for value in json_documents(text) or () for each in items_of(value) or [value]]
    if objects and _is_header([key for key, _ in members_of(objects[0])]):
        return list(_entries(list(enumerate(map(record_of, objects), 1)), rules))
    if not (table := find_table(text, _is_header)):
        return None
    for number, line in table.above:
        if re.search(rf"(?i)[0-9]\W*{RESULT}", line):
            raise LineError(number, "this shot stands above the table's header. Move it below.")
    rows = [(number, table.record(fields)) for number, _, fields in table.rows if fields]
    return list(_entries(rows, rules))


def _entries(rows: list[tuple[int, Record]], rules: Rules) -> Iterator[Entry]:
    """Each row's shot, or its shots if each player has columns, as in `cpu_shot,cpu_result`."""
    columns: dict[str, list[str]] = {}
    for key, field in (pair for _, record in rows for pair in record):
        columns.setdefault(key, []).append(field)
    known = {key: found for key in columns if (found := _COLUMN.fullmatch(key))}
    has_owners = sum(bool(found["result"]) for found in known.values()) > 1
    naming = [key for key in columns if _names_players(key, columns[key], len(rows))]
    for line, record in rows:
        shots: dict[str, dict[str | None, str]] = {}
        player, turn, others = [], None, []
        for key, field in record:
            if re.fullmatch(rf"({_COUNTS})(_no|_number)?|no?", key) and as_whole(field) is not None:
                turn = as_whole(field)
            elif found := known.get(key):
                owner = key.replace(found[found.lastgroup or 0], "", 1).strip("_") or "own"
                shot = shots.setdefault(owner if has_owners else "", {})
                field = field if as_whole(field) is None else str(as_whole(field))
                shot[found.lastgroup] = f"{shot.get(found.lastgroup, '')} {field}".strip()
            elif key in naming:
                player.append(f"game {field}" if key.startswith("game") else field)
            elif shots:
                others.append((key, field))
        for owner, shot in (shots or {"": {}}).items():
            text = _shot_text(shot, rules)
            for key, field in others:
                if _could_add_to(text, field, rules):
                    raise LineError(
                        line,
                        f"{field[:40]!r} under {key!r} could be part of the shot, or a note. Call "
                        "that column result, length or number, or take it out.",
                    )
            yield Entry(line, " ".join([*player, owner]).strip(), turn, text)


def _names_players(key: str, fields: list[str], rows: int) -> bool:
    """Under any heading, two names that share all the rows could be players, as 1 and 2 could."""
    are_names = set(fields) == {"1", "2"} or min(fields)[0].isalpha()
    are_two = are_names and len(set(fields)) == 2 < len(fields) == rows
    return bool(_PLAYER.fullmatch(key)) or (are_two and not re.match("note|remark|comment", key))


def _could_add_to(shot: str, field: str, rules: Rules) -> bool:
    if re.fullmatch(rf"(?i){RESULT}", field):
        return True
    last, number = shot.lower().split()[-1], as_whole(field)
    if last == "sunk":
        return number in rules.fleet or bool(re.fullmatch(r"\w\d+-\w\d+", field))
    if last == "miss":
        return rules.shows_numbers and number in range(9)
    return bool(re.match(r"(?i)(\w+\W+)?s[au]nk\b", field))


def _shot_text(shot: dict[str | None, str], rules: Rules) -> str:
    result, sunk = shot.get("result", ""), shot.get("sunk", "no")
    if sunk.lower() not in ("no", "n", "false", "0", "-"):
        result = "sunk" if sunk.lower() in ("yes", "y", "true", "1") else f"sunk {sunk}"
    if result.lower() == "sunk" or (result.lower() == "hit" and rules.named_hits):
        result += " " + shot.get("length", shot.get("ship", ""))
    number = shot.get("number", "") if rules.shows_numbers else ""
    cell = shot.get("cell") or f"[ {shot.get('x', '?')} {shot.get('y', '?')}]"
    return f"{cell} {result} {number}"


def of_one_player(entries: list[Entry], player: str | None) -> list[Entry]:
    players = list(dict.fromkeys(entry.player.casefold() for entry in entries))
    if player is not None:
        player = some_text("`player`", player)
        wanted = set(player.casefold().replace("_", " ").split())
        chosen = [name for name in players if name == player.casefold()] or [
            name for name in players if wanted <= set(name.replace("_", " ").split())
        ]
        if not any(players):
            raise InputError("the position names no players, so leave out `player`.")
        if not chosen:
            raise unknown_name("`player`", player, filter(None, players))
        entries = [entry for entry in entries if entry.player.casefold() in chosen]
    for earlier, entry in pairwise(entries):
        if entry.player.casefold() != earlier.player.casefold():
            raise LineError(
                entry.line,
                f"the log has shots of {earlier.player[:40]!r} and of {entry.player[:40]!r}, and a "
                "position holds one player's shots. Say whose with "
                f'`player="{(earlier.player or entry.player)[:40]}"`.',
            )
        if entry.turn is not None and entry.turn < (earlier.turn or 0):
            raise LineError(
                entry.line,
                f"turn {entry.turn} follows turn {earlier.turn}. List one player's shots in order.",
            )
    return entries
