"""`parity`: finish ships as `hunt` does, and search on diagonals that no ship afloat can avoid."""

from typing import Any

import numpy as np

from simbattle.bots.hunt import chase
from simbattle.engine.knowledge import Knowledge
from simbattle.engine.lockstep import InLockstep
from simbattle.engine.players import Policy
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.game.cells import Cell
from simbattle.jit.bits import Bits, choose, nothing, prefer
from simbattle.jit.kernels import inlined
from simbattle.jit.streams import RandomBits
from simbattle.jit.structs import Struct


def lattice(tables: Tables, spacing: int) -> np.void:
    """Every `spacing`-th diagonal, from the one through A1."""
    rows, columns = range(tables.rules.height), range(tables.rules.width)
    cells = [Cell(row, column) for row in rows for column in columns]
    return tables.grid.bits(cell for cell in cells if sum(cell) % spacing == 0)


class State(Struct):
    def __init__(self, tables: Tables, checkerboard: bool) -> None:
        lattices = tables.grid.bits_array(len(tables.rules.fleet))
        lattices[:] = [
            lattice(tables, 2 if checkerboard else length) for length in tables.rules.fleet
        ]
        self.lattices = lattices
        super().__init__(tables.grid)


@inlined
def targets(rules: CompiledRules, view: Knowledge, state: State, random_bits: RandomBits) -> Bits:
    searched = nothing(view.open)
    for ship in range(rules.ships):  # longest first, so the shortest afloat has the last word
        searched = choose(view.afloat & (1 << ship), state.lattices[ship], searched)
    return chase(view.unresolved, view.open, open_on(searched, view))


@inlined
def open_on(cells: Bits, view: Any) -> Bits:
    """The open ones among `cells`, or all open cells once those are used up."""
    return prefer(cells & view.open, view.open)


POLICY = Policy(
    targets,
    State,
    in_lockstep=lambda _: InLockstep(targets, reads_sinkings=True, reads_afloat=True),
)
