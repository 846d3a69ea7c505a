"""`Bits`: a set of cells as one wide machine integer, for compiled code only.

It has the operators `& | ^ ~ << >> == !=` and is true when not empty. Its type carries the grid,
so the same source compiles to two words for a 10×10 board and to twelve for the largest.

`Bits` may also hold a board for each game in lockstep. It then has only `& | ^ ~`, `stride`,
`nothing`, `later`, `earlier`, `choose`, `where`, `prefer`, `nth`, `folded`, `unfolded`, `several`
and what `lockstep_bits` adds, and is true when any board is.
"""

import operator
from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from simbattle.jit import ranks, words
from simbattle.jit.grid import ONE_WORD, Grid
from simbattle.jit.kernels import inlined
from simbattle.jit.words import WORD, resized

Bits = Any


class BitsType(types.Type):
    def __init__(self, grid: Grid, lanes: int = 0) -> None:
        """`lanes` is the number of games in lockstep, if any."""
        self.grid, self.lanes = grid, lanes
        super().__init__(f"Bits({grid.size}, {grid.stride}, {lanes})")


@register_model(BitsType)
class _BitsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, bits: BitsType) -> None:
        width, word = bits.grid.size, ir.VectorType(WORD, bits.lanes)
        machine = ir.ArrayType(word, width // 64) if bits.lanes else ir.IntType(width)
        super().__init__(manager, bits, machine)


def define(functions: tuple[Any, ...], kinds: tuple[type, ...], result: Any, emit: Any) -> None:
    """Give operators a meaning on these kinds of type.

    `result` maps the arguments' types to the result's; `emit(builder, *values)` writes the IR.
    """

    def result_type(*given: Any) -> Any:
        return result(*given) if all(map(isinstance, given, kinds)) else None

    typer = (lambda a: result_type(a)) if len(kinds) == 1 else (lambda a, b: result_type(a, b))
    for function in functions:
        type_callable(function)(lambda _context: typer)
        lower_builtin(function, *kinds)(lambda _c, builder, _s, values: emit(builder, *values))


def same_type(first: Any, *_others: Any) -> Any:
    return first


def _boolean(*_operands: Any) -> Any:
    return types.boolean


def _in_lockstep_if_any(*operands: Any) -> Any:
    """Bits on the grid of the last operand that has one, in lockstep if any operand is."""
    boards = [bits for bits in operands if isinstance(bits, BitsType)]
    return BitsType(boards[-1].grid, max(bits.lanes for bits in boards))


def _bitwise(operation: Any) -> Any:
    def emit(builder: Any, *operands: Any) -> Any:
        if all(isinstance(bits.type, ir.IntType) for bits in operands):
            return operation(builder, *operands)
        return words.word_by_word(builder, partial(operation, builder), *operands)

    return emit


def _shift(direction: Any) -> Any:
    return lambda builder, bits, by: direction(builder, bits, resized(builder, by, bits.type))


def _comparison(symbol: str) -> Any:
    return lambda builder, left, right: builder.icmp_unsigned(symbol, left, right)


def _any_cell(builder: Any, bits: Any) -> Any:
    if isinstance(bits.type, ir.ArrayType):
        bits = words.occupied_lanes(builder, bits)
    return builder.icmp_unsigned("!=", bits, bits.type(0))


_PAIR, _SHIFTED = (BitsType, BitsType), (BitsType, types.Integer)
define((operator.and_, operator.iand), _PAIR, _in_lockstep_if_any, _bitwise(ir.IRBuilder.and_))
define((operator.or_, operator.ior), _PAIR, _in_lockstep_if_any, _bitwise(ir.IRBuilder.or_))
define((operator.xor, operator.ixor), _PAIR, _in_lockstep_if_any, _bitwise(ir.IRBuilder.xor))
define((operator.invert,), (BitsType,), same_type, _bitwise(ir.IRBuilder.not_))
define((operator.and_,), _SHIFTED, same_type, _bitwise(ir.IRBuilder.and_))
define((operator.xor,), _SHIFTED, same_type, _bitwise(ir.IRBuilder.xor))
define((operator.lshift, operator.ilshift), _SHIFTED, same_type, _shift(ir.IRBuilder.shl))
define((operator.rshift, operator.irshift), _SHIFTED, same_type, _shift(ir.IRBuilder.lshr))
define((operator.eq,), _PAIR, _boolean, _comparison("=="))
define((operator.ne,), _PAIR, _boolean, _comparison("!="))
define((bool,), (BitsType,), _boolean, _any_cell)
define((operator.not_,), (BitsType,), _boolean, lambda b, bits: b.not_(_any_cell(b, bits)))


def lowering(signature: Any, emit: Any) -> Any:
    """What an intrinsic returns, when `emit(builder, *values)` writes its IR."""
    return signature, lambda _context, builder, _signature, values: emit(builder, *values)


@intrinsic
def stride(_typing: Any, like: Any) -> Any:
    """The step from a cell to the one below it, as a compile-time constant."""
    return lowering(types.int64(like), lambda _builder, _bits: WORD(like.grid.stride))


@intrinsic
def size(_typing: Any, like: Any) -> Any:
    """The number of bits, as a compile-time constant."""
    return lowering(types.int64(like), lambda _builder, _bits: WORD(like.grid.size))


@intrinsic
def nothing(_typing: Any, like: Any) -> Any:
    """No cells, on the grid of `like`."""
    return lowering(like(like), lambda _builder, bits: bits.type(None))


@intrinsic
def bitboards_in(_typing: Any, like: Any, array: Any) -> Any:
    """A `bits_array` on the grid of `like`, from the bytes that a kernel was passed."""

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[1]).data
        return builder.bitcast(data, values[0].type.as_pointer())

    return types.CPointer(like)(like, array), emit


@intrinsic
def only(_typing: Any, like: Any, index: Any) -> Any:
    """Just the cell at `index`, on the grid of `like`."""

    def emit(builder: Any, _like: Any, index: Any) -> Any:
        bit = builder.shl(WORD(1), builder.and_(index, WORD(63)))
        holds = _word_flags(builder, index, like.grid)
        return words.joined(builder, [words.choose(builder, h, bit, WORD(0)) for h in holds])

    return lowering(like(like, types.int64), emit)


def _word_flags(builder: Any, index: Any, grid: Grid) -> list[Any]:
    """Whether each word holds this cell. LLVM would shift a wide integer through memory."""
    place = builder.lshr(index, WORD(6))
    return [builder.icmp_unsigned("==", place, WORD(each)) for each in range(grid.size // 64)]


@intrinsic
def has(_typing: Any, bits: Any, index: Any) -> Any:
    def emit(builder: Any, bits: Any, index: Any) -> Any:
        return builder.trunc(builder.lshr(bits, resized(builder, index, bits.type)), ir.IntType(1))

    return lowering(types.boolean(bits, types.int64), emit)


@intrinsic
def count(_typing: Any, bits: Any) -> Any:
    """How many bits are set, in `Bits` or in an integer."""
    return lowering(
        types.int64(bits), lambda builder, bits: resized(builder, builder.ctpop(bits), WORD)
    )


@intrinsic
def first(_typing: Any, bits: Any) -> Any:
    """The index of the lowest set bit, in `Bits` or in an integer; the size if there is none."""

    def emit(builder: Any, bits: Any) -> Any:
        parts = words.split(builder, bits)
        index = WORD(64 * len(parts))
        for place, word in reversed(list(enumerate(parts))):
            here = builder.add(builder.cttz(word, ir.IntType(1)(0)), WORD(64 * place))
            index = words.choose(builder, builder.icmp_unsigned("!=", word, WORD(0)), here, index)
        return index

    return lowering(types.int64(bits), emit)


@intrinsic
def before_first(_typing: Any, bits: Any) -> Any:
    """Every bit below the lowest set one; all, if none is set."""

    def emit(builder: Any, bits: Any) -> Any:
        return builder.and_(builder.sub(bits, bits.type(1)), builder.not_(bits))

    return lowering(bits(bits), emit)


@intrinsic
def end(_typing: Any, bits: Any) -> Any:
    """One more than the index of the highest set bit; 0 if there is none."""

    def emit(builder: Any, bits: Any) -> Any:
        index = WORD(0)
        for place, word in enumerate(words.split(builder, bits)):
            here = builder.sub(WORD(64 * (place + 1)), builder.ctlz(word, ir.IntType(1)(0)))
            index = words.choose(builder, builder.icmp_unsigned("!=", word, WORD(0)), here, index)
        return index

    return lowering(types.int64(bits), emit)


def _without_lowest(builder: Any, bits: Any) -> Any:
    return builder.and_(bits, builder.sub(bits, words.constant(bits, 1)))


@intrinsic
def rest(_typing: Any, bits: Any) -> Any:
    """All but the lowest set bit, of `Bits` or of an integer; in lockstep, of one word only."""
    return lowering(bits(bits), _bitwise(_without_lowest))


@intrinsic
def later(_typing: Any, bits: Any, step: Any) -> Any:
    """As `<<`, and quicker, for a step from 1 to 63."""
    return lowering(bits(bits, types.int64), partial(words.shifted, forward=True))


@intrinsic
def earlier(_typing: Any, bits: Any, step: Any) -> Any:
    """As `>>`, and quicker, for a step from 1 to 63."""
    return lowering(bits(bits, types.int64), partial(words.shifted, forward=False))


@intrinsic
def choose(_typing: Any, test: Any, if_any: Any, if_none: Any) -> Any:
    """`if_any if test else if_none`, without a branch. The test is `Bits` or an integer."""

    def emit(builder: Any, test: Any, *choices: Any) -> Any:
        choice = partial(words.choose, builder, words.is_occupied(builder, test))
        return words.word_by_word(builder, choice, *choices)

    return lowering(_in_lockstep_if_any(test, if_any, if_none)(test, if_any, if_none), emit)


@inlined
def where(test: Any, bits: Bits) -> Bits:
    return choose(test, bits, nothing(bits))


@inlined
def prefer(wanted: Bits, otherwise: Bits) -> Bits:
    """`wanted or otherwise`, without a branch."""
    return choose(wanted, wanted, otherwise)


@intrinsic
def nth(_typing: Any, bits: Any, rank: Any) -> Any:
    """Just the cell that has `rank` cells of `bits` before it; or such a bit of an integer."""

    def emit(builder: Any, bits: Any, rank: Any) -> Any:
        return ranks.ranked_bit(builder, bits, *words.split(builder, rank))

    return lowering(bits(bits, rank if isinstance(rank, BitsType) else types.int64), emit)


@intrinsic
def rotated(_typing: Any, word: Any, by: Any) -> Any:
    """An integer's bits, each moved `by` places down, and round."""

    def emit(builder: Any, word: Any, by: Any) -> Any:
        kind = ir.FunctionType(WORD, [WORD] * 3)
        rotate = builder.module.declare_intrinsic("llvm.fshr", [WORD], kind)
        return builder.call(rotate, [word, word, by])

    return lowering(types.int64(types.int64, types.int64), emit)


def _word_for(bits: BitsType) -> Any:
    return BitsType(ONE_WORD, bits.lanes) if bits.lanes else types.int64


@intrinsic
def folded(_typing: Any, bits: Any) -> Any:
    """One word that has bit `cell % 64` for each cell."""

    def emit(builder: Any, bits: Any) -> Any:
        return words.joined(builder, [reduce(builder.or_, words.split(builder, bits))])

    return lowering(_word_for(bits)(bits), emit)


@intrinsic
def unfolded(_typing: Any, word: Any, among: Any) -> Any:
    """The cells of `among` that `folded` would put on a set bit of `word`."""

    def emit(builder: Any, word: Any, among: Any) -> Any:
        [word] = words.split(builder, word)
        return words.joined(builder, [builder.and_(word, w) for w in words.split(builder, among)])

    return lowering(among(_word_for(among), among), emit)


@intrinsic
def several(_typing: Any, bits: Any) -> Any:
    """A word that isn't 0 if there are two cells or more."""

    def emit(builder: Any, bits: Any) -> Any:
        seen, *others = words.split(builder, bits)
        twice = seen.type(None)
        for word in others:
            seen, twice = builder.or_(seen, word), builder.or_(twice, builder.and_(seen, word))
        return words.joined(builder, [builder.or_(twice, _without_lowest(builder, seen))])

    return lowering(_word_for(bits)(bits), emit)
