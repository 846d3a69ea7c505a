"""A tournament's entrants: from strategies and folders, with their names and what they hide."""

import math
import os
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from simbattle.analysis.tournament.fleets import Entrant
from simbattle.api.arguments import Options, coordinates_from, terms_from
from simbattle.bots.interface import Strategy, Terms
from simbattle.bots.registry import BOTS, LEVELS
from simbattle.bots.strategy import told_apart
from simbattle.errors import InputError, counted, real_number, some_text, unknown_name
from simbattle.game.rules import PLACEMENTS, Rules, make_rules
from simbattle.reports.tables import plain_text
from simbattle.runs.setup import Fleets
from simbattle.user_bots.folders import bot_at, bots_in, is_one_bot
from simbattle.user_bots.parsing import parse_strategy


def entrants_from(given: object, options: Options, rules: Rules) -> tuple[list[Entrant], list[str]]:
    """And the files in their folders that are no entrants."""
    seconds = options["game_seconds"]
    seconds = None if seconds is None else real_number("`game_seconds`", seconds, 1e-9, math.inf)
    terms = Terms(**terms_from(options), game_seconds=seconds, apart=True)
    strategies, left_out = list[Strategy](), list[str]()
    for name, entry in _entries(given):
        found, others = _strategies(entry, rules, terms)
        if name is not None and len(found) != 1:
            raise InputError(f"{name} names {counted(len(found), 'bot')}. Give a name to each.")
        strategies += found if name is None else [Strategy(name, found[0].bot)]
        left_out += map(str, others)
    if len(strategies) < 2:
        raise InputError(
            "a tournament needs two or more entrants. Give a folder of bots, or add a built-in "
            "one such as hard."
        )
    for each in strategies:
        _check_it_can_leave(each)
    names = _names(strategies)
    hides = {
        name: _hidden(name, choice, options, rules)
        for name, choice in _choices(options["hides"], names)
    }
    pairs = zip(names, strategies, strict=True)
    return [Entrant(name, each.bot, hides.get(name)) for name, each in pairs], left_out


def _entries(given: object) -> list[tuple[str | None, object]]:
    if isinstance(given, Mapping):
        return [(some_text("an entrant's name", name), each) for name, each in given.items()]
    return [(None, each) for each in (given if isinstance(given, list | tuple) else [given])]


def _strategies(entry: object, rules: Rules, terms: Terms) -> tuple[list[Strategy], list[Path]]:
    """A level or a bot's name means that bot, whatever files there are."""
    is_text = isinstance(entry, str) and entry.lower() not in (*BOTS, *LEVELS, "")
    if not (is_text or isinstance(entry, os.PathLike)) or not os.path.exists(str(entry)):  # noqa: PTH110
        if isinstance(entry, os.PathLike) or (is_text and str(entry).endswith(("/", ".py"))):
            raise InputError(f"there is no file or folder {entry}.")
        return [parse_strategy(entry, rules.preset, ".", **vars(terms))], []
    path = Path(str(entry))
    if path.is_dir() and not is_one_bot(path, terms):
        found, others = bots_in(path, terms)
    else:
        found, others = list(filter(None, [bot_at(path, terms)])), []
    if not found:
        raise InputError(
            f"found no entrant in {path}. An entrant is a .py file with shoot or Bot, an "
            "executable file, or a folder with such a bot.py or an executable run."
        )
    return found, others


def _check_it_can_leave(strategy: Strategy) -> None:
    if not strategy.bot.traits.live:
        return
    try:
        strategy.bot.portable()
    except InputError as error:
        raise InputError(
            f"{strategy.label} can't be pickled, and an entrant plays in a process of its own, "
            "away from the fleets. Put it in a file, and enter that."
        ) from error


def _names(strategies: list[Strategy]) -> list[str]:
    """Different bots of one name go by their specs, so that no name depends on their order."""
    distinct = {(each.label, each.bot.spec) for each in strategies}
    uses = Counter(label for label, _ in distinct)
    names = (each.label if uses[each.label] == 1 else each.bot.spec for each in strategies)
    return told_apart(plain_text(name).strip() or "unnamed" for name in names)


def _choices(hides: object, names: list[str]) -> list[tuple[str, object]]:
    if isinstance(hides, Mapping):
        choices = list(hides.items())
    else:
        texts = hides if isinstance(hides, list | tuple) else [] if hides is None else [hides]
        choices = [_parted(some_text("`hides`", text), names) for text in texts]
    for name, times in Counter(name for name, _ in choices).items():
        if name not in names:
            raise unknown_name("entrant", str(name), names)
        if times > 1:
            raise InputError(f"`hides` names {name} more than once. Keep one.")
    return choices


def _parted(text: str, names: list[str]) -> tuple[str, str]:
    """A name and a file's path may both hold an equals sign."""
    if "=" not in text:
        raise InputError(f"`hides` is NAME=PLACEMENT or NAME=FILE, as in hard=edges, not {text!r}.")
    fitting = [name for name in names if text.startswith(f"{name}=")]
    name = max(fitting, key=len, default=text.rpartition("=")[0])
    return name, text[len(name) + 1 :]


def _hidden(name: str, choice: object, options: Options, rules: Rules) -> str | Fleets:
    if isinstance(choice, str):
        if choice.lower() in PLACEMENTS:
            return choice.lower()
        if choice != "-" and not os.path.exists(os.path.expanduser(choice)):  # noqa: PTH110, PTH111
            raise InputError(
                f"{name} can't hide by {choice!r}, which is no file and no placement "
                f"({', '.join(PLACEMENTS)})."
            )
    as_preset = make_rules(rules, placement=Rules(rules.preset).placement)  # which is the others'
    return Fleets.read(choice, as_preset, coordinates_from(options))
