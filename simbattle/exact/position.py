"""From a list of shots to the view that the referee would have given."""

from collections.abc import Iterable, Sequence

import numpy as np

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
from simbattle.game.rules import Rules
from simbattle.game.view import Shot
from simbattle.jit.bits import only
from simbattle.jit.kernels import Kernel
from simbattle.jit.lanes import load
from simbattle.jit.structs import Struct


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


class CompiledShots(Struct):
    """Arrays by shot, but for `numbers`, which is by cell."""

    def __init__(self, tables: Tables, shots: Sequence[Shot]) -> None:
        grid = tables.grid
        numbers, outlines = grid.plane(np.uint8), grid.bits_array(len(shots))
        for place, shot in enumerate(shots):
            numbers[grid.index(shot.cell)] = shot.number or 0
            outlines[place] = grid.bits(shot.ship.cells if shot.ship else ())
        self.shots = len(shots)
        self.cells = _column(grid.index(shot.cell) for shot in shots)
        self.lengths = _column(shot.length for shot in shots)
        self.struck = _column(shot.struck for shot in shots)
        self.sank = _column(shot.result == "sunk" for shot in shots)
        self.outlines = outlines
        self.hits = grid.bits(shot.cell for shot in shots if shot.is_hit)
        self.numbered = grid.bits(shot.cell for shot in shots if shot.number is not None)
        self.numbers = numbers
        super().__init__(grid)


def _column(values: Iterable[int | None]) -> np.ndarray:
    return np.array([UNTOLD if value is None else value for value in values], np.int64)


def view_of(tables: Tables, shots: Sequence[Shot]) -> Knowledge:
    """The shots needn't fit any layout, but their ships must be in the fleet, and none wasted."""
    view = Knowledge(tables.grid)
    _note_all(tables.struct, view, CompiledShots(tables, shots))
    return view


@Kernel
def _note_all(rules: CompiledRules, view: Knowledge, told: CompiledShots) -> None:
    forget(rules, view)
    for shot in range(told.shots):
        target, length = only(view.open, told.cells[shot]), told.lengths[shot]
        note_shot(view, target, target & told.hits)
        note_numbers(rules, view, target & told.numbered, load(told.numbers))
        if rules.named_hits and length != UNTOLD:
            note_name(view, target, length, told.struck[shot])
        if told.sank[shot]:
            note_sinking(rules, view, length, told.outlines[shot])
