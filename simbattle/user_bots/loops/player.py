"""A user's bot of any kind as a `Player`: a buffer at a time, a failure traced to its game."""

import re
from collections.abc import Container, Generator, Iterator
from contextlib import closing, suppress
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from simbattle.bots.interface import Terms
from simbattle.errors import BotError, RunError
from simbattle.game.outcomes import Cause, Failure, Outcome, Results
from simbattle.jit.kernels import Kernel
from simbattle.jit.streams import BOT_STREAM, CERTAIN, below, draw, stream_key
from simbattle.user_bots.loops.buffer import SHARING, WAITING, GameBuffer, Loop, Rows, Steps


class Process(Protocol):
    """Where a bot runs, if not in this process."""

    def after_failure(self) -> str:
        """Returns its last lines of standard error."""

    def close(self) -> None:
        """Safe from another thread, while it plays."""


class Ended(NamedTuple):
    """Consecutive games. Their arrays hold only until more are asked for."""

    first_game: int
    results: Results
    log: NDArray[np.int16]


class UserPlayer:
    def __init__(
        self, buffer: GameBuffer, loop: Loop, terms: Terms, process: Process | None = None
    ) -> None:
        self._buffer, self._loop, self._terms, self._process = buffer, loop, terms, process
        self.games_at_once, self.is_async = max(int(buffer.at_once), 1), bool(buffer.is_async)
        self._first_game, self._closed = 0, False
        self._playing: Generator[None, None, None] | None = None
        self._failures: dict[int, Failure] = {}

    def play(
        self, seed: int, first_game: int, fleets: NDArray[np.int32], log: NDArray | None = None
    ) -> Results:
        results, failures = Results.blank(len(fleets)), list[Failure]()
        try:
            for endings in self.endings(seed, first_game, fleets):
                for game, ended, fired in endings:
                    place = slice(game - first_game, game - first_game + len(fired))
                    results.shots[place], results.outcomes[place] = ended.shots, ended.outcomes
                    failures += ended.failures
                    if log is not None:
                        log[place] = fired
        except BotError as error:
            if log is not None:
                log[error.game - first_game] = self._buffer.log[error.game - self._first_game]
            raise
        return results._replace(failures=tuple(sorted(failures)))

    def endings(
        self, seed: int, first_game: int, fleets: NDArray[np.int32], skip: Container[int] = ()
    ) -> Generator[list[Ended], None, None]:
        """The games soon after they end, in any order. Those before an error come before it."""
        buffer, room = self._buffer, len(self._buffer.fleets)
        for start in range(0, len(fleets), room):
            games, self._first_game = min(room, len(fleets) - start), first_game + start
            self._leave_off()
            buffer.fleets[:games], buffer.outcomes[:] = fleets[start : start + games], WAITING
            _fill_seeds(seed, self._first_game, buffer.seeds[:games])
            rows = np.arange(games)
            if skip:
                rows = rows[[self._first_game + row not in skip for row in range(games)]]
            try:
                self._playing = self._play(rows)
                for _ in self._playing:
                    ended, rows = self._ended(rows)
                    yield ended
                if len(rows):  # another thread has closed it
                    raise RunError("the run was stopped.")
            except (Exception, KeyboardInterrupt):
                if not self._closed:  # which cuts games short
                    yield self._ended(rows)[0]
                self.close()
                raise

    def stop_after(self, shots: int) -> None:
        """It needn't go on with a game beyond so many shots, and may then play no further game."""
        self._buffer.most_shots[...] = shots

    def _ended(self, rows: Rows) -> tuple[list[Ended], Rows]:
        """Of these rows; and those that are left."""
        buffer, ended = self._buffer, []
        has_ended = buffer.outcomes[rows] < WAITING
        over = rows[has_ended]
        for run in filter(len, np.split(over, np.flatnonzero(np.diff(over) > 1) + 1)):
            place = slice(run[0], run[-1] + 1)
            forfeited = run[buffer.outcomes[place] == Outcome.FORFEITED.value].tolist()
            failures = tuple(map(self._failures.pop, forfeited))
            results = Results(buffer.shots[place], buffer.outcomes[place], failures)
            ended.append(Ended(self._first_game + int(run[0]), results, buffer.log[place]))
        return ended, rows[~has_ended]

    def _play(self, rows: Rows) -> Generator[None, None, None]:
        """Pauses whenever games may have ended."""
        buffer = self._buffer
        while len(rows := rows[buffer.outcomes[rows] >= WAITING]):
            buffer.now[:], stopping = (rows[0], 0), list[BotError]()
            with closing(self._steps(rows, stopping)) as steps:
                for failure in steps:
                    if failure:
                        self._fail(failure)
                    yield
            if stopping:
                yield from self._trace(stopping[0], rows[buffer.outcomes[rows] >= WAITING])
            yield

    def _steps(self, rows: Rows, stopping: list[BotError]) -> Steps:
        """The loop's, with the error that stops it put in the list."""
        try:
            yield from self._loop.play(rows)
        except BotError as error:
            stopping.append(error)

    def _trace(self, error: BotError, rows: Rows) -> Iterator[None]:
        """A failure is put down to one game only if no other was in play with it."""
        if not len(rows):  # its process went after its last game
            return
        row, shots = self._buffer.now.tolist()
        sharing = rows[self._buffer.outcomes[rows] == SHARING]
        error.game = int(sharing[0] if len(sharing) else rows[0])
        error.shot = shots + 1 if error.game == row else 1
        if len(sharing) > 1:
            for place in range(len(sharing)):
                yield from self._play(sharing[place : place + 1])
            if self._terms.forfeits:
                return
            error.cause = f"only when asked about {len(sharing)} games at once, {error.cause}"
        self._fail(error)

    def _fail(self, error: BotError) -> None:
        """Forfeit its row, or else raise it."""
        if self._closed:
            raise RunError("the run was stopped.")
        row, game = error.game, self._first_game + error.game
        last_lines = self._process.after_failure() if self._process else ""
        if not self._terms.forfeits:
            located = BotError(error.cause, game, error.shot, error.kind, last_lines)
            raise located from error.__cause__
        self._buffer.shots[row], self._buffer.outcomes[row] = error.shot - 1, Outcome.FORFEITED
        self._failures[row] = Failure(game, Cause(error.kind), _for_reports(error), last_lines)

    def _leave_off(self) -> None:
        """Drop any games that are still in play, as an async bot's may be."""
        if self._playing:
            with suppress(ValueError):  # another thread is in it, waiting for the bot's process
                self._playing.close()

    def close(self) -> None:
        self._closed = True
        self._leave_off()
        if self._process:
            self._process.close()


@Kernel
def _fill_seeds(seed: int, first_game: int, seeds: Any) -> None:
    """32 bits, which every language can hold. They don't hide `seed`: see `seeds.py`."""
    for row in range(len(seeds)):
        seeds[row] = below(draw(stream_key(seed, first_game + row, BOT_STREAM), 0), CERTAIN)


def _for_reports(error: BotError) -> str:
    """A forfeit's message is stored and read in tables, so it names a rule's switch as a flag."""
    if error.kind == Cause.RAISED:  # these are the bot's own words
        return error.cause

    def flag(switch: re.Match[str]) -> str:
        return ("--" if switch[2] == "True" else "--no-") + switch[1].replace("_", "-")

    return re.sub(r"`([a-z_]+)=(True|False)`", flag, error.cause)
