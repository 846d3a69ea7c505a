"""The fleets that an entrant hides. Every opponent meets the same ones.

They are always listed, and drawn from seeds that no firing bot's own seed leads back to.
"""

from dataclasses import dataclass
from functools import partial

from simbattle.bots.interface import Bot
from simbattle.game.numbering import positions_for
from simbattle.game.outcomes import Failure
from simbattle.game.rules import Rules, make_rules
from simbattle.runs.execution.executors import interruptibly
from simbattle.runs.execution.workers import Workers
from simbattle.runs.setup import Fleets, Setup
from simbattle.runs.storage.tournament_file import Placed
from simbattle.user_bots.seeds import derived_seed


@dataclass(frozen=True)
class Entrant:
    name: str
    bot: Bot
    hides: str | Fleets | None = None
    """A placement or listed fleets, where the organiser has chosen for it."""


def chosen_fleets(entrant: Entrant, rules: Rules, seed: int, games: int) -> Fleets:
    """Those that the organiser or the rules choose. Entrants with the same choice share them."""
    if isinstance(entrant.hides, Fleets):
        return _shuffled(entrant.hides, derived_seed(seed, "shuffles"), games)
    rules = make_rules(rules, placement=entrant.hides)
    drawn = Setup(rules, entrant.bot, derived_seed(seed, "draws", rules.placement))
    interruptibly(drawn.check_fleets)
    return Fleets.of(drawn.fleets_of(0, games), rules.placement)


def _shuffled(listed: Fleets, seed: int, games: int) -> Fleets:
    """Each once in every pass. In a fixed order, two short lists would always meet in one way."""
    order: list[int] = []
    while len(order) < games:
        order += sorted(range(listed.count), key=partial(derived_seed, seed, len(order)))
    return Fleets.of(listed.numbers[order[:games]], listed.path)


def own_fleets(entrant: Entrant, rules: Rules, seed: int, games: int, workers: Workers) -> Placed:
    """Where it fails, its opponent still fires, at a stand-in, since both failing is a draw.

    The stand-ins are its own. An opponent that met them again elsewhere could remember them.
    """
    stand_ins = Setup(rules, entrant.bot, derived_seed(seed, "stand-ins", entrant.name))
    seed, record = derived_seed(seed, "hides", entrant.name), workers.record_of(entrant.bot)
    answers = entrant.bot.fleets(rules, seed, range(games), record) or []
    failures = tuple(each for each in answers if isinstance(each, Failure))
    if len(failures) == len(answers):
        return Placed(None, failures)
    numbers = stand_ins.fleets_of(0, games)
    for game, answer in enumerate(answers):
        if not isinstance(answer, Failure):
            numbers[game] = positions_for(rules).fleet(answer)
    return Placed(Fleets.of(numbers, entrant.name), failures)
