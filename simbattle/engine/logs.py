"""From the game loops' logs to the cells that are kept."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from simbattle.engine.tables import grid_for
from simbattle.game.rules import Rules
from simbattle.jit.kernels import Kernel


def cells_fired(rules: Rules, log: NDArray[np.int16], shots: NDArray[np.int16]) -> NDArray:
    """The games' shots end to end, as row × width + column, or the number of cells for no cell."""
    grid, cells = grid_for(rules), np.empty(shots.sum(), np.uint16)
    _pack(log, shots, grid.stride, rules.width, rules.cells, cells)
    return cells


@Kernel
def _pack(log: Any, shots: Any, stride: int, width: int, no_cell: int, cells: Any) -> None:
    # Division isn't done in vectors. For every index of a grid, this product gives the same.
    per_row, start = (1 << 16) // stride + 1, 0
    for game in range(len(shots)):
        indexes, packed = log[game], cells[start : start + shots[game]]
        for shot in range(len(packed)):
            index = indexes[shot]
            row = np.uint16(np.uint32(np.uint16(index) * np.uint16(per_row)) >> 16)
            packed[shot] = no_cell if index < 0 else index - row * (stride - width)
        start += len(packed)
