"""Asking the CPU for memory before it is needed."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from simbattle.jit.words import BYTE, INDEX

_TO_READ, _INTO_EVERY_CACHE, _DATA = INDEX(0), INDEX(3), INDEX(1)


@intrinsic
def prefetch(_typing: Any, array: Any, index: Any) -> Any:
    """For an element of a `Struct`'s array. It is only a hint, so any index is safe."""

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(ir.VoidType(), [BYTE.as_pointer(), INDEX, INDEX, INDEX])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        address = builder.bitcast(builder.gep(values[0], [values[1]]), BYTE.as_pointer())
        builder.call(hint, [address, _TO_READ, _INTO_EVERY_CACHE, _DATA])
        return context.get_dummy_value()

    return types.void(array, types.int64), emit
