"""`hunt`: extend a line of hits; failing that, fire beside a hit; failing that, anywhere."""

from simbattle.engine.geometry import sideways
from simbattle.engine.knowledge import Knowledge
from simbattle.engine.lockstep import InLockstep
from simbattle.engine.players import Policy
from simbattle.engine.tables import CompiledRules
from simbattle.jit.bits import Bits, prefer, stride
from simbattle.jit.kernels import inlined
from simbattle.jit.streams import CERTAIN, RandomBits, happens
from simbattle.jit.structs import Struct


@inlined
def targets(rules: CompiledRules, view: Knowledge, state: Struct, random_bits: RandomBits) -> Bits:
    return chase(view.unresolved, view.open, view.open)


@inlined
def chase(hits: Bits, allowed: Bits, otherwise: Bits) -> Bits:
    """The allowed cells that follow up these hits, or `otherwise` if none does."""
    if not hits:
        return otherwise
    across, down = sideways(hits, 1), sideways(hits, stride(hits))
    line_ends = (sideways(hits & across, 1) | sideways(hits & down, stride(hits))) & allowed
    neighbours = (across | down) & allowed
    return prefer(line_ends, prefer(neighbours, otherwise))


def attention_threshold(attention: float) -> int:
    """The option `attention`, as `is_distracted` takes it."""
    return round(attention * CERTAIN)


@inlined
def is_distracted(attention: int, random_bits: RandomBits) -> bool:
    """Whether a bot with the option `attention` fires this shot as `hunt` would."""
    return attention < CERTAIN and not happens(random_bits, attention)


POLICY = Policy(targets, in_lockstep=lambda _: InLockstep(targets, reads_sinkings=True))
