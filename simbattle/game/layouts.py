"""Whether ships may lie where someone put them, and if not, why."""

import re
from collections.abc import Iterable

from simbattle.errors import InputError
from simbattle.game.cells import Layout, Ship, parse_cell
from simbattle.game.rules import Rules, rule_text

DASH_PATTERN = r"\s*(?:[-‐‑–—−:]+>?|→|\.{2,3}|\bto\b)\s*"


def parse_ship(text: str, rules: Rules) -> Ship:
    """`A1-A5`, either end first, or one cell."""
    ends = re.split(DASH_PATTERN, text.strip(), maxsplit=1, flags=re.IGNORECASE)
    cells = [parse_cell(end, rules.width, rules.height) for end in ends]
    return Ship.between(cells[0], cells[-1])


def check_spot(ship: Ship, others: Iterable[Ship], rules: Rules) -> None:
    for other in others:
        if ship.gap(other) == 0:
            raise InputError(f"{ship} overlaps {other}.")
        if ship.gap(other) == 1 and set(ship.cells).intersection(rules.blocked_by(other)):
            rule = "may meet only at a corner" if rules.corners else "can't touch, even at a corner"
            raise InputError(f"{ship} touches {other}, and ships {rule}.")


def checked_layout(ships: Iterable[Ship], rules: Rules) -> Layout:
    """The ships in a standard order, if they are the rules' fleet, legally placed."""
    layout = tuple(sorted(ships, key=lambda ship: (-ship.length, ship)))
    for placed, ship in enumerate(layout):
        check_spot(ship, layout[:placed], rules)
    if (lengths := tuple(ship.length for ship in layout)) != rules.fleet:
        found = f"the ships' lengths are {rule_text(lengths)}" if layout else "there are no ships"
        raise InputError(f"{found}, but the rules' fleet is {rule_text(rules.fleet)}.")
    return layout


def layout_text(layout: Layout) -> str:
    return " ".join(map(str, layout))


def parse_layout(text: str, rules: Rules) -> Layout:
    """The inverse of `layout_text`."""
    return checked_layout((parse_ship(ship, rules) for ship in text.split()), rules)
