"""`hunt`: extend a line of hits; failing that, fire beside a hit; failing that, anywhere."""

from simbattle.engine.geometry import beside
from simbattle.engine.knowledge import Knowledge
from simbattle.engine.lockstep import InLockstep
from simbattle.engine.players import Policy
from simbattle.engine.tables import CompiledRules
from simbattle.jit.bits import Bits, earlier, later, prefer, stride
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
    line_ends = (_line_ends(hits, 1) | _line_ends(hits, stride(hits))) & allowed
    neighbours = beside(hits) & allowed
    return prefer(line_ends, prefer(neighbours, otherwise))


@inlined
def _line_ends(hits: Bits, step: int) -> Bits:
    after = later(hits, step) & later(hits, 2 * step)
    return after | (earlier(hits, step) & earlier(hits, 2 * step))


def attention_threshold(attention: float) -> int:
    """The option `attention`, as `is_distracted` takes it."""
    return round(attention * CERTAIN)


@inlined
def is_distracted(attention: int, random_bits: RandomBits) -> bool:
    """Whether a bot with the option `attention` fires this shot as `hunt` would."""
    return attention < CERTAIN and not happens(random_bits, attention)


POLICY = Policy(targets, in_lockstep=lambda _: InLockstep(targets, reads_sinkings=True))
