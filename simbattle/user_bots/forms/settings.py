"""The options of a user's bot. They are kept as text, and read only as the bot gets them."""

import re
from typing import Any

from simbattle.bots.options import split_options
from simbattle.errors import InputError

Settings = tuple[tuple[str, str], ...]


def parse_settings(text: str) -> Settings:
    settings: Settings = ()
    for name, value in split_options(text).items():
        settings = with_setting(settings, name, value)
    return settings


def with_setting(settings: Settings, name: str, value: object) -> Settings:
    if not name.isidentifier():
        raise InputError(f"{name!r} can't be an option. Write options as in depth=3,greedy=true.")
    if "," in (text := value_text(value)):
        raise InputError(f"{name} is a number, true, false or text with no comma, not {text}.")
    return tuple((dict(settings) | {name: text}).items())


def value_text(value: object) -> str:
    text = str(value).strip()
    return text.lower() if text.lower() in ("true", "false") else text


def with_settings(name: str, settings: Settings) -> str:
    return f"{name}:{','.join(map('='.join, settings))}" if settings else name


def keywords(settings: Settings) -> dict[str, Any]:
    return {name: _value(text) for name, text in settings}


def _value(text: str) -> Any:
    if re.fullmatch(r"[-+]?[0-9]{1,100}", text):
        return int(text)
    if re.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?", text):
        return float(text)
    return {"true": True, "false": False}.get(text, text)
