"""Playing a stretch of games. This is all that a worker does, wherever it runs."""

import threading
import time
from typing import TYPE_CHECKING, Any, NamedTuple, Self, cast

import numpy as np

from simbattle.bots.interface import Bot, Player
from simbattle.errors import BotError, RunError
from simbattle.game.outcomes import Outcome
from simbattle.game.rules import Rules
from simbattle.runs.batches import Batch, joined
from simbattle.runs.setup import Setup

if TYPE_CHECKING:
    from simbattle.user_bots.loops.player import UserPlayer

_BATCH = 8192  # fleets are drawn this many at a time, so that they stay in the CPU's cache


class Chunk(NamedTuple):
    setup: Setup
    start: int
    stop: int
    with_cells: bool
    trial_shots: int | None = None
    """If it is given, a user's bot is started just for these games, and may stop after so many."""


class Played(NamedTuple):
    batch: Batch
    seconds: float | None
    """None where the time would include the bot's starting up."""
    games_at_once: int


class ChunkPlayer:
    """Keeps one player from chunk to chunk, until it is closed."""

    def __init__(self) -> None:
        self._player: Player | None = None
        self._playing: tuple[Rules, Bot] | None = None
        self._warm = self._closed = False
        self._releasing = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_failure: object) -> None:
        self.close()

    def play(self, chunk: Chunk) -> Played:
        setup, start, stop, with_cells, trial_shots = chunk
        if trial_shots is not None:
            return self._try_out(setup, start, stop, trial_shots)
        player, warm, began = self._player_for(setup), self._warm, time.perf_counter()
        firsts = range(start, max(stop, start + 1), _BATCH)  # no games at all still compiles
        try:
            batches = [_play(player, setup, i, min(i + _BATCH, stop), with_cells) for i in firsts]
        except BotError as error:
            error.setup, self._closed = setup, True  # so that a waiting chunk can't restart it
            raise
        self._warm |= stop > start
        seconds = time.perf_counter() - began if warm else None
        return Played(joined(batches), seconds, player.games_at_once)

    def _try_out(self, setup: Setup, start: int, stop: int, shots: int) -> Played:
        try:
            player = cast("UserPlayer", self._player_for(setup))
            player.stop_after(shots)
            return Played(_play(player, setup, start, stop, True), None, 1)
        finally:
            self.release()

    def play_again(self, setup: Setup, start: int, earlier: Batch) -> Any:
        """The cells of games whose shots were only counted."""
        again = self.play(Chunk(setup, start, start + earlier.games, True)).batch
        if len(changed := np.flatnonzero(again.shots != earlier.shots)):
            game = changed[0]
            raise changed_bot(start + game, earlier.shots[game], again.shots[game])
        return again.cells

    def _player_for(self, setup: Setup) -> Player:
        if self._playing != (setup.rules, setup.bot) and not self._closed:
            self.release()
            self._player = setup.bot.player(setup.rules)
            self._playing, self._warm = (setup.rules, setup.bot), False
        if self._closed or self._player is None:
            self.release()
            raise RunError("the run was stopped.")
        return self._player

    def release(self) -> None:
        with self._releasing:  # so that no caller goes on before the bot has ended
            player, self._player, self._playing = self._player, None, None
            if player:
                player.close()

    def close(self) -> None:
        """Safe from another thread, while it plays."""
        self._closed = True
        self.release()


def changed_bot(game: int, saved_shots: int, shots: int) -> RunError:
    return RunError(
        f"game {game} took {saved_shots} shots when it was saved, but {shots} now. The bot has "
        "changed, or uses chance that doesn't come from its seed; run it again."
    )


def _play(player: Player, setup: Setup, start: int, stop: int, with_cells: bool) -> Batch:
    from simbattle.engine.tables import tables_for

    rules, fleets = setup.rules, setup.fleets_of(start, stop)
    log = np.zeros((len(fleets), rules.most_shots), np.int16) if with_cells else None
    shots, outcomes, failures = player.play(setup.seed, start, fleets, log)
    all_finished = (outcomes == Outcome.FINISHED.value).all()
    batch = Batch(shots.astype(np.int16), None, None if all_finished else outcomes, failures)
    if log is None:
        return batch
    grid = tables_for(rules).grid
    rows, columns = np.divmod(np.arange(grid.size, dtype=np.uint16), grid.stride)
    longest = shots.max(initial=0)
    fired = log[:, :longest][np.arange(longest) < shots[:, np.newaxis]]
    cells = (rows * rules.width + columns)[fired]
    cells[fired < 0] = rules.cells
    return batch._replace(cells=cells)
