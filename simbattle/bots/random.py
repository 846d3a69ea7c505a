"""`random`: any open cell; or, without its memory, any cell at all."""

from simbattle.engine.geometry import sideways
from simbattle.engine.knowledge import Knowledge
from simbattle.engine.lockstep import InLockstep
from simbattle.engine.players import Policy
from simbattle.engine.tables import CompiledRules, Tables
from simbattle.jit.bits import Bits, prefer, stride
from simbattle.jit.kernels import inlined
from simbattle.jit.streams import RandomBits
from simbattle.jit.structs import Fixed, Struct


class State(Struct):
    def __init__(self, tables: Tables, skip_diagonals: bool, memory: bool) -> None:
        self.skip_diagonals = Fixed(skip_diagonals)
        self.memory = Fixed(memory)
        super().__init__(tables.grid)


@inlined
def targets(rules: CompiledRules, view: Knowledge, state: State, random_bits: RandomBits) -> Bits:
    return _open_targets(rules, view, state, random_bits) if state.memory else rules.board


@inlined
def _open_targets(
    rules: CompiledRules, view: Knowledge, state: State, random_bits: RandomBits
) -> Bits:
    if state.skip_diagonals:
        diagonals = sideways(sideways(view.unresolved, 1), stride(view.open))
        return prefer(view.open & ~diagonals, view.open)
    return view.open


def _in_lockstep(state: State) -> InLockstep | None:
    return (
        InLockstep(_open_targets, reads_sinkings=bool(state.skip_diagonals))
        if state.memory
        else None
    )


POLICY = Policy(targets, State, in_lockstep=_in_lockstep)
