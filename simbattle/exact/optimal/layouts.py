"""Every layout of a small game: its chance, and what the referee answers to each shot at it.

A set of cells is a plain integer here, with the bit `row * width + column` for each.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simbattle.engine.game import RefereedGame
from simbattle.engine.placement import ship_in_turn, ways_to_place
from simbattle.engine.tables import CompiledRules, Tables, grid_for, tables_for
from simbattle.game.cells import Cell, Layout
from simbattle.game.numbering import positions_for
from simbattle.game.rules import Rules
from simbattle.game.view import Shot
from simbattle.jit.kernels import Kernel
from simbattle.jit.structs import Struct

EXACT_PLACEMENTS = "uniform", "sequential", "shortest-first"
BYTES = 8


def layout_weights(rules: Rules) -> dict[Layout, int]:
    """Whole numbers in proportion to the layouts' chances under one of `EXACT_PLACEMENTS`."""
    tables = tables_for(rules)
    chances: dict[Layout, Fraction] = defaultdict(Fraction)
    for fleet in _legal_fleets(tables):
        chances[tables.layout(sorted(fleet))] += Fraction(1, _ways_to_place(tables.struct, fleet))
    scale = Fraction(
        math.lcm(*(chance.denominator for chance in chances.values())),
        math.gcd(*(chance.numerator for chance in chances.values())),
    )
    return {layout: int(chance * scale) for layout, chance in chances.items()}


def _legal_fleets(tables: Tables) -> NDArray[np.int32]:
    """Every fleet that can be drawn, so a layout comes once for each order of its equal ships."""
    rules, spans = tables.rules, positions_for(tables.rules).spans
    covers = [frozenset(ship.cells) for ship in tables.positions]
    blocks = [frozenset(rules.blocked_by(ship)) for ship in tables.positions]
    turns = [ship_in_turn(tables.struct, turn) for turn in range(len(rules.fleet))]
    fleets: list[tuple[int, ...]] = [()]
    for ship in turns:
        fleets = [
            (*placed, position)
            for placed in fleets
            for position in spans[rules.fleet[ship]]
            if all(covers[position].isdisjoint(blocks[other]) for other in placed)
        ]
    return np.array(fleets, np.int32).take(np.argsort(turns), axis=1)


@Kernel
def _ways_to_place(rules: CompiledRules, fleet: Any) -> int:
    """On boards this small the float is exact."""
    return int(ways_to_place(rules, fleet, 0, rules.board))


def mask_of(board: NDArray[np.bool_]) -> int:
    return sum(1 << int(index) for index in np.flatnonzero(board))


class Layouts(Struct):
    """A *shot* indexes a layout, a cell, and whether the rest of that cell's ship has been hit."""

    def __init__(self, rules: Rules, weights: dict[Layout, int]) -> None:
        numbers = np.arange(rules.cells).reshape(rules.shape)
        images = np.array([image.ravel() for image in _mirror_images(numbers)])
        self.count = len(weights)
        self.cell_count = rules.cells
        self.ship_count = len(rules.fleet)
        self.symmetries = len(images)
        self.shows_numbers = rules.shows_numbers
        self.named_hits = rules.named_hits
        self.sinkings_leave_doubt = rules.sinkings_leave_doubt
        self.weights = np.array(list(weights.values()), np.int64)

        # By symmetry, layout and ship. The first symmetry changes nothing.
        covers = np.array([[_board(rules, ship.cells) for ship in layout] for layout in weights])
        ships = np.array([covers @ (1 << image) for image in images])
        self.ships = ships[0].ravel()
        self.cells = ships.sum(axis=2).ravel()
        self.identities = _identities(ships).ravel()
        self.ship_at = np.einsum("lsc,ls->lc", covers, ships[0]).ravel()
        # By symmetry, place and byte: the image of those eight cells.
        bits = np.arange(256)[:, None] >> np.arange(8) & 1
        padded = np.pad(1 << images, [(0, 0), (0, 8 * BYTES - rules.cells)])
        self.images = (padded.reshape(len(images), BYTES, 8) @ bits.T).ravel()

        # By shot: a number for the answer, the cells that it closes, and those that it numbers.
        self.answers, self.closes, self.numbers = np.array(list(_answers(rules, weights))).T.copy()
        super().__init__(grid_for(rules))


def _board(rules: Rules, cells: Iterable[Cell]) -> NDArray[np.int64]:
    return np.bincount([cell.row * rules.width + cell.column for cell in cells], None, rules.cells)


def _mirror_images(board: NDArray) -> list[NDArray]:
    flips = [board, board[::-1], board[:, ::-1], board[::-1, ::-1]]
    return flips + [flip.T for flip in flips if flip.T.shape == board.shape]


def _identities(ships: NDArray[np.int64]) -> NDArray[np.uint64]:
    """A random number for each layout, from its ships' cells."""
    rows = np.sort(ships).reshape(-1, ships.shape[-1])
    return np.random.PCG64(0).random_raw(len(rows))[np.unique(rows, axis=0, return_inverse=True)[1]]


def _answers(rules: Rules, layouts: Iterable[Layout]) -> Iterator[tuple[int, int, int]]:
    game = RefereedGame(rules, next(iter(layouts)))
    answers: dict[Shot, int] = {}

    def ask(layout: Layout, earlier: list[Cell], cell: Cell) -> tuple[int, int, int]:
        game.restart(layout)
        for each in earlier:
            game.fire(each)
        answer = answers.setdefault(game.fire(cell)._replace(struck=None), len(answers))
        return answer, mask_of(~game.view.open), mask_of(game.view.numbers >= 0)

    for layout in layouts:
        ship_at = {cell: ship.cells for ship in layout for cell in ship.cells}
        for cell in map(Cell._make, np.ndindex(rules.shape)):
            others = [each for each in ship_at.get(cell, ()) if each != cell]
            yield (first := ask(layout, [], cell))
            yield ask(layout, others, cell) if others else first
