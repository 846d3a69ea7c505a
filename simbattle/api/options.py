"""The keywords that several functions share, and what they make."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simbattle.analysis.settling import StopRule
from simbattle.api.names import COORDINATES, SCHEDULER_TIMEOUT
from simbattle.bots.interface import BOT_TIMEOUT
from simbattle.errors import InputError, counted, known_name, real_number, some_text, switch
from simbattle.files import LOCAL_RESULTS, as_path
from simbattle.game.rules import DEFAULT_PRESET, RULE_OPTIONS, Rules, make_rules
from simbattle.runs.execution.workers import Workers
from simbattle.runs.runner import Runner
from simbattle.runs.setup import Fleets, Run, Setup
from simbattle.runs.storage.store import Store
from simbattle.user_bots.parsing import parse_strategy

Out = str | os.PathLike[str] | bool | None
"""Where to write: nowhere, or with True under results/local/, as the commands do."""
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RuleOptions:
    rules: str | Rules | None = None
    board: str | int | Sequence[int] | None = None
    fleet: str | Sequence[int] | None = None
    touching: bool | None = None
    sunk: str | None = None
    numbers: str | None = None
    shoot_again: bool | None = None
    placement: str | None = None
    named_hits: bool | None = None
    open_water: bool | None = None
    zeros_open: bool | None = None

    @property
    def given(self) -> bool:
        return any(getattr(self, name) is not None for name in ("rules", *RULE_OPTIONS))

    def make(self, usual: str | Rules = DEFAULT_PRESET) -> Rules:
        if isinstance(self.fleet, str | os.PathLike) and re.search(r"\.[A-Za-z]", str(self.fleet)):
            raise InputError(
                "`fleet` is the ships' lengths, such as 5,4,3,3,2. For a file of layouts, use "
                "`fleets`."
            )
        overrides = {name: getattr(self, name) for name in RULE_OPTIONS}
        return make_rules(usual if self.rules is None else self.rules, **overrides)


@dataclass(frozen=True)
class GameOptions:
    """What decides the games, beside the rules and the strategy."""

    seed: int | None = None
    fleets: Any = None
    coordinates: str | None = None
    lengths: Any = None
    bot_timeout: float = BOT_TIMEOUT

    def __post_init__(self) -> None:
        check_timeout(self.bot_timeout)
        check_coordinates(self.coordinates)

    def listed_fleets(self, rules: Rules) -> Fleets | None:
        if self.fleets is None:
            return None
        is_lengths = isinstance(self.fleets, str) and re.fullmatch(r"[0-9, ]+", self.fleets)
        if is_lengths and not os.path.exists(self.fleets):  # noqa: PTH110  # Path's may raise
            raise InputError(
                f"there is no fleets file {self.fleets}. For the ships' lengths, use `fleet`."
            )
        fleets = Fleets.read(self.fleets, rules, self.coordinates, self.lengths)
        source = "standard input" if fleets.path == "-" else fleets.path
        _log.info("Read %s from %s.", counted(len(fleets.numbers), "fleet"), source)
        return fleets

    def run(
        self,
        rules: Rules,
        strategy: object,
        games: int | None,
        label: str | None = None,
        until: StopRule | None = None,
    ) -> Run:
        parsed = parse_strategy(strategy, rules.preset, timeout=self.bot_timeout)
        setup = Setup(
            rules, parsed.bot, 0 if self.seed is None else self.seed, self.listed_fleets(rules)
        )
        games = (until or StopRule()).usual_games(setup.fleets) if games is None else games
        return Run(setup, parsed.label if label is None else some_text("`label`", label), games)


def check_coordinates(kind: object) -> str | None:
    return None if kind is None else known_name("kind of coordinates", kind, COORDINATES)


def check_labels(labels: Iterable[str], names: Iterable[str]) -> None:
    """`label` goes by order, so NAME=TEXT there is a slip for `labels`."""
    slip = re.compile(rf"\s*({'|'.join(map(re.escape, names))})\s*=", re.IGNORECASE)
    for label in filter(slip.match, labels):
        raise InputError(
            f"`label` takes just the text, for each in order. Give {label!r} to `labels`, which "
            "goes by name."
        )


def check_timeout(seconds: object) -> float:
    return real_number("`bot_timeout`", seconds, 1e-9, float("inf"))


@dataclass(frozen=True)
class PlayOptions:
    """Who plays the games, and what becomes of those that were saved before."""

    workers: int | None = None
    scheduler: Any = None
    scheduler_timeout: float = SCHEDULER_TIMEOUT
    force: bool = False
    reuse: bool = False
    progress: bool = False

    def __post_init__(self) -> None:
        for name in ("force", "reuse", "progress"):
            switch(f"`{name}`", getattr(self, name))

    @contextmanager
    def runner(self, folder: Path | None, **where: Any) -> Iterator[Runner]:
        """With a folder, games are kept there; `where` is for its `Store`."""
        store = Store(folder, force=self.force, reuse=self.reuse, **where) if folder else None
        with Workers(self.workers, self.scheduler, self.scheduler_timeout) as workers:
            yield Runner(workers, store, self.progress)


def out_path(out: Out, usual_name: str = "") -> Path | None:
    if out is None or out is False:
        return None
    return LOCAL_RESULTS / usual_name if out is True else as_path("`out`", out)
