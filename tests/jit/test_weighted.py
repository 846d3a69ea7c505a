import numpy as np
import pytest

from simbattle.jit.grid import Grid
from simbattle.jit.kernels import Kernel
from simbattle.jit.lanes import load
from simbattle.jit.structs import Struct
from simbattle.jit.weighted import top_weighted


class Planes(Struct):
    def __init__(self, grid):
        self.one, self.other, self.top = grid.plane(np.uint16), grid.plane(np.uint16), grid.bits()
        super().__init__(grid)


@Kernel
def find_top(planes, weight, other_weight):
    planes.top = top_weighted(load(planes.one), weight, load(planes.other), other_weight)


@pytest.mark.parametrize("grid", [Grid(128, 11), Grid(320, 17)])
@pytest.mark.parametrize(("low", "high"), [(0, 3), (0, 2**15), (2**15 - 3, 2**15)])
def test_it_finds_every_cell_with_the_highest_sum(grid, low, high):
    planes, rng = Planes(grid), np.random.default_rng(0)
    for _ in range(300):
        values, weights = rng.integers(low, high, (2, grid.size)), rng.integers(low, high, 2)
        planes.one[: grid.size], planes.other[: grid.size] = values
        find_top(planes, *weights)
        found = np.unpackbits(np.frombuffer(planes.top, np.uint8), bitorder="little")[: grid.size]
        assert np.array_equal(found, weights @ values == max(weights @ values))
