"""The environments' compiled steps. The referee plays each shot, and `_show` restates `observe`."""

from typing import Any

import numpy as np

from simbattle.engine.game import CompiledGame, has_ended, set_up, take_shot
from simbattle.engine.referee import outcome_of
from simbattle.engine.tables import Tables
from simbattle.envs.observation import planes_of
from simbattle.game.cells import HIT, OPEN, SUNK
from simbattle.game.outcomes import Outcome
from simbattle.jit.bits import count, first
from simbattle.jit.byte_planes import ones_where, store_at
from simbattle.jit.kernels import Kernel, inlined
from simbattle.jit.lanes import keep, load
from simbattle.jit.prefetching import prefetch
from simbattle.jit.structs import Struct

REWARD = -1.0
GOING_ON = -1
"""In place of the `Outcome` of a game that hasn't ended."""
FINISHED, UNFINISHED = Outcome.FINISHED.value, Outcome.UNFINISHED.value
_OPEN, _HIT, _SUNK, _ZERO = map(ord, (OPEN, HIT, SUNK, "0"))
_BLOCK, _CACHE_LINE = 32, 64


class SteppedGames(Struct):
    """Games that are stepped together."""

    def __init__(self, tables: Tables, size: int) -> None:
        grid = tables.grid
        self.boards = [
            CompiledGame(tables, grid.plane(np.uint8), grid.plane(np.int8)) for _ in range(size)
        ]
        self.outcomes = np.full(size, UNFINISHED, np.int8)
        self.games = np.zeros(size, np.int64)  # each one's index in the run
        self.cells = tables.rules.cells
        self.planes = len(planes_of(tables.rules))
        super().__init__(grid)


def room_for(tables: Tables, values: int) -> np.ndarray:
    """An array for observations or masks, with spare room for the last plane's lanes."""
    return np.empty(values + tables.grid.size, np.int8)


@inlined
def _fetch(board: CompiledGame, action: int) -> None:
    """Many games outgrow the cache. Fetching a block's memory first lets the waits overlap."""
    for start in range(0, board.rules.width * board.rules.height, _CACHE_LINE):
        prefetch(board.marks, start)
    prefetch(board.secret.ship_at, action)
    prefetch(board.secret.covers, 0)
    prefetch(board.knowledge.fired, board.knowledge.shots)


@inlined
def _fire(board: CompiledGame, action: int) -> int:
    width = board.rules.width
    row = int(np.uint32(action) // np.uint32(width))  # quicker than a signed division
    take_shot(board, row, action - row * width)
    return outcome_of(board.secret) if has_ended(board) else GOING_ON


@inlined
def _show(batch: SteppedGames, row: int, observations: Any, masks: Any) -> None:
    """Each plane runs over into the next one's place, so rows must be shown in order."""
    board, cells = batch.boards[row], batch.cells
    rules, marks, start = board.rules, load(board.marks), row * batch.planes * cells
    is_open, is_hit = ones_where(marks, _OPEN), ones_where(marks, _HIT)
    is_sunk = ones_where(marks, _SUNK)
    store_at(masks, row * cells, is_open)
    store_at(observations, start, is_open)
    store_at(observations, start + cells, ones_where(is_open + is_hit + is_sunk, 0))
    store_at(observations, start + 2 * cells, is_hit)
    store_at(observations, start + 3 * cells, is_sunk)
    start += 4 * cells
    if rules.shows_numbers:
        is_digit = marks >> 4 == _ZERO >> 4
        store_at(observations, start, keep(marks - (_ZERO - 1), is_digit) - 1)
        start += cells
    if rules.named_hits:
        store_at(observations, start, load(board.struck))
        start += cells
    uncounted = (1 << rules.ships) - 1 if rules.shows_sinkings else 0
    while uncounted:
        alike = rules.alike[first(uncounted)]
        zeros = marks & 0
        store_at(observations, start, zeros + count(board.knowledge.afloat & alike))
        start, uncounted = start + cells, uncounted ^ alike


@Kernel
def start_one(batch: SteppedGames, fleet: Any, observation: Any, mask: Any) -> None:
    set_up(batch.boards[0], fleet)
    _show(batch, 0, observation, mask)


@Kernel
def step_one(batch: SteppedGames, action: int, observation: Any, mask: Any) -> int:
    """Returns the `Outcome`, or `GOING_ON`."""
    outcome = _fire(batch.boards[0], action)
    _show(batch, 0, observation, mask)
    return outcome


@Kernel
def step_all(
    batch: SteppedGames,
    actions: Any,
    next_game: int,
    fleets: Any,
    rewards: Any,
    observations: Any,
    masks: Any,
) -> int:
    """A game that had ended makes way for the next, and `fleets` begins with that one's.

    Returns how many games it started; or, having done nothing, -1 if an action is off the board.
    """
    outcomes, started = batch.outcomes, 0
    for row in range(len(actions)):
        if not 0 <= actions[row] < batch.cells and outcomes[row] == GOING_ON:
            return -1
    for start in range(0, len(actions), _BLOCK):
        rows = range(start, min(start + _BLOCK, len(actions)))
        for row in rows:
            _fetch(batch.boards[row], actions[row])
        for row in rows:
            if outcomes[row] == GOING_ON:
                outcomes[row], rewards[row] = _fire(batch.boards[row], actions[row]), REWARD
            else:
                set_up(batch.boards[row], fleets[started])
                outcomes[row], rewards[row], batch.games[row] = GOING_ON, 0, next_game + started
                started += 1
        for row in rows:
            _show(batch, row, observations, masks)
    return started
