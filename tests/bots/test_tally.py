"""The counts of games in lockstep against a list of every position."""

import random
from collections import Counter

import numpy as np
import pytest

from simbattle import make_rules
from simbattle.bots.tally import Tally, most_covered
from simbattle.engine.tables import tables_for
from simbattle.game.cells import Cell
from simbattle.jit.grid import ONE_WORD
from simbattle.jit.kernels import Kernel
from simbattle.jit.lockstep_bits import lanes_for
from simbattle.jit.structs import Struct


class Question(Struct):
    def __init__(self, grid):
        self.free, self.among, self.answer = (grid.bits_array(1, lanes_for(grid)) for _ in range(3))
        self.afloat = ONE_WORD.bits_array(1, lanes_for(grid))
        super().__init__(grid)


@Kernel
def ask(rules, tally, asked):
    asked.answer[0] = most_covered(rules, tally, asked.free[0], asked.afloat[0], asked.among[0])


def naive_most_covered(lengths, free, among):
    counts = Counter()
    for length in lengths:
        for row, column in free:
            across = frozenset(Cell(row, column + offset) for offset in range(length))
            down = frozenset(Cell(row + offset, column) for offset in range(length))
            counts.update(cell for cells in {across, down} if cells <= free for cell in cells)
    most = max((counts[cell] for cell in among), default=0)
    return {cell for cell in among if counts[cell] == most}


@pytest.mark.parametrize("fleet", ["1", "5,4,3,3,2", "4,3,3,2,2,2,1,1,1,1", "5,5,4,2", "10,9,8,5"])
def test_it_finds_the_cells_that_most_positions_cover(fleet):
    rules, chance = make_rules("classic", fleet=fleet), random.Random(0)
    tables = tables_for(rules)
    grid, tally, asked = tables.grid, Tally(tables), Question(tables.grid)
    board = [Cell(*cell) for cell in np.ndindex(rules.height, rules.width)]
    for _ in range(12):
        expected = []
        for lane in range(lanes_for(grid)):
            free, among = (set(chance.sample(board, chance.choice([0, 60, 95, 100]))) for _ in "12")
            afloat = chance.getrandbits(len(rules.fleet)) | chance.getrandbits(len(rules.fleet))
            for array, cells in ((asked.free, free), (asked.among, among)):
                array["words"][0, :, lane] = np.frombuffer(grid.bits(cells), np.uint64)
            asked.afloat["words"][0, 0, lane] = afloat
            lengths = [length for ship, length in enumerate(rules.fleet) if afloat >> ship & 1]
            expected.append(grid.bits(naive_most_covered(lengths, free, among)).tobytes())
        ask(tables.struct, tally, asked)
        assert [words.tobytes() for words in asked.answer["words"][0].T] == expected
