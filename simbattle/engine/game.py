"""One game, a shot at a time, with its board marked as people and users' bots see it."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simbattle.engine.knowledge import UNTOLD, Knowledge
from simbattle.engine.referee import (
    Secret,
    fire,
    is_over,
    name_of,
    outcome_of,
    sink,
    start_game,
    told_of_sinking,
    waste,
)
from simbattle.engine.tables import Tables, tables_for
from simbattle.errors import ClosedCellError, InputError
from simbattle.game.cells import HIT, MISS, NO_CELL, OPEN, OPENED, SUNK, Cell, Layout
from simbattle.game.outcomes import Outcome
from simbattle.game.rules import Rules
from simbattle.game.view import Shot, View, marked_view
from simbattle.jit.bits import Bits, first, nothing, only, rest, stride
from simbattle.jit.kernels import Kernel, inlined
from simbattle.jit.structs import Struct

_OPEN, _MISS, _OPENED, _HIT, _SUNK, _ZERO = map(ord, (OPEN, MISS, OPENED, HIT, SUNK, "0"))
_ALLOW_REPEATS = "With `repeats=True` that is a wasted shot, and the game goes on."
_LEAVE_WATER = "With `open_water=False` a sinking leaves the cells around the ship open."


class CompiledGame(Struct):
    """A game in compiled code. `marks` and `struck` have a byte for each cell, row by row."""

    def __init__(self, tables: Tables, marks: NDArray[np.uint8], struck: NDArray[np.int8]) -> None:
        self.rules = tables.struct
        self.secret = Secret(tables.grid)
        self.knowledge = Knowledge(tables.grid, len(tables.rules.fleet))
        self.marks = marks
        self.struck = struck
        super().__init__(tables.grid)


@inlined
def set_up(board: CompiledGame, fleet: Any) -> None:
    start_game(board.rules, board.secret, board.knowledge, fleet)
    marks, struck = board.marks, board.struck
    for place in range(board.rules.width * board.rules.height):
        marks[place], struck[place] = _OPEN, UNTOLD


@inlined
def has_ended(board: CompiledGame) -> bool:
    return is_over(board.rules, board.secret, board.knowledge)


@inlined
def may_fire(board: CompiledGame, row: int, column: int) -> bool:
    width, height = board.rules.width, board.rules.height
    if not (0 <= row < height and 0 <= column < width):
        return False
    return board.marks[row * width + column] == _OPEN or board.rules.repeats != 0


@inlined
def index_of(board: CompiledGame, row: int, column: int) -> int:
    return row * stride(board.knowledge.open) + column


@inlined
def place_of(board: CompiledGame, index: int) -> int:
    """Where a grid index is in `marks`."""
    step = stride(board.knowledge.open)
    return index - index // step * (step - board.rules.width)


@inlined
def take_shot(board: CompiledGame, row: int, column: int) -> Bits:
    """Fire where one `may_fire`, and mark the board. Returns the other cells that changed."""
    rules, secret, view = board.rules, board.secret, board.knowledge
    was_open, unresolved, numbered = view.open, view.unresolved, view.numbered
    index, place = index_of(board, row, column), row * rules.width + column
    if board.marks[place] != _OPEN:
        waste(view)
        return nothing(was_open)
    target = only(was_open, index)
    if fire(rules, secret, view, target):
        sink(rules, secret, view)
    if rules.named_hits and secret.ship_at[index]:
        board.struck[place] = name_of(rules, secret, view, secret.ship_at[index])
    board.marks[place] = _mark(view, target, _MISS)
    changed = (was_open ^ view.open) | (unresolved ^ view.unresolved) | (numbered ^ view.numbered)
    others = unmarked = changed & ~target
    while unmarked:
        cell, unmarked = unmarked ^ rest(unmarked), rest(unmarked)
        board.marks[place_of(board, first(cell))] = _mark(view, cell, _OPENED)
    return others


@inlined
def _mark(view: Knowledge, cell: Bits, water: int) -> int:
    if view.hits & cell:
        return _HIT if view.unresolved & cell else _SUNK
    return _ZERO + view.numbers[first(cell)] if view.numbered & cell else water


def refusal(rules: Rules, layout: Layout, fired: set[Cell], cell: Cell) -> InputError:
    """Why a cell that isn't open can't be fired at, and the setting that would allow it."""
    if cell is NO_CELL:
        return InputError(f"no cell was named. {_ALLOW_REPEATS}")
    if not (0 <= cell.row < rules.height and 0 <= cell.column < rules.width):
        return InputError(f"{tuple(cell)} is off the {rules.board} board.")
    if cell in fired:
        return ClosedCellError(f"{cell} is closed: it was shot.", _ALLOW_REPEATS)
    sunk = (ship for ship in layout if fired.issuperset(ship.cells))
    by_sinking = rules.open_water and any(cell in rules.blocked_by(ship) for ship in sunk)
    fix = _LEAVE_WATER if by_sinking else _ALLOW_REPEATS
    return ClosedCellError(f"{cell} is closed: it is known water.", fix)


class RefereedGame:
    """A fleet under fire. `view` is for Python, and `compiled_view` for built-in bots."""

    def __init__(self, rules: Rules, layout: Layout) -> None:
        self.rules, self._tables = rules, tables_for(rules)
        self.marks = bytearray(rules.cells)
        marks, struck = np.frombuffer(self.marks, np.uint8), np.zeros(rules.cells, np.int8)
        self._board = CompiledGame(self._tables, marks, struck)
        self.compiled_view = self._board.knowledge
        self._start = _start.compiled_for(self._board, self._tables.fleet(layout))
        self._step: Callable[..., tuple[int, int, int, bool]] = _step.compiled_for(
            self._board, 0, 0
        )
        self._shot_from = _shot_maker(rules)
        self.restart(layout)

    def restart(self, layout: Layout) -> None:
        """Begin again against another fleet, which is quicker than making a new `RefereedGame`."""
        self.restart_with(self._tables.fleet(layout))

    def restart_with(self, fleet: NDArray[np.int32]) -> None:
        self._fleet = fleet
        self._start(self._board, fleet)
        self.history: tuple[Shot, ...] = ()
        self.afloat, self.over = self.rules.fleet, False

    @property
    def layout(self) -> Layout:
        return self._tables.layout(self._fleet)

    @property
    def outcome(self) -> Outcome:
        """If the game stops here."""
        return Outcome(outcome_of(self._board.secret))

    @property
    def view(self) -> View:
        return marked_view(self.rules, bytes(self.marks), self.history, self.afloat)

    def fire(self, cell: tuple[int, int]) -> Shot:
        """Take a shot. One that the rules don't allow is refused and changes nothing."""
        if self.over:
            raise InputError("the game is over.")
        row, column = cell
        rules, width = self.rules, self.rules.width
        place = row * width + column
        if not (0 <= row < rules.height and 0 <= column < width and self.marks[place] == _OPEN):
            return self._waste(NO_CELL if cell is NO_CELL else Cell(row, column))
        sunk_ship, struck, afloat, self.over = self._step(self._board, row, column)
        position = None
        if sunk_ship:
            position = int(self._fleet[sunk_ship - 1])
            self.afloat = tuple(each for ship, each in enumerate(rules.fleet) if afloat >> ship & 1)
        shot = self._shot_from(place, self.marks[place], struck, position)
        self.history += (shot,)
        return shot

    def _waste(self, cell: Cell) -> Shot:
        rules = self.rules
        is_on_board = 0 <= cell.row < rules.height and 0 <= cell.column < rules.width
        if not (rules.repeats and (is_on_board or cell is NO_CELL)):
            raise refusal(rules, self.layout, {shot.cell for shot in self.history}, cell)
        self.over = self._step(self._board, *NO_CELL)[-1]
        self.history += (shot := Shot(cell, "wasted"),)
        return shot


@lru_cache(maxsize=16)
def _shot_maker(rules: Rules) -> Callable[..., Shot]:
    tables = tables_for(rules)

    @lru_cache(maxsize=1 << 14)  # the same shots come up in game after game
    def shot_from(place: int, mark: int, struck: int, sunk_position: int | None) -> Shot:
        cell, name = Cell(*divmod(place, rules.width)), None if struck == UNTOLD else struck
        if mark not in (_HIT, _SUNK):
            return Shot(cell, "miss", None if mark == _MISS else mark - _ZERO)
        if mark == _HIT or sunk_position is None:
            length = None if name is None else rules.fleet[name]
            return Shot(cell, "hit", length=length, struck=name)
        ships = tables.positions
        length, position = told_of_sinking(
            tables.struct, ships[sunk_position].length, sunk_position
        )
        ship = None if position == UNTOLD else ships[position]
        return Shot(cell, "sunk", None, None if length == UNTOLD else length, ship, name)

    return shot_from


@Kernel
def _start(board: CompiledGame, fleet: Any) -> None:
    set_up(board, fleet)


@Kernel
def _step(board: CompiledGame, row: int, column: int) -> tuple[int, int, int, bool]:
    """Returns the ship that sank, from 1; a hit's name; the view's `afloat`; and `has_ended`."""
    if row < 0:
        waste(board.knowledge)
        return 0, UNTOLD, board.knowledge.afloat, has_ended(board)
    index, ships_left = index_of(board, row, column), board.secret.ships_left
    take_shot(board, row, column)
    sunk_ship = board.secret.ship_at[index] if board.secret.ships_left < ships_left else 0
    struck = board.struck[place_of(board, index)]
    return sunk_ship, struck, board.knowledge.afloat, has_ended(board)
