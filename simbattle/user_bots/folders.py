"""Finding the bots in a folder, without running any of them."""

import os
import shlex
import symtable
import warnings
from dataclasses import replace
from importlib.util import decode_source
from pathlib import Path

from simbattle.bots.interface import Strategy, Terms
from simbattle.errors import InputError
from simbattle.user_bots.forms.program import Program
from simbattle.user_bots.forms.python import NamedBot

_PYTHON_BOT, _PROGRAM = "bot.py", "run"
_FUNCTION, _CLASS = "shoot", "Bot"


def bots_in(folder: Path, terms: Terms) -> tuple[list[Strategy], list[Path]]:
    """In the order of their names; and what else is there, apart from hidden files."""
    try:
        paths = sorted(each for each in folder.iterdir() if not each.name.startswith((".", "__")))
    except OSError as error:
        raise InputError(f"can't read the folder {folder}: {error.strerror}.") from None
    found = {path: bot_at(path, terms) for path in paths}
    return list(filter(None, found.values())), [path for path in paths if not found[path]]


def bot_at(path: Path, terms: Terms) -> Strategy | None:
    """The bot that a file or a folder is, under its name."""
    if not os.path.isdir(path):  # noqa: PTH112  # Path's may raise
        bot = _python_bot(path, terms) or _program(path, terms)
        return Strategy(path.stem, bot) if bot else None
    terms = replace(terms, start_in=os.path.relpath(path))
    bot = _python_bot(path / _PYTHON_BOT, terms) or _program(path / _PROGRAM, terms)
    if not bot and _is_file(path / _PYTHON_BOT):  # it was meant as one, so its failure is shown
        bot = NamedBot(os.path.relpath(path / _PYTHON_BOT), _FUNCTION, terms=terms)
    name = Path(os.path.abspath(path)).name  # noqa: PTH100  # a link keeps its own name
    return Strategy(name, bot) if bot else None


def is_one_bot(folder: Path, terms: Terms) -> bool:
    """Whether a folder that was named is a bot's own, rather than one that holds several."""
    if _program(folder / _PROGRAM, terms):
        return True
    return [each.label for each in bots_in(folder, terms)[0]] == [Path(_PYTHON_BOT).stem]


def _python_bot(path: Path, terms: Terms) -> NamedBot | None:
    name = _bot_named_in(path) if path.suffix.lower() == ".py" and _is_file(path) else None
    return NamedBot(os.path.relpath(path), name, terms=terms) if name else None


def _bot_named_in(path: Path) -> str | None:
    """A file that can't be parsed counts as a bot, which then fails to load."""
    try:
        source = decode_source(path.read_bytes())
        with warnings.catch_warnings(action="ignore"):
            symbols = symtable.symtable(source, path.name, "exec").get_symbols()
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return _FUNCTION
    defined = {each.get_name() for each in symbols if each.is_local()}
    return next((name for name in (_FUNCTION, _CLASS) if name in defined), None)


def _program(path: Path, terms: Terms) -> Program | None:
    if not (_is_file(path) and os.access(path, os.X_OK)):
        return None
    relative = os.path.relpath(path)
    return Program(shlex.quote(relative if os.sep in relative else f"./{relative}"), terms=terms)


def _is_file(path: Path) -> bool:
    return os.path.isfile(path) and os.access(path, os.R_OK)  # noqa: PTH113  # Path's may raise
