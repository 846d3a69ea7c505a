"""LLVM code for bitboards as lists of 64-bit words, shared by the types in `bits`.

One game's bitboard is a wide integer and a word is a 64-bit integer. In lockstep it is an array of
words, and a word is a vector with a lane for each game. The same code serves both.
"""

from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.core.registry import cpu_target

WORD, BYTE, INDEX = ir.IntType(64), ir.IntType(8), ir.IntType(32)
_SLOW_PDEP = ("bdver4", "znver1", "znver2")  # microcoded there, at hundreds of cycles
_SLOW_DOUBLE_SHIFT = ("bdver", "znver")
_BYTE_SHUFFLES = (
    ("avx512bw", 64, "llvm.x86.avx512.pshuf.b.512"),
    ("avx2", 32, "llvm.x86.avx2.pshuf.b"),
    ("ssse3", 16, "llvm.x86.ssse3.pshuf.b.128"),
)


def cpu_has(feature: str) -> bool:
    """Whether the CPU that is being compiled for has this feature, by LLVM's name for it."""
    return f"+{feature}" in cpu_target.target_context.codegen().magic_tuple()[2].split(",")


def _cpu_is(families: tuple[str, ...]) -> bool:
    return cpu_target.target_context.codegen().magic_tuple()[1].startswith(families)


def is_vector(value: Any) -> bool:
    return isinstance(value.type, ir.VectorType)


def constant(like: Any, number: int) -> Any:
    return like.type([number] * like.type.count if is_vector(like) else number)


def resized(builder: Any, value: Any, target: Any) -> Any:
    """An unsigned integer in another width."""
    cast = builder.zext if value.type.width < target.width else builder.trunc
    return cast(value, target)


def shuffled(builder: Any, vector: Any, sources: Any) -> Any:
    """The lanes at `sources`; a source outside the vector gives 0."""
    lanes = vector.type.count
    mask = [source if 0 <= source < lanes else lanes for source in sources]
    return builder.shuffle_vector(vector, vector.type(None), ir.VectorType(INDEX, len(mask))(mask))


def matching(builder: Any, like: Any, value: Any) -> Any:
    """`value` in the type of `like`; a number goes into every lane."""
    if is_vector(value) or not is_vector(like):
        return value
    number = resized(builder, value, like.type.element)
    single = builder.insert_element(like.type(None), number, INDEX(0))
    return shuffled(builder, single, [0] * like.type.count)


def split(builder: Any, bits: Any) -> list[Any]:
    if isinstance(bits.type, ir.ArrayType):
        return cgutils.unpack_tuple(builder, bits)
    if bits.type.width <= 64:
        return [resized(builder, bits, WORD)]
    shifts = range(0, bits.type.width, 64)
    return [builder.trunc(builder.lshr(bits, bits.type(shift)), WORD) for shift in shifts]


def joined(builder: Any, words: list[Any]) -> Any:
    if is_vector(words[0]):
        return cgutils.pack_array(builder, words)
    whole = ir.IntType(64 * len(words))
    parts = [builder.shl(builder.zext(w, whole), whole(64 * i)) for i, w in enumerate(words)]
    return reduce(builder.or_, parts)


def word_by_word(builder: Any, operation: Any, *operands: Any) -> Any:
    """Apply `operation(*words)`. Beside games in lockstep, one game's bitboard goes to them all."""
    groups = list(zip(*(split(builder, bits) for bits in operands), strict=True))
    like = next(filter(is_vector, groups[0]), groups[0][0])
    results = [operation(*(matching(builder, like, word) for word in group)) for group in groups]
    return joined(builder, results)


def is_occupied(builder: Any, bits: Any) -> Any:
    """A flag, or one for each game in lockstep."""
    folded = reduce(builder.or_, split(builder, bits))
    return builder.icmp_unsigned("!=", folded, constant(folded, 0))


def occupied_lanes(builder: Any, bits: Any) -> Any:
    flags = is_occupied(builder, bits)
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), WORD)


def choose(builder: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """A choice that stays free of branches, since a CPU couldn't predict them."""
    choice = builder.select(condition, if_true, if_false)
    choice.set_metadata("unpredictable", builder.module.add_metadata([]))
    return choice


def shifted(builder: Any, bits: Any, step: Any, forward: bool) -> Any:
    """A shift by 1 to 63, word by word: the CPU's own double-word shift is slow on AMD."""
    along, back = (builder.shl, builder.lshr) if forward else (builder.lshr, builder.shl)
    words = split(builder, bits)
    step = matching(builder, words[0], step)
    moved = [along(word, step) for word in words]
    for place, word in enumerate(words):
        if 0 <= (neighbour := place + (1 if forward else -1)) < len(words):
            carry = back(word, builder.sub(constant(word, 64), step))
            moved[neighbour] = builder.or_(moved[neighbour], _opaque(builder, carry))
    return joined(builder, moved)


def _opaque(builder: Any, word: Any) -> Any:
    """The same word, but LLVM can't see where it came from, and so can't fuse operations."""
    if is_vector(word) or not _cpu_is(_SLOW_DOUBLE_SHIFT):
        return word
    identity = ir.InlineAsm(ir.FunctionType(WORD, [WORD]), "", "=r,0")
    return builder.call(identity, [word], attrs=("readnone", "nounwind"))


def population(builder: Any, value: Any) -> Any:
    """The number of set bits, in each lane if there are lanes."""
    if not is_vector(value):
        return builder.ctpop(value)
    name = f"llvm.ctpop.v{value.type.count}{value.type.element}"
    signature = ir.FunctionType(value.type, [value.type])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), [value])


def larger(builder: Any, one: Any, other: Any) -> Any:
    return builder.select(builder.icmp_unsigned(">", one, other), one, other)


def highest_lane(builder: Any, vector: Any) -> Any:
    name = f"llvm.vector.reduce.umax.v{vector.type.count}{vector.type.element}"
    signature = ir.FunctionType(vector.type.element, [vector.type])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), [vector])


def has_quick_deposit() -> bool:
    """Whether BMI2's `pdep` is there, and worth using."""
    return cpu_has("bmi2") and not _cpu_is(_SLOW_PDEP)


def looked_up(builder: Any, table: Any, indexes: Any) -> Any:
    """For each byte of `indexes`, that byte of the table's first 16, counting round to 127."""
    lanes = indexes.type.count
    fitting = (each for each in _BYTE_SHUFFLES if cpu_has(each[0]) and each[1] <= max(lanes, 16))
    _, width, instruction = next(fitting, ("", 16, ""))
    table = shuffled(builder, table, [lane % 16 for lane in range(width)])
    found = []
    for start in range(0, lanes, width):
        part = shuffled(builder, indexes, range(start, start + width))
        if instruction:
            signature = ir.FunctionType(part.type, [part.type] * 2)
            shuffle = cgutils.get_or_insert_function(builder.module, signature, instruction)
            found.append(builder.call(shuffle, [table, part]))
        else:
            found.append(_looked_up_portably(builder, table, part))
    while len(found) > 1:
        width *= 2
        both = ir.VectorType(INDEX, width)(list(range(width)))
        found = list(map(partial(builder.shuffle_vector, mask=both), found[::2], found[1::2]))
    return shuffled(builder, found[0], range(lanes))


def _looked_up_portably(builder: Any, table: Any, indexes: Any) -> Any:
    """On Arm, LLVM makes one instruction of this."""
    found, indexes = table, builder.and_(indexes, constant(indexes, 15))
    for lane in map(INDEX, range(16)):
        byte = builder.extract_element(table, builder.extract_element(indexes, lane))
        found = builder.insert_element(found, byte, lane)
    return found
