"""Getting hold of a Python bot, in the process that is to run it, and saying how it failed."""

import concurrent
import contextlib
import importlib
import importlib.machinery
import importlib.util
import inspect
import linecache
import pickle
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy.random  # noqa: F401  # now, before the bot's folder can shadow what it imports

from simbattle.errors import BotError, InputError, unknown_name
from simbattle.game.outcomes import Cause
from simbattle.user_bots.decorators import is_class

_NOT_THE_BOTS = (
    str(Path(__file__).parents[1]),
    "<frozen",
    contextlib.__file__,
    *concurrent.__path__,
)
_LONGEST_CAUSE = 1000


class Loaded(NamedTuple):
    bot: Any
    place: Any = None
    """What its module calls `place`."""


@dataclass(frozen=True)
class InFile:
    file: str
    name: str
    source: bytes | None = field(default=None, repr=False)
    """Carried along, for a worker that may not have the file."""

    def load(self) -> Loaded:
        # Compiled from the source each time: cached bytecode can miss an edit made within a second.
        path = Path(self.file).resolve()
        source = path.read_bytes() if self.source is None else self.source
        module = importlib.util.module_from_spec(importlib.machinery.ModuleSpec("users_bot", None))
        module.__file__, sys.modules[module.__name__] = str(path), module
        sys.path.insert(0, str(path.parent))
        sys.argv = [str(path)]
        code = compile(source, path, "exec")
        lines = importlib.util.decode_source(source).splitlines(keepends=True)
        linecache.cache[str(path)] = len(source), None, lines, str(path)
        exec(code, vars(module))
        return _named(module, self.name)


@dataclass(frozen=True)
class InModule:
    module: str
    name: str

    def load(self) -> Loaded:
        sys.path.insert(0, str(Path.cwd()))
        return _named(importlib.import_module(self.module), self.name)


@dataclass(frozen=True)
class Pickled:
    data: bytes = field(repr=False)

    def load(self) -> Loaded:
        return Loaded(pickle.loads(self.data))


Source = InFile | InModule | Pickled


def _named(module: Any, name: str) -> Loaded:
    if callable(bot := getattr(module, name, None)):
        return Loaded(bot, getattr(module, "place", None))
    own = [
        key
        for key, value in vars(module).items()
        if callable(value) and getattr(value, "__module__", None) == module.__name__
    ]
    if not own:
        raise InputError("it defines no function.")
    raise unknown_name("function or class", name, own)


def check_options(bot: Any, names: Iterable[str]) -> None:
    """A class takes its options when it is made, and a function after `view` and `rng`."""
    for name in names:
        parameters = list(inspect.signature(bot).parameters.values())
        if any(each.kind is each.VAR_KEYWORD for each in parameters):
            return
        taken = [each.name for each in parameters[0 if is_class(bot) else 2 :]]
        if not taken:
            raise InputError(f"it takes no options, so no {name}. Add that parameter to it.")
        if name not in taken:
            raise unknown_name("option", name, taken)


@contextmanager
def failures_caught() -> Iterator[None]:
    """Whatever a bot's code raises within this comes out as a `BotError`."""
    try:
        yield
    except (KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:
        failure = failure_from(error)
        raise failure from failure.__cause__


def failure_from(error: BaseException) -> BotError:
    # Saved games hold the text as UTF-8, which has no lone surrogates.
    cause = _describe(error)[:_LONGEST_CAUSE].encode(errors="backslashreplace").decode()
    if isinstance(error, BotError):
        failure = BotError(cause, kind=error.kind)
        failure.__cause__ = error.__cause__
    else:
        kind = Cause.EXITED if isinstance(error, SystemExit) else Cause.RAISED
        failure = BotError(cause, kind=kind)
        failure.__cause__ = error
    return failure


def _describe(error: BaseException) -> str:
    """What the bot did, where that arose, and the line of its own file that led there."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [f for f in frames if not f.filename.startswith(_NOT_THE_BOTS)]
    own = [frame for frame in theirs if frame.filename == theirs[0].filename]
    places = dict.fromkeys(
        f"line {f.lineno} of {Path(f.filename).name}" for f in (*theirs[-1:], *own[-1:])
    )
    place = f" at {', from '.join(places)}" if places else ""
    if isinstance(error, BotError):
        return f"{place.strip()}, {error.cause}" if place else error.cause
    if isinstance(error, SystemExit):
        return f"it exited{place}."
    if isinstance(error, InputError) and not theirs:
        return str(error)
    raised, message = f"it raised {type(error).__name__}{place}", " ".join(str(error).split())
    return f"{raised}: {message}" if message else f"{raised}."
