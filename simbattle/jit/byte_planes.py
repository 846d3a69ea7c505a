"""Filling ordinary arrays of bytes from `Lanes`, without going through `Bits`."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from simbattle.jit.bits import lowering
from simbattle.jit.words import WORD, matching


@intrinsic
def ones_where(_typing: Any, lanes: Any, value: Any) -> Any:
    """`ones(lanes == value)`, in half the instructions."""

    def emit(builder: Any, lanes: Any, value: Any) -> Any:
        ones = []
        for block in cgutils.unpack_tuple(builder, lanes):
            flags = builder.icmp_unsigned("==", block, matching(builder, block, value))
            ones.append(builder.zext(flags, block.type))
        return cgutils.pack_array(builder, ones)

    return lowering(lanes(lanes, value), emit)


@intrinsic
def store_at(_typing: Any, array: Any, start: Any, lanes: Any) -> Any:
    """It writes every lane of the grid, so the array needs that much room after `start`."""

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        first = builder.bitcast(builder.gep(data, [values[1]]), lanes.block.as_pointer())
        for place, block in enumerate(cgutils.unpack_tuple(builder, values[2])):
            builder.store(block, builder.gep(first, [WORD(place)]), align=1)
        return context.get_dummy_value()

    return types.void(array, types.int64, lanes), emit
