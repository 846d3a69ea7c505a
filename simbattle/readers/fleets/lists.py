"""One fleet from a list of ships."""

import logging
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import accumulate, pairwise

from simbattle.errors import InputError
from simbattle.game.cells import LETTER, Ship
from simbattle.game.layouts import DASH_PATTERN
from simbattle.game.rules import rule_text
from simbattle.readers.fleets.ships import (
    BARE_NUMBER,
    CELL,
    Start,
    board_numbers,
    has_cell,
    read_ship,
    tightened,
)
from simbattle.readers.fleets.spots import Fleet, Spot, Spots
from simbattle.readers.lines import read_cell

_JOINED = re.compile(rf"{CELL.pattern}(?:{DASH_PATTERN}{CELL.pattern}|-\w+)*", re.IGNORECASE)
_RANGE = re.compile(rf"{CELL.pattern}{DASH_PATTERN}{CELL.pattern}", re.IGNORECASE)
_BETWEEN_SHIPS = [
    re.compile(pattern)
    for pattern in (
        ";",
        r"[|\t]",
        r",(?![^(]*\))",
        "/",
        r"\s",
        r"[\])}]\s*[\])}]",
        r"[\])}]",
        rf"\b(?={LETTER}{{3}})",
    )
]
_CLASSIC_NAMES: dict[tuple[int, ...], list[tuple[str, ...]]] = {
    (5, 4, 3, 3, 2): [
        ("carrier", "battleship", "cruiser", "submarine", "destroyer"),
        ("carrier", "battleship", "destroyer", "submarine", "patrol"),
    ]
}
_log = logging.getLogger(__name__)


class ListReader:
    def __init__(self, spots: Spots, coordinates: str | None) -> None:
        self.spots, self.rules, self.coordinates = spots, spots.rules, coordinates
        self.count = len(self.rules.fleet)
        self.ship = lru_cache(100_000)(
            partial(read_ship, rules=self.rules, coordinates=coordinates)
        )
        self._plain_spots: dict[str, Spot] = {}
        self._warned: set[str] = set()

    def warn(self, kind: str, message: str) -> None:
        """Once for each kind, as a file may repeat it a million times."""
        if kind not in self._warned:
            self._warned.add(kind)
            _log.warning(message)

    def warn_of_title(self, number: int, reason: str) -> None:
        self.warn("title", f"Line {number} of the fleets is taken for a title, as {reason}")

    def fleet(self, ships: Sequence[Ship | Start]) -> Fleet:
        placed = [ship for ship in ships if isinstance(ship, Ship)]
        if starts := [ship for ship in ships if isinstance(ship, Start)]:
            lengths = self._lengths(starts, placed)
            placed += [start.ship(n, self.rules) for start, n in zip(starts, lengths, strict=True)]
        return self.spots.fleet(placed)

    def _lengths(self, starts: list[Start], placed: list[Ship]) -> list[int]:
        """By the ships' names, or else the lengths not yet placed, longest first."""
        fleet = self.rules.fleet
        for names in [self.rules.ship_names, *_CLASSIC_NAMES.get(fleet, [])]:
            known = list(zip(names, fleet, strict=False))
            lengths = [n for start in starts for name, n in known if name in start.name]
            if sorted([*lengths, *(ship.length for ship in placed)], reverse=True) == list(
                fleet
            ) and len(lengths) == len(starts):
                return lengths
        left = list(fleet)
        for ship in placed:
            if ship.length in left:
                left.remove(ship.length)
        if len(left) != len(starts):
            raise InputError(f"these aren't the {self.count} ships of {rule_text(fleet)}.")
        if len(set(left)) > 1:
            self.warn("order", "Ships without a length are taken to be listed longest first.")
        return left

    def whole_fleet(self, line: str) -> Fleet:
        """The line is cut at whatever separator gives the fleet's number of ships."""
        if fleet := self.plain_fleet(line):
            return fleet
        errors: list[InputError] = []
        for text in self.with_and_without_name(tightened(line)):
            for pieces in self._cuts(text):
                if len(pieces) == self.count:
                    try:
                        return self.fleet([self.ship(piece) for piece in pieces])
                    except InputError as error:
                        errors.append(error)
        if errors:
            raise errors[0]
        pieces = _JOINED.findall(text)
        if len(pieces) % 2 == 0 and not _RANGE.search(text):
            pieces = _paired(pieces)
        return self.fleet([self.ship(piece) for piece in pieces or [text]])

    def plain_fleet(self, line: str) -> Fleet | None:
        """The usual `A1-A5 C3-F3 ...`, by look-up alone."""
        pieces = _JOINED.findall(line)
        if len(pieces) == 2 * self.count and max(map(len, pieces)) <= len("A10"):
            pieces = _paired(pieces)
        if len(pieces) != self.count:
            return None
        try:
            return self.spots.legal([self._plain_spots[piece] for piece in pieces])
        except KeyError:
            for piece in pieces:
                if (ship := self.single_ship(piece)) is None or isinstance(ship, Start):
                    return None
                self._plain_spots[piece] = self.spots.of[ship]
            return self.plain_fleet(line)

    def single_ship(self, text: str) -> Ship | Start | None:
        """The ship that `text` is, if it could be one of the fleet."""
        try:
            ship = self.ship(text)
        except InputError:
            return None
        return ship if isinstance(ship, Start) or ship in self.spots.of else None

    def with_and_without_name(self, line: str) -> list[str]:
        """A name such as `v2` looks like a cell, but can't be a ship or is followed by a colon."""
        first = CELL.search(line)
        if not first or not has_cell(rest := line[first.end() :]):
            return [line]
        if re.match(r"\s*:\s|\s*:\w+\s*-", rest):
            return [rest, line]
        is_joined = re.match(DASH_PATTERN, rest, re.IGNORECASE)
        could_be_a_ship = self.rules.fleet[-1] == 1 and self._is_on_board(first[0])
        return [line] if is_joined or could_be_a_ship else [line, rest]

    def _cuts(self, text: str) -> Iterator[list[str]]:
        starts = [cell.start() for cell in CELL.finditer(text)]
        is_ship = CELL.search if starts else has_cell
        for separator in _BETWEEN_SHIPS:
            pieces = separator.split(text)
            # A number left over in mid-line shows that the cut went through a cell.
            splits_cell = not starts and any(len(board_numbers(p)) == 1 for p in pieces[1:-1])
            if len(pieces) >= self.count and not splits_cell:
                yield [piece for piece in pieces if is_ship(piece)]
        yield _JOINED.findall(text)
        if not starts:
            starts = [number.start() for number in BARE_NUMBER.finditer(text)]
            starts = starts[len(starts) % self.count == 1 :]  # the fleet's own number
        if starts and len(starts) % self.count == 0:
            yield _cut_at(text, starts[:: len(starts) // self.count])
        if len(starts) == sum(self.rules.fleet):
            yield _cut_at(text, [starts[at] for at in accumulate((0, *self.rules.fleet[:-1]))])

    def _is_on_board(self, name: str) -> bool:
        try:
            read_cell(name, self.rules, self.coordinates)
        except InputError:
            return False
        return True

    def surely_lists_ships(self, line: str) -> bool:
        """Whether the line is meant as ships, right or wrong; not a title with a `v2` in it."""
        line = tightened(line)
        cells = sum(map(self._is_on_board, CELL.findall(line)))
        ranges = len(_RANGE.findall(line))
        words = len(re.findall(rf"\b{LETTER}{{2,}}\b", line))
        if cells > 2 or ranges > 1 or (cells + ranges > 0 and words < 2):
            return True
        return len(CELL.findall(line)) >= 2 * self.count or len(board_numbers(line)) >= max(
            2 * self.count, 6
        )


def _paired(ends: list[str]) -> list[str]:
    return [f"{one} {other}" for one, other in zip(ends[::2], ends[1::2], strict=True)]


def _cut_at(text: str, starts: list[int]) -> list[str]:
    return [text[start:end] for start, end in pairwise([*starts, len(text)])]
