"""The operations on bitboards against Python's integers, alone and in lockstep."""

import os
import random
import subprocess
import sys

import numpy as np
import pytest

from simbattle.jit.bits import folded, nth, rotated, several, unfolded
from simbattle.jit.grid import ONE_WORD, Grid
from simbattle.jit.kernels import Kernel
from simbattle.jit.lockstep_bits import lanes_for, put, take
from simbattle.jit.streams import begin_pick, pick
from simbattle.jit.structs import Struct
from simbattle.jit.words import cpu_has
from tests.processes import ROOT

CASES = 1024
WORD = (1 << 64) - 1
GRIDS = [Grid(128, 11), pytest.param(Grid(768, 27), marks=pytest.mark.slow)]
BOARDS = ["boards", "picked", "picked_in_halves", "unfolded"]
WORDS = ["words", "folded", "several"]


class Columns(Struct):
    """A board and a random word for each case, and what each operation makes of them."""

    def __init__(self, grid, lanes):
        self.lanes, self.groups = max(lanes, 1), CASES // max(lanes, 1)
        for name in BOARDS:
            setattr(self, name, grid.bits_array(self.groups, lanes))
        for name in WORDS:
            words = ONE_WORD.bits_array(self.groups, lanes) if lanes else np.zeros(CASES, np.int64)
            setattr(self, name, words)
        super().__init__(grid)


@Kernel
def operate(columns):
    for group in range(columns.groups):
        board, word = columns.boards[group], columns.words[group]
        columns.picked[group] = pick(board, word)
        columns.folded[group] = folded(board)
        columns.unfolded[group] = unfolded(word, board)
        columns.several[group] = several(board)


@Kernel
def pick_in_halves(columns, by_lane):
    for group in range(columns.groups):
        aimed, word, rank = begin_pick(columns.boards[group], columns.words[group])
        columns.folded[group], columns.several[group] = nth(word, rank), rank
        if by_lane:
            columns.folded[group] = word
            for lane in range(columns.lanes):
                bit = nth(take(columns.folded, group, lane), take(columns.several, group, lane))
                put(columns.folded, group, lane, bit)
        columns.picked_in_halves[group] = unfolded(columns.folded[group], aimed)


def places(array):
    """The array's words, by case."""
    if array.dtype.names:
        return [words for group in array["words"] for words in group.T]
    return array.view(np.uint64).reshape(CASES, -1)


def numbers(array):
    return [int.from_bytes(words.tobytes(), "little") for words in places(array)]


def columns_for(grid, lanes):
    """Empty, sparse, dense and full boards, with words that pick the first and last cells too."""
    chance, columns = random.Random(0), Columns(grid, lanes)
    for board, word in zip(places(columns.boards), places(columns.words), strict=True):
        count = chance.choice([0, 1, 2, 3, chance.randrange(grid.size), grid.size])
        cells = sum(1 << cell for cell in chance.sample(range(grid.size), count))
        board[:] = np.frombuffer(cells.to_bytes(board.nbytes, "little"), np.uint64)
        word[:] = chance.choice([0, WORD, *(chance.getrandbits(64) for _ in range(6))])
    return columns, list(zip(numbers(columns.boards), numbers(columns.words), strict=True))


def cells_of(board):
    return [cell for cell in range(board.bit_length()) if board >> cell & 1]


def naive_pick(board, word):
    cells = cells_of(board)
    return 1 << cells[word % 2**32 * len(cells) // 2**32] if cells else 0


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("in_lockstep", [False, True])
def test_each_operation_equals_its_naive_twin(grid, in_lockstep):
    columns, cases = columns_for(grid, lanes_for(grid) * in_lockstep)
    operate(columns)
    assert numbers(columns.picked) == [naive_pick(*case) for case in cases]
    assert numbers(columns.folded) == [
        sum({1 << cell % 64 for cell in cells_of(board)}) for board, _ in cases
    ]
    assert numbers(columns.unfolded) == [
        sum(1 << cell for cell in cells_of(board) if word >> cell % 64 & 1) for board, word in cases
    ]
    assert list(map(bool, numbers(columns.several))) == [b.bit_count() > 1 for b, _ in cases]


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("by_lane", [False, True])
def test_a_pick_in_two_halves_is_the_same_pick(grid, by_lane):
    columns, cases = columns_for(grid, lanes_for(grid))
    pick_in_halves(columns, by_lane)
    assert numbers(columns.picked_in_halves) == [naive_pick(*case) for case in cases]


@Kernel
def rank_all(words, bits):
    for row in range(len(words)):
        for rank in range(bits.shape[1]):
            bits[row, rank] = nth(words[row], rank)


@pytest.mark.parametrize("place", range(0, 64, 8))
def test_every_bit_of_every_byte_is_found_by_its_rank(place):
    words = [byte << place for byte in range(256)]
    bits = np.zeros((len(words), 8), np.uint64)
    rank_all(np.array(words, np.uint64), bits)
    for word, found in zip(words, bits.tolist(), strict=True):
        assert found[: word.bit_count()] == [1 << cell for cell in cells_of(word)]


@Kernel
def rotate(word, by):
    return rotated(word, by)


def test_a_rotation_goes_round_either_way():
    word = 0x1234_5678_9ABC_DEF1
    for by in range(-64, 65):
        assert rotate(word, by) & WORD == sum(1 << (cell - by) % 64 for cell in cells_of(word))


@pytest.mark.slow
@pytest.mark.parametrize("features", ["", "+ssse3", "+avx2", "+avx2,+bmi2"])
def test_a_cpu_with_fewer_extensions_gets_the_same_answers(features):
    if not all(cpu_has(feature[1:]) for feature in features.split(",") if feature):
        pytest.skip("this CPU can't run them")
    command = [
        sys.executable,
        "-m",
        "pytest",
        __file__,
        "tests/jit/test_weighted.py",
        "-m",
        "not slow",
    ]
    cpu = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": features}
    done = subprocess.run(command, cwd=ROOT, env=os.environ | cpu, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
