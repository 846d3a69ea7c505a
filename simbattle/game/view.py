"""What a player knows at one moment, for Python: users' bots, the terminal and pictures."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simbattle.game.cells import COLUMN_LETTERS, HIT, MISS, OPEN, OPENED, SUNK, Cell, Ship
from simbattle.game.rules import Rules

_FROM_HISTORY: Any = None

ARRAYS: dict[str, Callable[[NDArray[np.uint8]], NDArray]] = {
    "open": lambda marks: marks == ord(OPEN),
    "hits": lambda marks: (marks == ord(HIT)) | (marks == ord(SUNK)),
    "unresolved": lambda marks: marks == ord(HIT),
    "sunk": lambda marks: marks == ord(SUNK),
    "water": lambda marks: (marks != ord(OPEN)) & (marks != ord(HIT)) & (marks != ord(SUNK)),
    "numbers": lambda marks: np.where(marks - ord("0") <= 8, marks - ord("0"), 255).view(np.int8),
}
"""The arrays that every kind of bot is shown, from the bytes of the marks on the board."""
BY_MARK = {name: read(np.arange(256, dtype=np.uint8)) for name, read in ARRAYS.items()}


class Shot(NamedTuple):
    """A shot and what the referee said: `result` is `miss`, `hit`, `sunk` or `wasted`."""

    cell: Cell
    result: str
    number: int | None = None  # shown by a miss
    length: int | None = None  # of the ship that sank, or that a named hit struck
    ship: Ship | None = None  # its place, if the rules give that away
    struck: int | None = None  # where hits are named: the ship's index in the rules' fleet

    def __str__(self) -> str:
        """As `odds --shots` reads it."""
        if self.length is not None:
            return f"{self.cell} {self.result} {self.length}"
        return f"{self.cell} {self.result if self.number is None else self.number}"

    @property
    def in_full(self) -> str:
        """The same, with the ends of a sunk ship where they are known."""
        return f"{self.cell} sunk {self.ship}" if self.ship else str(self)

    @property
    def is_hit(self) -> bool:
        return self.result in ("hit", "sunk")


def marks_under(rules: Rules) -> dict[str, str]:
    """The marks that a board can show, and what each means."""
    marks = {OPEN: "open", HIT: "hit"}
    if rules.shows_sinkings:
        marks[SUNK] = "sunk"
    if rules.shows_numbers:
        marks["0-8"] = "ship cells around"
    else:
        marks[MISS] = "miss"
    if rules.zeros_open or (rules.open_water and not rules.numbers_opened_water):
        marks[OPENED] = "opened water"
    return marks


def last_ship(rules: Rules, history: tuple[Shot, ...]) -> int | None:
    """The index in the rules' fleet of the ship that the last shot told of, if it did.

    Unless hits are named, ships of one length take their places as they sink.
    """
    *earlier, shot = history
    if shot.length is None or shot.struck is not None:
        return shot.struck
    return rules.fleet.index(shot.length) + sum(each.length == shot.length for each in earlier)


class _Lazy:
    """As `cached_property`, without the lock that costs a quick bot a tenth of its time.

    It has no value on the class, so a dataclass doesn't take it for a field's default.
    """

    def __init__(self, make: Callable[["View"], Any]) -> None:
        self._make = make

    def __set_name__(self, _owner: type, name: str) -> None:
        self._name = name

    def __get__(self, view: "View | None", _owner: type) -> Any:
        if view is None:
            raise AttributeError(self._name)
        value = view.__dict__[self._name] = self._make(view)
        return value


class _Array:
    """One of `ARRAYS`, made when it is first read. It lies in bytes, and so is read-only."""

    def __set_name__(self, _owner: type, name: str) -> None:
        self._name, self._table, self._dtype = name, BY_MARK[name].tobytes(), BY_MARK[name].dtype

    def __get__(self, view: Any, _owner: type) -> NDArray:
        if view is None:
            raise AttributeError(self._name)
        array = np.ndarray(view._shape, self._dtype, view._marks.translate(self._table))
        view.__dict__[self._name] = array
        return array


@dataclass(frozen=True)
class View:
    """All that a player knows. Arrays are height × width and read-only."""

    rules: Rules
    board: tuple[str, ...]
    """A string of marks for each row."""
    history: tuple[Shot, ...] = ()
    """The shots so far, in order."""
    afloat: tuple[int, ...] = _FROM_HISTORY
    """The lengths of the ships not known to be sunk, longest first."""

    def __post_init__(self) -> None:
        if self.afloat is _FROM_HISTORY:
            lengths = list(self.rules.fleet)
            for shot in self.history:
                if shot.result == "sunk" and shot.length:
                    lengths.remove(shot.length)
            object.__setattr__(self, "afloat", tuple(lengths))

    @property
    def width(self) -> int:
        return self.rules.width

    @property
    def height(self) -> int:
        return self.rules.height

    open = _Array()
    """The cells that may be fired at."""
    hits = _Array()
    """Every hit, on ships sunk or afloat."""
    unresolved = _Array()
    """The hits that no sunk ship accounts for."""
    sunk = _Array()
    """The cells known to belong to sunk ships."""
    water = _Array()
    """Misses, and water opened by a sinking or a 0."""
    numbers = _Array()
    """The number that a cell shows, or -1."""

    @_Lazy
    def struck(self) -> NDArray[np.int8]:
        """The index in the rules' fleet of the ship that a named hit struck, or -1."""
        ships = np.full(self.rules.shape, -1, np.int8)
        for shot in self.history:
            if shot.struck is not None:
                ships[shot.cell] = shot.struck
        ships.flags.writeable = False
        return ships

    def text(self) -> str:
        """The board under its letters and beside its numbers, with a key and the ships afloat."""
        rows = [f"{number:2} {' '.join(marks)}" for number, marks in enumerate(self.board, 1)]
        letters = " ".join(COLUMN_LETTERS[: self.width])
        return "\n".join([f"   {letters}", *rows, *self.key_lines()])

    def key_lines(self) -> list[str]:
        """What the marks mean, and what is known that they don't show."""
        rules = self.rules
        key = ", ".join(f"{mark} {meaning}" for mark, meaning in marks_under(rules).items())
        ships = "Ships afloat" if rules.shows_sinkings else "Ships, whose sinkings aren't told"
        lines = [f"Key: {key}", f"{ships}: {', '.join(map(str, self.afloat)) or 'none'}"]
        for ship, length in enumerate(rules.fleet):
            if hits := np.argwhere((self.struck == ship) & self.unresolved).tolist():
                cells = " ".join(str(Cell(*hit)) for hit in hits)
                lines.append(f"Hits on a ship of length {length}: {cells}")
        return lines

    def _rows(self) -> tuple[str, ...]:
        text, width = self._marks.decode(), self.width
        return tuple(text[start : start + width] for start in range(0, len(text), width))

    if not TYPE_CHECKING:
        board = _Lazy(_rows)
    _marks = _Lazy(lambda view: "".join(view.board).encode())
    _shape = _Lazy(lambda view: view.rules.shape)


def marked_view(
    rules: Rules, marks: bytes, history: tuple[Shot, ...], afloat: tuple[int, ...]
) -> View:
    """The quick way to make a view, which leaves its rows until they are asked for."""
    view = object.__new__(View)
    known = view.__dict__
    known["rules"], known["history"], known["afloat"] = rules, history, afloat
    known["_marks"], known["_shape"] = marks, (rules.height, rules.width)
    return view


def blank_view(rules: Rules) -> View:
    """Before the first shot."""
    return View(rules, (OPEN * rules.width,) * rules.height)


def with_stream(view: View, stream: int) -> View:
    """Note on a new view the random stream that a built-in bot draws on if it is asked about it.

    Each game has its own, so such a bot plays alike when a game is played again, and keeps to
    what it chose for the whole game. It is never the stream that drew the fleet.
    """
    view.__dict__["_stream"] = stream
    return view


def stream_of(view: View) -> int:
    return view.__dict__.get("_stream", 0)
