"""The highest of a weighted sum of two sets of 16-bit lanes, without widening either."""

from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from simbattle.jit import words
from simbattle.jit.bits import BitsType, lowering
from simbattle.jit.words import INDEX, WORD

_BLOCK, _SUMS = ir.VectorType(ir.IntType(16), 64), ir.VectorType(INDEX, 32)


@intrinsic
def top_weighted(_typing: Any, one: Any, weight: Any, other: Any, other_weight: Any) -> Any:
    """The cells where `one * weight + other * other_weight` is highest. All four are below 2¹⁵."""

    def emit(builder: Any, one: Any, weight: Any, other: Any, other_weight: Any) -> Any:
        both = builder.or_(weight, builder.shl(other_weight, WORD(16)))
        weights = words.matching(builder, _SUMS(None), both)
        blocks = zip(*(cgutils.unpack_tuple(builder, lanes) for lanes in (one, other)), strict=True)
        # Even and odd cells are summed apart, so that no value has to cross a register.
        sums = [[_sums(builder, a, b, weights, odd) for odd in (0, 1)] for a, b in blocks]
        every = (each for halves in sums for each in halves)
        top = words.highest_lane(builder, reduce(partial(words.larger, builder), every))
        top = words.matching(builder, weights, top)
        return words.joined(builder, [_cells_at(builder, top, *halves) for halves in sums])

    return lowering(BitsType(one.grid)(one, types.int64, other, types.int64), emit)


def _sums(builder: Any, one: Any, other: Any, weights: Any, odd: int) -> Any:
    """LLVM knows this shape as x86's one instruction that multiplies and adds pairs."""
    wide = ir.VectorType(INDEX, 64)
    one, other = builder.bitcast(one, _SUMS), builder.bitcast(other, _SUMS)
    if odd:
        one = builder.lshr(one, words.constant(one, 16))
    else:
        other = builder.shl(other, words.constant(other, 16))
    pairs = builder.sext(_in_turn(builder, one, other), wide)
    products = builder.mul(pairs, builder.sext(builder.bitcast(weights, _BLOCK), wide))
    return builder.add(*(words.shuffled(builder, products, range(at, 64, 2)) for at in (0, 1)))


def _cells_at(builder: Any, top: Any, *halves: Any) -> Any:
    """A word of the cells whose sum is `top`."""
    equal = (builder.sext(builder.icmp_unsigned("==", sums, top), _SUMS) for sums in halves)
    flags = _in_turn(builder, *equal)
    return builder.bitcast(builder.icmp_signed("<", flags, _BLOCK(None)), WORD)


def _in_turn(builder: Any, low: Any, high: Any) -> Any:
    """The low half of each 32-bit lane of one vector, and the high half of the other's."""
    sources = ir.VectorType(INDEX, 64)([cell + cell % 2 * 64 for cell in range(64)])
    return builder.shuffle_vector(*(builder.bitcast(each, _BLOCK) for each in (low, high)), sources)
