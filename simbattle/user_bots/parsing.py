"""Reading any strategy: a user's own bot in one of its forms, or else a built-in one."""

import os
import re
import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from simbattle.bots.interface import BOT_TIMEOUT, Bot, Strategy, Terms
from simbattle.bots.registry import BOTS, LEVELS
from simbattle.bots.strategy import built_in_strategy
from simbattle.errors import InputError
from simbattle.user_bots.forms.program import PREFIX, Program
from simbattle.user_bots.forms.python import LiveBot, NamedBot
from simbattle.user_bots.forms.settings import parse_settings

_OPTIONS = r"(?::(?P<options>.*))?"
_IN_FILE = re.compile(rf"(?P<place>.+?\.py)(?::(?P<name>[^:/\\]*){_OPTIONS})?", re.I | re.DOTALL)
_IN_MODULE = re.compile(rf"(?P<place>\w+(\.\w+)*):(?P<name>\w+){_OPTIONS}", re.DOTALL)


def parse_strategy(
    given: object, preset: str, folder: str = ".", timeout: float = BOT_TIMEOUT, **terms: Any
) -> Strategy:
    """The preset decides what a level means. A user's paths are relative to `folder`.

    `terms` are the other fields of `Terms`, such as `on_failure`. A built-in bot needs none.
    """
    if isinstance(given, Strategy):
        return given
    if callable(given):
        live = LiveBot.of(given, Terms(timeout, **terms))
        return Strategy(live.spec, live)
    if not isinstance(given, str):
        raise InputError(
            "a strategy is a function, a class, or text such as 'hard' or 'bot.py:NAME', "
            f"not {given!r}."
        )
    if bot := _named(given.strip(), folder, Terms(timeout, **terms)):
        return Strategy(bot.spec, bot)
    return built_in_strategy(given, preset)


def _named(text: str, folder: str, terms: Terms) -> Bot | None:
    """None if the text may name a built-in bot."""
    if text.lower().startswith(PREFIX):
        return Program(text[len(PREFIX) :].strip(), folder, terms)
    found = _IN_MODULE.fullmatch(text)
    if not (found and _is_module(found["place"], folder)):
        found = _IN_FILE.fullmatch(text)
    if found:
        if not (name := (found["name"] or "").strip()):
            raise InputError(
                f"add the name of your function or class, as in {found['place']}:shoot."
            )
        settings = parse_settings(found["options"] or "")
        return NamedBot(found["place"], name, settings, folder, terms)
    if text.lower().endswith(".parquet"):
        raise InputError(
            f"{text} is saved games, not a strategy. Give it to compare, plot or replay."
        )
    if text.lower() not in (*BOTS, *LEVELS) and os.path.isfile(Path(folder, f"{text}.py")):  # noqa: PTH113
        raise InputError(f"name the file and its function or class, as in {text}.py:shoot.")
    if re.match(r"[^:=]*(/|\.[A-Za-z])", text):
        raise InputError(
            f"unknown strategy {text!r}. Name a Python file, as in bot.py:NAME, or a module that "
            'can be imported. To run a program, give its command: "exec:node bot.js".'
        )
    return None


def _is_module(place: str, folder: str) -> bool:
    package = place.partition(".")[0]
    if place.lower() in (*BOTS, *LEVELS) or place.lower().endswith(".py"):
        return False
    PathFinder.invalidate_caches()  # it may have been written since Python last looked
    return bool(
        package in sys.modules or PathFinder.find_spec(package, [folder]) or find_spec(package)
    )
