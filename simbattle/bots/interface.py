"""What every bot is to the rest of simbattle, whether built in or a user's own."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from simbattle.bots.registry import NAMES, NUMBERS, SINKINGS, BotOption
from simbattle.game.rules import Rules

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from simbattle.bots.heat_map import HeatMap
    from simbattle.bots.patience import FailureRecord
    from simbattle.game.cells import Layout
    from simbattle.game.outcomes import Failure, Results

BOT_TIMEOUT = 10.0
"""The seconds that a user's bot may take over one shot."""


ON_FAILURE = ("stop", "forfeit")
MAX_CONCURRENCY = 512


@dataclass(frozen=True)
class Terms:
    """How a user's bot is played. None of this is in a setup's key."""

    timeout: float = BOT_TIMEOUT
    on_failure: str = "stop"
    game_seconds: float | None = None
    """The time that its answers may take in one game, all together."""
    apart: bool = False
    """Whether a Python bot has a process in which there is no referee, and so no fleet.

    To keep the seed of the fleets from it as well, see `user_bots/seeds.py`.
    """
    start_in: str | None = None
    """The folder that its process starts in, if not the one that its paths are relative to."""
    concurrency: int = 1
    """The games that an async bot plays at once."""

    @property
    def forfeits(self) -> bool:
        return self.on_failure == "forfeit"


class Player(Protocol):
    """A bot made ready for some rules."""

    games_at_once: int
    """Fewer games than this take a batched bot nearly as long, so no chunk should be smaller."""

    def play(
        self, seed: int, first_game: int, fleets: "NDArray", log: "NDArray | None" = None
    ) -> "Results":
        """A game against each fleet. A `log` gets a row of grid indexes for each game.

        Its rows are `Rules.most_shots` long, and an index is negative for a shot at no cell.
        After a `BotError` the log holds that game's shots up to the one that failed.
        """

    def close(self) -> None:
        """Stop for good. Safe from another thread, while it plays."""


@dataclass(frozen=True)
class Traits:
    fixed: bool = False
    """It plays the same games for ever, so its saved games can stand in for playing."""
    slow: bool = True
    """Its games are costly, so their shots are kept and their luck is taken out."""
    live: bool = False
    """It is an object of the caller's, so it plays in the caller's thread where it can."""
    perfect: bool = False
    """It solves the game before it plays, so its exact mean is known."""
    at_random: bool = False
    """Every open cell is as likely as any other to get its shot."""
    ignored: frozenset[str] = frozenset()
    description: tuple[str, ...] = ()
    """Sentences on how it plays: one for the bot, then one for each option that is changed."""

    def ignores(self, rules: Rules) -> list[str]:
        """What these rules tell that it is known not to read, in plain phrases.

        It still gains from any water that a sinking or a 0 opens.
        """
        told = {
            NUMBERS: rules.shows_numbers,
            NAMES: rules.named_hits,
            SINKINGS: rules.shows_sinkings,
        }
        return [what for what, is_told in told.items() if is_told and what in self.ignored]


class Invocation(NamedTuple):
    """How a command names a bot."""

    spec: str
    folder: str = "."
    timeout: float = BOT_TIMEOUT


class Bot(Protocol):
    """Hashable. Two bots that are equal play alike."""

    @property
    def spec(self) -> str:
        """Its name, with the options that differ from their defaults, as `run` takes it."""

    @property
    def traits(self) -> Traits: ...

    @property
    def terms(self) -> Terms: ...

    @property
    def invocation(self) -> Invocation | None:
        """None if no command could name it."""

    def option(self, name: str) -> BotOption | None:
        """What it declares of an option: None if nothing, `InputError` if it can't have it."""

    def with_option(self, name: str, value: object) -> "Bot": ...

    def check(self, rules: Rules) -> None:
        """Raise `InputError` if it can't be started, or doesn't support these rules."""

    def player(self, rules: Rules) -> Player: ...

    def fleets(
        self, rules: Rules, seed: int, games: range, record: "FailureRecord | None" = None
    ) -> "list[Layout | Failure] | None":
        """What it hides in each of these games, or None if it places no fleets.

        A fleet depends on the seed and the game alone, and the bot can't work back to the seed.
        Give each bot a seed of its own. Unless it forfeits, a failure is a `BotError`. With its
        `Workers.record_of`, a bot that always fails is given up on once for placing and firing.
        """

    def heat_map(self, rules: Rules) -> "HeatMap | None": ...

    def portable(self) -> "Bot":
        """The same bot, to be pickled for a worker anywhere; `InputError` if it can't be."""

    def to_dict(self) -> dict[str, Any]:
        """What saved games say of it."""


@dataclass(frozen=True)
class Strategy:
    """A bot, and what people call it."""

    label: str
    bot: Bot
