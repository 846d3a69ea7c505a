"""`@simbattle.batched`: a bot that is asked about many games at once."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from simbattle.errors import BotError
from simbattle.game.outcomes import Cause
from simbattle.game.rules import Rules
from simbattle.game.view import ARRAYS
from simbattle.user_bots.calls.batched_rng import BatchedGenerator, DrawOrder
from simbattle.user_bots.calls.generators import globals_fingerprint, seed_globals
from simbattle.user_bots.calls.plain import cell_answered
from simbattle.user_bots.decorators import is_class


class Seated(NamedTuple):
    """A batch's games by seat, with those that have ended."""

    games: NDArray[np.int64]
    marks: NDArray[np.uint8]
    struck: NDArray[np.int8] | None
    """Only where hits are named."""
    afloat: NDArray[np.int64]
    """A bit for each ship."""
    rows: NDArray[np.int64]
    """Where each game is in `log`."""
    log: NDArray[np.int16]
    """Each shot as row × `stride` + column."""
    stride: int


@dataclass(slots=True, weakref_slot=True)
class KnownBoards:
    """All that is known of some games after as many shots. It changes with them until detached."""

    shots: int
    seats: NDArray[np.int64]
    """Those of the games in play, in order."""
    seeds: NDArray[np.int64]
    """For each of `seats`."""
    seated: Seated
    is_resumed: bool
    """Whether other code may have run in the bot's process since its last answer."""

    def detach(self) -> None:
        """Stay as it is now, and hold nothing of other games."""
        seats, seated = self.seats, self.seated
        self.seats, self.seeds = np.arange(len(seats)), self.seeds.copy()
        self.seated = seated._replace(
            games=seated.games[seats],
            marks=seated.marks[seats],
            struck=None if seated.struck is None else seated.struck[seats],
            afloat=seated.afloat[seats],
            rows=self.seats,
            log=seated.log[seated.rows[seats], : self.shots],
        )


class _Array:
    """One of `ARRAYS`, made when it is first read."""

    def __set_name__(self, _owner: type, name: str) -> None:
        self._name, self._make = name, ARRAYS[name]

    def __get__(self, views: "Views", _owner: type) -> NDArray:
        if views is None:
            raise AttributeError(self._name)
        seats, marks = views._boards.seats, views._boards.seated.marks
        array = self._make(marks if len(seats) == len(marks) else marks.take(seats, 0))
        views.__dict__[self._name] = _frozen(array)
        return array


class Views:
    """A `View`'s arrays for many games, all after as many shots. Each is made when read."""

    open, hits, unresolved, sunk, water, numbers = (_Array() for _ in range(6))

    def __init__(self, rules: Rules, boards: KnownBoards) -> None:
        self.rules, self.width, self.height = rules, rules.width, rules.height
        self._boards = boards

    def __len__(self) -> int:
        return len(self._boards.seats)

    def __getattr__(self, name: str) -> NDArray:
        names = ", ".join([*ARRAYS, "struck, afloat, history, games, rules, width and height"])
        raise AttributeError(f"views has no {name}; it has {names}")

    @cached_property
    def games(self) -> NDArray[np.int64]:
        return _frozen(self._boards.seated.games[self._boards.seats])

    @cached_property
    def struck(self) -> NDArray[np.int8]:
        named, shape = self._boards.seated.struck, (len(self), self.height, self.width)
        return _frozen(np.full(shape, -1, np.int8) if named is None else named[self._boards.seats])

    @cached_property
    def afloat(self) -> NDArray[np.int64]:
        """Games × ships: the lengths, longest first, and then a 0 for each ship that has sunk."""
        fleet = np.array(self.rules.fleet)
        ships = self._boards.seated.afloat[self._boards.seats]
        is_afloat = ships[:, np.newaxis] >> np.arange(len(fleet)) & 1
        return -np.sort(-fleet * is_afloat)

    @cached_property
    def history(self) -> NDArray[np.int64]:
        """Games × shots × 2: the row and the column of each shot so far."""
        shots, seats, seated = self._boards.shots, self._boards.seats, self._boards.seated
        fired = seated.log[seated.rows[seats], :shots].astype(np.int64, order="C")
        return np.stack(np.divmod(fired, seated.stride), axis=-1)


def _frozen(array: NDArray) -> NDArray:
    array.setflags(write=False)
    return array


class BatchShooter(Protocol):
    def shoot(self, boards: KnownBoards) -> NDArray[np.int64]:
        """A row and a column for each game."""

    def check_chance(self) -> None:
        """Raise `BotError` if its shots since it was resumed drew on a global generator."""


class BatchedBot:
    def __init__(self, rules: Rules, bot: Any, options: dict[str, Any]) -> None:
        self._rules, self._order = rules, DrawOrder()
        self._bot, self._is_class = partial(bot, **options), is_class(bot)
        self._untouched: object = None

    def make(self) -> None:
        """A class is made once, and that is part of its start-up."""
        if self._is_class:
            seed_globals(0)
            self._bot = self._bot()

    def shoot(self, boards: KnownBoards) -> NDArray[np.int64]:
        if boards.is_resumed:
            self._untouched = globals_fingerprint()
        rng = BatchedGenerator(boards.seeds, boards.shots, self._order)
        return _cells(self._bot(Views(self._rules, boards), rng), len(boards.seats), self._rules)

    def check_chance(self) -> None:
        if globals_fingerprint() != self._untouched:
            raise BotError(
                "it drew from Python's or NumPy's global generator, which can't give each game "
                "of a batch numbers of its own. Draw from rng."
            )


def _cells(answer: Any, games: int, rules: Rules) -> NDArray[np.int64]:
    try:
        cells = np.asarray(answer)
    except ValueError:
        cells = np.asarray(None)
    if cells.shape == (games,) and cells.dtype.kind == "U":
        cells = np.array([cell_answered(name, rules) for name in cells.tolist()])
    if cells.shape not in ((games, 2), (games,)) or cells.dtype.kind not in "iu":
        found = f"{cells.dtype} of shape {cells.shape}" if cells.ndim else f"{answer!r:.60}"
        raise BotError(
            f"it returned {found}; return games × 2 whole numbers, here of shape {(games, 2)}, "
            "or row × width + column for each game.",
            kind=Cause.UNREADABLE,
        )
    cells = np.ascontiguousarray(cells, np.int64)
    return cells if cells.ndim == 2 else np.column_stack(np.divmod(cells, rules.width))
