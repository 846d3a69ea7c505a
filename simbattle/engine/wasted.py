"""Which shots of logged games were wasted. A log has only their cells, so the referee is asked."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from simbattle.engine.game import CompiledGame, set_up, take_shot
from simbattle.engine.tables import tables_for
from simbattle.game.rules import Rules
from simbattle.jit.kernels import Kernel


def wasted_shots(rules: Rules, fleets: NDArray, cells: NDArray) -> NDArray[np.bool_]:
    """Row g of `cells` has game g's shots as row × width + column, and then -1."""
    marks, struck = np.zeros(rules.cells, np.uint8), np.zeros(rules.cells, np.int8)
    wasted = cells == rules.cells  # a shot at no cell
    _find(CompiledGame(tables_for(rules), marks, struck), fleets, cells, wasted)
    return wasted


@Kernel
def _find(board: CompiledGame, fleets: Any, cells: Any, wasted: Any) -> None:
    for game in range(len(fleets)):
        set_up(board, fleets[game])
        for shot in range(cells.shape[1]):
            if cells[game, shot] >= 0 and not wasted[game, shot]:
                before = board.knowledge.wasted
                take_shot(board, *divmod(cells[game, shot], board.rules.width))
                wasted[game, shot] = board.knowledge.wasted > before
