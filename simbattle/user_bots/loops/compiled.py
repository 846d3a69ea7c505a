"""`@simbattle.compiled`: one cached loop, which calls the user's machine code by its address."""

import random
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np

from simbattle.engine.game import (
    CompiledGame,
    has_ended,
    index_of,
    may_fire,
    place_of,
    set_up,
    take_shot,
)
from simbattle.engine.plain_shots import allow_plain_shots, catch_up
from simbattle.engine.referee import outcome_of
from simbattle.engine.tables import Tables, tables_for
from simbattle.game.cells import HIT, MISS, OPEN
from simbattle.game.view import BY_MARK
from simbattle.jit.bits import first, rest
from simbattle.jit.kernels import Kernel, inlined, routine
from simbattle.jit.structs import Fixed, Struct, local
from simbattle.jit.user_cache import MachineCode
from simbattle.jit.user_code import call_bot
from simbattle.jit.user_view import MEMORY_USED
from simbattle.user_bots.calls.compiled import RNG_SHIFT, SHIPS, SHOTS, VALUES, CompiledShooter
from simbattle.user_bots.loops.buffer import (
    PAUSE_SECONDS,
    ROW,
    SHOT,
    GameBuffer,
    Rows,
    Steps,
    batches_of,
)
from simbattle.user_bots.loops.failures import illegal_shot

_ARRAYS = len(BY_MARK)
_OPEN, _MISS, _HIT = map(ord, (OPEN, MISS, HIT))


class ViewMemory(Struct):
    """What the bot is given, and where its parts are; and what else its loop writes."""

    def __init__(
        self, tables: Tables, view: np.ndarray, code: MachineCode, buffer: GameBuffer
    ) -> None:
        self.function = code.address
        self.uses_globals = code.uses_globals
        self.address = view.ctypes.data
        self.counts = view["counts"]
        self.memory = view["memory"]
        self.memory_size = view["memory"].size
        self.history = view["history"].ravel()
        self.afloat = view["afloat"]
        self.arrays = view["open"].ravel().view(np.uint8)  # the others follow it
        self.spacing = Fixed(tables.grid.size)
        self.rng = np.zeros(1, np.int64)
        self.rng_address = self.rng.ctypes.data
        self.now = buffer.now
        self.log = buffer.log.ravel()
        self.plain_left = np.zeros(len(tables.rules.fleet) + 1, np.int64)
        super().__init__(tables.grid)


class CompiledLoop:
    def __init__(self, buffer: GameBuffer, bot: CompiledShooter) -> None:
        self._buffer, self._bot, tables = buffer, bot, tables_for(buffer.rules)
        marks, struck = np.zeros(buffer.rules.cells, np.uint8), bot.view["struck"].ravel()
        state: tuple[Any, ...] = (
            *(CompiledGame(tables, marks, struck), ViewMemory(tables, bot.view, bot.code, buffer)),
            *(buffer.seeds, buffer.fleets, buffer.shots, buffer.outcomes),
        )
        self._play = partial(_play.compiled_for(*state, np.zeros(0, np.int64)), *state)

    def play(self, rows: Rows) -> Steps:
        paused = perf_counter()
        for batch in batches_of(rows):
            is_legal, row, column = self._play(batch)
            if not is_legal:
                game, shots = self._buffer.now
                raise illegal_shot(self._buffer, game, shots, (row, column))
            if perf_counter() > paused + PAUSE_SECONDS:
                yield None
                paused = perf_counter()


@Kernel
def _play(
    shared_board: CompiledGame,
    shared_view: ViewMemory,
    seeds: Any,
    fleets: Any,
    shots: Any,
    outcomes: Any,
    rows: Any,
) -> tuple[bool, int, int]:
    """Returns whether every shot was legal, and if not the cell of the one that wasn't."""
    board, view = local(shared_board), local(shared_view)
    for game in rows:
        set_up(board, fleets[game])
        allow_plain_shots(board.rules, view.plain_left, 0)
        _show_start(board, view, seeds[game])
        view.now[ROW], shot, log_start = game, 0, game * board.rules.most_shots
        while not has_ended(board):
            shot, row, column = _take_plain_shots(shared_board, shared_view, log_start, shot)
            if not may_fire(board, row, column):
                return False, row, column
            catch_up(board, view.log, log_start, shot)
            _log_shot(board, view, log_start, shot, row, column)
            afloat, others = board.knowledge.afloat, take_shot(board, row, column)
            _show_cell(board, view, row * board.rules.width + column)
            while others:
                _show_cell(board, view, place_of(board, first(others)))
                others = rest(others)
            if board.knowledge.afloat != afloat:
                _show_afloat(board, view)
            shot += 1
        shots[game], outcomes[game] = shot, outcome_of(board.secret)
    return True, 0, 0


@routine
def _take_plain_shots(
    shared_board: CompiledGame, shared_view: ViewMemory, log_start: int, shot: int
) -> tuple[int, int, int]:
    """Ask the bot until it names a shot for the referee. Returns its number, row and column."""
    board, view, rules = local(shared_board), local(shared_view), local(shared_board.rules)
    ship_at = board.secret.ship_at
    while True:
        view.now[SHOT] = view.counts[SHOTS] = shot
        row, column = call_bot(view.function, view.address, view.rng_address)
        if not (0 <= row < rules.height and 0 <= column < rules.width):
            break
        place, ship = row * rules.width + column, ship_at[index_of(board, row, column)]
        if board.marks[place] != _OPEN or not view.plain_left[ship] or shot + 1 >= rules.most_shots:
            break
        view.plain_left[ship] -= 1
        _log_shot(board, view, log_start, shot, row, column)
        board.marks[place] = _HIT if ship else _MISS
        for array in range(_ARRAYS):
            if_hit, if_miss = VALUES[_HIT, array], VALUES[_MISS, array]
            if not if_hit == if_miss == VALUES[_OPEN, array]:
                view.arrays[array * view.spacing + place] = if_hit if ship else if_miss
        shot += 1
    return shot, row, column


@inlined
def _log_shot(
    board: CompiledGame, view: ViewMemory, log_start: int, shot: int, row: int, column: int
) -> None:
    view.log[log_start + shot] = index_of(board, row, column)
    view.history[2 * shot], view.history[2 * shot + 1] = row, column


@inlined
def _show_start(board: CompiledGame, view: ViewMemory, seed: int) -> None:
    for array in range(_ARRAYS):
        for place in range(view.spacing):
            view.arrays[array * view.spacing + place] = VALUES[_OPEN, array]
    for place in range(view.memory_size if view.counts[MEMORY_USED] else 0):
        view.memory[place] = 0
    _show_afloat(board, view)
    view.rng[0] = seed << RNG_SHIFT
    if view.uses_globals:  # seeding them takes as long as a quick bot's whole game
        np.random.seed(seed)
        random.seed(seed ^ 1)  # numba would make the same stream of the same seed


@inlined
def _show_cell(board: CompiledGame, view: ViewMemory, place: int) -> None:
    mark = board.marks[place]
    for array in range(_ARRAYS):
        view.arrays[array * view.spacing + place] = VALUES[mark, array]


@inlined
def _show_afloat(board: CompiledGame, view: ViewMemory) -> None:
    ships, count = board.knowledge.afloat, 0
    while ships:
        view.afloat[count] = board.rules.lengths[first(ships)]
        ships, count = rest(ships), count + 1
    view.counts[SHIPS] = count
