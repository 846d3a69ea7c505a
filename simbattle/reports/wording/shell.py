"""Words as the user's shell needs them."""

import os
import shlex
import subprocess


def command_line(words: list[str]) -> str:
    if os.name == "nt":
        return subprocess.list2cmdline(words)
    return " ".join(shlex.quote(word) if word else '""' for word in words)
