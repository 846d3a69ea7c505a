"""A user's bot as a child process: asking it, timing it, and leaving nothing of it behind."""

import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from subprocess import DEVNULL, PIPE
from typing import Any

import psutil

from simbattle.errors import BotError
from simbattle.user_bots.processes import watchdog

LONGEST_LINE = 1 << 14
_GRACE_SECONDS = 0.3  # to exit by itself, once its input ends
_TICK_SECONDS = 0.05


class BotProcess:
    """Raises `OSError` if the command can't be started.

    `timeout` is for an answer, or for each change in `progress()` on the way to one.
    """

    def __init__(
        self,
        command: list[str],
        folder: str,
        timeout: float,
        progress: Callable[[], object] = lambda: None,
    ) -> None:
        # In sessions of their own, so that whatever the bot starts can be stopped with it.
        self._process: Any = subprocess.Popen(
            command, stdin=PIPE, stdout=PIPE, cwd=folder, start_new_session=True
        )
        self._head = psutil.Process(self._process.pid)
        self._watchdog: Any = subprocess.Popen(
            [sys.executable, "-P", watchdog.__file__, str(self._process.pid)],
            stdin=PIPE,
            stdout=DEVNULL,
            stderr=DEVNULL,
            start_new_session=True,
        )
        self._timeout, self._progress, self._untold = timeout, progress, b""
        self._questions, self._is_timed, self._timed_out = 0, False, False
        self._killed, self._killing = threading.Event(), threading.Lock()
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def is_gone(self) -> bool:
        return self._killed.is_set()

    def tell(self, line: bytes) -> None:
        """It is sent with the next question, or else as the bot is stopped."""
        self._untold += line

    def ask(self, line: bytes, timed: bool = True) -> bytes:
        """Send a line and return the answer, or raise `BotError`."""
        process, answer = self._process, b""
        self._questions += 1
        self._is_timed, line, self._untold = timed, self._untold + line, b""
        try:
            try:
                process.stdin.write(line)
                process.stdin.flush()
            except OSError:  # its last words, or its exit status, say more than a broken pipe
                pass
            answer = process.stdout.readline(LONGEST_LINE)
        except ValueError:  # another thread has stopped it
            pass
        self._is_timed = False
        if self._timed_out:
            raise BotError(
                f"it gave no answer in {self._timeout:g} s. It may be stuck, or not flushing "
                "its output; if it is just slow, raise `bot_timeout`."
            )
        if not answer:
            self.stop()
            raise BotError(f"it exited with status {process.returncode} without answering.")
        return answer

    def stop(self) -> None:
        """Safe from any thread, and while the bot is being asked."""
        grace = threading.Timer(_GRACE_SECONDS, self._kill)  # also ends a write that is blocked
        grace.start()
        with suppress(OSError, ValueError), self._process.stdin as last_words:
            last_words.write(self._untold)
        self._process.wait()
        grace.cancel()
        self._kill()
        self._process.stdout.close()

    def _kill(self) -> None:
        with self._killing:
            if not self._killed.is_set():
                self._killed.set()
                watchdog.kill_family(self._head)
                self._watchdog.kill()
                self._watchdog.communicate()
                self._process.wait()

    def _watch(self) -> None:
        # Counting ticks leaves out any time for which the machine slept.
        before, idle_seconds = None, 0.0
        while not self._killed.wait(_TICK_SECONDS):
            now = self._questions, self._progress()
            idle_seconds = idle_seconds + _TICK_SECONDS if self._is_timed and now == before else 0
            before = now
            if idle_seconds >= self._timeout:
                self._timed_out = True
                self._kill()
