"""Fleets in nested values: JSON, or Python's lists and arrays."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from simbattle.errors import InputError
from simbattle.game.cells import Cell, Ship
from simbattle.readers.drawings import Marks, is_row, marks_of, tidied
from simbattle.readers.fleets.listing import ListReader
from simbattle.readers.fleets.ships import Found, Start
from simbattle.readers.fleets.spots import Fleet
from simbattle.readers.fleets.words import CELL, DIRECTIONS, Word, kind_of
from simbattle.readers.json_values import DEEPEST, TOO_DEEP, is_plain, items_of, members_of, text_of
from simbattle.readers.lines import without_comment

_OTHER_MATTERS = re.compile(r"(.*_)?(rules|shots|hits|misses|moves|guesses|history|ci95)")
_HOLDERS = re.compile(r"ships|fleets?|layouts?")
_SIZES = re.compile(r"(.*_)?(board|grid|fleet|sizes?|lengths|dimensions|shape)")
_ONE_WORD = re.compile(r"\D*[0-9.]*\D*|\W*[0-9]+\W+[0-9]+\W*")


class ValueReader:
    def __init__(self, lists: ListReader, usual: str | None) -> None:
        """`usual` is how numbers in lists count, unless the user has said."""
        self.lists, self.words, self.builder = lists, lists.words, lists.builder
        self.rules, self.coordinates = lists.rules, lists.coordinates or usual
        self._found = 0  # fleets, ships and cells
        self._marks = lru_cache(100_000)(self._marks_of)

    def fleets(self, value: Any) -> Iterator[Fleet]:
        yield from self._within(value, "", 0)
        self.builder.check_finished()

    def _within(self, value: Any, name: str, depth: int) -> Iterator[Fleet]:
        if depth > DEEPEST:
            raise InputError(TOO_DEEP)
        if found := self._whole(value, name):
            self._found += 1
            if fleet := self.builder.add(found):
                yield fleet
        elif members := members_of(value):
            has_ships = any(_HOLDERS.fullmatch(key) for key, _ in members)
            for key, member in members:
                if not self._is_beside_the_point(key, member, has_ships):
                    yield from self._within(member, key, depth + 1)
        else:
            start, stray = self._found, None
            for item in items_of(value):
                found_before, parts_before = self._found, len(self.builder.parts)
                yield from self._within(item, name, depth + 1)
                if self._found == found_before:
                    stray = stray or f"{item!r:.40}"
                if stray and self._found > start:
                    raise InputError(f"{stray} stands among fleets or ships, but is neither.")
                if len(self.builder.parts) > parts_before + 1:
                    self.builder.check_finished()

    def _is_beside_the_point(self, key: str, member: Any, has_ships: bool) -> bool:
        """An object may also give the board's size, the rules or the shots of a game."""
        inner = [value for _, value in members_of(member)] or items_of(member)
        is_numbers = 0 < len(inner) < self.rules.cells and all(map(_is_number, inner))
        is_note = is_numbers or (is_plain(member) and len(CELL.findall(text_of(member))) < 2)
        if has_ships and is_note and not _HOLDERS.fullmatch(key):
            return True
        return bool(_OTHER_MATTERS.fullmatch(key) or (is_numbers and _SIZES.fullmatch(key)))

    def _whole(self, value: Any, name: str) -> Found:
        """What the value is as a whole; None if it only holds such things, or has none."""
        is_text = isinstance(value, str)
        items = text_of(value).strip("\n").split("\n") if is_text else items_of(value)
        is_list = len(items) == self.builder.count and all(isinstance(i, str) for i in items)
        if is_list and not is_text and (fleet := self.lists.plain_fleet(";".join(items))):
            return fleet
        if len(items) > is_text and not isinstance(value, Ship) and (rows := self._grid(items)):
            return self.builder.grids.fleet(rows)
        if is_text:
            found = self.lists.line(";".join(map(without_comment, items)))
            if isinstance(found, Start):
                return found._replace(name=f"{name} {found.name}")
            return found
        words = self._words(value) or []
        return self.builder.read([name, *words]) if Cell in map(type, words) else None

    def _words(self, value: Any, depth: int = 0) -> list[Word] | None:
        """The words of a cell, of a list of single words, or of an object that places a ship."""
        if isinstance(value, Cell):
            return [self.words.cell(value.row, value.column, "rowcol0")]
        if members := members_of(value):
            places = [v for key, v in members if kind_of(key) in ("x", "y", "place")]
            nested = [
                depth < DEEPEST and self._words(v, depth + 1) for v in places if not is_plain(v)
            ]
            if not places or not all(nested):
                return None
            record = tuple((key, text_of(v)) for key, v in members if is_plain(v) and v is not None)
            self.builder.check_owner(record)
            words = [word for place in nested for word in place or ()]
            return words + self.words.of_record(record, self.coordinates)
        items, words = items_of(value), []
        if len(items) == 2 and all(map(is_plain, items)):
            text = " ".join(map(text_of, items))
            if re.fullmatch(r"\w [0-9]+|[0-9]+ \w", text):  # ["B", 2] too
                return self.words.paired(self.words.words(text), self.coordinates)
        for item in items:
            if is_plain(item) and _ONE_WORD.fullmatch(text := text_of(item)):
                direction = DIRECTIONS.get(text.casefold()) if words else None
                words += [direction] if direction else self.words.words(text)
            elif _is_cell(item) and (cell := self._words(item, depth + 1)):
                words += cell
            else:
                return None
        return self.words.paired(words, self.coordinates)

    def _grid(self, items: Sequence[Any]) -> list[Marks] | None:
        height, width = self.rules.shape
        if len(items) == self.rules.cells and all(map(_is_number, items)):
            items = [items[start : start + width] for start in range(0, len(items), width)]
        if len(items) > 4 * height:
            return None
        rows = []
        for item in items:
            try:
                rows.append(self._marks(item if isinstance(item, str) else tuple(items_of(item))))
            except TypeError:  # it holds lists
                return None
            if not rows[-1]:
                return None
        if len(rows) == height and {len(row) for row in rows} == {width}:
            return rows
        if width > 4 and 2 * sum(is_row(row, self.rules) for row in rows) > len(rows):
            wide = next((len(row) for row in rows if len(row) != width), width)
            raise InputError(
                f"this grid is {wide}x{len(rows)}, but the board is {self.rules.board}."
            )
        return None

    def _marks_of(self, row: str | tuple[Any, ...]) -> Marks:
        """Empty for what can't be a row of a grid."""
        width = self.rules.width
        if isinstance(row, str):
            is_other = len(row) > 8 * width or CELL.search(row) or "\n" in row
            return () if is_other else marks_of(row, width, spaces_are_cells=len(row) == width)
        if not all(map(is_plain, row)):
            return ()
        texts = [text_of(int(mark) if isinstance(mark, bool) else mark).upper() for mark in row]
        return () if any(map(CELL.search, texts)) else tidied(texts)


def _is_number(value: Any) -> bool:
    return is_plain(value) and bool(re.fullmatch(r"-?[0-9.]+|True|False", text_of(value)))


def _is_cell(value: Any) -> bool:
    if members := members_of(value):
        kinds = sorted(filter(None, (kind_of(key) for key, _ in members)))
        return kinds == ["x", "y"]
    items = items_of(value)
    return len(items) == 2 and all(map(is_plain, items)) and not CELL.search(text_of(items[0]))
