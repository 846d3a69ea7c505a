"""Fleets drawn as grids."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from simbattle.errors import InputError, counted
from simbattle.game.rules import Rules, rule_text
from simbattle.readers.drawings import USUAL_WATER, Block, Marks, without_blank_rows
from simbattle.readers.fleets.spots import Fleet, Spot, spots_for
from simbattle.readers.lines import LineError

_SEARCH_STEPS = 200_000


class GridReader:
    def __init__(self, rules: Rules) -> None:
        self.rules, self.spots = rules, spots_for(rules)
        self.ship_cells = sum(self.rules.fleet)
        self._columns = lru_cache(maxsize=100_000)(self._columns_by_mark)

    def fleets(self, block: Block) -> Iterator[Fleet]:
        for numbers, rows in self._grids(block):
            try:
                yield self.fleet(rows)
            except InputError as error:
                raise LineError(numbers[0], error) from None

    def fleet(self, rows: Sequence[Marks]) -> Fleet:
        return self.fleet_on(list(self._ship_marks(rows).values()))

    def fleet_on(self, marks: list[int]) -> Fleet:
        """The fleet that covers the cells of these marks, each ship with one mark throughout."""
        search = self._readings(sum(marks), marks, self.rules.fleet, iter(range(_SEARCH_STEPS)))
        # If no sinking is told, every reading gives the same game.
        readings = list(islice(search, 2 if self.rules.shows_sinkings else 1))
        if not readings:
            raise InputError(f"these cells aren't straight ships of {rule_text(self.rules.fleet)}.")
        if len(readings) > 1 and self.rules.touching:
            one, other = (" ".join(str(spot.ship) for spot in sorted(each)) for each in readings)
            raise InputError(
                f"these touching ships can be read two ways: {one}, or {other}. Give each a letter "
                'of its own; only under `sunk="none"` does it make no difference.'
            )
        return self.spots.legal(readings[0]) or self.spots.fleet([s.ship for s in readings[0]])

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
        """The ways to cut the cells that are left into ships of these lengths."""
        if not left:
            yield []
            return
        if next(steps, None) is None:
            raise InputError("this grid's ships are too tangled to tell apart; give each a letter.")
        top_left = left & -left
        alike = left & next(cells for cells in marks if cells & top_left)
        for spot in self.spots.starting_at.get(top_left, ()):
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
            for grid in self._only_cut(block):
                yield [block.numbers[row] for row in grid], [block.rows[row] for row in grid]
            return
        numbers, rows, *_ = without_blank_rows(block)
        for start in range(0, len(rows), height):
            if (found := len(rows) - start) < height:
                reason = f"this grid has {counted(found, 'row')}, but the board has {height}."
                raise LineError(numbers[start], reason)
            yield numbers[start : start + height], rows[start : start + height]

    def _only_cut(self, block: Block) -> list[Sequence[int]]:
        """Where water is empty, a blank row is water or a gap. The count of cells may say which."""

        def sound_rows(cut: _Cut) -> int:
            for grid in cut.grids:
                try:
                    self._ship_marks([block.rows[row] for row in grid])
                except InputError:
                    return grid[0]
            return len(block.rows)

        cuts = [(sound_rows(cut), cut) for cut in _cuts(block, self.rules.height)]
        furthest = max(reach for reach, _ in cuts)
        best = [cut for reach, cut in cuts if reach == furthest]
        if any(cut.is_even for cut in best):
            best = [cut for cut in best if cut.is_even or cut.ends_early_after_a_gap]
        for rival in best[1:] if furthest == len(block.rows) else ():
            places = {row: at for grid in rival.grids for at, row in enumerate(grid, start=1)}
            for grid in best[0].grids:
                for at, row in enumerate(grid, start=1):
                    if any(block.rows[row]) and at != places[row]:
                        raise LineError(
                            block.numbers[row],
                            f"this could be row {at} or row {places[row]} of its grid, as a blank "
                            "row may be water or a gap. Number the rows, or write water as a dot.",
                        )
        return best[0].grids


class _Cut(NamedTuple):
    """One way to cut a block into grids, each given by the places of its rows."""

    grids: list[Sequence[int]]
    is_even: bool  # the last grid is whole, and at most a gap follows it
    ends_early_after_a_gap: bool


def _cuts(block: Block, height: int) -> Iterator[_Cut]:
    """Spreadsheets drop blank rows at the end, and people put one after a title or a grid."""
    rows, every = block.rows, range(len(block.rows))
    choices = [every] if all(rows) else [[row for row in every if rows[row]], every]
    for kept, gap in product(choices, (0,) if block.is_labelled else (0, 1, 2)):
        filled = [at for at, row in enumerate(kept) if block.is_labelled or any(rows[row])]
        for lead in range(min(filled[0], 2) + 1):
            if lead and not block.after_title and rows[kept[lead - 1]]:
                break
            starts = range(lead, filled[-1] + 1, height + gap)
            if all((at - lead) % (height + gap) < height for at in filled):
                left = len(kept) - starts[-1] - height
                grids: list[Sequence[int]] = [kept[start : start + height] for start in starts]
                yield _Cut(grids, left in (0, gap), left < 0 < lead)


def _without_wide_title(block: Block, rules: Rules) -> Block:
    """A title as wide as the board, such as `my-fleet`, looks like one row too many."""
    first = block.rows[0]
    is_word = len(first) <= max(rules.width + 2, 20) and len(set(first) - USUAL_WATER) > 3
    is_word &= not block.is_labelled and all(len(mark) == 1 for mark in first)
    if is_word and (count := sum(map(any, block.rows))) % rules.height == 1 < count:
        return Block(block.numbers[1:], block.rows[1:], after_title=True)
    return block
