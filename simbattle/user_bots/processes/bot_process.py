"""A user's bot as a child process: asking it, timing it, and leaving nothing of it behind."""

import os
import secrets
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from subprocess import DEVNULL, PIPE
from typing import Any, NamedTuple

from simbattle.bots.interface import Terms
from simbattle.errors import BotError
from simbattle.game.outcomes import Cause
from simbattle.user_bots.processes import watchdog
from simbattle.user_bots.processes.serving import COMPILING
from simbattle.user_bots.processes.standard_error import StandardError

LONGEST_LINE = 1 << 14
START_SECONDS = 60.0
_START_SECONDS_UNDER_FORFEIT = 45.0  # so that one which hangs there costs under a minute
_TICK_SECONDS = 0.05
_COMPILING_LASTS = 1.0  # seconds after the process last said so
_ENDED = b"\0ended\n"
# Or a set of names would be in another order in every process, and so would the bot's shots.
_HASH_SEEDS = {"PYTHONHASHSEED": "0", "PERL_HASH_SEED": "0"}


class TimeLimit(NamedTuple):
    seconds: float
    complaint: str = ""
    kind: Cause = Cause.TIMEOUT


NO_LIMIT = TimeLimit(float("inf"))


def to_shoot(terms: Terms) -> TimeLimit:
    """One answer can't take longer than a whole game. The second more spares a restart."""
    budget = terms.game_seconds
    if budget and budget + 1 < terms.timeout:
        return TimeLimit(budget + 1, f"it used up its {budget:g} s for the game.")
    return to_answer(terms.timeout)


def to_answer(timeout: float) -> TimeLimit:
    return TimeLimit(
        timeout,
        f"it gave no answer in {timeout:g} s. It may be stuck, or not flushing its output; if it "
        "is just slow, raise `bot_timeout`.",
    )


def to_start(terms: Terms) -> TimeLimit:
    seconds = max(terms.timeout, _START_SECONDS_UNDER_FORFEIT if terms.forfeits else START_SECONDS)
    return TimeLimit(
        seconds,
        f"it wasn't ready after {seconds:g} s. It may be stuck; if it is just slow to start, "
        "raise `bot_timeout` above that.",
        Cause.NOT_LOADED,
    )


class BotProcess:
    """Raises `OSError` if the command can't be started.

    A time limit is for an answer, or for each change in `progress()` on the way to one. One thread
    watches the process, and clears up after it, whether it exits, is late or is stopped.
    """

    def __init__(
        self,
        command: list[str],
        folder: str,
        terms: Terms,
        progress: Callable[[], object] = lambda: None,
    ) -> None:
        mark = f"SIMBATTLE_BOT_{secrets.token_hex(8).upper()}"
        # We keep its end of the pipe too, to say that it has ended: a process that it started may
        # hold the pipe open for ever.
        answers, self._its_output = os.pipe()
        self._answers = os.fdopen(answers, "rb")
        self.errors = StandardError(is_shown=not (terms.forfeits or terms.apart))
        try:
            self._process: Any = subprocess.Popen(
                command,
                stdin=PIPE,
                stdout=self._its_output,
                stderr=self.errors.its_end,
                cwd=folder,
                env=os.environ | _HASH_SEEDS | {mark: "1"},
                start_new_session=True,  # out of reach of Ctrl-C, so that it can end in order
            )
        except BaseException:
            os.close(self._its_output)
            self._answers.close()
            self.errors.close()
            raise
        self._tree = watchdog.ProcessTree(self._process.pid, mark)
        self._watchdog = subprocess.Popen(
            [sys.executable, "-P", watchdog.__file__, str(self._process.pid), mark],
            stdin=PIPE,
            stdout=self.errors.our_end,  # held open, so that the bot can write as it outlives us
            stderr=DEVNULL,
            start_new_session=True,
        )
        self._progress, self._untold = progress, b""
        self._questions, self._limit, self._grace = 0, NO_LIMIT, watchdog.GRACE_SECONDS
        self._until_it_reads: TimeLimit | None = None
        self._exceeded: TimeLimit | None = None
        self._compiling_until = 0.0
        self._stopping, self._ended = threading.Event(), threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def is_gone(self) -> bool:
        return self._ended.is_set()

    @property
    def was_asked(self) -> bool:
        return self._questions > 0

    def tell(self, line: bytes) -> None:
        """It is sent with the next question, or else as the bot is stopped."""
        self._untold += line

    def ask(self, line: bytes, limit: TimeLimit, until_it_reads: TimeLimit | None = None) -> bytes:
        """Send a line and return the answer, or raise `BotError`.

        With `until_it_reads`, that is the limit for as long as the line lies unread.
        """
        line, self._untold = self._untold + line, b""
        self._questions += 1
        self._limit, self._until_it_reads = limit, until_it_reads
        try:
            try:
                self._process.stdin.write(line)
                self._process.stdin.flush()
            except OSError:  # its last words, or its exit status, say more than a broken pipe
                pass
            while (answer := self._answers.readline(LONGEST_LINE)) == COMPILING:
                self._compiling_until = time.monotonic() + _COMPILING_LASTS
        except ValueError:  # another thread has stopped it
            answer = b""
        self._limit, self._until_it_reads = NO_LIMIT, None
        if (answer := answer.removesuffix(_ENDED)) and not self._exceeded:
            return answer
        self.stop()
        if self._exceeded:
            raise BotError(self._exceeded.complaint, kind=self._exceeded.kind)
        cause = f"it exited with status {self._process.returncode} without answering."
        raise BotError(cause, kind=Cause.EXITED)

    def stop(self, grace: float = watchdog.GRACE_SECONDS) -> None:
        """End its input, and wait until it has gone. Safe from any thread, while it is asked."""
        self._tree.note_children()
        self._grace = grace
        self._stopping.set()
        with suppress(OSError, ValueError), self._process.stdin as last_words:
            last_words.write(self._untold)
        self._ended.wait()
        self._answers.close()

    def _watch(self) -> None:
        try:
            self._exceeded = self._wait_for_its_end()
            self._tree.end(0 if self._exceeded else self._grace)
            self._process.wait()
            self._watchdog.communicate(watchdog.ALL_CLEAR)
        finally:
            self.errors.close()
            self._ended.set()
            with suppress(OSError):
                os.write(self._its_output, _ENDED)
            os.close(self._its_output)

    def _wait_for_its_end(self) -> TimeLimit | None:
        """Returns the limit that it exceeded, if that is why."""
        # Counting ticks leaves out any time for which the machine slept.
        before, idle_seconds, excused_seconds = None, 0.0, 0.0
        while not self._stopping.wait(_TICK_SECONDS) and self._process.poll() is None:
            if time.monotonic() < self._compiling_until and excused_seconds < START_SECONDS:
                excused_seconds += _TICK_SECONDS
                continue
            limit, starting = self._limit, self._until_it_reads
            if starting and self._may_not_have_read():
                limit = starting
            now = limit, self._questions, self._progress()
            idle_seconds = idle_seconds + _TICK_SECONDS if now == before else 0
            before = now
            if idle_seconds >= limit.seconds:
                return limit
        return None

    def _may_not_have_read(self) -> bool:
        if sys.platform != "linux":  # only there can the writer see what is left in a pipe
            return True
        import fcntl
        import termios

        with suppress(OSError, ValueError):
            return any(fcntl.ioctl(self._process.stdin, termios.FIONREAD, bytes(4)))
        return False
