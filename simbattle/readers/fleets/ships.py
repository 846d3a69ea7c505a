"""Words made into ships, and ships into a fleet."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, cast

from simbattle.errors import InputError, counted
from simbattle.game.cells import Cell, Ship
from simbattle.game.rules import Rules
from simbattle.readers.fleets.grids import GridReader
from simbattle.readers.fleets.lengths import lengths_of, parse_lengths
from simbattle.readers.fleets.spots import Fleet, Spot, spots_for
from simbattle.readers.fleets.words import DASH, FORMS, PUNCTUATION, Direction, Word
from simbattle.readers.tables import Record

OWNER = re.compile(r"(game|match|player|fleet|layout)(_?(id|no|number))?")


class Start(NamedTuple):
    """A ship that has no length yet. Without a direction, it may be one cell of a longer ship."""

    cell: Cell
    direction: Direction | None
    name: str


Found = Fleet | Spot | Start | None
"""What a line or a value says; None if it has no cells."""


class FleetBuilder:
    """Takes a whole fleet at a time, or a ship, or a cell."""

    def __init__(self, rules: Rules, lengths: object) -> None:
        self.rules, self.spots, self.grids = rules, spots_for(rules), GridReader(rules)
        self.lengths = None if lengths is None else parse_lengths(lengths, rules)
        self.count = len(self.rules.fleet)
        self.parts: list[Spot | Start] = []  # of the fleet so far
        self._gaps = 0  # blank lines so far, which may divide cells into ships
        self._owner: Record = ()

    def check_owner(self, record: Record) -> None:
        """Where a ship's record says which game or player it is of, a fleet's must all agree."""
        owner = tuple(field for field in record if OWNER.fullmatch(field[0]))
        if self.parts and owner and self._owner and owner != self._owner:
            raise InputError(
                f"the {owner[0][0]} changes before its fleet is whole. Put each fleet's ships "
                "together."
            )
        self._owner = owner or self._owner

    def read(self, words: Sequence[Word]) -> Found:
        """One ship, or else a fleet, cut where that gives the right number of ships."""
        fault = None
        try:
            part = self._ship(words)
            if found := part if isinstance(part, Start) else self.spots.of.get(part):
                return found
        except InputError as error:
            fault = error
        cells = [at for at, word in enumerate(words) if isinstance(word, Cell)]
        *cuts, by_dashes, in_pairs = _cuts(words, cells)
        whole = [ships for ships in (*cuts, by_dashes, in_pairs) if len(ships) == self.count]
        if not whole and len(cells) == self.grids.ship_cells:
            return self._fleet([self._ship(words[at : at + 1]) for at in cells])
        is_one_ship = self.parts or (len(cells) == 2 and self.count > 2)
        errors = [fault] if fault and is_one_ship else []
        for ships in whole or [by_dashes if DASH in words or len(cells) % 2 else in_pairs]:
            try:
                return self._fleet([self._ship(ship) for ship in ships])
            except InputError as error:
                errors.append(error)
        raise errors[0]

    def add(self, part: Found) -> Fleet | None:
        """The fleet, if this is one or completes one."""
        if isinstance(part, Spot):
            self.parts.append(part)
        elif isinstance(part, Start):
            name = part.name if part.direction else f"{part.name} {self._gaps}"
            self.parts.append(Start(part.cell, part.direction, name))
        elif part:
            self.check_finished()
            return part
        else:
            self._gaps += 1
            return None
        parts = self.parts
        if len(parts) < self.count:
            return None
        has_starts = Start in map(type, parts)
        if has_starts and len(parts) < self.grids.ship_cells and all(map(_is_cell, parts)):
            return None
        self.parts, self._owner = [], ()
        fleet = None if has_starts else self.spots.legal(cast(list[Spot], parts))
        return fleet or self._fleet([p.ship if isinstance(p, Spot) else p for p in parts])

    def check_finished(self) -> None:
        if len(self.parts) > 1 and all(map(_is_cell, self.parts)):
            raise InputError(f"there are {len(self.parts)} cells, not {self.grids.ship_cells}.")
        if self.parts:
            raise InputError(f"it has {counted(len(self.parts), 'ship')}, not {self.count}.")

    def _ship(self, words: Sequence[Word]) -> Ship | Start:
        cells = [word for word in words if isinstance(word, Cell)]
        directions = [word for word in words if isinstance(word, Direction)]
        if not cells or len(directions) > 1:
            raise InputError(f"this is not a ship. {FORMS}")
        if len(cells) > 1:
            ship = Ship(min(cells), max(cells))
            is_straight = len(ship.cells) == ship.length and ship.first.column <= ship.last.column
            if not is_straight or (len(cells) > 2 and sorted(cells) != ship.cells):
                named = "-".join(map(str, cells[:30]))
                raise InputError(f"{named} is not straight and unbroken, so it is no ship. {FORMS}")
            return ship
        name = " ".join(word for word in words if isinstance(word, str) and word not in PUNCTUATION)
        start = Start(cells[0], directions[0] if directions else None, name)
        if not directions:
            return start
        at = next(at for at, word in enumerate(words) if isinstance(word, Direction))
        # A line may also have a count or a score. The length is the number beside the direction.
        sides = (words[at + 1 :], words[:at][::-1])
        beside = [next((w for w in side if w not in PUNCTUATION), "") for side in sides]
        lengths = [word for word in (*beside, *reversed(words)) if isinstance(word, int)]
        return self._stretched(start, lengths[0]) if lengths else start

    def _stretched(self, start: Start, length: int) -> Ship:
        down, across = start.direction or (0, 0)
        end = Cell(start.cell.row + (length - 1) * down, start.cell.column + (length - 1) * across)
        if length < 1:
            raise InputError(f"the ship at {start.cell} can't be {length} long.")
        if not (0 <= end.row < self.rules.height and 0 <= end.column < self.rules.width):
            raise InputError(f"a ship of {length} from {start.cell} runs off the board.")
        return Ship.between(start.cell, end)

    def _fleet(self, parts: list[Ship | Start]) -> Fleet:
        starts = [part for part in parts if isinstance(part, Start)]
        if not starts:
            return self.spots.fleet(cast(list[Ship], parts))
        if len(starts) == self.grids.ship_cells > self.count and all(map(_is_cell, parts)):
            return self._fleet_of_cells(starts)
        told = [p.length if isinstance(p, Ship) else p.name if p.direction else 1 for p in parts]
        lengths = lengths_of(tuple(told), self.rules, self.lengths)
        return self.spots.fleet(
            [
                part if isinstance(part, Ship) else self._stretched(part, length)
                for part, length in zip(parts, lengths, strict=True)
            ]
        )

    def _fleet_of_cells(self, starts: list[Start]) -> Fleet:
        """As a grid, in which the names are marks if they divide the cells into enough ships."""
        [(commonest, times)] = Counter(start.cell for start in starts).most_common(1)
        if times > 1:
            raise InputError(f"the cell {commonest} is listed twice.")
        marks: Counter[str] = Counter()
        for (row, column), _, name in starts:
            marks[name] += 1 << (row * self.rules.width + column)
        return self.grids.fleet_on(
            [*marks.values()] if len(marks) <= self.count else [marks.total()]
        )


def _is_cell(part: Ship | Spot | Start) -> bool:
    return isinstance(part, Start) and not part.direction


def _cuts(words: Sequence[Word], cells: list[int]) -> Iterator[list[Sequence[Word]]]:
    """Ways to divide a line into ships: by each separator, at names, at cells, and in pairs."""
    gaps = [(start + 1, words[start + 1 : end]) for start, end in pairwise(cells)]
    names = [
        [at for at, word in enumerate(gap) if isinstance(word, str) and word not in PUNCTUATION]
        for _, gap in gaps
    ]

    def cut(chosen: list[bool], separator: str | None = None) -> list[Sequence[Word]]:
        starts = [
            start + (gap.index(separator) if gap.count(separator) == 1 else [*named, len(gap)][0])
            for (start, gap), named, is_chosen in zip(gaps, names, chosen, strict=True)
            if is_chosen
        ]
        return [words[start:end] for start, end in pairwise([0, *starts, len(words)])]

    for separator in ";|\t,/)]":
        if separator in words:
            yield cut([separator in gap for _, gap in gaps], separator)
    yield cut(list(map(bool, names)))
    yield cut([set(gap) - {""} != {DASH} for _, gap in gaps])
    yield cut([at % 2 == 1 for at in range(len(gaps))])
