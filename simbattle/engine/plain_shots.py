"""A *plain* shot changes nothing but its own cell: a miss or a hit that tells no more than that.

Most shots are plain, so a loop may only mark and log them. The referee must then `catch_up` before
it takes any other.
"""

from typing import Any

from simbattle.engine.game import CompiledGame
from simbattle.engine.knowledge import shots_taken
from simbattle.engine.tables import CompiledRules
from simbattle.jit.bits import nothing, only
from simbattle.jit.kernels import inlined


@inlined
def allow_plain_shots(rules: CompiledRules, plain_left: Any, start: int) -> None:
    """From `start` on: how many a new game has at the water, and then at each ship."""
    plain_left[start] = 0 if rules.shows_numbers else rules.height * rules.width
    for ship in range(rules.ships):
        plain_left[start + 1 + ship] = 0 if rules.named_hits else rules.lengths[ship] - 1


@inlined
def catch_up(board: CompiledGame, log: Any, start: int, shots: int) -> None:
    """Take those of a game's `shots` that were only logged. Its log begins at `start`."""
    view = board.knowledge
    fired, wasted, targets = view.fired, view.wasted, nothing(view.open)
    for shot in range(shots_taken(view), shots):
        index = fired[shot - wasted] = log[start + shot]
        targets |= only(targets, index)
    view.shots = shots - wasted
    view.open &= ~targets
    view.hits |= targets & board.secret.cells
    view.unresolved |= targets & board.secret.cells
