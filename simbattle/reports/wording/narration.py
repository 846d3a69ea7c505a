"""Ships and shots in words."""

from simbattle.game.rules import Rules
from simbattle.game.view import Shot, last_ship


def ship_name(rules: Rules, ship: int) -> str:
    """By its place in the fleet. Where hits tell nameless equal ships apart, they are numbered."""
    length = rules.fleet[ship]
    if rules.ship_names:
        return f"{rules.ship_names[ship]} ({length})"
    if rules.named_hits and rules.fleet.count(length) > 1:
        return f"{length}-cell ship no. {ship - rules.fleet.index(length) + 1}"
    return f"{length}-cell ship"


def describe(rules: Rules, history: tuple[Shot, ...]) -> str:
    """The last shot."""
    shot = history[-1]
    said = f"{shot.cell} {shot.result}"
    if shot.length is None:
        return said if shot.number is None else f"{said}, showing {shot.number}"
    ship = last_ship(rules, history) or 0
    place = f" at {shot.ship}" if shot.ship and shot.length > 1 else ""
    return f"{said}: {ship_name(rules, ship)}{place}"
