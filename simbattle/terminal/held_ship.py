"""The ship that the player is about to put down, in the full-screen game."""

from simbattle.errors import InputError
from simbattle.game.cells import Cell, Ship
from simbattle.game.layouts import check_spot
from simbattle.terminal import placing
from simbattle.terminal.board import MAY_LIE, MAY_NOT_LIE
from simbattle.terminal.match import Match


class HeldShip:
    """It holds one of the ships still to be placed, for as long as there are any."""

    def __init__(self, match: Match) -> None:
        self._match, self._picked, self._down = match, 0, False

    @property
    def length(self) -> int | None:
        left = self._match.unplaced
        return self._picked if self._picked in left else next(iter(left), None)

    @property
    def ship(self) -> int | None:
        """Its place in the fleet."""
        return self.length and placing.next_of_length(self._match, self.length)

    def is_placed(self, ship: int) -> bool:
        return ship < placing.next_of_length(self._match, self._match.rules.fleet[ship])

    def pick(self, ship: int) -> None:
        """By its place in the fleet. One that is on the board comes off."""
        fleet = self._match.rules.fleet
        if self.is_placed(ship):
            alike = [each for each in self._match.ships if each.length == fleet[ship]]
            self._lift(alike[ship - fleet.index(fleet[ship])])
        self._picked = fleet[ship]

    def use(self, cell: Cell) -> None:
        """Put the ship down from this cell, or else pick up the one that lies there."""
        if self.length:
            self._match.place(self._from(cell))
        else:
            self.take(cell)

    def take(self, cell: Cell) -> None:
        self._lift(placing.ship_on(self._match, cell))

    def turn(self, cell: Cell) -> None:
        """The ship in hand, or else the one that lies on this cell."""
        if self.length:
            self._down = not self._down
        else:
            placing.turn(self._match, placing.ship_on(self._match, cell))

    def preview(self, cell: Cell) -> dict[Cell, str]:
        """Where it would lie, marked by whether it may."""
        if not self.length:
            return {}
        steps = range(self.length)
        down, across = (1, 0) if self._down else (0, 1)
        cells = [Cell(cell.row + i * down, cell.column + i * across) for i in steps]
        try:
            check_spot(self._from(cell), self._match.ships, self._match.rules)
        except InputError:
            return dict.fromkeys(cells, MAY_NOT_LIE)
        return dict.fromkeys(cells, MAY_LIE)

    def _from(self, corner: Cell) -> Ship:
        return placing.from_corner(corner, self.length or 1, self._down, self._match.rules)

    def _lift(self, ship: Ship) -> None:
        self._match.ships.remove(ship)
        self._picked, self._down = ship.length, ship.first.row != ship.last.row
