"""A faster game loop for the simpler bots: many games side by side, in vector lanes.

It restates how the referee finds hits and sinkings and what it tells of them, for speed
(docs/reference/performance.md). The tests hold the two loops to the same games. A lane whose game
ends starts the next.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simbattle.engine.geometry import kept_clear
from simbattle.engine.knowledge import after_loss
from simbattle.engine.sinkings import Sinkings, account_for
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.game.outcomes import Outcome, Results
from simbattle.game.rules import DEFAULT_PRESET, PRESETS, RULE_OPTIONS, Rules
from simbattle.jit.bits import (
    Bits,
    choose,
    count,
    end,
    first,
    has,
    nothing,
    nth,
    rest,
    unfolded,
    where,
)
from simbattle.jit.grid import ONE_WORD, Grid
from simbattle.jit.kernels import Kernel, inlined
from simbattle.jit.lanes import align_spills
from simbattle.jit.lockstep_bits import lanes_for, occupied_lanes, put, take
from simbattle.jit.streams import BOT_STREAM, begin_pick, delayed, draw, stream_key, swapped_halves
from simbattle.jit.structs import Fixed, Struct, local
from simbattle.jit.words import cpu_has, has_quick_deposit

GAMES = 64
"""The most played at once, in groups of `lanes_for` games. An integer has a bit for each."""

_LARGEST_SMALL_GRID = 320
# With any other setting changed, such as `zeros_open`, games are played by the referee itself.
_FOLLOWED = (
    *("board", "fleet", "touching", "sunk", "numbers", "shoot_again", "placement"),
    *("named_hits", "open_water", "corners", "repeats", "max_shots"),
)


@inlined
def _nothing_to_survey(rules: CompiledRules, view: Any, state: Struct) -> None:
    pass


@inlined
def _nothing_to_settle(state: Struct) -> None:
    pass


class InLockstep(NamedTuple):
    """How a bot plays in lockstep. What it doesn't read isn't worked out."""

    targets: Callable[..., Bits]
    """As a policy's, from a `LockstepView`. It may read `group`, `open` and `hits`."""
    reads_sinkings: bool = False
    """`unresolved` and `beside_sunk`."""
    reads_afloat: bool = False
    """`afloat` too."""
    survey: Callable[..., None] = _nothing_to_survey
    """Compiled: before each shot, it sees every group's view and may note things in the state."""
    settle: Callable[..., None] = _nothing_to_settle
    """Compiled: then it does in the state what must be done a game at a time."""

    def suits(self, rules: Rules) -> bool:
        """The lanes show no numbers, and tell of a sinking only with its length."""
        usual, others = PRESETS[DEFAULT_PRESET], set(RULE_OPTIONS).difference(_FOLLOWED)
        if any(getattr(rules, option) != getattr(usual, option) for option in others):
            return False
        return rules.shows_length or not self.reads_sinkings


class LockstepView(Struct):
    """The part of `Knowledge` that lockstep keeps, for one group of games."""

    def __init__(self, grid: Grid, lanes: int) -> None:
        self.group = 0
        self.open, self.hits, self.unresolved, self.beside_sunk = grid.bits_array(4, lanes)
        [self.afloat] = ONE_WORD.bits_array(1, lanes)
        super().__init__(grid)


class LockstepGames(Struct):
    """What the bot doesn't see."""

    def __init__(self, tables: Tables, lanes: int, bot: InLockstep) -> None:
        rules, grid = tables.rules, tables.grid
        may_doubt = bot.reads_sinkings and rules.sinkings_leave_doubt
        self.lanes = Fixed(lanes)
        # On large boards, all of the games would overflow the CPU's nearest cache.
        self.groups = groups = (GAMES if grid.size <= _LARGEST_SMALL_GRID else GAMES // 2) // lanes
        # `pdep` for each game beats a search in vectors, unless they hold eight games.
        self.picks_by_lane = Fixed(has_quick_deposit() and not cpu_has("avx512f"))
        self.notes_sinkings = Fixed(bot.reads_sinkings or rules.open_water)
        self.notes_afloat = Fixed(bot.reads_afloat)
        self.may_doubt = Fixed(may_doubt)
        # What `kept_clear` reads of the rules. A test of `corners` would slow every shot.
        self.touching = rules.touching
        self.corners = Fixed(rules.corners)
        self.open_water = rules.open_water
        # Of a ship's number, in binary. Each count is compiled apart, so small fleets share one.
        self.digits = Fixed(max(3, (len(rules.fleet) - 1).bit_length()))
        self.shots = 0

        # By group.
        self.keys = ONE_WORD.bits_array(groups, lanes)
        self.random_bits = ONE_WORD.bits_array(groups, lanes)
        self.afloat = ONE_WORD.bits_array(groups, lanes)
        self.open = grid.bits_array(groups, lanes)
        self.ships = grid.bits_array(groups, lanes)
        self.unsunk = grid.bits_array(groups, lanes)
        self.sunk = grid.bits_array(groups, lanes)  # by the last shot
        self.unaccounted = grid.bits_array(groups, lanes)  # ship cells not known to have sunk
        # For each digit, the cells of the ships in whose number it is 1.
        self.with_digit = grid.bits_array(groups * self.digits, lanes)
        # What `begin_pick` gave. `_finish_picks` leaves only the chosen bit in `words`.
        self.aimed = grid.bits_array(groups, lanes)
        self.words = ONE_WORD.bits_array(groups, lanes)
        self.ranks = ONE_WORD.bits_array(groups, lanes)

        # By game.
        self.rows = np.zeros(GAMES, np.int64)
        self.began = np.zeros(GAMES, np.int64)
        self.doubts = [Sinkings(grid) for _ in range(GAMES if may_doubt else 1)]
        self.doubt_counts = np.zeros(GAMES, np.int64)
        super().__init__(grid)


class LockstepPlayer:
    def __init__(self, tables: Tables, name: str, bot: InLockstep, state: Struct) -> None:
        lanes = lanes_for(tables.grid)
        games, view = LockstepGames(tables, lanes, bot), LockstepView(tables.grid, lanes)
        self._structs = tables.struct, games, view, state
        self._kernel = _kernel(name, bot.targets, bot.survey, bot.settle)
        self._rules = tables.rules

    def play(self, seed: int, first_game: int, fleets: NDArray, results: Results) -> None:
        self._kernel(*self._structs, seed, first_game, fleets, results.shots)
        results.outcomes.fill(Outcome.FINISHED)  # a lane is freed only when its fleet is sunk
        if self._rules.cuts_games_short:  # no bot plays otherwise for that
            results.outcomes[results.shots > self._rules.most_shots] = Outcome.UNFINISHED
            results.shots.clip(max=self._rules.most_shots, out=results.shots)


@cache
def _kernel(name: str, targets: Callable, survey: Callable, settle: Callable) -> Kernel:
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
        align_spills()
        games, view = local(shared_games), local(shared_view)
        next_row, playing = 0, 0  # a bit for each game
        while True:
            idle = 0
            for group in range(games.groups):
                unfinished = occupied_lanes(games.ships[group] & games.open[group])
                idle |= (unfinished ^ (1 << games.lanes) - 1) << group * games.lanes
            while idle:
                game, idle = first(idle), rest(idle)
                group, lane = divmod(game, games.lanes)
                if has(playing, game):
                    last_hit = bool(_target(games, group, lane) & take(games.ships, group, lane))
                    shots[games.rows[game]] = games.shots - 1 + last_hit - games.began[game]
                    playing ^= 1 << game
                if next_row < len(fleets):
                    key = stream_key(seed, first_game + next_row, BOT_STREAM)
                    put(games.keys, group, lane, delayed(key, games.shots // 2))
                    games.rows[game], games.began[game] = next_row, games.shots
                    _start(rules, games, group, lane, fleets[next_row])
                    next_row, playing = next_row + 1, playing | 1 << game
            if not playing:
                return
            games.groups = (end(playing) - 1) // games.lanes + 1  # fewer, as the fleets run out
            for group in range(games.groups):
                games.random_bits[group] = draw(games.keys[group], games.shots // 2)
            # A short loop for each step lets the CPU overlap the groups.
            for _ in range(2):  # two shots share a draw, as in `shot_bits`
                for group in range(games.groups):
                    _show(games, group, view)
                    survey(rules, view, state)
                settle(state)
                for group in range(games.groups):
                    _show(games, group, view)
                    random_bits = games.random_bits[group]
                    cells = targets(rules, view, state, random_bits)
                    begun = begin_pick(cells, random_bits)
                    games.aimed[group], games.words[group], games.ranks[group] = begun
                    games.random_bits[group] = swapped_halves(random_bits)
                for group in range(games.groups):
                    _finish_picks(games, group)
                doubtful = 0
                for group in range(games.groups):
                    doubtful |= _fire(rules, games, group) << group * games.lanes
                while doubtful:
                    _account_for(rules, games, first(doubtful))
                    doubtful = rest(doubtful)
                games.shots += 1

    return Kernel(play_in_lockstep, targets, survey, settle, label=f"the {name} bot")


@inlined
def _start(rules: CompiledRules, games: LockstepGames, group: int, lane: int, fleet: Any) -> None:
    cells = nothing(rules.board)
    for ship in range(rules.ships):
        cells |= rules.covers[fleet[ship]]
    for digit in range(games.digits if games.notes_sinkings else 0):
        with_digit, ship = nothing(cells), 1 << digit
        while ship < rules.ships:
            with_digit |= rules.covers[fleet[ship]]
            ship = ship + 1 | 1 << digit
        put(games.with_digit, group * games.digits + digit, lane, with_digit)
    put(games.open, group, lane, rules.board)
    put(games.ships, group, lane, cells)
    put(games.unsunk, group, lane, cells)
    put(games.afloat, group, lane, (1 << rules.ships) - 1)
    if games.may_doubt:
        put(games.unaccounted, group, lane, cells)
        games.doubt_counts[group * games.lanes + lane] = 0


@inlined
def _target(games: LockstepGames, group: int, lane: int) -> Bits:
    """The cell of a game's last shot."""
    return unfolded(take(games.words, group, lane), take(games.aimed, group, lane))


@inlined
def _show(games: LockstepGames, group: int, view: LockstepView) -> None:
    unaccounted = games.unaccounted[group] if games.may_doubt else games.unsunk[group]
    view.group, view.open, view.afloat = group, games.open[group], games.afloat[group]
    view.hits, view.unresolved = games.ships[group] & ~view.open, unaccounted & ~view.open
    view.beside_sunk = kept_clear(games, games.ships[group] ^ unaccounted)


@inlined
def _finish_picks(games: LockstepGames, group: int) -> None:
    words, ranks = games.words, games.ranks
    if games.picks_by_lane:
        for lane in range(games.lanes):
            put(words, group, lane, nth(take(words, group, lane), take(ranks, group, lane)))
    else:
        words[group] = nth(words[group], ranks[group])


@inlined
def _fire(rules: CompiledRules, games: LockstepGames, group: int) -> int:
    """Returns a bit for each lane that sank a ship and may not be sure where it lay."""
    target = unfolded(games.words[group], games.aimed[group])
    games.open[group] = open_cells = games.open[group] ^ target
    if not games.notes_sinkings:
        return 0
    # The ship struck is the cells whose number has the target's digits. Water has ship 0's.
    struck = unsunk = games.unsunk[group]
    number = nothing(games.afloat[group])
    for digit in range(games.digits):
        cells = games.with_digit[group * games.digits + digit]
        struck &= cells ^ choose(cells & target, nothing(cells), ~nothing(cells))
        number |= choose(cells & target, 1 << digit, nothing(number))
    sunk = choose(struck & open_cells, nothing(struck), struck)
    games.unsunk[group] = unsunk ^ sunk
    if games.notes_afloat:
        alike = nothing(number)
        for ship in range(rules.ships):
            alike = choose(number ^ ship, alike, rules.alike[ship])
        games.afloat[group] = after_loss(games.afloat[group], where(sunk, alike))
    if games.open_water:
        games.open[group] = open_cells & ~kept_clear(games, sunk)
    if not games.may_doubt:
        return 0
    unaccounted = games.unaccounted[group] ^ sunk
    games.unaccounted[group], games.sunk[group] = unaccounted, sunk
    # There is no doubt when the ship takes all of the unresolved hits.
    return occupied_lanes(sunk) & occupied_lanes(unaccounted & ~open_cells)


@inlined
def _account_for(rules: CompiledRules, games: LockstepGames, game: int) -> None:
    """Note what the player can tell of the ship just sunk, from its length alone."""
    group, lane = divmod(game, games.lanes)
    sunk = take(games.sunk, group, lane)
    unaccounted, ships = take(games.unaccounted, group, lane) | sunk, rules.of_length[count(sunk)]
    hits, newest = unaccounted & ~take(games.open, group, lane), games.doubt_counts[game]
    cell = first(_target(games, group, lane))
    certain = account_for(rules, games.doubts[game], newest, ships, cell, hits)
    games.doubt_counts[game] += 1
    put(games.unaccounted, group, lane, unaccounted & ~certain)
