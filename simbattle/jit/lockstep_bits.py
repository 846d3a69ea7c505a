"""Passing between the bitboards of games in lockstep and the lanes that hold them."""

from typing import Any

from numba import types
from numba.extending import intrinsic

from simbattle.jit import words
from simbattle.jit.bits import BitsType, lowering
from simbattle.jit.grid import ONE_WORD, Grid
from simbattle.jit.words import WORD

_REGISTERS_PER_BOARD = 4


def lanes_for(grid: Grid) -> int:
    """How many games make a group: enough to keep the CPU busy, while a board fits registers."""
    per_register = 8 if words.cpu_has("avx512f") else 4
    per_word = max(1, _REGISTERS_PER_BOARD * 64 // grid.size)
    return per_register * per_word


@intrinsic
def occupied_lanes(_typing: Any, bits: Any) -> Any:
    """A bit for each game whose board is not empty."""
    return lowering(types.int64(bits), words.occupied_lanes)


def _addresses(builder: Any, array: Any, index: Any, lane: Any, bits: BitsType) -> list[Any]:
    start = builder.bitcast(builder.gep(array, [index]), WORD.as_pointer())
    first_word, places = builder.gep(start, [lane]), range(bits.grid.size // 64)
    return [builder.gep(first_word, [WORD(max(bits.lanes, 1) * place)]) for place in places]


@intrinsic
def put(_typing: Any, array: Any, index: Any, lane: Any, bits: Any) -> Any:
    """Set one game's board in `array[index]`."""

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        addresses = _addresses(builder, values[0], values[1], values[2], array.dtype)
        for word, address in zip(words.split(builder, values[3]), addresses, strict=True):
            builder.store(word, address)
        return context.get_dummy_value()

    return types.void(array, types.int64, types.int64, bits), emit


@intrinsic
def take(_typing: Any, array: Any, index: Any, lane: Any) -> Any:
    """One game's board, or integer, from `array[index]`. A game alone is in lane 0."""
    kind = array.dtype
    result = types.int64 if kind.grid == ONE_WORD else BitsType(kind.grid)

    def emit(builder: Any, array: Any, index: Any, lane: Any) -> Any:
        addresses = _addresses(builder, array, index, lane, kind)
        return words.joined(builder, [builder.load(address) for address in addresses])

    return lowering(result(array, types.int64, types.int64), emit)
