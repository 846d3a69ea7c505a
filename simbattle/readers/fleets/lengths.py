"""The lengths of ships that a file gives only a start and a direction."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from simbattle.errors import InputError
from simbattle.game.rules import Rules, rule_text
from simbattle.readers.json_values import items_of

Lengths = tuple[tuple[str, int], ...]
"""Each with its ship's name, or all with "" if they go by the file's order."""

_BOARD_GAMES = (
    (("carrier", 5), ("battleship", 4), ("cruiser", 3), ("submarine", 3), ("destroyer", 2)),
    (("carrier", 5), ("battleship", 4), ("destroyer", 3), ("submarine", 3), ("patrol", 2)),
)


def parse_lengths(value: object, rules: Rules) -> Lengths:
    """From `2,3,3,4,5` or `Sub=3,Patrol boat=2`, or a list or a dict of the same."""
    if isinstance(value, Mapping):
        value = [f"{name}={length}" for name, length in value.items()]
    parts = items_of(value) or re.split(r"[,;]|(?<=[0-9]) +(?=[0-9])", str(value))
    found = [re.fullmatch(r"\s*(?:(.*\S)\s*=\s*)?([0-9]{1,2})\s*", str(part)) for part in parts]
    lengths = tuple(((each[1] or "").casefold(), int(each[2])) for each in found if each)
    in_order = sorted((length for name, length in lengths if not name), reverse=True)
    by_name = all(name and length in rules.fleet for name, length in lengths)
    if not found or not all(found) or not (by_name or tuple(in_order) == rules.fleet):
        raise InputError(
            f"`lengths` must be the fleet's {rule_text(rules.fleet)} in the file's order, or names "
            f'with those lengths, such as "Sub={rules.fleet[-1]}", not {value!r:.60}.'
        )
    return lengths


def lengths_text(lengths: Lengths) -> str:
    return ",".join(f"{name}={length}" if name else str(length) for name, length in lengths)


@lru_cache(maxsize=1000)
def lengths_of(ships: tuple[int | str, ...], rules: Rules, given: Lengths | None) -> list[int]:
    """Each ship's length, from its length or its name.

    The names are those of the preset or of an edition of the board game: whichever knows most.
    """
    if all(isinstance(ship, int) for ship in ships):
        return list(map(int, ships))
    if len(ships) != len(rules.fleet):
        raise InputError(f"these aren't the {len(rules.fleet)} ships of {rule_text(rules.fleet)}.")
    if given and not given[0][0]:
        return [length for _, length in given]
    namings = [tuple(zip(rules.ship_names, rules.fleet, strict=False))]
    namings += _BOARD_GAMES if rules.fleet == (5, 4, 3, 3, 2) else []
    readings = [[_named(ship, given or (), naming) for ship in ships] for naming in namings]
    fewest_unknown = min(reading.count(0) for reading in readings)
    possible: dict[tuple[int, ...], None] = {}
    for reading in readings:
        left = sorted((Counter(rules.fleet) - Counter(reading)).elements())
        if len(left) == reading.count(0) == fewest_unknown:
            for order in (iter(left[::-1]), iter(left)):
                possible[tuple(length or next(order) for length in reading)] = None
    if len(possible) == 1:
        return list(*possible)
    one, other, *_ = map(rule_text, [*possible, rules.fleet, rules.fleet[::-1]])
    raise InputError(
        f"the ships have no lengths, and no names that settle them: in this order they could be "
        f'{one} or {other}. Say which with `lengths="{one}"`, or by name, as in "Sub=3".'
    )


def _named(ship: int | str, given: Lengths, usual: Lengths) -> int:
    """0 if the name is unknown."""
    if isinstance(ship, int):
        return ship
    words = set(re.findall(r"[^\W_]+", ship))
    for name, length in sorted(given, key=lambda named: -len(named[0])):
        if words.issuperset(re.findall(r"[^\W_]+", name)):
            return length
    return next((length for name, length in usual if name in ship), 0)
