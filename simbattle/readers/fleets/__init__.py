"""Reading users' fleets: ships listed, grids drawn, JSON or Python values."""

import re
from array import array
from collections.abc import Iterator
from functools import partial
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simbattle.errors import InputError, known_name
from simbattle.game.cells import COORDINATES
from simbattle.game.rules import Rules
from simbattle.readers.drawings import blocks, is_row, marks_of, sample
from simbattle.readers.fleets.grids import GridReader
from simbattle.readers.fleets.listings import Listing
from simbattle.readers.fleets.lists import ListReader
from simbattle.readers.fleets.ships import CELL, has_cell, tightened
from simbattle.readers.fleets.spots import Fleet, spots_for
from simbattle.readers.fleets.values import ValueReader, json_documents
from simbattle.readers.lines import LineError, without_comment
from simbattle.readers.text_files import read_text, source_name

MOST_MEGABYTES = 256
MOST_SHIPS = 30_000_000  # saved games carry their fleets in parquet's metadata


class _TooManyError(InputError):
    """A fault of no one fleet."""


def read_fleets(source: Any, rules: Rules, coordinates: str | None = None) -> NDArray[np.int32]:
    """A row for each fleet (see `Positions`).

    `source` is a path, "-" for standard input, or a list or array of layouts.
    """
    if coordinates is not None:
        coordinates = known_name("`coordinates` setting", coordinates, COORDINATES)
    spots = spots_for(rules)
    grids, lists = GridReader(spots), ListReader(spots, coordinates)
    if isinstance(source, str | PathLike):
        name = source_name(source)
        fleets = _in_text(read_text(source, "fleets file", MOST_MEGABYTES), grids, lists)
    else:
        name = "`fleets`"
        fleets = _in_value(source, grids, lists)
    numbers = array("i")
    try:
        for fleet in fleets:
            numbers.extend(fleet)
            if len(numbers) > MOST_SHIPS:
                _check_count(len(numbers) // len(fleet), rules)
    except (LineError, _TooManyError) as error:
        raise InputError(f"{name}, {error}") from None
    except InputError as error:
        raise InputError(f"{name}, fleet {len(numbers) // len(rules.fleet) + 1}: {error}") from None
    if not numbers:
        raise InputError(
            f"{name} has no fleets. Write one on each line, such as A1-A5 C3-F3 ..., or draw each "
            f"as {rules.height} rows of {rules.width} cells with . for water and X for ships."
        )
    return np.array(numbers, np.int32).reshape(-1, len(rules.fleet))


def _check_count(fleets: int, rules: Rules) -> None:
    if fleets > (most := MOST_SHIPS // len(rules.fleet)):
        raise _TooManyError(
            f"there are more than the limit of {most:,} fleets ({MOST_SHIPS:,} ships). Use fewer."
        )


def _in_value(source: Any, grids: GridReader, lists: ListReader) -> Iterator[Fleet]:
    source = list(source) if isinstance(source, Iterator) else source
    if isinstance(source, list | tuple) or getattr(source, "ndim", 0) > 0:
        _check_count(len(source), lists.rules)
        if not len(source):
            return
    nested = ListReader(lists.spots, lists.coordinates or "rowcol0")
    yield from ValueReader(grids, lists, nested).fleets(source)


def _in_text(text: str, grids: GridReader, lists: ListReader) -> Iterator[Fleet]:
    if documents := json_documents(text):
        yield from ValueReader(grids, lists, lists).fleets(documents)
    elif _lists_ships(lines := sample(text), lists):
        if any(map(lists.plain_fleet, lines)) and text.count("\n") * lists.count > MOST_SHIPS:
            _check_count(len(re.findall(r"(?m)^[^#\n]*[0-9]()", text)), lists.rules)
        yield from Listing(lists).fleets(text)
    else:
        for block in blocks(text, lists.rules, partial(_check_title, lists)):
            yield from grids.fleets(block)


def _lists_ships(lines: list[str], lists: ListReader) -> bool:
    """Whether a line surely names ships, or those that might outnumber the drawn ones."""
    rules = lists.rules
    others = [
        without_comment(each) for each in lines if not is_row(marks_of(each, rules.width), rules)
    ]
    if any(CELL.search(line) and lists.surely_lists_ships(line) for line in others):
        return True
    return sum(has_cell(tightened(line)) for line in others) > len(lines) - len(others)


def _check_title(lists: ListReader, number: int, title: str) -> None:
    if lists.surely_lists_ships(line := tightened(without_comment(title))):
        raise LineError(
            number,
            "this is neither a title nor a row of a grid. If it lists ships, keep those in a "
            "file of their own.",
        )
    if CELL.search(line):
        lists.warn_of_title(number, "it is no row of a grid.")
