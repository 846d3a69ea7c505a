"""Reading a built-in strategy as users write it: a level, or a bot with options."""

from collections.abc import Iterable

from simbattle.bots.built_in import BuiltIn
from simbattle.bots.interface import Strategy
from simbattle.bots.options import spelt, split_options
from simbattle.bots.registry import BOTS, LEVELS, levels_of
from simbattle.errors import known_name


def built_in_strategy(text: str, preset: str) -> Strategy:
    """Labelled with the level or name, and the options, that were typed."""
    name, _, settings = text.lower().partition(":")
    bot, typed = parse_built_in(text, preset), split_options(settings)
    shown = {option: value for option, value in bot.options.items() if option in typed}
    return Strategy(spelt(name.strip(), shown), bot)


def parse_built_in(text: str, preset: str) -> BuiltIn:
    name, _, settings = text.partition(":")
    name = known_name("strategy", name, [*LEVELS, *BOTS])
    name, _, level_settings = levels_of(preset).get(name, name).partition(":")
    bot = BuiltIn(name)
    for option, value in (split_options(level_settings) | split_options(settings.lower())).items():
        bot = bot.with_option(option, value)
    return bot


def told_apart(labels: Iterable[str]) -> list[str]:
    """With a number after any label that has come before."""
    distinct: dict[str, None] = {}
    for label in labels:
        numbered, copy = label, 1
        while numbered in distinct:
            copy += 1
            numbered = f"{label} ({copy})"
        distinct[numbered] = None
    return list(distinct)
