"""Printing: results to standard output, and messages to standard error."""

import json
import logging
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, NoReturn, TypeVar, cast

import typer

from simbattle.api.hints import as_flag
from simbattle.api.names import TABLE_FORMATS, table_format
from simbattle.api.options.declaration import OUTPUT, Option, choices
from simbattle.cli.flags import FLAGS
from simbattle.errors import PARAMETER

if TYPE_CHECKING:
    from simbattle.api.experiments import ReportResult
    from simbattle.api.result import PicturedResult, Result
    from simbattle.api.tournaments import TournamentResult

Options = TypeVar("Options", bound=Mapping[str, Any])
_log = logging.getLogger("simbattle")


@dataclass
class Printer:
    json: Annotated[bool, Option(OUTPUT, "", "Print one JSON object.", False)]
    quiet: Annotated[
        bool, Option(OUTPUT, "", "Print only results, with no progress or messages.", False)
    ]

    def __post_init__(self) -> None:
        _log.setLevel(logging.ERROR if self.quiet else logging.INFO)

    def saving(self, options: Options) -> Options:
        """Unlike a function, a command that plays games saves them, and shows its progress."""
        return cast(Options, {**options, "out": options["out"] or True, "progress": not self.quiet})

    def show(self, result: "Result") -> None:
        self.print(result.to_dict() if self.json else result.text())

    def print(self, content: object) -> None:
        is_text = isinstance(content, str)
        text = (
            printable(str(content)) if is_text else json.dumps(content, indent=2, allow_nan=False)
        )
        print(text.rstrip("\n"), flush=True)

    def say(self, message: str) -> None:
        _log.info("%s", message)

    def say_companions(self, result: "PicturedResult") -> None:
        """The files that were written beside a chart."""
        for what, path in (("In the dark theme", result.dark_path), ("Its data", result.data_path)):
            if path:
                self.say(f"{what}: {path}")


@dataclass
class TablePrinter(Printer):
    format: Annotated[
        str, Option(OUTPUT, "KIND", choices("How tables are printed", TABLE_FORMATS), "text")
    ]

    def __post_init__(self) -> None:
        super().__post_init__()
        self.format = table_format(self.format)

    def show(self, result: "Result") -> None:
        self.print(result.to_dict() if self.json else result.text(self.format))

    def show_report(self, result: "ReportResult | TournamentResult") -> None:
        self.show(result)
        self.say(f"Report: {result.report}, with its tables, charts and games beside it")

    def finish_report(self, result: "ReportResult") -> NoReturn:
        self.show_report(result)
        raise typer.Exit(0 if result.ok else 1)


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


class MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from tqdm import tqdm

        tqdm.write(for_the_terminal(record.getMessage()), file=sys.stderr)  # above any progress bar
