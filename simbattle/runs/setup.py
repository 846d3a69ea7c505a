"""What is played, apart from how many games of it are wanted and what they are called.

The engine is imported only where it is used, so that saved games open without numba.
"""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from simbattle.bots.interface import Bot
from simbattle.errors import InputError, counted, whole_number
from simbattle.files import digest
from simbattle.game.rules import Rules
from simbattle.readers.fleets import paths_in, read_fleets
from simbattle.readers.fleets.lengths import lengths_text, parse_lengths
from simbattle.readers.hardest import are_hardest
from simbattle.version import ENGINE_VERSION

MAX_GAMES = 10**12
MAX_SEED = 2**63 - 1


def check_games(games: object) -> int:
    return whole_number("`games`", games, 1, MAX_GAMES)


def check_seed(seed: object) -> int:
    return whole_number("`seed`", seed, 0, MAX_SEED)


@dataclass(frozen=True)
class Fleets:
    """Listed fleets. They are played in turn from `first_game` on, and repeat when they run out."""

    key: str
    numbers: NDArray[np.uint16] = field(compare=False, repr=False)
    """A row for each fleet (see `Positions`)."""
    path: str = field(compare=False)
    """What they are called: their file or folder, or the first of several."""
    first_game: int = 0
    sources: tuple[str, ...] = field(default=(), compare=False)
    """The files and folders that they were read from, with these `coordinates` and `lengths`."""
    coordinates: str | None = field(default=None, compare=False)
    lengths: str | None = field(default=None, compare=False)
    chosen: bool = field(default=False, compare=False)
    """Whether they are the subject themselves, as those that `hide` finds are."""

    @property
    def count(self) -> int:
        return len(self.numbers)

    @property
    def is_sample(self) -> bool:
        """Whether they stand for others like them."""
        return self.count > 1 and not self.chosen

    @classmethod
    def of(cls, numbers: NDArray, path: str = "listed", first_game: int = 0) -> "Fleets":
        packed = np.ascontiguousarray(numbers, "<u2")
        return cls(hashlib.sha256(packed.data).hexdigest()[:16], packed, path, first_game)

    @classmethod
    def read(
        cls, source: object, rules: Rules, coordinates: str | None, lengths: object = None
    ) -> "Fleets":
        """A user's own, from a file or from Python."""
        if "placement" in rules.overrides:
            raise InputError("your fleets say where the ships lie, so leave out the placement.")
        fleets, paths = cls.of(read_fleets(source, rules, coordinates, lengths)), paths_in(source)
        name = paths[0] if paths else fleets.path
        return replace(
            fleets,
            path=f"{name} and {len(paths) - 1} more" if len(paths) > 1 else name,
            sources=tuple(paths),
            coordinates=coordinates,
            lengths=None if lengths is None else lengths_text(parse_lengths(lengths, rules)),
            chosen=all(map(are_hardest, paths)) if paths else are_hardest(source),
        )

    def of_games(self, start: int, stop: int) -> NDArray[np.uint16]:
        return self.numbers[(np.arange(start, stop) - self.first_game) % len(self.numbers)]


def whole_passes(games: int, fleets: Fleets | None) -> int:
    """The fewest games, from this many up, in which every listed fleet is played equally often."""
    return -(-games // fleets.count) * fleets.count if fleets else games


@dataclass(frozen=True)
class Setup:
    """All that decides game 0, game 1 and so on."""

    rules: Rules
    bot: Bot
    seed: int = 0
    fleets: Fleets | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "seed", check_seed(self.seed))

    @cached_property
    def key(self) -> str:
        """Names it in files. Defaults are left out, so that a new setting changes no key."""
        rules = {"preset": self.rules.preset} | self.rules.overrides
        fleets = self.fleets and self.fleets.key
        return digest([rules, self.bot.spec, self.seed, fleets, ENGINE_VERSION], 16)

    @property
    def rules_name(self) -> str:
        return self.rules.name + (f" fleets={Path(self.fleets.path).name}" if self.fleets else "")

    @property
    def shot_range(self) -> tuple[int, int]:
        """The fewest and the most shots that a game can take."""
        return sum(self.rules.fleet), self.rules.most_shots

    def turns_less_shots(self) -> int:
        """With shooting again, a game has a turn for each shot that didn't hit, and one more.

        One that isn't finished counts as the longest finished game, in turns as in shots.
        """
        return 1 - sum(self.rules.fleet) if self.rules.shoot_again else 0

    def check_fleets(self) -> None:
        from simbattle.engine.fit import check_drawable

        if not self.fleets:
            check_drawable(self.rules)

    def fleets_of(self, start: int, stop: int) -> NDArray[np.int32]:
        """The fleets of these games, once `check_fleets` has passed."""
        from simbattle.engine.placement import draw_fleets
        from simbattle.engine.tables import tables_for

        if self.fleets:
            return self.fleets.of_games(start, stop).astype(np.int32)
        return draw_fleets(tables_for(self.rules), self.seed, start, stop - start)

    def narrowed(self, start: int, stop: int) -> "Setup":
        """The same for these games, without the listed fleets of any others."""
        if not self.fleets or len(self.fleets.numbers) <= stop - start:
            return self
        few = replace(self.fleets, numbers=self.fleets.of_games(start, stop), first_game=start)
        return replace(self, fleets=few)


@dataclass(frozen=True)
class Run:
    """A setup's first games, under a label."""

    setup: Setup
    label: str
    games: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "games", check_games(self.games))

    @property
    def rules(self) -> Rules:
        return self.setup.rules

    @property
    def rules_name(self) -> str:
        return self.setup.rules_name

    def __str__(self) -> str:
        games = counted(self.games, "game")
        return f"{self.label} under {self.rules_name}, {games}, seed {self.setup.seed}"
