"""The rules as compiled code reads them: all that a player knows before the first shot."""

from functools import lru_cache

import numpy as np

from simbattle.game.cells import Cell, Ship
from simbattle.game.numbering import positions_for
from simbattle.game.rules import MAX_SIDE, PLACEMENTS, Rules
from simbattle.jit.grid import Grid
from simbattle.jit.structs import Struct

SEQUENTIAL, UNIFORM, EDGES, CLUSTERED, SPREAD, SHORTEST_FIRST = range(len(PLACEMENTS))
GRIDS = (Grid(128, 11), Grid(256, 17), Grid(320, 17), Grid(448, 21), Grid(768, 27))


def grid_for(rules: Rules) -> Grid:
    """The smallest grid that holds the board."""
    return next(grid for grid in GRIDS if rules.width < grid.stride and rules.height <= grid.rows)


class Tables:
    """Some rules, made ready for compiled code. A fleet is a number per ship (see `Positions`)."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.grid = rules, grid_for(rules)
        numbering = positions_for(rules)
        self.positions, self.layout, self.fleet = numbering.ships, numbering.layout, numbering.fleet
        self.struct = CompiledRules(rules, self.grid)


class CompiledRules(Struct):
    def __init__(self, rules: Rules, grid: Grid) -> None:
        board = [Cell(row, column) for row in range(rules.height) for column in range(rules.width)]
        self.board = grid.bits(board)
        self.border = grid.bits(cell for cell in board if _on_border(cell, rules))
        self.width = rules.width
        self.height = rules.height
        self.touching = rules.touching
        self.corners = rules.corners
        self.margin = rules.margin
        self.placement = PLACEMENTS.index(rules.placement)
        self.repeats = rules.repeats
        self.most_shots = rules.most_shots

        # What the referee tells.
        self.named_hits = rules.named_hits
        self.shows_sinkings = rules.shows_sinkings
        self.shows_length = rules.shows_length
        self.shows_outline = rules.shows_outline
        self.open_water = rules.open_water
        self.shows_numbers = rules.shows_numbers
        self.numbers_opened_water = rules.numbers_opened_water
        self.zeros_open = rules.zeros_open

        # By ship, longest first. `alike` has a bit for each ship of the same length.
        numbering = positions_for(rules)
        spans = [numbering.spans[length] for length in rules.fleet]
        self.ships = len(rules.fleet)
        self.lengths = np.array(rules.fleet, np.int64)
        self.alike = np.array([_alike(length, rules) for length in rules.fleet], np.int64)
        self.first_position = np.array([span.start for span in spans], np.int64)
        self.position_count = np.array([len(span) for span in spans], np.int64)

        # By length: a bit for each ship.
        self.of_length = np.array([_alike(each, rules) for each in range(MAX_SIDE + 1)], np.int64)

        # By position. `blocks` is where no other ship may then lie.
        ships = numbering.ships
        self.covers = grid.bits_array(len(ships))
        self.blocks = grid.bits_array(len(ships))
        for number, ship in enumerate(ships):
            self.covers[number] = grid.bits(ship.cells)
            self.blocks[number] = grid.bits(rules.blocked_by(ship))
        self.starts = np.array([grid.index(ship.first) for ship in ships], np.int16)
        self.steps = np.array([grid.stride if _is_down(ship) else 1 for ship in ships], np.int16)
        self.twice_row = np.array([a.row + b.row for a, b in ships], np.int16)
        self.twice_column = np.array([a.column + b.column for a, b in ships], np.int16)
        super().__init__(grid)


def _alike(length: int, rules: Rules) -> int:
    return sum(1 << ship for ship, other in enumerate(rules.fleet) if other == length)


def _on_border(cell: Cell, rules: Rules) -> bool:
    return cell.row in (0, rules.height - 1) or cell.column in (0, rules.width - 1)


def _is_down(ship: Ship) -> bool:
    return ship.first.row != ship.last.row


@lru_cache(maxsize=16)
def tables_for(rules: Rules) -> Tables:
    return Tables(rules)
