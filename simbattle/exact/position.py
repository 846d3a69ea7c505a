"""From a list of shots, or from a `View`, to what the referee would have told a compiled bot."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simbattle.engine.knowledge import (
    UNTOLD,
    Knowledge,
    forget,
    note_name,
    note_numbers,
    note_shot,
    note_sinking,
)
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.errors import InputError
from simbattle.game.cells import Cell
from simbattle.game.numbering import positions_for
from simbattle.game.rules import Rules
from simbattle.game.view import Shot, View, blank_view
from simbattle.jit.bits import has, nothing, only, stride
from simbattle.jit.kernels import Kernel, inlined
from simbattle.jit.lanes import load
from simbattle.readers.positions import parse_position

_COLUMNS = 7  # the values in an encoded shot


def check_told(rules: Rules, shots: Sequence[Shot]) -> None:
    """Refuse a shot that says more than the rules tell. It may say less."""
    for place, shot in enumerate(shots, 1):
        if excess := _excess(rules, shot):
            fault, plainer, setting = excess
            raise InputError(
                f"observation {place}, '{shot.in_full}', {fault}, which these rules don't tell. "
                f"Write '{shot.cell} {plainer}', or set `{setting}`."
            )


def _excess(rules: Rules, shot: Shot) -> tuple[str, str, str] | None:
    """What the shot says too much, what it should say, and the setting that would allow it."""
    if shot.number is not None and not rules.shows_numbers:
        return "gives a number", "miss", 'numbers="misses"'
    if shot.result == "sunk":
        if not rules.shows_sinkings:
            return "announces a sinking", "hit", 'sunk="bare"'
        if shot.ship and not rules.shows_outline:
            plainer = f"sunk {shot.length}" if rules.shows_length else "sunk"
            return "gives the ship's ends", plainer, 'sunk="outline"'
        if shot.length and not rules.shows_length:
            return "gives the ship's length", "sunk", 'sunk="length"'
    elif shot.length and not rules.named_hits:
        return "says which ship was hit", "hit", "named_hits=True"
    return None


def ships_are_in_fleet(rules: Rules, shots: Sequence[Shot]) -> bool:
    """Whether the fleet has every length that the shots give, and ships enough to sink."""
    sunk = [shot.length for shot in shots if shot.result == "sunk"]
    return len(sunk) <= len(rules.fleet) and all(
        rules.fleet.count(shot.length) >= max(1, sunk.count(shot.length))
        for shot in shots
        if shot.length
    )


def view_of(tables: Tables, shots: Sequence[Shot]) -> Knowledge:
    """The shots needn't fit any layout, but their ships must be in the fleet, and none wasted."""
    view = Knowledge(tables.grid)
    _note_all(tables.struct, view, _table(_encoded(tables, shot) for shot in shots))
    return view


class ViewReader:
    """Turns each `View` back into the referee's `Knowledge`, which lasts until the next."""

    def __init__(self, tables: Tables) -> None:
        self._knowledge = Knowledge(tables.grid)
        self._encoded = lru_cache(maxsize=1 << 14)(partial(_encoded, tables))
        known, blank = (tables.struct, self._knowledge), blank_view(tables.rules)
        arrays = blank.open, blank.hits, blank.numbers
        self._note_all = partial(_note_all.compiled_for(*known, _table([])), *known)
        self._note_board = partial(_note_board.compiled_for(*known, *arrays, 0), *known)

    def read(self, view: View) -> Knowledge:
        shots = [shot for shot in view.history if shot.result != "wasted"]
        wasted = len(view.history) - len(shots)
        if not shots and not view.open.all():  # someone drew the board
            shots = parse_position("\n".join(view.board), view.rules)
        if len(shots) <= view.rules.cells and ships_are_in_fleet(view.rules, shots):
            self._note_all(_table(map(self._encoded, shots)))
            if self._note_board(view.open, view.hits, view.numbers, wasted):
                return self._knowledge
        raise InputError(
            "the view's history doesn't fit its board and its rules. Take the view from a Game, "
            "or give a board with no history."
        )


def _encoded(tables: Tables, shot: Shot) -> bytes:
    """A row of the table that `_note_all` reads."""
    (row, column), rules = shot.cell, tables.rules
    is_on_board = 0 <= row < rules.height and 0 <= column < rules.width
    if not is_on_board or (shot.struck or 0) not in range(len(rules.fleet)):
        raise InputError(f"{shot!r} can't happen under the rules {rules.name}.")
    position = positions_for(rules).numbers.get(shot.ship) if shot.ship else None
    told = shot.number, shot.length, shot.struck, position
    values = [tables.grid.index(Cell(row, column)), shot.is_hit, shot.result == "sunk"]
    values += [UNTOLD if each is None else each for each in told]
    return np.array(values, np.int64).tobytes()


def _table(rows: Iterable[bytes]) -> NDArray[np.int64]:
    return np.frombuffer(bytearray().join(rows), np.int64).reshape(-1, _COLUMNS)


@Kernel
def _note_all(rules: CompiledRules, view: Knowledge, shots: Any) -> None:
    forget(rules, view)
    for shot in range(len(shots)):
        cell, is_hit, sank, number, length, struck, position = shots[shot]
        target, none = only(view.open, cell), nothing(view.open)
        note_shot(view, target, target if is_hit else none)
        if number != UNTOLD:
            _note_number(rules, view, cell, number)
        if rules.named_hits and length != UNTOLD:
            note_name(view, target, length, struck)
        if sank:
            outline = none if position == UNTOLD else rules.covers[position]
            note_sinking(rules, view, length, outline)


@Kernel
def _note_board(
    rules: CompiledRules, view: Knowledge, is_open: Any, hits: Any, numbers: Any, wasted: int
) -> bool:
    """Add what no shot says, such as opened water's numbers. Returns whether the rest agrees."""
    view.wasted, step = wasted, stride(view.open)
    for row in range(rules.height):
        for column in range(rules.width):
            if numbers[row, column] >= 0 and not has(view.numbered, row * step + column):
                _note_number(rules, view, row * step + column, numbers[row, column])
    for row in range(rules.height):
        for column in range(rules.width):
            cell = row * step + column
            if has(view.open, cell) != is_open[row, column]:
                return False
            if has(view.hits, cell) != hits[row, column]:
                return False
    return view.afloat != 0


@inlined
def _note_number(rules: CompiledRules, view: Knowledge, cell: int, number: int) -> None:
    view.numbers[cell] = number
    note_numbers(rules, view, only(view.open, cell), load(view.numbers))
