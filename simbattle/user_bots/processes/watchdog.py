"""Ends a bot's processes. Run as a script, it does so once simbattle has gone, however it went.

A bot that is stuck would never notice that by itself. This imports nothing of simbattle, so that
it starts at once.
"""

import os
import signal
import sys
import time
from collections.abc import Iterable
from contextlib import suppress

import psutil

GRACE_SECONDS = 5.0
"""For a bot to exit by itself, once its input ends."""
_HELPERS_SECONDS = 1.0  # and then for what it started, such as a program that writes its log
ALL_CLEAR = b"ended"
"""Tells the script that simbattle has ended the bot itself."""


class ProcessTree:
    """A bot, and all that it starts.

    Those that detach themselves are known by `mark`, an environment variable that they inherit.
    """

    def __init__(self, pid: int, mark: str) -> None:
        self._root, self._mark = psutil.Process(pid), mark
        self._born, self._known = self._root.create_time(), {self._root}

    def note_children(self) -> None:
        """Once the bot has exited, they are no longer its children."""
        with suppress(psutil.Error):
            self._known = self._known | set(self._root.children(recursive=True))

    def end(self, grace: float = GRACE_SECONDS) -> None:
        if grace:
            _wait_for([self._root], grace)
            _wait_for(self._members(), min(grace, _HELPERS_SECONDS))
        members = self._members()
        if hasattr(os, "killpg"):
            with suppress(OSError):
                os.killpg(self._root.pid, signal.SIGKILL)
        for member in members:
            with suppress(psutil.Error):
                member.kill()

    def _members(self) -> set[psutil.Process]:
        self.note_children()
        return self._known | set(filter(self._is_marked, psutil.process_iter()))

    def _is_marked(self, process: psutil.Process) -> bool:
        with suppress(psutil.Error, OSError):
            return process.create_time() >= self._born and self._mark in process.environ()
        return False


def _wait_for(processes: Iterable[psutil.Process], seconds: float) -> None:
    """psutil's own wait would take the exit status, or wait for a zombie that nobody collects."""
    deadline = time.monotonic() + seconds
    for process in processes:
        with suppress(psutil.Error):
            while process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                time.sleep(0.01)


if __name__ == "__main__":
    with suppress(psutil.Error):
        tree = ProcessTree(int(sys.argv[1]), sys.argv[2])
        if hasattr(os, "fork") and os.fork():  # so as to survive a worker that is killed whole
            os._exit(0)
        if sys.stdin.buffer.read() != ALL_CLEAR:  # only simbattle holds the other end of this pipe
            tree.note_children()
            tree.end()
