"""A position as people write it: `E5 miss, C3 2, F6 hit, F7 sunk 2`, in the order it happened."""

import re
from collections.abc import Iterator, Sequence

from simbattle.errors import InputError, known_name
from simbattle.game.cells import (
    BETWEEN,
    COORDINATES,
    LETTER,
    NO_CELL,
    NUMBER,
    Cell,
    Ship,
    numbered_cell,
)
from simbattle.game.layouts import DASH_PATTERN
from simbattle.game.rules import Rules
from simbattle.game.view import Shot
from simbattle.readers.lines import LineError, numbered_lines, read_cell, without_comment
from simbattle.readers.positions.grids import drawn_shots, is_grid, parse_marks
from simbattle.readers.positions.logs import BY_AXES, RESULT, Entry, in_table, of_one_player
from simbattle.readers.tables import by_axes

EXAMPLE = "E5 miss, C3 2, F6 hit, F7 sunk 2"
_GAP = r"""(?:\s[-–—]\s|->|[\s,;:=|"'()\[\]!→])++"""
_NAMED_CELL = (
    rf"(?:{LETTER}(?:{BETWEEN})?{NUMBER}"
    rf"|{NUMBER}(?:{BETWEEN})?{LETTER}(?!\W{{1,3}}[0-9]+{_GAP}{RESULT}))\b"  # not `1,E,5,hit`
)
_CELL = rf"(?:{_NAMED_CELL}|{NUMBER}[\s,;]{{1,3}}{NUMBER}\b)"
_NOT_THE_NEXT_SHOT = rf"(?!{_CELL}{_GAP}{RESULT})"
_MEANT_AS_SHOT = re.compile(
    rf"\b{LETTER}(?:{LETTER}| )?[0-9]|^\W*[0-9]{{1,3}}(?![0-9])|[0-9]\W*{RESULT}"
    rf"|^\W*(?:\w{{1,3}}\W+)?{RESULT}\W*(?:$|{LETTER}?[0-9])",
    re.IGNORECASE,
)


def parse_position(
    text: str,
    rules: Rules,
    coordinates: str | None = None,
    marks: object = None,
    player: str | None = None,
) -> list[Shot]:
    """Read a list of shots, a log with a prefix on each line, a table or a grid.

    A wasted shot tells nothing, and is left out.
    """
    if coordinates is not None:
        coordinates = known_name("`coordinates` setting", coordinates, COORDINATES)
    text = re.sub(rf"\b{NO_CELL} wasted\b", "", text)
    given, pattern, shots = parse_marks(marks), _shot_pattern(rules), list[Shot]()
    if (entries := in_table(text, rules)) is not None:
        if any(BY_AXES.match(entry.shots) for entry in entries):
            coordinates = by_axes(coordinates)
    elif is_grid(text, rules, given):
        return drawn_shots(text, rules, given)
    else:
        entries = list(_listed(text, pattern))
    for number, _, _, line in of_one_player(entries, player):
        try:
            at = 0
            while re.search(r"\w", line[at:]):
                if not (found := pattern.match(line, at)):
                    raise _unreadable(line[at:], len(shots) + 1)
                if (shot := _shot(found, rules, coordinates)).result != "wasted":
                    shots.append(shot)
                    _check_newest(shots, rules)
                at = found.end()
        except InputError as error:
            raise (LineError(number, error) if "\n" in text else error) from None
    return shots


def _listed(text: str, pattern: re.Pattern[str]) -> Iterator[Entry]:
    lines = [(number, without_comment(line)) for number, line in numbered_lines(text)]
    lines = [(number, line) for number, line in lines if re.search(r"\w", line)]
    first = next((at for at, (_, line) in enumerate(lines) if _MEANT_AS_SHOT.search(line)), 0)
    has_columns = first > 0 and re.search(r"\w[,;\t|]\s*\w", lines[first - 1][1])
    lines = lines[first:]
    results = {len(re.findall(rf"(?i)\b{RESULT}", line)) for _, line in lines[:-1]}
    if results == {2} and (has_columns or re.match(r"\W*[0-9]+[,;\t|]\W*[^\W\d]", lines[0][1])):
        raise LineError(
            lines[0][0],
            "these rows could hold one player's shots, or two players'. Give each shot a line, or "
            "name the columns, as in round,ann_shot,ann_result,bo_shot,bo_result.",
        )
    for number, line in lines:
        at = _after_prefix(line, pattern, is_log=len(lines) > 1)
        yield Entry.prefixed(number, line[:at], line[at:])


def _shot_pattern(rules: Rules) -> re.Pattern[str]:
    names = "|".join(map(re.escape, rules.ship_names)) or "(?!)"
    number = rf"{_NOT_THE_NEXT_SHOT}(?P<number>{NUMBER})(?:\.0)?"
    return re.compile(
        rf"(?:{_GAP})?\b(?P<cell>{_CELL}){_GAP}(?=\w)"
        rf"(?P<result>{RESULT})?(?:(?:{_GAP})?(?:"
        rf"(?P<end>{_NAMED_CELL}){DASH_PATTERN}(?P<other_end>{_NAMED_CELL})"
        rf"|(?P<alone>(?P=cell))(?!{_GAP}{RESULT})|(?P<name>{names})|{number}"
        rf")\b|(?(result)|(?!)))(?:{_GAP}|\.|$)",
        re.IGNORECASE,
    )


def _after_prefix(line: str, pattern: re.Pattern[str], is_log: bool) -> int:
    """Where the shots start, after any `12.` or `Player 1:` that can't be a mistyped shot."""
    for word in re.finditer(r"\b\w", line[:200]):
        found = pattern.match(line, word.start())
        if found and not re.match(RESULT, line[found.end() :], re.IGNORECASE):
            prefix = line[: word.start()]
            is_label = re.search(r"[:\].)>]\W*$", prefix) or not re.search("[0-9]", prefix)
            has_shot = re.search(rf"\b{RESULT}|\b{LETTER}[0-9](?![0-9]*:)", prefix, re.IGNORECASE)
            return word.start() if (is_label or is_log) and not has_shot else 0
    return 0


def _unreadable(text: str, place: int) -> InputError:
    quoted = re.split(rf"[,;]\s*(?={LETTER}[0-9])", text)[0].strip()[:40]
    return InputError(
        f"can't read observation {place}, {quoted!r}. Write a cell, then miss, its number, hit or "
        f"sunk: {EXAMPLE}."
    )


def _shot(found: re.Match[str], rules: Rules, coordinates: str | None) -> Shot:
    def cell(text: str) -> Cell:
        if len(numbers := re.findall("[0-9]+", text)) == 2:
            one, other = map(int, numbers)
            return numbered_cell(one, other, rules.width, rules.height, coordinates)
        return read_cell(text, rules, coordinates)

    target, number = cell(found["cell"]), int(found["number"]) if found["number"] else None
    result = (found["result"] or "miss").lower().replace("water", "miss")
    has_ends = found["end"] or found["alone"]
    if (has_ends and result != "sunk") or (found["name"] and result == "miss"):
        raise InputError(f"{found[0].strip(' ,;')!r} describes a ship, but isn't a sinking.")
    if has_ends:
        ship = Ship.between(*(cell(found[end] or found["cell"]) for end in ("end", "other_end")))
        return Shot(target, result, length=ship.length, ship=ship)
    if result == "miss":
        return Shot(target, result, number)
    if found["name"]:
        struck = rules.ship_names.index(found["name"].casefold())
        named = struck if rules.named_hits else None
        return Shot(target, result, length=rules.fleet[struck], struck=named)
    if number == 0:
        raise InputError(f"the ship at {target} can't be 0 long. Give its length, or leave it out.")
    return Shot(target, result, length=number)


def _check_newest(observations: Sequence[Shot], rules: Rules) -> None:
    *earlier, newest = observations
    name = f"observation {len(observations)}, '{newest.in_full}',"
    if any(observation.cell == newest.cell for observation in earlier):
        raise InputError(f"{name} repeats the cell {newest.cell}. List each cell once.")
    if newest.number is not None and not rules.shows_numbers:
        raise InputError(
            f"{name} gives a number, but {rules.name} shows none. Write '{newest.cell} miss', "
            'or choose rules with numbers, such as `rules="battlesweeper"`.'
        )
    if newest.number is not None and newest.number > 8:
        raise InputError(f"{name} can't be: a number counts 8 neighbours, so it is 0 to 8.")
