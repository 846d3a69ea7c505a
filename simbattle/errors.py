"""The failures that reach a user as one message instead of a traceback.

A message names a parameter in backticks, as Python writes it: `out`, `force=True`,
`rules="classic"`. The commands show those as flags.
"""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from numbers import Real
from typing import Any

PARAMETER = re.compile(r"`([a-z_]+)(?:=([^`]+))?`")


class SimbattleError(Exception):
    """A failure whose message names the cause and the fix."""

    exit_status = 1


class InputError(SimbattleError, ValueError):
    """An option, a name or a file can't be used as given."""

    exit_status = 2


class ClosedCellError(InputError):
    """A shot at a closed cell. Its arguments are why it is closed, and what would allow it."""

    def __str__(self) -> str:
        return " ".join(self.args)


class LoadError(InputError):
    """A user's bot is there, but can't be loaded or started."""

    last_lines = ""


class RunError(SimbattleError):
    """Good input, but the work could not be finished."""


class BotError(RunError):
    """A user's bot broke the rules or stopped answering.

    `cause` says how in words, and `kind` in one, such as `timeout`. `last_lines` is the end of
    what it wrote to standard error.
    """

    def __init__(
        self, cause: str, game: int = 0, shot: int = 0, kind: str = "raised", last_lines: str = ""
    ) -> None:
        super().__init__(cause, game, shot)
        self.cause, self.game, self.shot = cause, game, shot
        self.kind, self.last_lines = kind, last_lines
        self.setup: Any = None  # set where it is known, so that the game can be replayed
        self.ended: list[Any] = []  # a worker's games from before it, on their way to be saved

    def __str__(self) -> str:
        if not self.shot:
            return f"the bot failed to place its fleet for game {self.game}: {self.cause}"
        return f"the bot failed in game {self.game}, shot {self.shot}: {self.cause}"


@contextmanager
def located(place: str) -> Iterator[None]:
    """Say where in a file a fault is. What is named there is a key, and no parameter."""
    try:
        yield
    except InputError as error:
        raise InputError(
            f"{place}: {PARAMETER.sub(lambda name: name[0][1:-1], str(error))}"
        ) from None


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that isn't among `known`, suggesting one that is a slip away."""
    names = list(known)
    as_long = [each for each in names if abs(len(each) - len(name)) <= 1 + len(name) // 8]
    nearest = get_close_matches(name.lower(), as_long, n=1, cutoff=0.75)
    suggestion = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return InputError(f"unknown {kind} {name!r}.{suggestion} Choose from: {', '.join(names)}.")


def known_name(kind: str, name: object, known: Iterable[str]) -> str:
    """`name` as it is spelt among `known`, whatever its case."""
    names = list(known)
    spelling = str(name).strip().lower()
    if spelling not in names:
        raise unknown_name(kind, str(name), names)
    return spelling


def whole_number(name: str, value: object, lowest: int, highest: int) -> int:
    """`value` as an int, if it is a whole number within the limits."""
    number = None if isinstance(value, bool) else getattr(value, "__index__", lambda: None)()
    if number is None or not lowest <= number <= highest:
        raise InputError(
            f"{name} must be a whole number from {lowest:,} to {highest:,}, not {value!r}."
        )
    return int(number)


def real_number(name: str, value: Any, lowest: float, highest: float) -> float:
    """`value` as a float, if it is a number within the limits."""
    number: Any = value if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    if not lowest <= number <= highest:
        raise InputError(f"{name} must be a number from {lowest:g} to {highest:,g}, not {value!r}.")
    return float(value)


def some_text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"{name} must be text, not {value!r}.")
    return value


def switch(name: str, value: object) -> bool:
    """`value` as a bool, if it is Python's or NumPy's."""
    if type(value).__name__ != "bool":
        raise InputError(f"{name} must be true or false, not {value!r}.")
    return bool(value)


def counted(number: int, noun: str) -> str:
    """`1 game` or `2,000 games`."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(names: Iterable[str], word: str = "and") -> str:
    """`a, b and c`."""
    *others, last = names
    return f"{', '.join(others)} {word} {last}" if others else last
