"""Two things that numba compiles badly, and that a bot does to find a cell. No answer changes."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from numba import types
from numba.core import ir
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering
from numba.extending import intrinsic, overload

from simbattle.jit.bits import first
from simbattle.jit.words import WORD

_STAYING, _LEAVING = 31, 1  # LLVM's own odds for a branch out of a loop


class ExpectingToLoop(Compiler):
    """Notes which branches leave a loop, before LLVM unrolls it and can no longer tell.

    A scan of the board then runs straight through, where it would jump at every cell.
    """

    def define_pipelines(self) -> list[Any]:
        [pipeline] = super().define_pipelines()
        pipeline.passes = [
            (_Lowering if step is NativeLowering else step, name) for step, name in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]


class _WeighingExits(Lower):
    def pre_lower(self) -> None:
        super().pre_lower()
        self._loops = compute_cfg_from_blocks(self.blocks).loops().values()

    def lower_block(self, block: Any) -> None:
        super().lower_block(block)
        if not isinstance(branch := block.terminator, ir.Branch):
            return
        for loop in self._loops:
            stays = [target in loop.body for target in (branch.truebr, branch.falsebr)]
            is_inside = any(self.blocks[label] is block for label in loop.body - {loop.header})
            if is_inside and not all(stays):
                weights = [_STAYING if each else _LEAVING for each in stays]
                self.builder.block.terminator.set_weights(weights)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(NativeLowering):
    _name = "simbattle_lowering"
    lowering_class = _WeighingExits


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
