"""Finding the value of a bot's option at which it plays as well as is wanted."""

import logging
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from simbattle.analysis.comparison import overall_odds
from simbattle.analysis.summary import Summary
from simbattle.errors import InputError
from simbattle.runs.setup import MAX_SEED, Run
from simbattle.stats import Estimate

Play = Callable[[Run], Summary]

_SCAN_STEPS = 10
_ROUNDS = 3
_MORE_GAMES = 4
"""How many times as many games a search plays once the first has missed."""
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class OptionRange:
    """An option, and the values that it may take: from `low` to `high`, to so many decimals."""

    option: str
    low: float
    high: float
    decimals: int

    @property
    def steps(self) -> int:
        return round((self.high - self.low) * 10**self.decimals)

    def value(self, step: int) -> float:
        value = round(self.low + step / 10**self.decimals, self.decimals)
        return value if self.decimals else int(value)


@dataclass(frozen=True)
class Tuning:
    """`tuned` and `opponent` are on the seed after the search's, whose games it has not seen."""

    option_range: OptionRange
    target: float
    searched: Run
    """The games of the last search."""
    tried: dict[float, Estimate]
    failed: dict[float, int]
    """For each value that was tried, its games that weren't finished."""
    monotone: bool
    value: float
    tuned: Summary
    opponent: Summary | None

    @property
    def reached(self) -> Estimate:
        return _response(self.tuned, self.opponent)

    @property
    def ok(self) -> bool:
        """Whether fresh games agree that it meets the target."""
        return self.reached.holds(self.target)

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = {"option": self.option_range.option, "value": self.value}
        if self.opponent:
            win = {"against": self.opponent.label, "chance": self.reached.value}
            found["win"] = win | {"ci95": self.reached.ci95}
        goal = {"target": self.target, "ok": self.ok, "monotone": self.monotone}
        return self.tuned.to_dict() | goal | found


def _response(summary: Summary, opponent: Summary | None) -> Estimate:
    return overall_odds(summary, opponent) if opponent else summary.headline


def _with_value(run: Run, option_range: OptionRange, step: int) -> Run:
    bot = run.setup.bot.with_option(option_range.option, option_range.value(step))
    return Run(replace(run.setup, bot=bot), bot.spec, run.games)


def _later(run: Run, seeds: int, times_the_games: int = 1) -> Run:
    seed = (run.setup.seed + seeds) % (MAX_SEED + 1)
    return Run(replace(run.setup, seed=seed), run.label, run.games * times_the_games)


class _Responses:
    """The responses to some of a dial's steps, all on the same games."""

    def __init__(
        self, run: Run, option_range: OptionRange, target: float, opponent: Run | None, play: Play
    ) -> None:
        self.run, self._option_range, self._target, self._play = run, option_range, target, play
        self._rival = play(opponent) if opponent else None
        self.tried: dict[int, Estimate] = {}
        self.failed: dict[float, int] = {}

    def at(self, step: int) -> Estimate:
        if step not in self.tried:
            summary = self._play(_with_value(self.run, self._option_range, step))
            self.tried[step] = _response(summary, self._rival)
            self.failed[self._option_range.value(step)] = summary.histogram.failed
        return self.tried[step]

    def _lies_between(self, low: int, high: int) -> bool:
        return (self.at(low).value - self._target) * (self.at(high).value - self._target) <= 0

    def nearest(self, scan: list[int]) -> int:
        """By bisecting the first stretch of the scan in which the target lies."""
        crossings = [ends for ends in pairwise(scan) if self._lies_between(*ends)]
        candidates = scan
        if crossings:
            low, high = crossings[0]
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (low, middle) if self._lies_between(low, middle) else (middle, high)
            candidates = [low, high]
        return min(candidates, key=lambda step: abs(self.at(step).value - self._target))


def tune(
    run: Run,
    option_range: OptionRange,
    target: float,
    opponent: Run | None,
    try_out: Play,
    keep: Play,
) -> Tuning:
    """Scan, bisect and confirm; and where noise misled the search, search again with more games.

    `try_out` plays a search's games, and `keep` those that confirm it.
    """
    scan = sorted(
        {round(part * option_range.steps / _SCAN_STEPS) for part in range(_SCAN_STEPS + 1)}
    )
    for end in (scan[0], scan[-1]):  # a range that the bot refuses is refused before any game
        _with_value(run, option_range, end)
    runs = len(scan) + math.ceil(math.log2(max(option_range.steps / _SCAN_STEPS, 1))) + 1
    _log.info("Playing up to %d runs, each with another %s...", runs, option_range.option)
    search = _Responses(run, option_range, target, opponent, try_out)
    scanned = list(map(search.at, scan))
    least, most = min(scanned), max(scanned)
    if not least.low <= target <= most.high:
        goal = f"win {target:g} of its matches" if opponent else f"average {target:g} shots"
        raise InputError(
            f"{run.label} can't {goal} under {run.rules_name}: {option_range.option} takes it from "
            f"{least.text()} to {most.text()}. Choose a target in that range."
        )
    for seeds in range(1, _ROUNDS + 1):
        step = search.nearest(scan)
        tuned = keep(_later(_with_value(run, option_range, step), seeds))
        rival = keep(_later(opponent, seeds)) if opponent else None
        tried = {
            option_range.value(each): response for each, response in sorted(search.tried.items())
        }
        found = Tuning(
            option_range,
            target,
            search.run,
            tried,
            search.failed,
            _is_monotone(scanned),
            option_range.value(step),
            tuned,
            rival,
        )
        falls_between_steps = not search.at(step).holds(target)
        if found.ok or falls_between_steps or seeds == _ROUNDS:
            break
        _log.info("%s gave %s on fresh games; searching on...", tuned.label, found.reached.text())
        scan = sorted(sorted(scan, key=lambda each: abs(each - step))[:3])
        rival_run = opponent and _later(opponent, seeds, _MORE_GAMES)
        search = _Responses(
            _later(run, seeds, _MORE_GAMES), option_range, target, rival_run, try_out
        )
    return found


def _is_monotone(responses: list[Estimate]) -> bool:
    """False only if it both rises and falls by more than the intervals allow."""
    pairs = [(one, later) for i, one in enumerate(responses) for later in responses[i + 1 :]]
    rises = any(one.high < later.low for one, later in pairs)
    return not (rises and any(later.high < one.low for one, later in pairs))
