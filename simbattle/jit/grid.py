"""Where a board's cells lie in a bitboard, and the arrays that compiled code shares with Python."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from simbattle.game.cells import NO_CELL, Cell

ALIGNMENT = 256  # bytes; LLVM expects a vector to start at a multiple of its size


class Plane(np.ndarray):
    """An array with a value for each bit of a grid."""


@dataclass(frozen=True)
class Grid:
    """Bit `row * stride + column` is a cell.

    The stride exceeds the board's width, so a step off one row's end never lands on the next.
    It is odd, so that the cells of a column differ modulo 64 (see `bits.folded`).
    Kernels are compiled once for each grid. Seeded games mustn't change, so before a board moves to
    another grid, see to what reads its size: `wary`'s noise and `expert`'s amount of work.
    """

    size: int
    stride: int

    @property
    def rows(self) -> int:
        return self.size // self.stride

    @property
    def dtype(self) -> np.dtype:
        """A bitboard, as numpy stores it. LLVM pads a wide integer to a multiple of 16 bytes."""
        return np.dtype(f"V{(self.size + 127) // 128 * 16}")

    def index(self, cell: Cell) -> int:
        return cell.row * self.stride + cell.column

    def cell(self, index: int) -> Cell:
        return NO_CELL if index < 0 else Cell(*divmod(int(index), self.stride))

    def bits(self, cells: Iterable[Cell] = ()) -> Any:
        mask = sum(1 << self.index(cell) for cell in set(cells))
        return np.void(mask.to_bytes(self.dtype.itemsize, "little"))

    def bits_array(self, count: int, lanes: int = 0) -> Any:
        """With `lanes`, each bitboard has a lane for that many games in lockstep."""
        in_lockstep = [("words", np.uint64, (self.size // 64, lanes))]
        return aligned_zeros(count, in_lockstep if lanes else self.dtype)

    def plane(self, dtype: DTypeLike) -> Any:
        # The spare value is where the index of an empty bitboard's first cell points.
        return aligned_zeros(self.size + 1, dtype).view(Plane)

    def as_board(self, values: np.void | NDArray, shape: tuple[int, int]) -> NDArray:
        """A bitboard or a plane as a new height × width array."""
        if isinstance(values, np.void):
            packed = np.frombuffer(values.tobytes(), np.uint8)
            values = np.unpackbits(packed, bitorder="little").view(bool)
        height, width = shape
        rows = np.asarray(values)[: height * self.stride].reshape(-1, self.stride)
        return rows[:, :width].copy()


ONE_WORD = Grid(64, 1)
"""In lockstep, an integer for each game is a bitboard on this grid."""


def aligned_zeros(count: int, dtype: DTypeLike) -> NDArray:
    """Zeros at an address that suits the widest loads."""
    size = count * np.dtype(dtype).itemsize
    memory = np.zeros(size + ALIGNMENT, np.uint8)
    start = -memory.ctypes.data % ALIGNMENT
    return memory[start : start + size].view(dtype)
