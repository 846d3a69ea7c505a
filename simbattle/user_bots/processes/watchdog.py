"""Ends a bot's processes. Run as a script, it does so once simbattle has gone, however it went.

A bot that is stuck would never notice that by itself. This imports nothing of simbattle, so that
it starts at once.
"""

import os
import signal
import sys
from contextlib import suppress

import psutil


def kill_family(head: psutil.Process) -> None:
    family = [head]
    with suppress(psutil.Error):
        family += head.children(recursive=True)
    if hasattr(os, "killpg"):  # which also reaches those whose parent has died
        with suppress(OSError):
            os.killpg(head.pid, signal.SIGKILL)
    for member in family:
        with suppress(psutil.Error):
            member.kill()


if __name__ == "__main__":
    with suppress(psutil.Error):
        bot = psutil.Process(int(sys.argv[1]))
        sys.stdin.read()  # only simbattle holds the other end of this pipe
        kill_family(bot)
