"""A quicker `argmax` of flags, by which many bots find a cell. No answer changes."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from numba import types
from numba.extending import intrinsic, overload

from simbattle.jit.bits import first
from simbattle.jit.words import WORD


@contextmanager
def quick_argmax() -> Iterator[None]:
    """numba's `argmax` reads on past the first true value. Within this it stops, like NumPy's."""
    from numba.np import arraymath  # slow, and not needed for a bot from the cache

    numbas = arraymath.array_argmax_impl_generic
    arraymath.array_argmax_impl_generic = _argmax_or(numbas)
    try:
        yield
    finally:
        arraymath.array_argmax_impl_generic = numbas


@cache
def _argmax_or(numbas: Any) -> Any:
    def argmax(array: Any) -> Any: ...

    @overload(argmax, strict=False)
    def implementation(array: Any) -> Any:
        return _first_true if array.dtype == types.boolean and array.layout == "C" else numbas

    return argmax


def _first_true(flags: Any) -> int:
    if flags.size == 0:
        raise ValueError("attempt to get argmax of an empty sequence")
    for start in range(0, flags.size - 7, 8):
        word = _eight_flags(flags, start)
        if word:
            return start + first(word) // 8
    for place in range(flags.size // 8 * 8, flags.size):
        if flags.flat[place]:
            return place
    return 0


@intrinsic
def _eight_flags(_typing: Any, array: Any, start: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        return builder.load(
            builder.bitcast(builder.gep(data, [values[1]]), WORD.as_pointer()), align=1
        )

    return types.int64(array, types.int64), emit
