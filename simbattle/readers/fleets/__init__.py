"""Reading users' fleets: ships listed, grids drawn, JSON or Python values."""

import os
import re
from array import array
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simbattle.errors import InputError, counted
from simbattle.game.cells import Layout
from simbattle.game.numbering import positions_for
from simbattle.game.rules import Rules
from simbattle.readers.drawings import blocks, is_row, marks_of, sample
from simbattle.readers.fleets.listing import TITLE_HINT, ListReader
from simbattle.readers.fleets.spots import Fleet
from simbattle.readers.fleets.values import ValueReader
from simbattle.readers.json_values import items_of, json_documents
from simbattle.readers.lines import LineError, without_comment
from simbattle.readers.text_files import STANDARD_INPUT, read_text, source_name

MOST_MEGABYTES = 256
MOST_SHIPS = 30_000_000  # saved games carry their fleets in parquet's metadata


def read_fleets(
    source: Any, rules: Rules, coordinates: str | None = None, lengths: object = None
) -> NDArray[np.int32]:
    """A row for each fleet (see `Positions`).

    `source` is a file, a folder, "-" for standard input, a list of those, or a list of layouts.
    """
    source = list(source) if isinstance(source, Iterator) else source
    lists, numbers = ListReader(rules, coordinates, lengths), array("i")
    if paths := paths_in(source):
        for file in (file for path in paths for file in _files(path)):
            text = read_text(file, "fleets file", MOST_MEGABYTES)
            _collect(_in_text(text, lists), numbers, source_name(file), rules)
    else:
        _check_count(len(items_of(source)), rules)
        _collect(ValueReader(lists, "rowcol0").fleets(source), numbers, "`fleets`", rules)
    return np.array(numbers, np.int32).reshape(-1, len(rules.fleet))


def read_layout(value: Any, rules: Rules) -> Layout:
    """One fleet, as text, a grid or a list of ships. Text is never taken for a file's name."""
    fleets = list(ValueReader(ListReader(rules), "rowcol0").fleets([value]))
    if len(fleets) != 1:
        raise InputError(f"this is {counted(len(fleets), 'fleet')}. Give one, as A1-A5 C3-F3 ...")
    return positions_for(rules).layout(fleets[0])


def paths_in(source: Any) -> list[str]:
    """The files and folders that `source` names; none if it holds the layouts themselves."""
    if isinstance(source, str | os.PathLike):
        return [os.fspath(source)]
    first = source[0] if isinstance(source, list | tuple) and source else None
    is_path = isinstance(first, os.PathLike) or (
        isinstance(first, str)
        and (re.search(r"^-$|\w\.(txt|[ct]sv|jsonl?)$", first) or os.path.isdir(first))  # noqa: PTH112
    )
    return [str(path) for path in source] if is_path else []


def _files(path: str) -> list[str]:
    if path == STANDARD_INPUT or not path or not os.path.isdir(path):  # noqa: PTH112
        return [path]
    if not (files := sorted(map(str, Path(path).glob("[!.]*")))):
        raise InputError(f"the folder {path} has no files of fleets.")
    return files


def _collect(fleets: Iterator[Fleet], numbers: "array[int]", name: str, rules: Rules) -> None:
    start = len(numbers)
    try:
        for fleet in fleets:
            numbers.extend(fleet)
            if len(numbers) > MOST_SHIPS:
                break
    except LineError as error:
        raise InputError(f"{name}, {error}") from None
    except InputError as error:
        place = (len(numbers) - start) // len(rules.fleet) + 1
        raise InputError(f"{name}, fleet {place}: {error}") from None
    _check_count(len(numbers) // len(rules.fleet), rules)
    if len(numbers) == start:
        raise InputError(
            f"{name} has no fleets. Write one on each line, such as A1-A5 C3-F3 ..., or draw each "
            f"as {rules.height} rows of {rules.width} cells with . for water and X for ships."
        )


def _check_count(fleets: int, rules: Rules) -> None:
    if fleets > (most := MOST_SHIPS // len(rules.fleet)):
        raise InputError(
            f"there are more than the limit of {most:,} fleets ({MOST_SHIPS:,} ships). Use fewer."
        )


def _in_text(text: str, lists: ListReader) -> Iterator[Fleet]:
    rules, has_cells = lists.rules, lists.words.has_cells

    def check_title(number: int, title: str) -> None:
        if has_cells(without_comment(title)):
            reason = "this names cells, but is no row of a grid. Keep ships in a file of their own."
            raise LineError(number, f"{reason} {TITLE_HINT}")

    if documents := json_documents(text):
        yield from ValueReader(lists, None).fleets(documents)
        return
    lines = sample(text)
    others = [line for line in lines if not is_row(marks_of(line, rules.width), rules)]
    if sum(has_cells(without_comment(line)) for line in others) > len(lines) - len(others):
        if any(map(lists.plain_fleet, lines)) and text.count("\n") * len(rules.fleet) > MOST_SHIPS:
            _check_count(len(re.findall(r"(?m)^[^#\n]*[0-9]()", text)), rules)
        yield from lists.fleets(text)
    else:
        for block in blocks(text, rules, check_title):
            yield from lists.builder.grids.fleets(block)
