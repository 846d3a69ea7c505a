"""Saying which bot a level is, and what a bot leaves unused of what it is told."""

from collections.abc import Iterable

from simbattle.bots.registry import is_level
from simbattle.errors import listed
from simbattle.runs.setup import Run


def bots_behind(runs: Iterable[Run]) -> str:
    """`Here normal is hunt and hard is density.`, or nothing if no level is among them."""
    by_preset: dict[str, dict[str, str]] = {}
    for run in runs:
        if is_level(run.label):
            by_preset.setdefault(run.rules.preset, {})[run.label] = run.setup.bot.spec
    meanings: dict[str, list[str]] = {}
    for preset, bots in by_preset.items():
        meaning = listed(f"{level} is {bot}" for level, bot in bots.items())
        meanings.setdefault(meaning, []).append(preset)
    if len(meanings) == 1:
        return f"Here {next(iter(meanings))}."
    return " ".join(f"Under {listed(presets)}, {text}." for text, presets in meanings.items())


def about_bots(runs: Iterable[Run]) -> str:
    """The bots behind any levels, and then what any of the bots ignores."""
    every = list(runs)
    ignoring: dict[str, dict[str, None]] = {}
    for run in every:
        bot = run.setup.bot
        if not bot.traits.at_random:  # of which it goes without saying
            for told in bot.traits.ignores(run.rules):
                ignoring.setdefault(told, {})[bot.spec] = None
    sentences = [
        f"{listed(bots)} {'ignores' if len(bots) == 1 else 'ignore'} {told}."
        for told, bots in ignoring.items()
    ]
    return " ".join(filter(None, [bots_behind(every), *sentences]))
