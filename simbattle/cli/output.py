"""Printing: results to standard output, and messages to standard error."""

import json
import logging
import re
import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from simbattle.api.hints import as_flag
from simbattle.cli.options import FLAGS, OUTPUT, option
from simbattle.errors import PARAMETER

if TYPE_CHECKING:
    from simbattle.api.result import Result

_log = logging.getLogger("simbattle")


@dataclass(frozen=True)
class Output:
    json: Annotated[bool, option(OUTPUT, "--json", None, "Print one JSON object.")] = False
    quiet: Annotated[
        bool, option(OUTPUT, "--quiet", None, "No progress or messages; only results.")
    ] = False

    def __post_init__(self) -> None:
        _log.setLevel(logging.ERROR if self.quiet else logging.INFO)

    @property
    def progress(self) -> dict[str, bool]:
        return {"progress": not self.quiet}

    def show(self, result: "Result", table_format: str = "text") -> None:
        self.print(result.to_dict() if self.json else result.text(table_format))

    def print(self, content: object) -> None:
        is_text = isinstance(content, str)
        text = (
            printable(str(content)) if is_text else json.dumps(content, indent=2, allow_nan=False)
        )
        print(text.rstrip("\n"), flush=True)

    def say(self, message: str) -> None:
        _log.info("%s", message)


def printable(text: str) -> str:
    """Without the characters that would steer a terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", "?", text)


def for_the_terminal(message: str) -> str:
    """The library names parameters; here they are flags."""

    def flag(found: re.Match[str]) -> str:
        name, value = found[1].replace("_", "-"), found[2]
        if f"--{name}" not in FLAGS:  # it is a user's own text
            return found[0]
        if value in (None, "True"):
            return f"--{name}"
        return f"--no-{name}" if value == "False" else as_flag(f"--{name}", value)

    return printable(PARAMETER.sub(flag, message))


class Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from tqdm import tqdm

        tqdm.write(for_the_terminal(record.getMessage()), file=sys.stderr)  # above any progress bar
