"""Placing the player's ships, and what can be typed for that."""

import re
import secrets

from simbattle.engine.placement import draw_fleets
from simbattle.engine.tables import tables_for
from simbattle.errors import InputError
from simbattle.game.cells import Cell, Layout, Ship, parse_cell
from simbattle.game.layouts import DASH_PATTERN, check_spot, checked_layout, parse_ship
from simbattle.game.rules import Rules
from simbattle.terminal.match import Match

HELP = """\
  B2, B2 down, B2-B6   place the next ship from B2, or any ship by its ends
  turn B2, take B2     turn the ship on B2, or take it off (no cell: the last)
  random, clear, quit  have all placed, start again, or leave"""
_DIRECTED = re.compile(r"(.*[0-9].*?)\s+(down|d|v|vertical|across|a|h|horizontal)")


def drawn_fleet(rules: Rules, seed: int, index: int) -> Layout:
    tables = tables_for(rules)
    return checked_layout(tables.layout(draw_fleets(tables, seed, index, 1)[0]), rules)


def scatter(match: Match) -> None:
    # Fleet 0 of the seed is the enemy's. Asking again gives another fleet.
    index = secrets.randbelow(2**32) + 2 if match.ships else 1
    match.ships = list(drawn_fleet(match.rules, match.seed, index))


def turn(match: Match, ship: Ship) -> None:
    turned = from_corner(ship.first, ship.length, ship.first.row == ship.last.row, match.rules)
    check_spot(turned, [other for other in match.ships if other != ship], match.rules)
    match.ships[match.ships.index(ship)] = turned


def next_of_length(match: Match, length: int) -> int:
    """The place in the fleet of the first ship of this length that is still to be placed."""
    return match.rules.fleet.index(length) + sum(ship.length == length for ship in match.ships)


def obey(match: Match, command: str) -> None:
    """Change the player's ships, or raise `InputError` with the reason and change nothing."""
    word, _, rest = command.partition(" ")
    if command in ("random", "r"):
        scatter(match)
    elif command == "clear":
        match.ships = []
    elif word in ("take", "remove", "undo"):
        match.ships.remove(_chosen_ship(match, rest.removeprefix("off")))
    elif word in ("turn", "rotate"):
        turn(match, _chosen_ship(match, rest))
    elif not match.unplaced:
        raise InputError("all ships are placed. Press Enter to start, or turn or take one.")
    else:
        match.place(_typed_ship(match, command.removeprefix("place ")))


def _typed_ship(match: Match, text: str) -> Ship:
    rules = match.rules
    if len(re.findall(r"[0-9]+", text)) == 2:
        has_dash = re.search(DASH_PATTERN, text)
        return parse_ship(text if has_dash else "-".join(text.replace(",", " ").split()), rules)
    directed = _DIRECTED.fullmatch(text)
    if directed and not re.search(r"[a-z]", directed[1]):
        directed = None  # `7 a` is a cell
    corner = parse_cell(directed[1] if directed else text, rules.width, rules.height)
    return from_corner(corner, match.unplaced[0], bool(directed and directed[2][0] in "dv"), rules)


def from_corner(corner: Cell, length: int, down: bool, rules: Rules) -> Ship:
    row, column = corner
    last = Cell(row + length - 1, column) if down else Cell(row, column + length - 1)
    if last.row >= rules.height or last.column >= rules.width:
        direction = "down" if down else "across"
        raise InputError(f"{length} cells {direction} from {corner} would run off the board.")
    return Ship(corner, last)


def _chosen_ship(match: Match, text: str) -> Ship:
    if not match.ships:
        raise InputError("no ship is placed yet.")
    if not text.strip():
        return match.ships[-1]
    return ship_on(match, parse_cell(text, match.rules.width, match.rules.height))


def ship_on(match: Match, cell: Cell) -> Ship:
    for ship in match.ships:
        if cell in ship.cells:
            return ship
    raise InputError(f"there is no ship on {cell}.")
