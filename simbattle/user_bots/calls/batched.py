"""`@simbattle.batched`: a bot that is asked about many games at once."""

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


class KnownBoards(NamedTuple):
    """All that is known of some games after as many shots, with a row for each."""

    first_number: int
    """With its seat added, a game's number in `views.games`."""
    seeds: NDArray[np.int64]
    marks: NDArray[np.uint8]
    struck: NDArray[np.int8] | None
    """Only where hits are named."""
    afloat: NDArray[np.int64]
    """By seat, a bit for each ship."""
    fired: NDArray[np.int16]
    """Row × `stride` + column, by shot and then by seat. The batch's ended games are here too."""
    seats: NDArray[np.int64]
    stride: int


class Views:
    """A `View`'s arrays for many games, all after as many shots. Each is made when read."""

    def __init__(self, rules: Rules, boards: KnownBoards) -> None:
        self.rules, self.width, self.height = rules, rules.width, rules.height
        self._boards = boards

    def __len__(self) -> int:
        return len(self._boards.seats)

    def __getattr__(self, name: str) -> NDArray:
        if name not in ARRAYS:
            names = ", ".join([*ARRAYS, "struck, afloat, history, games, rules, width and height"])
            raise AttributeError(f"views has no {name}; it has {names}")
        return vars(self).setdefault(name, _frozen(ARRAYS[name](self._boards.marks)))

    @cached_property
    def games(self) -> NDArray[np.int64]:
        return _frozen(self._boards.first_number + self._boards.seats)

    @cached_property
    def struck(self) -> NDArray[np.int8]:
        named = self._boards.struck
        return _frozen(np.full(self._boards.marks.shape, -1, np.int8) if named is None else named)

    @cached_property
    def afloat(self) -> NDArray[np.int64]:
        """Games × ships: the lengths, longest first, and then a 0 for each ship that has sunk."""
        fleet = np.array(self.rules.fleet)
        ships = self._boards.afloat[self._boards.seats]
        is_afloat = ships[:, np.newaxis] >> np.arange(len(fleet)) & 1
        return -np.sort(-fleet * is_afloat)

    @cached_property
    def history(self) -> NDArray[np.int64]:
        """Games × shots × 2: the row and the column of each shot so far."""
        fired = self._boards.fired.T[self._boards.seats].astype(np.int64, order="C")
        return np.stack(np.divmod(fired, self._boards.stride), axis=-1)


def _frozen(array: NDArray) -> NDArray:
    array.setflags(write=False)
    return array


class BatchShooter(Protocol):
    def shoot(self, boards: KnownBoards) -> NDArray[np.int64]:
        """A row and a column for each game."""

    def check_chance(self) -> None:
        """Raise `BotError` if its shots since the last check drew on a global generator."""


class BatchedBot:
    def __init__(self, rules: Rules, bot: Any, options: dict[str, Any]) -> None:
        self._rules, self._order = rules, DrawOrder()
        self._bot, self._is_class = partial(bot, **options), is_class(bot)
        self._untouched: bytes | None = None

    def make(self) -> None:
        """A class is made once, and that is part of its start-up."""
        if self._is_class:
            seed_globals(0)
            self._bot = self._bot()

    def shoot(self, boards: KnownBoards) -> NDArray[np.int64]:
        shots = len(boards.fired)
        if not (shots and self._untouched):
            self._untouched = globals_fingerprint()
        rng = BatchedGenerator(boards.seeds, shots, self._order)
        return _cells(self._bot(Views(self._rules, boards), rng), len(boards.seats), self._rules)

    def check_chance(self) -> None:
        untouched, self._untouched = self._untouched, None
        if untouched and globals_fingerprint() != untouched:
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
