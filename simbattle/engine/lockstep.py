"""A faster game loop for the simpler bots: many games side by side, in vector lanes.

It restates how the referee finds hits and sinkings, for speed (docs/reference/performance.md). What
a bot is told is noted by the referee's own code, and the tests hold the two loops to the same
games. A lane whose game ends starts the next.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simbattle.engine.knowledge import note_loss, note_resolved, note_result
from simbattle.engine.sinkings import Sinkings, account_for
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.game.outcomes import Outcome, Results
from simbattle.game.rules import DEFAULT_PRESET, PRESETS, RULE_OPTIONS, Rules
from simbattle.jit.bits import Bits, choose, count, first, has, nothing, rest, size, where
from simbattle.jit.grid import ONE_WORD, Grid
from simbattle.jit.kernels import Kernel, inlined
from simbattle.jit.lockstep_bits import in_lanes, lanes_for, occupied_lanes, put, take
from simbattle.jit.streams import BOT_STREAM, delayed, draw, pick, stream_key, swapped_halves
from simbattle.jit.structs import Fixed, Struct, local

_SUNK, _TARGET, _HITS, _SPARES = range(4)
# With any other setting changed, such as `zeros_open`, games are played by the referee itself.
_FOLLOWED = (
    *("board", "fleet", "touching", "sunk", "numbers", "shoot_again", "placement"),
    *("named_hits", "open_water", "corners", "repeats", "max_shots"),
)


class InLockstep(NamedTuple):
    """How a bot plays in lockstep. What it doesn't read isn't worked out."""

    targets: Callable[..., Bits]
    """As a policy's, from a `LockstepView`. It may read `open` and `hits`."""
    reads_sinkings: bool = False
    """`unresolved`, `beside_sunk` and `afloat`."""
    reads_order: bool = False
    """`shots` and `fired`."""

    def suits(self, rules: Rules) -> bool:
        """The lanes show no numbers, and tell of a sinking only with its length."""
        usual, others = PRESETS[DEFAULT_PRESET], set(RULE_OPTIONS).difference(_FOLLOWED)
        if any(getattr(rules, option) != getattr(usual, option) for option in others):
            return False
        return rules.shows_length or not self.reads_sinkings


class LockstepView(Struct):
    """The part of `Knowledge` that games in lockstep keep."""

    def __init__(self, grid: Grid, lanes: int) -> None:
        self.open, self.hits, self.unresolved, self.beside_sunk = grid.bits_array(4, lanes)
        [self.afloat] = ONE_WORD.bits_array(1, lanes)
        # The games share one count, and the cells of shot n are at n modulo the grid's size.
        self.shots = 0
        self.fired = grid.bits_array(grid.size, lanes)
        super().__init__(grid)


class LockstepGames(Struct):
    """What the bot doesn't see: a lane, or an item, of each field for each game."""

    def __init__(self, tables: Tables, lanes: int, bot: InLockstep) -> None:
        rules, grid = tables.rules, tables.grid
        may_doubt = bot.reads_sinkings and rules.sinkings_leave_doubt
        self.lanes = Fixed(lanes)
        self.notes_order = Fixed(bot.reads_order)
        self.notes_sinkings = Fixed(bot.reads_sinkings or rules.open_water)
        self.may_doubt = Fixed(may_doubt)
        # What `note_resolved` reads of the rules. A test of `corners` would slow every shot.
        self.touching = rules.touching
        self.corners = Fixed(rules.corners)
        self.open_water = rules.open_water
        self.keys = ONE_WORD.bits_array(1, lanes)
        self.covers = grid.bits_array(len(rules.fleet), lanes)
        self.afloat = grid.bits_array(1, lanes)  # the cells of the ships not yet noted as sunk
        self.rows = np.zeros(lanes, np.int64)
        self.began = np.zeros(lanes, np.int64)
        self.doubts = [Sinkings(grid) for _ in range(lanes if may_doubt else 1)]
        self.doubt_counts = np.zeros(lanes, np.int64)
        self.spares = grid.bits_array(_SPARES, lanes)
        super().__init__(grid)


class LockstepPlayer:
    def __init__(self, tables: Tables, name: str, bot: InLockstep, state: Struct) -> None:
        lanes = lanes_for(tables.grid)
        games, view = LockstepGames(tables, lanes, bot), LockstepView(tables.grid, lanes)
        self._structs = tables.struct, games, view, state
        self._kernel, self._rules = _kernel(name, bot.targets), tables.rules

    def play(self, seed: int, first_game: int, fleets: NDArray, results: Results) -> None:
        self._kernel(*self._structs, seed, first_game, fleets, results.shots)
        results.outcomes.fill(Outcome.FINISHED)  # a lane is freed only when its fleet is sunk
        if self._rules.cuts_games_short:  # no bot plays otherwise for that
            results.outcomes[results.shots > self._rules.most_shots] = Outcome.UNFINISHED
            results.shots.clip(max=self._rules.most_shots, out=results.shots)


@cache
def _kernel(name: str, targets: Callable[..., Bits]) -> Kernel:
    def play_in_lockstep(
        rules: CompiledRules,
        shared_games: LockstepGames,
        shared_view: LockstepView,
        state: Struct,
        seed: int,
        first_game: int,
        fleets: Any,
        shots: Any,
    ) -> None:
        games, view, next_row = local(shared_games), local(shared_view), 0
        playing, idle, took_last_shot = 0, (1 << games.lanes) - 1, 0  # a bit for each lane
        while True:
            started = 0
            while idle:
                lane, idle = first(idle), rest(idle)
                if has(playing, lane):
                    ended = view.shots - 1 + has(took_last_shot, lane)
                    shots[games.rows[lane]] = ended - games.began[lane]
                    playing ^= 1 << lane
                if next_row < len(fleets):
                    key = stream_key(seed, first_game + next_row, BOT_STREAM)
                    put(games.keys, 0, lane, delayed(key, view.shots // 2))
                    games.rows[lane], games.began[lane] = next_row, view.shots
                    _hide(rules, games, lane, fleets[next_row])
                    next_row, started = next_row + 1, started | 1 << lane
            _forget(rules, view, in_lanes(view.open, started))
            playing |= started
            if not playing:
                return
            while not idle:
                random_bits, unfinished = draw(games.keys[0], view.shots // 2), playing
                for _ in range(2):  # two shots share a draw, as in `shot_bits`
                    target = pick(targets(rules, view, state, random_bits), random_bits)
                    _fire(rules, games, view, target)
                    took_last_shot = unfinished
                    unfinished = occupied_lanes(games.afloat[0] & view.open)
                    random_bits = swapped_halves(random_bits)
                idle = playing & ~unfinished

    return Kernel(play_in_lockstep, targets, label=f"the {name} bot")


@inlined
def _hide(rules: CompiledRules, games: LockstepGames, lane: int, fleet: Any) -> None:
    cells = nothing(rules.board)
    for ship in range(rules.ships):
        covers = rules.covers[fleet[ship]]
        cells |= covers
        if games.notes_sinkings:
            put(games.covers, ship, lane, covers)
    put(games.afloat, 0, lane, cells)
    games.doubt_counts[lane] = 0


@inlined
def _forget(rules: CompiledRules, view: LockstepView, lanes: Bits) -> None:
    empty = nothing(rules.board)
    view.open = choose(lanes, rules.board, view.open)
    view.hits = choose(lanes, empty, view.hits)
    view.unresolved = choose(lanes, empty, view.unresolved)
    view.beside_sunk = choose(lanes, empty, view.beside_sunk)
    view.afloat = choose(lanes, (1 << rules.ships) - 1, view.afloat)


@inlined
def _fire(rules: CompiledRules, games: LockstepGames, view: LockstepView, target: Bits) -> None:
    note_result(view, target, target & games.afloat[0])
    if games.notes_order:
        view.fired[view.shots % size(target)] = target
    view.shots += 1
    if not games.notes_sinkings:
        return
    afloat, alike = nothing(target), nothing(view.afloat)
    for ship in range(rules.ships):
        afloat |= where(games.covers[ship] & view.open, games.covers[ship])
    sunk, games.afloat[0] = games.afloat[0] ^ afloat, afloat
    for ship in range(rules.ships):
        alike = choose(games.covers[ship] & sunk, rules.alike[ship], alike)
    note_loss(view, alike)
    if games.may_doubt:
        sunk = _accounted_for(rules, games, sunk, target, view.unresolved)
    note_resolved(games, view, sunk)


@inlined
def _accounted_for(
    rules: CompiledRules, games: LockstepGames, sunk: Bits, target: Bits, hits: Bits
) -> Bits:
    """What each player can tell of the ship just sunk, from its length alone.

    With no other hits, that is all of it, and no later sinking can compete for its cells.
    """
    doubtful, spares = occupied_lanes(sunk) & occupied_lanes(hits ^ sunk), games.spares
    spares[_SUNK], spares[_TARGET], spares[_HITS] = sunk, target, hits
    while doubtful:
        lane, doubtful = first(doubtful), rest(doubtful)
        ships = rules.of_length[count(take(spares, _SUNK, lane))]
        cell, own_hits = first(take(spares, _TARGET, lane)), take(spares, _HITS, lane)
        newest = games.doubt_counts[lane]
        games.doubt_counts[lane] += 1
        certain = account_for(rules, games.doubts[lane], newest, ships, cell, own_hits)
        put(spares, _SUNK, lane, certain)
    return spares[_SUNK]
