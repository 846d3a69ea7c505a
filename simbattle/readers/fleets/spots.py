"""Checking fleets and numbering their ships, fast enough for millions."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from simbattle.game.cells import Cell, Ship
from simbattle.game.layouts import checked_layout
from simbattle.game.numbering import positions_for
from simbattle.game.rules import Rules

Fleet = list[int]
"""Position numbers, in the order of `checked_layout`."""


class Spot(NamedTuple):
    """A place for a ship. Sets of cells are integers, with a bit for each cell in reading order."""

    rank: int  # in the order of `checked_layout`
    number: int
    length: int
    cells: int
    closed: int  # where no other ship may lie
    ship: Ship


class Spots:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        numbers = positions_for(rules).numbers
        ordered = sorted(numbers, key=lambda ship: (-ship.length, ship))
        self.of = {
            ship: Spot(
                rank,
                numbers[ship],
                ship.length,
                self._bits(ship.cells),
                self._bits(rules.blocked_by(ship)),
                ship,
            )
            for rank, ship in enumerate(ordered)
        }
        self.by_name = {
            name: spot
            for ship, spot in self.of.items()
            for name in (str(ship), f"{ship.first}-{ship.last}", f"{ship.last}-{ship.first}")
        }
        self.starting_at: dict[int, list[Spot]] = {}
        for spot in self.of.values():
            self.starting_at.setdefault(spot.cells & -spot.cells, []).append(spot)

    def _bits(self, cells: list[Cell]) -> int:
        return sum(1 << (row * self.rules.width + column) for row, column in cells)

    def legal(self, spots: Iterable[Spot]) -> Fleet | None:
        """The fleet on these spots, if it is the rules' own and legally placed."""
        ordered, closed = sorted(spots), 0
        if len(ordered) != len(self.rules.fleet):
            return None
        for spot, length in zip(ordered, self.rules.fleet, strict=True):
            if spot.cells & closed or spot.length != length:
                return None
            closed |= spot.closed
        return [spot.number for spot in ordered]

    def fleet(self, ships: list[Ship]) -> Fleet:
        """The same for ships, saying what is wrong if they aren't."""
        spots = list(filter(None, map(self.of.get, ships)))
        fleet = self.legal(spots) if len(spots) == len(ships) else None
        return fleet or [self.of[ship].number for ship in checked_layout(ships, self.rules)]


@lru_cache(maxsize=16)
def spots_for(rules: Rules) -> Spots:
    return Spots(rules)
