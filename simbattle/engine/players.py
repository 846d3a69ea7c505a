"""The game loop: a compiled bot against the referee."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simbattle.engine.knowledge import Knowledge, shots_taken
from simbattle.engine.lockstep import InLockstep, LockstepPlayer
from simbattle.engine.referee import (
    Secret,
    fire,
    is_over,
    outcome_of,
    sink,
    start_game,
    waste,
)
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.game.outcomes import Results
from simbattle.jit.bits import Bits, first
from simbattle.jit.grid import Grid
from simbattle.jit.kernels import Kernel, inlined
from simbattle.jit.lanes import align_spills
from simbattle.jit.streams import BOT_STREAM, RandomBits, draw, pick, shot_bits, stream_key
from simbattle.jit.structs import Fixed, Struct, local

Targets = Callable[[CompiledRules, Knowledge, Any, RandomBits], Bits]
Begin = Callable[[Any, RandomBits], None]

_NO_LOG = np.zeros((0, 0), np.int16)
_GAME_BITS = -1  # an index in the bot's stream that no shot has


@inlined
def _choose_nothing(state: Struct, random_bits: RandomBits) -> None:
    pass


@dataclass(frozen=True)
class Policy:
    """What a built-in bot's module declares, as `POLICY`."""

    targets: Targets
    """Compiled: from the rules, the view, its own state and this shot's random bits, the open cells
    that it likes best. The loop picks among them with the low half of those bits. Only under
    `repeats` may any be closed."""
    state: Callable[..., Struct] = lambda tables: Struct(tables.grid)
    """Makes that state, from the tables and the bot's options."""
    watch_scores: Callable[[Any], NDArray] | None = None
    """Has `targets` leave its heat map in the state from now on, and returns that array."""
    in_lockstep: Callable[[Any], InLockstep | None] = lambda state: None
    """How it plays in `lockstep`, if it can with the options in its state."""
    begin: Begin = _choose_nothing
    """Compiled: sets in the state what it chooses once a game, from that game's random bits."""


class Favourites(Struct):
    def __init__(self, grid: Grid) -> None:
        self.cells = grid.bits()
        super().__init__(grid)


class ShotLog(Struct):
    """The cell of each shot in the game in hand, wasted or not."""

    def __init__(self, tables: Tables) -> None:
        self.cells = np.zeros(tables.rules.most_shots, np.int16)
        self.repeats = Fixed(tables.rules.repeats)  # so that other rules pay nothing for it
        super().__init__(tables.grid)


class CompiledPlayer:
    """A bot made ready for some rules. Not for use by two threads at once."""

    games_at_once = 1

    def __init__(self, tables: Tables, name: str, policy: Policy, options: dict[str, Any]) -> None:
        self.tables, self.state = tables, policy.state(tables, **options)
        self._play, self._think = _kernels(name, policy.targets, policy.begin)
        self.lockstep = None
        if (bot := policy.in_lockstep(self.state)) and bot.suits(tables.rules):
            self.lockstep = LockstepPlayer(tables, name, bot, self.state)
        self._secret, self._view = Secret(tables.grid), Knowledge(tables.grid)
        self._favourites = Favourites(tables.grid)
        self._record = ShotLog(tables)

    def play(
        self, seed: int, first_game: int, fleets: NDArray[np.int32], log: NDArray | None = None
    ) -> Results:
        """A game against each fleet. A `log` gets a row of grid indexes for each game."""
        results = Results.blank(len(fleets))
        if self.lockstep and log is None:
            self.lockstep.play(seed, first_game, fleets, results)
            return results
        structs = self.tables.struct, self._secret, self._view, self._record, self.state
        arrays = results.shots, results.outcomes, _NO_LOG if log is None else log
        self._play(*structs, seed, first_game, fleets, *arrays)
        return results

    def think(self, view: Knowledge, stream: int = 0) -> tuple[NDArray[np.bool_], int]:
        """The cells that the bot likes best in this view, and the grid index that it fires at."""
        tables, favourites = self.tables, self._favourites
        index = self._think(tables.struct, view, self.state, np.uint64(stream), favourites)
        return tables.grid.as_board(favourites.cells, tables.rules.shape), index

    def close(self) -> None:
        """It holds nothing that needs releasing."""


@Kernel
def bot_stream(seed: int, game: int) -> RandomBits:
    """The `stream` with which a bot thinks as it does in this game of a run."""
    return stream_key(seed, game, BOT_STREAM)


@cache
def _kernels(name: str, targets: Targets, begin: Begin) -> tuple[Kernel, Kernel]:
    def play(
        rules: CompiledRules,
        shared_secret: Secret,
        shared_view: Knowledge,
        shared_record: ShotLog,
        state: Struct,
        seed: int,
        first_game: int,
        fleets: Any,
        shots: Any,
        outcomes: Any,
        log: Any,
    ) -> None:
        align_spills()
        secret, view, record = local(shared_secret), local(shared_view), local(shared_record)
        for row in range(len(fleets)):
            start_game(rules, secret, view, fleets[row])
            key = stream_key(seed, first_game + row, BOT_STREAM)
            begin(state, draw(key, _GAME_BITS))
            while not is_over(rules, secret, view):
                # A loop of its own between sinkings keeps the few hot values in registers.
                for shot in range(shots_taken(view), rules.most_shots):
                    random_bits = shot_bits(key, shot)
                    target = pick(targets(rules, view, state, random_bits), random_bits)
                    record.cells[shot] = first(target)
                    if record.repeats and not target & view.open:
                        waste(view)
                    elif fire(rules, secret, view, target):
                        sink(rules, secret, view)
                        break
            if secret.ships_left and view.shots == rules.width * rules.height:
                raise RuntimeError("a built-in bot fired at a closed cell")
            shots[row], outcomes[row] = shots_taken(view), outcome_of(secret)
            if len(log):
                for shot in range(shots[row]):
                    log[row, shot] = record.cells[shot]

    def think(
        rules: CompiledRules,
        view: Knowledge,
        state: Struct,
        key: RandomBits,
        favourites: Favourites,
    ) -> int:
        begin(state, draw(key, _GAME_BITS))
        random_bits = shot_bits(key, shots_taken(view))
        favourites.cells = targets(rules, view, state, random_bits)
        return first(pick(favourites.cells, random_bits))

    label = f"the {name} bot"
    return Kernel(play, targets, begin, label=label), Kernel(think, targets, begin, label=label)
