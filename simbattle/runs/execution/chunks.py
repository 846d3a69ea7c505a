"""Playing a stretch of games. This is all that a worker does, wherever it runs."""

import threading
import time
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple, Self, cast

import numpy as np
from numpy.typing import NDArray

from simbattle.bots.interface import Bot, Player
from simbattle.errors import BotError, LoadError, RunError
from simbattle.game.outcomes import Cause, Failure, Outcome, Results
from simbattle.game.rules import Rules
from simbattle.runs.batches import Batch, Stretch, joined
from simbattle.runs.setup import Setup

if TYPE_CHECKING:
    from simbattle.user_bots.loops.player import UserPlayer

_BATCH = 8192  # fleets are drawn this many at a time, so that they stay in the CPU's cache
_COSTLY, _STOP_SHORT_SECONDS = (Cause.TIMEOUT, Cause.EXITED, Cause.NOT_LOADED), 1.0


class Chunk(NamedTuple):
    setup: Setup
    start: int
    stop: int
    with_cells: bool
    trial_shots: int | None = None
    """If it is given, a user's bot is started just for these games, and may stop after so many."""
    skip: frozenset[int] = frozenset()
    """Games that a user's bot has played already."""

    @property
    def games(self) -> int:
        return self.stop - self.start - len(self.skip)


class Played(NamedTuple):
    """A chunk's games, or a part of them."""

    stretches: list[Stretch]
    seconds: float
    is_warm: bool = False
    """Whether that time is free of the bot's starting up."""
    games_at_once: int = 1
    is_async: bool = False

    @classmethod
    def of(cls, parts: "list[Played]") -> "Played":
        stretches = sorted((each for part in parts for each in part.stretches), key=itemgetter(0))
        seconds = sum(part.seconds for part in parts)
        return parts[0]._replace(stretches=stretches, seconds=seconds)

    @property
    def games(self) -> int:
        return sum(each.games for each in self.stretches)

    @property
    def failures(self) -> list[Failure]:
        return [failure for each in self.stretches for failure in each.batch.failures]

    @property
    def batch(self) -> Batch:
        return joined([each.batch for each in self.stretches])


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
        """It stops short after a costly forfeit, so that the caller can give up on the bot."""
        parts: list[Played] = []
        began = time.perf_counter()
        try:
            for part in self.parts(chunk):
                parts.append(part)
                is_costly = any(failure.cause in _COSTLY for failure in part.failures)
                if is_costly and time.perf_counter() > began + _STOP_SHORT_SECONDS:
                    break
        except BotError as error:
            error.ended = [each for part in parts for each in part.stretches]
            raise
        finally:
            if chunk.trial_shots is not None:
                self.release()
        return Played.of(parts)

    def parts(self, chunk: Chunk) -> Iterator[Played]:
        """At least one. A user's bot's games come soon after they end, in any order."""
        began, unplayed = time.perf_counter(), set[int]()
        if chunk.setup.bot.terms.forfeits:
            unplayed = set(range(chunk.start, chunk.stop)) - chunk.skip
        try:
            player = self._player_for(chunk.setup)
            traits = player.games_at_once, getattr(player, "is_async", False)
            for stretches in _stretches(player, chunk):
                yield Played(stretches, time.perf_counter() - began, self._warm, *traits)
                began, self._warm = time.perf_counter(), self._warm or chunk.games > 0
                for each in stretches if unplayed else ():
                    unplayed.difference_update(range(each.start, each.stop))
        except LoadError as error:
            if not unplayed:
                raise
            self.release()
            failure = Failure(min(unplayed), Cause.NOT_LOADED, str(error), error.last_lines)
            yield Played([forfeited([failure], chunk.with_cells)], time.perf_counter() - began)
        except BotError as error:
            if chunk.trial_shots is None:  # so that a waiting chunk can't restart it
                error.setup, self._closed = chunk.setup, True
            raise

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


def forfeited(failures: Sequence[Failure], with_cells: bool) -> Stretch:
    """Consecutive games in which no shot was fired."""
    shots, cells = np.zeros(len(failures), np.int16), np.zeros(0, np.uint16) if with_cells else None
    outcomes = np.full(len(failures), Outcome.FORFEITED, np.uint8)
    return Stretch(failures[0].game, Batch(shots, cells, outcomes, tuple(failures)))


def _stretches(player: Player, chunk: Chunk) -> Iterator[list[Stretch]]:
    setup, rules = chunk.setup, chunk.setup.rules
    firsts = range(chunk.start, max(chunk.stop, chunk.start + 1), _BATCH)  # no games still compiles
    dealt = ((first, setup.fleets_of(first, min(first + _BATCH, chunk.stop))) for first in firsts)
    if setup.bot.traits.fixed or not chunk.games:
        batches = [_play(player, setup, first, fleets, chunk.with_cells) for first, fleets in dealt]
        yield [Stretch(chunk.start, joined(batches))]
        return
    users = cast("UserPlayer", player)
    if chunk.trial_shots is not None:
        users.stop_after(chunk.trial_shots)
    for first, fleets in dealt:
        for endings in filter(None, users.endings(setup.seed, first, fleets, chunk.skip)):
            yield [
                Stretch(game, _batch(rules, results, log if chunk.with_cells else None))
                for game, results, log in endings
            ]


def _play(player: Player, setup: Setup, start: int, fleets: NDArray, with_cells: bool) -> Batch:
    log = np.zeros((len(fleets), setup.rules.most_shots), np.int16) if with_cells else None
    return _batch(setup.rules, player.play(setup.seed, start, fleets, log), log)


def _batch(rules: Rules, results: Results, log: NDArray | None) -> Batch:
    from simbattle.engine.logs import cells_fired

    shots, outcomes, failures = results
    all_finished = (outcomes == Outcome.FINISHED.value).all()
    batch = Batch(shots.astype(np.int16), None, None if all_finished else outcomes.copy(), failures)
    return batch if log is None else batch._replace(cells=cells_fired(rules, log, batch.shots))
