"""Finding the highest product of two arrays, in vectors, which LLVM wouldn't use for it."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from simbattle.jit.bits import lowering
from simbattle.jit.words import WORD, shuffled

BLOCK = 8
_FLOATS = ir.VectorType(ir.DoubleType(), BLOCK)


@intrinsic
def highest_product(_typing: Any, left: Any, right: Any, count: Any) -> Any:
    """The first place where it is highest. It reads on to the end of the last `BLOCK`."""

    def emit(builder: Any, left: Any, right: Any, count: Any) -> Any:
        def further(symbol: str, one: Any, other: Any) -> Any:
            return builder.select(builder.fcmp_ordered(symbol, one, other), one, other)

        def furthest(symbol: str, values: Any) -> Any:
            for apart in (4, 2, 1):
                swapped = shuffled(builder, values, [lane ^ apart for lane in range(BLOCK)])
                values = further(symbol, values, swapped)
            return values

        def block(array: Any, start: Any) -> Any:
            address = builder.bitcast(builder.gep(array, [start]), _FLOATS.as_pointer())
            return builder.load(address, align=8)

        # By lane: the highest so far, its place, and the place in hand.
        firsts = _FLOATS([float("-inf")] * BLOCK), _FLOATS(None), _FLOATS(list(range(BLOCK)))
        kept = [cgutils.alloca_once_value(builder, value) for value in firsts]
        with cgutils.for_range_slice(builder, WORD(0), count, WORD(BLOCK)) as (start, _):
            top, best, places = map(builder.load, kept)
            products = builder.fmul(block(left, start), block(right, start))
            is_higher = builder.fcmp_ordered(">", products, top)
            builder.store(further(">", products, top), kept[0])
            builder.store(builder.select(is_higher, places, best), kept[1])
            builder.store(builder.fadd(places, _FLOATS([BLOCK] * BLOCK)), kept[2])
        top, best, beyond = map(builder.load, kept)
        is_top = builder.fcmp_ordered("==", top, furthest(">", top))
        first = furthest("<", builder.select(is_top, best, beyond))
        return builder.fptosi(builder.extract_element(first, WORD(0)), WORD)

    return lowering(types.int64(left, right, types.int64), emit)
