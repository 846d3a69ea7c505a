"""Fleets drawn as grids."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from simbattle.errors import InputError, counted
from simbattle.game.numbering import positions_for
from simbattle.game.rules import Rules, rule_text
from simbattle.readers.drawings import USUAL_WATER, Block, Marks, without_blank_rows
from simbattle.readers.fleets.spots import Fleet, Spot, Spots
from simbattle.readers.lines import LineError

_SEARCH_STEPS = 200_000
_log = logging.getLogger(__name__)


class _Cut(NamedTuple):
    """One way to cut a block into grids: the rows that count, and where each grid starts."""

    kept: Sequence[int]
    starts: range


class GridReader:
    def __init__(self, spots: Spots) -> None:
        self.spots, self.rules = spots, spots.rules
        self.ship_cells = sum(self.rules.fleet)
        self._columns = lru_cache(maxsize=100_000)(self._columns_by_mark)
        self._has_warned = False
        self._starting: dict[int, list[Spot]] = {}
        for spot in spots.of.values():
            self._starting.setdefault(spot.cells & -spot.cells, []).append(spot)

    def fleets(self, block: Block) -> Iterator[Fleet]:
        for numbers, rows in self._grids(block):
            try:
                yield self.fleet(rows)
            except InputError as error:
                raise LineError(numbers[0], error) from None

    def fleet(self, rows: Sequence[Marks]) -> Fleet:
        marked = self._ship_marks(rows)
        ships = list(marked.values())
        readings = list(
            islice(
                self._readings(sum(ships), ships, self.rules.fleet, iter(range(_SEARCH_STEPS))), 2
            )
        )
        if not readings:
            raise InputError(
                f"this grid doesn't show straight ships of {rule_text(self.rules.fleet)}."
            )
        if len(readings) > 1 and self.rules.touching:
            raise InputError("this grid's touching ships can be read two ways; give each a letter.")
        return self.spots.legal(readings[0]) or self.spots.fleet(
            [positions_for(self.rules).ships[spot.number] for spot in readings[0]]
        )

    def _columns_by_mark(self, row: Marks) -> list[tuple[str, int]]:
        columns: Counter[str] = Counter()
        for column, mark in enumerate((row + ("",) * self.rules.width)[: self.rules.width]):
            columns[mark] += 1 << column
        return list(columns.items())

    def _ship_marks(self, rows: Sequence[Marks]) -> dict[str, int]:
        """The cells of each mark but water: whatever leaves the fleet's number of cells."""
        cells: dict[str, int] = {}
        width, height = self.rules.width, self.rules.height
        for number, row in enumerate([*rows, *[()] * (height - len(rows))]):
            for mark, columns in self._columns(row):
                cells[mark] = cells.get(mark, 0) | columns << (number * width)
        usual = {mark: bits for mark, bits in cells.items() if mark not in USUAL_WATER}
        if (count := sum(usual.values()).bit_count()) == self.ship_cells:
            return usual
        water_cells = self.rules.cells - self.ship_cells
        waters = [mark for mark, bits in cells.items() if bits.bit_count() == water_cells]
        if len(waters) > 1 and "" not in waters:
            raise InputError(
                f"either {waters[0]} or {waters[1]} could be water; write it as a dot."
            )
        if not waters:
            commonest = max(bits.bit_count() for bits in cells.values())
            count = count if 0 < count < self.rules.cells else self.rules.cells - commonest
            raise InputError(
                f"this grid marks {counted(count, 'ship cell')}, but the fleet "
                f"{rule_text(self.rules.fleet)} has {self.ship_cells}."
            )
        del cells[min(waters)]
        return cells

    def _readings(
        self, left: int, marks: list[int], lengths: tuple[int, ...], steps: Iterator[int]
    ) -> Iterator[list[Spot]]:
        """The ways to cut the cells that are left into these ships, each of one mark throughout."""
        if not left:
            yield []
            return
        if next(steps, None) is None:
            raise InputError("this grid's ships are too tangled to tell apart; give each a letter.")
        top_left = left & -left
        alike = left & next(cells for cells in marks if cells & top_left)
        for spot in self._starting.get(top_left, ()):
            if spot.cells & alike == spot.cells and spot.length in lengths:
                at = lengths.index(spot.length)
                others = lengths[:at] + lengths[at + 1 :]
                for rest in self._readings(left ^ spot.cells, marks, others, steps):
                    yield [spot, *rest]
                    if not self.rules.touching:
                        return  # longest first, so this is the only one that can be legal

    def _grids(self, block: Block) -> Iterator[tuple[Sequence[int], Sequence[Marks]]]:
        """Each grid's line numbers and rows."""
        height, width = self.rules.shape
        block = _without_wide_title(block, self.rules)
        filled = {row for row in block.rows if any(row)}
        is_short = min(map(len, filled), default=0) < width
        marks = {mark for row in filled for mark in row[:width]}
        water_is_empty = "" in marks or (is_short and not marks & USUAL_WATER)
        wrong = {
            row for row in filled if any(row[width:]) or (len(row) < width and not water_is_empty)
        }
        if wrong:
            number, row = next((n, row) for n, row in zip(*block[:2], strict=True) if row in wrong)
            cells = max(column for column, mark in enumerate(row, start=1) if mark)
            raise LineError(number, f"this row has {counted(cells, 'cell')}, not {width}.")
        if water_is_empty:
            kept, starts = self._best_cut(block)
            for start in starts:
                grid = kept[start : start + height]
                yield [block.numbers[row] for row in grid], [block.rows[row] for row in grid]
            return
        numbers, rows, *_ = without_blank_rows(block)
        for start in range(0, len(rows), height):
            if (found := len(rows) - start) < height:
                reason = f"this grid has {counted(found, 'row')}, but the board has {height}."
                raise LineError(numbers[start], reason)
            yield numbers[start : start + height], rows[start : start + height]

    def _best_cut(self, block: Block) -> _Cut:
        """Where water is empty, a blank row is water or a gap. The count of cells says which."""
        height = self.rules.height
        if block.is_labelled:
            return _Cut(range(len(block.rows)), range(0, len(block.rows), height))

        def merit(cut: _Cut) -> tuple[float, bool, bool, bool]:
            """How far its grids hold fleets, whether it ends whole and exact, and shifts no row."""
            is_unbroken = True
            for start in cut.starts:
                rows = cut.kept[start : start + height]
                is_unbroken &= rows[-1] - rows[0] == len(rows) - 1
                try:
                    self._ship_marks([block.rows[row] for row in rows])
                except InputError:
                    return rows[0], False, False, False
            return float("inf"), len(rows) == height, start + height == len(cut.kept), is_unbroken

        merits = [(merit(cut), cut) for cut in self._cuts(block)]
        (_, is_whole, *_), best = max(merits, key=lambda pair: pair[0])
        for (reach, *_), rival in merits:
            is_plausible = reach == float("inf") and (rival.kept is best.kept or not is_whole)
            if is_plausible and rival is not best and not self._has_warned:
                self._has_warned = _warn_of_difference(block, best, rival, height)
        return best

    def _cuts(self, block: Block) -> Iterator[_Cut]:
        """Spreadsheets drop blank rows at the end, and people put one after a title or a grid."""
        rows, height = block.rows, self.rules.height
        every = range(len(rows))
        choices = [every] if all(rows) else [[row for row in every if rows[row]], every]
        for kept, gap in product(choices, (0, 1, 2)):
            filled = [at for at, row in enumerate(kept) if any(rows[row])]
            for lead in range(min(filled[0], 2) + 1):
                if lead and not block.after_title and rows[kept[lead - 1]]:
                    break
                starts = range(lead, filled[-1] + 1, height + gap)
                gaps = (
                    row for start in starts for row in kept[start + height : start + height + gap]
                )
                if not (gap and len(starts) == 1) and not any(any(rows[row]) for row in gaps):
                    yield _Cut(kept, starts)


def _without_wide_title(block: Block, rules: Rules) -> Block:
    """A title as wide as the board, such as `my-fleet`, looks like one row too many."""
    first = block.rows[0]
    is_word = len(first) <= max(rules.width + 2, 20) and len(set(first) - USUAL_WATER) > 3
    is_word &= not block.is_labelled and all(len(mark) == 1 for mark in first)
    if is_word and (count := sum(map(any, block.rows))) % rules.height == 1 < count:
        return Block(block.numbers[1:], block.rows[1:], after_title=True)
    return block


def _warn_of_difference(block: Block, best: _Cut, rival: _Cut, height: int) -> bool:
    for start, other_start in zip(best.starts, rival.starts, strict=False):
        ours, theirs = (
            best.kept[start : start + height],
            rival.kept[other_start : other_start + height],
        )
        if any(a != b and any(block.rows[a]) for a, b in zip(ours, theirs, strict=False)):
            blank = min(set(ours) ^ set(theirs))
            _log.warning(
                "Line %d of the fleets is blank, and is read as %s. If that is wrong, number the "
                "rows or write water as a dot.",
                block.numbers[blank],
                "a row of water" if blank in ours else "a gap, not as a row of water",
            )
            return True
    return False
