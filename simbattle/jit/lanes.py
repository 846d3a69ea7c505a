"""`Lanes`: an unsigned integer for every cell, worked on all at once, for compiled code only.

It has `+ - * & >>` with lanes or a number, and `==`, which gives `Bits`. Underneath are LLVM's
portable vectors, which become AVX, SSE or NEON as the CPU allows: a block of 64 lanes for each word
of a bitboard, since LLVM is slow to compile wider ones.
"""

import operator
from collections.abc import Callable, Iterable
from functools import partial, reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from simbattle.jit import words
from simbattle.jit.bits import Bits, BitsType, define, lowering, same_type
from simbattle.jit.grid import Grid
from simbattle.jit.kernels import inlined
from simbattle.jit.words import BYTE, INDEX, WORD, constant, matching

Lanes = Any
_BLOCK = range(64)


class LanesType(types.Type):
    def __init__(self, grid: Grid, bitwidth: int) -> None:
        self.grid, self.bitwidth = grid, bitwidth
        self.block = ir.VectorType(ir.IntType(bitwidth), len(_BLOCK))
        super().__init__(f"Lanes({grid.size}, {grid.stride}, {bitwidth})")


class PlaneType(types.CPointer):
    """Lanes in memory, where they can also be indexed by cell."""

    def __init__(self, grid: Grid, dtype: Any) -> None:
        super().__init__(dtype)
        self.lanes = LanesType(grid, dtype.bitwidth)
        self.name = f"Plane({grid.size}, {grid.stride}, {dtype})"

    @property
    def key(self) -> str:
        return self.name


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: LanesType) -> None:
        super().__init__(manager, lanes, ir.ArrayType(lanes.block, lanes.grid.size // len(_BLOCK)))


register_model(PlaneType)(models.PointerModel)


def _blocks(builder: Any, lanes: Any) -> list[Any]:
    return cgutils.unpack_tuple(builder, lanes)


def _packed(builder: Any, blocks: Iterable[Any]) -> Any:
    return cgutils.pack_array(builder, list(blocks))


def _paired(builder: Any, lanes: Any, other: Any) -> list[tuple[Any, Any]]:
    """Each block with its partner from other lanes, or with a number in every lane."""
    blocks = _blocks(builder, lanes)
    if isinstance(other.type, ir.ArrayType):
        return list(zip(blocks, _blocks(builder, other), strict=True))
    return [(block, matching(builder, block, other)) for block in blocks]


def _flags(builder: Any, word: Any, lane: Any) -> Any:
    if words.cpu_has("avx512bw"):
        return builder.bitcast(word, ir.VectorType(ir.IntType(1), len(_BLOCK)))
    # Spelt out in the lanes' own width, since some CPUs cast to flags one lane at a time.
    copies = matching(builder, ir.VectorType(WORD, 8)(None), word)
    if lane.width > 16:
        packed = builder.bitcast(copies, ir.VectorType(lane, 512 // lane.width))
        spread = words.shuffled(builder, packed, [cell // lane.width for cell in _BLOCK])
        own_bit = spread.type([1 << cell % lane.width for cell in _BLOCK])
    else:
        each, packed = lane.width // 8, builder.bitcast(copies, ir.VectorType(BYTE, len(_BLOCK)))
        sources = [at % 64 // 16 * 16 + at // each // 8 for at in range(each * len(_BLOCK))]
        spread = words.shuffled(builder, packed, sources)
        spread = builder.bitcast(spread, ir.VectorType(lane, len(_BLOCK)))
        own_bit = spread.type([1 << cell % 8 for cell in _BLOCK])
    return builder.icmp_unsigned("==", builder.and_(spread, own_bit), own_bit)


def _kept(builder: Any, blocks: list[Any], bits: Any) -> Any:
    flags = [_flags(builder, word, blocks[0].type.element) for word in words.split(builder, bits)]
    return _packed(builder, map(builder.select, flags, blocks, [blocks[0].type(None)] * len(flags)))


def _moved(builder: Any, lanes: Any, step: int) -> Any:
    """Every value `step` cells on, with zeros coming in."""
    blocks = _blocks(builder, lanes)
    padded = [blocks[0].type(None), *blocks, blocks[0].type(None)]
    sources = padded[:-1] if step > 0 else padded[1:]
    mask = ir.VectorType(INDEX, len(_BLOCK))([cell + -step % len(_BLOCK) for cell in _BLOCK])
    return _packed(builder, map(partial(builder.shuffle_vector, mask=mask), sources, sources[1:]))


def _equal(builder: Any, lanes: Any, other: Any) -> Any:
    same = [builder.icmp_unsigned("==", *pair) for pair in _paired(builder, lanes, other)]
    return words.joined(builder, [builder.bitcast(flags, WORD) for flags in same])


def _arithmetic(operation: Any) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, lanes, other: _packed(
        builder, (operation(builder, *pair) for pair in _paired(builder, lanes, other))
    )


_add, _subtract = _arithmetic(ir.IRBuilder.add), _arithmetic(ir.IRBuilder.sub)
for _kinds in ((LanesType, LanesType), (LanesType, types.Integer)):
    define((operator.and_,), _kinds, same_type, _arithmetic(ir.IRBuilder.and_))
    define((operator.rshift,), _kinds, same_type, _arithmetic(ir.IRBuilder.lshr))
    define((operator.add, operator.iadd), _kinds, same_type, _add)
    define((operator.sub, operator.isub), _kinds, same_type, _subtract)
    define((operator.mul, operator.imul), _kinds, same_type, _arithmetic(ir.IRBuilder.mul))
    define((operator.eq,), _kinds, lambda lanes, _other: BitsType(lanes.grid), _equal)


def _addresses(builder: Any, plane: Any, lanes: LanesType) -> list[Any]:
    start = builder.bitcast(plane, lanes.block.as_pointer())
    return [builder.gep(start, [WORD(i)]) for i in range(lanes.grid.size // len(_BLOCK))]


@intrinsic
def align_spills(_typing: Any) -> Any:
    """LLVM sets vectors aside on the stack. Unless it is aligned, they straddle cache lines."""

    def emit(context: Any, builder: Any, _signature: Any, _values: Any) -> Any:
        memory = cgutils.alloca_once(builder, BYTE)
        memory.align = 64
        use = ir.InlineAsm(ir.FunctionType(ir.VoidType(), [memory.type]), "", "r", side_effect=True)
        builder.call(use, [memory])
        return context.get_dummy_value()

    return types.void(), emit


@intrinsic
def load(_typing: Any, plane: Any) -> Any:
    def emit(builder: Any, start: Any) -> Any:
        addresses = _addresses(builder, start, plane.lanes)
        return _packed(builder, (builder.load(address, align=16) for address in addresses))

    return lowering(plane.lanes(plane), emit)


@intrinsic
def load_from(_typing: Any, stack: Any, start: Any) -> Any:
    """Lanes from any value on, in an array of several planes."""

    def emit(builder: Any, values: Any, start: Any) -> Any:
        addresses = _addresses(builder, builder.gep(values, [start]), stack.lanes)
        return _packed(builder, (builder.load(address, align=1) for address in addresses))

    return lowering(stack.lanes(stack, types.int64), emit)


@intrinsic
def store(_typing: Any, plane: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        addresses = _addresses(builder, values[0], plane.lanes)
        for block, address in zip(_blocks(builder, values[1]), addresses, strict=True):
            builder.store(block, address, align=16)
        return context.get_dummy_value()

    return types.void(plane, plane.lanes), emit


@intrinsic
def filled(_typing: Any, bits: Any, value: Any) -> Any:
    """Lanes of the value's type that hold it on the cells of `bits`, and 0 elsewhere."""
    result = LanesType(bits.grid, value.bitwidth)

    def emit(builder: Any, bits: Any, value: Any) -> Any:
        block = matching(builder, result.block(None), value)
        return _kept(builder, [block] * (bits.type.width // len(_BLOCK)), bits)

    return lowering(result(bits, value), emit)


@inlined
def ones(bits: Bits) -> Lanes:
    return filled(bits, np.uint8(1))


@intrinsic
def keep(_typing: Any, lanes: Any, bits: Any) -> Any:
    """The lanes on the cells of `bits`, and 0 elsewhere."""
    return lowering(
        lanes(lanes, bits),
        lambda builder, lanes, bits: _kept(builder, _blocks(builder, lanes), bits),
    )


@intrinsic
def moved_right(_typing: Any, lanes: Any) -> Any:
    return lowering(lanes(lanes), partial(_moved, step=1))


@intrinsic
def moved_down(_typing: Any, lanes: Any) -> Any:
    return lowering(lanes(lanes), partial(_moved, step=lanes.grid.stride))


def _widening(lanes: Any, like: Any, bitwidth: int) -> Any:
    result = LanesType(lanes.grid, bitwidth)

    def emit(builder: Any, narrow: Any, _like: Any) -> Any:
        if result == lanes:
            return narrow
        return _packed(builder, (builder.zext(b, result.block) for b in _blocks(builder, narrow)))

    return lowering(result(lanes, like), emit)


@intrinsic
def widened(_typing: Any, lanes: Any, dtype: Any) -> Any:
    """The same values in a numpy type at least as wide."""
    return _widening(lanes, dtype, dtype.dtype.bitwidth)


@intrinsic
def widened_like(_typing: Any, lanes: Any, plane: Any) -> Any:
    """The same values in the type of a plane."""
    return _widening(lanes, plane, plane.lanes.bitwidth)


@intrinsic
def highest(_typing: Any, lanes: Any) -> Any:
    def emit(builder: Any, values: Any) -> Any:
        block = reduce(partial(words.larger, builder), _blocks(builder, values))
        return words.resized(builder, words.highest_lane(builder, block), WORD)

    return lowering(types.int64(lanes), emit)


@intrinsic
def shared_among(_typing: Any, amount: Any, counts: Any) -> Any:
    """`amount // count` in 16-bit lanes, for byte lanes of 1 to 8. A count of 0 is taken for 8."""
    result = LanesType(counts.grid, 16)

    def emit(builder: Any, amount: Any, counts: Any) -> Any:
        blocks = (builder.zext(block, result.block) for block in _blocks(builder, counts))
        return _packed(builder, (_shares(builder, amount, block) for block in blocks))

    return lowering(result(types.int64, counts), emit)


def _shares(builder: Any, amount: Any, counts: Any) -> Any:
    """Dividing is slow, so it looks the eight answers up: each lane names its two bytes."""
    divisors = ir.VectorType(counts.type.element, 8)([8, *range(1, 8)])
    table = builder.bitcast(_divided(builder, amount, divisors), ir.VectorType(BYTE, 16))
    pairs = builder.add(builder.mul(counts, constant(counts, 0x0202)), constant(counts, 0x0100))
    indexes = builder.bitcast(pairs, ir.VectorType(BYTE, 2 * len(_BLOCK)))
    return builder.bitcast(words.looked_up(builder, table, indexes), counts.type)


def _divided(builder: Any, amount: Any, divisors: Any) -> Any:
    floats = ir.VectorType(ir.FloatType(), divisors.type.count)  # CPUs divide only these at once
    dividends = builder.uitofp(matching(builder, divisors, amount), floats)
    return builder.fptoui(builder.fdiv(dividends, builder.uitofp(divisors, floats)), divisors.type)


@intrinsic
def neighbour_sum(_typing: Any, lanes: Any) -> Any:
    """For each cell, the sum over its eight neighbours. Lanes off the board must be 0."""

    def emit(builder: Any, own: Any) -> Any:
        total = own
        for step in (1, lanes.grid.stride):
            sides = _add(builder, _moved(builder, total, step), _moved(builder, total, -step))
            total = _add(builder, total, sides)
        return _subtract(builder, total, own)

    return lowering(lanes(lanes), emit)


@inlined
def top_cells(scores: Lanes, among: Bits) -> Bits:
    """The cells of `among` with the highest score."""
    return (scores == highest(keep(scores, among))) & among
