"""Sunk ships are walls, and a hider likes a place by a wall as much as one by the board's edge.

A position's *exposure* is how many cells it shares with the positions of its length, itself
included. Shots that are meant for those find it, so the less exposed it is, the later it is found.
Its *shelter* is its exposure on an empty board divided by that among the walls, less 1.
"""

import numpy as np
from numpy.typing import NDArray

from simbattle.bots.wary.heat import TOP_PRIOR, WeightedHeat, coordinates
from simbattle.bots.wary.weights import SHELTERS, SHORT, STAGES, Weights
from simbattle.engine.geometry import kept_clear
from simbattle.engine.knowledge import Knowledge
from simbattle.engine.starts import one_longer
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.jit.bits import Bits, first, later, nothing, size, stride
from simbattle.jit.kernels import inlined, routine
from simbattle.jit.lanes import filled, load, load_from, store
from simbattle.jit.planes import nth_plane, planes
from simbattle.jit.structs import Struct

_ONE, _LEAST_PRIOR, _MOST_PRIOR = np.float32(1), np.float32(8), np.float32(TOP_PRIOR)


class Walls(Struct):
    def __init__(self, tables: Tables) -> None:
        grid = tables.grid
        self.matter = False  # without caution, they cost no time
        self.shelters = np.zeros(len(SHELTERS) * len(STAGES), np.float32)  # by stage
        self.usual_exposures = _exposures_on_an_empty_board(tables)  # by slot and first cell
        self.heeded = grid.bits_array(len(STAGES))  # by stage: the walls that its priors are for
        self.covers = planes(grid, 2, np.uint16)  # positions through each cell, then a blank
        self.exposures = grid.plane(np.uint16)
        super().__init__(grid)

    def adopt(self, weights: Weights) -> None:
        self.shelters[:] = weights.named(*SHELTERS).T.ravel()
        self.matter = bool(self.shelters.any())


def _exposures_on_an_empty_board(tables: Tables) -> NDArray:
    along, aside, sides = coordinates(tables)

    def through(cells: NDArray, side: NDArray, length: int) -> NDArray:
        return (np.minimum(cells, side - length) - np.maximum(cells - length, -1)).clip(min=0)

    exposures = [
        length * through(aside, sides[::-1], length)
        + sum(through(along + part, sides, length) for part in range(length))
        for length in range(tables.rules.fleet[0] + 1)
    ]
    return np.array(exposures, np.float32).ravel()


@inlined
def forget_walls(walls: Walls) -> None:
    for stage in range(len(STAGES)):
        walls.heeded[stage] = ~nothing(walls.heeded[stage])  # which no walls equal


@inlined
def heed_walls(
    rules: CompiledRules,
    view: Knowledge,
    walls: Walls,
    heat: WeightedHeat,
    stage: int,
    chased: Bits,
) -> None:
    """The walls are the hits that aren't `chased`, and the water that sunk ships must have."""
    cells = (view.hits & ~chased) | kept_clear(rules, view.hits & ~view.unresolved) & rules.board
    if cells != walls.heeded[stage]:
        walls.heeded[stage] = cells
        _renew_priors(rules, walls, heat, stage, cells, view.afloat)


@routine
def _renew_priors(
    rules: CompiledRules, walls: Walls, heat: WeightedHeat, stage: int, cells: Bits, afloat: int
) -> None:
    """For one stage, by how far walls on `cells` shelter each position."""
    across = down = rules.board & ~cells
    for length in range(1, rules.lengths[first(afloat)] + 1):
        if afloat & rules.of_length[length]:
            covers, rightwards, downwards = filled(nothing(cells), np.uint16(0)), across, down
            for _ in range(length):
                covers += filled(rightwards, np.uint16(1)) + filled(downwards, np.uint16(1))
                rightwards, downwards = later(rightwards, 1), later(downwards, stride(cells))
            store(walls.covers, covers)
            _shelter_slot(walls, heat, stage, 2 * length, 1, cells)
            _shelter_slot(walls, heat, stage, 2 * length + 1, stride(cells), cells)
        across, down = one_longer(across, 1), one_longer(down, stride(cells))


@inlined
def _shelter_slot(
    walls: Walls, heat: WeightedHeat, stage: int, slot: int, step: int, like: Bits
) -> None:
    length, total = slot >> 1, load(walls.covers)
    for part in range(1, length):
        total += load_from(walls.covers, part * step)
    store(walls.exposures, total)
    index = stage * len(SHELTERS) + 2 * (length > SHORT)
    linear, square = walls.shelters[index], walls.shelters[index + 1]
    plane = stage * 2 * heat.lengths + slot
    usual, priors = nth_plane(heat.usual_priors, plane), nth_plane(heat.priors, plane)
    exposures, usual_exposures = walls.exposures, walls.usual_exposures
    for cell in range(size(like)):
        exposure = max(np.float32(exposures[cell]), _ONE)
        shelter = usual_exposures[slot * size(like) + cell] / exposure - _ONE
        prior = np.float32(usual[cell]) * (_ONE + shelter * (linear + shelter * square))
        priors[cell] = np.int32(min(max(prior, _LEAST_PRIOR), _MOST_PRIOR))
