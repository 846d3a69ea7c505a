"""The rules of one side's game, validated, and the named presets."""

import re
from collections.abc import Sized
from dataclasses import asdict, dataclass, replace
from typing import Any

from simbattle.errors import InputError, known_name, switch, whole_number
from simbattle.game.cells import Cell, Ship

MAX_SIDE = 26
MAX_SHIPS = 32
MAX_SHOTS = 20_000
"""The highest `max_shots`. Numbers of shots are kept as int16."""
_SHOTS_PER_CELL = 20  # the usual limit under repeats
SUNK = ("outline", "length", "bare", "none")
NUMBERS = ("none", "misses", "opened")
PLACEMENTS = ("sequential", "uniform", "edges", "clustered", "spread", "shortest-first")
DEFAULT_PRESET = "sea-battle"
DEFAULT_GAMES = 20_000
RULE_OPTIONS = (
    *("board", "fleet", "touching", "sunk", "numbers", "shoot_again", "placement"),
    *("named_hits", "open_water", "zeros_open", "corners", "repeats", "max_shots"),
)


_USUAL: dict[str, Any] = {
    "width": 10,
    "height": 10,
    "fleet": (5, 4, 3, 3, 2),
    "touching": False,
    "sunk": "outline",
    "numbers": "none",
    "shoot_again": False,
    "placement": "sequential",
    "named_hits": False,
    "zeros_open": False,
    "corners": False,
    "repeats": False,
}
_TEN_SHIPS = (4, 3, 3, 2, 2, 2, 1, 1, 1, 1)
_PRESET_SETTINGS: dict[str, dict[str, Any]] = {
    "sea-battle": {},
    "sea-battle-touching": {"touching": True},
    "battlesweeper": {"fleet": _TEN_SHIPS, "numbers": "opened", "shoot_again": True},
    "russian": {"fleet": _TEN_SHIPS, "shoot_again": True},
    "classic": {"touching": True, "sunk": "length", "placement": "uniform"},
    "hasbro": {"touching": True, "named_hits": True, "placement": "uniform"},
    "sploosh": {
        "width": 8,
        "height": 8,
        "fleet": (4, 3, 2),
        "touching": True,
        "sunk": "bare",
        "placement": "shortest-first",
    },
}
_SEA_BATTLE_NAMES = ("carrier", "cruiser", "frigate", "submarine", "patrol boat")
_SHIP_NAMES = {
    "sea-battle": _SEA_BATTLE_NAMES,
    "sea-battle-touching": _SEA_BATTLE_NAMES,
    "hasbro": ("carrier", "battleship", "cruiser", "submarine", "destroyer"),
}
_WON_WITHIN = {"sploosh": 24}
_AS_PRESET: Any = None


@dataclass(frozen=True)
class Rules:
    """A preset, with any settings that are given in place of its own.

    The preset also decides what the levels mean.
    """

    preset: str = DEFAULT_PRESET
    width: int = _AS_PRESET
    height: int = _AS_PRESET
    fleet: tuple[int, ...] = _AS_PRESET
    touching: bool = _AS_PRESET
    sunk: str = _AS_PRESET
    numbers: str = _AS_PRESET
    shoot_again: bool = _AS_PRESET
    placement: str = _AS_PRESET
    named_hits: bool = _AS_PRESET
    open_water: bool = _AS_PRESET
    """On wherever it can be, unless it is switched off."""
    zeros_open: bool = _AS_PRESET
    corners: bool = _AS_PRESET
    """Ships may meet at a corner, but not along a side. It replaces the preset's `touching`."""
    repeats: bool = _AS_PRESET
    """A shot at a closed cell is allowed, and wasted."""
    max_shots: int | None = _AS_PRESET
    """A game ends there, unfinished. Unless it is given, there is a limit only under `repeats`."""

    def __post_init__(self) -> None:
        preset = known_name("rule set", self.preset, _PRESET_SETTINGS)
        apart = {"touching": False} if self.corners else {}
        for name, value in (_USUAL | _PRESET_SETTINGS[preset] | apart).items():
            if getattr(self, name) is _AS_PRESET:
                object.__setattr__(self, name, value)
        fleet = _parse_fleet(self.fleet)
        if not 1 <= len(fleet) <= MAX_SHIPS:
            raise InputError(f"a fleet has 1 to {MAX_SHIPS} ships, not {len(fleet)}.")
        lengths = [whole_number("a ship's length", length, 1, MAX_SIDE) for length in fleet]
        checked = {
            "preset": preset,
            "width": whole_number("the board's width", self.width, 1, MAX_SIDE),
            "height": whole_number("the board's height", self.height, 1, MAX_SIDE),
            "fleet": tuple(sorted(lengths, reverse=True)),
            "touching": switch("touching", self.touching),
            "shoot_again": switch("shoot_again", self.shoot_again),
            "named_hits": switch("named_hits", self.named_hits),
            "zeros_open": switch("zeros_open", self.zeros_open),
            "corners": switch("corners", self.corners),
            "repeats": switch("repeats", self.repeats),
            "sunk": known_name("sunk setting", self.sunk, SUNK),
            "numbers": known_name("numbers setting", self.numbers, NUMBERS),
            "placement": known_name("placement", self.placement, PLACEMENTS),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        if self.open_water is _AS_PRESET:
            object.__setattr__(self, "open_water", self._can_open_water)
        else:
            object.__setattr__(self, "open_water", switch("open_water", self.open_water))
        object.__setattr__(self, "max_shots", self._checked_limit())
        self._check_contradictions()

    @property
    def _can_open_water(self) -> bool:
        return self.shows_length and not self.touching

    @property
    def _usual_limit(self) -> int | None:
        return _SHOTS_PER_CELL * self.cells if self.repeats else None

    def _checked_limit(self) -> int | None:
        if self.max_shots is _AS_PRESET:
            return self._usual_limit
        limit = whole_number("`max_shots`", self.max_shots, 1, MAX_SHOTS)
        if limit < sum(self.fleet):
            raise InputError(
                f"`max_shots` is {limit}, but the fleet has {sum(self.fleet)} cells, so no game "
                "could be finished. Allow at least that many shots."
            )
        return limit

    def _check_contradictions(self) -> None:
        if self.corners and self.touching:
            raise InputError(
                "`corners` lets ships meet only at a corner, and `touching` anywhere. Keep one."
            )
        if self.open_water and self.touching:
            raise InputError(
                "`open_water` opens the cells around a sunk ship, but ships may touch, so those "
                "needn't be water. Leave it out, or set `touching=False`."
            )
        for setting in ("open_water", "named_hits"):
            if getattr(self, setting) and not self.shows_length:
                raise InputError(
                    f'`{setting}` would show which ship sank, which `sunk="{self.sunk}"` hides. '
                    f'Set `{setting}=False`, or `sunk="outline"`.'
                )
        if self.zeros_open and not self.shows_numbers:
            raise InputError(
                "`zeros_open` needs misses that show numbers. "
                'Leave it out, or set `numbers="misses"`.'
            )

    @property
    def margin(self) -> int:
        """How many cells of water a ship keeps along its sides and at its ends."""
        return 0 if self.touching else 1

    @property
    def corner_margin(self) -> int:
        """How many it keeps all round itself, at its corners too."""
        return 0 if self.corners else self.margin

    def blocked_by(self, ship: Ship) -> list[Cell]:
        """The cells that a ship keeps the others off, its own included."""
        (top, left), (bottom, right), margin = ship.first, ship.last, self.margin
        rows = range(max(top - margin, 0), min(bottom + margin + 1, self.height))
        columns = range(max(left - margin, 0), min(right + margin + 1, self.width))
        return [
            Cell(row, column)
            for row in rows
            for column in columns
            if not self.corners or top <= row <= bottom or left <= column <= right
        ]

    @property
    def spacing(self) -> str:
        """How close ships may lie, in words."""
        if self.corners:
            return "touching only at corners"
        return "touching allowed" if self.touching else "no touching"

    # What the referee tells, together with `named_hits`, `open_water` and `zeros_open`.

    @property
    def shows_sinkings(self) -> bool:
        return self.sunk != "none"

    @property
    def shows_length(self) -> bool:
        return self.sunk in ("outline", "length")

    @property
    def shows_outline(self) -> bool:
        """Whether a sinking gives the ship's cells, as its length does for one named or apart."""
        return self.sunk == "outline" or (
            self.shows_length and (self.named_hits or not self.touching)
        )

    @property
    def sinkings_leave_doubt(self) -> bool:
        """Whether a sinking can be announced and yet leave it open which hits were the ship's."""
        return self.touching and self.shows_sinkings and not self.shows_outline

    @property
    def shows_numbers(self) -> bool:
        return self.numbers != "none"

    @property
    def numbers_opened_water(self) -> bool:
        return self.numbers == "opened" and self.open_water

    @property
    def board(self) -> str:
        return f"{self.width}x{self.height}"

    @property
    def shape(self) -> tuple[int, int]:
        return self.height, self.width

    @property
    def cells(self) -> int:
        return self.width * self.height

    @property
    def most_shots(self) -> int:
        """The most that a game can take, and what one that isn't finished counts as."""
        limit = self.max_shots or self.cells
        return limit if self.repeats else min(limit, self.cells)

    @property
    def cuts_games_short(self) -> bool:
        """Whether the limit can end the game of a player who wastes no shot."""
        return self.most_shots < self.cells

    @property
    def ship_names(self) -> tuple[str, ...]:
        """In the fleet's order; none if the preset has none, or if its fleet was changed."""
        return () if "fleet" in self.overrides else _SHIP_NAMES.get(self.preset, ())

    @property
    def within(self) -> int | None:
        """The shots within which the preset's game counts as won, if it has such a limit."""
        return _WON_WITHIN.get(self.preset)

    @property
    def overrides(self) -> dict[str, Any]:
        """The rule options that differ from the preset's."""
        usual = {option: getattr(PRESETS[self.preset], option) for option in RULE_OPTIONS}
        usual["touching"] &= not self.corners
        usual["open_water"], usual["max_shots"] = self._can_open_water, self._usual_limit
        return {name: getattr(self, name) for name in usual if getattr(self, name) != usual[name]}

    @property
    def name(self) -> str:
        """`sea-battle`, or `sea-battle board=12x7` when it isn't the plain preset."""
        changes = [f"{name}={rule_text(value)}" for name, value in self.overrides.items()]
        return " ".join([self.preset, *changes])

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"fleet": list(self.fleet)}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Rules":
        return cls(**stored)


def make_rules(base: str | Rules = DEFAULT_PRESET, **overrides: Any) -> Rules:
    """A preset (or other rules) with some rule options changed; None leaves one as it is."""
    rules = base if isinstance(base, Rules) else Rules(base)
    changes = {
        known_name("rule option", name, RULE_OPTIONS): value
        for name, value in overrides.items()
        if value is not None
    }
    if "board" in changes:
        changes["width"], changes["height"] = _parse_board(changes.pop("board"))
    for name in {"touching", "open_water", "max_shots"}.difference(rules.overrides):
        changes.setdefault(name, _AS_PRESET)  # it goes on following the other settings
    return replace(rules, **changes)


def rule_text(value: object) -> str:
    """A rule option's value as it is shown to people."""
    if value is None:
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ",".join(map(str, value)) if isinstance(value, tuple) else str(value)


def _listed(value: Any) -> tuple[Any, ...] | None:
    """The items of a list, a tuple or an array."""
    is_list = isinstance(value, Sized) and getattr(value, "ndim", 1) == 1
    return tuple(value) if is_list and not isinstance(value, str | bytes) else None


def _parse_board(board: object) -> tuple[Any, ...]:
    if len(sides := _listed(board) or ()) == 2:
        return sides
    found = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:[xX×*]\s*([0-9]{1,9})\s*)?", str(board))
    if not found:
        raise InputError(f"the board is written width x height, such as 12x7, not {board!r}.")
    return int(found[1]), int(found[2] or found[1])


def _parse_fleet(fleet: object) -> tuple[int, ...]:
    if (listed := _listed(fleet)) is not None:
        return listed
    lengths = re.findall(r"[^\s,;]+", str(fleet))
    if not all(re.fullmatch(r"[0-9]{1,9}", length) for length in lengths):
        raise InputError(f"the fleet is a list of ship lengths, such as 5,4,3,3,2, not {fleet!r}.")
    return tuple(map(int, lengths))


PRESETS = {name: Rules(name) for name in _PRESET_SETTINGS}
