"""LLVM code that finds a bitboard's set bit of some rank, which is how a random cell is chosen."""

from functools import reduce
from typing import Any

from llvmlite import ir

from simbattle.jit import words
from simbattle.jit.words import BYTE, INDEX, WORD, choose, constant, population, shuffled

# The set bits of every nibble stand together somewhere in this list, lowest first.
_NIBBLE_BITS = bytes([1, 2, 4, 8, 1, 2, 8, 1, 4, 8, 1, 8]).ljust(16, b"\0")
_NIBBLE_STARTS = [
    _NIBBLE_BITS.index(bytes(bit for bit in (1, 2, 4, 8) if nibble & bit)) for nibble in range(16)
]


def ranked_bit(builder: Any, bits: Any, rank: Any) -> Any:
    """Just the set bit that has `rank` set bits before it; nothing if `bits` is empty."""
    parts, ranks, own_rank = narrowed(builder, bits, rank)
    if not words.is_vector(rank) and words.has_quick_deposit():
        # Searching every word is quicker than choosing one.
        found = [_deposit(builder, *each) for each in zip(parts, ranks, strict=True)]
        return words.joined(builder, found)
    bit = _search_bytes(builder, reduce(builder.or_, parts), own_rank)
    return words.joined(
        builder, [builder.and_(bit, part) for part in parts] if parts[1:] else [bit]
    )


def narrowed(builder: Any, bits: Any, rank: Any) -> tuple[list[Any], list[Any], Any]:
    """The words, all emptied but the bit's; its rank from the start of each, and in its own."""
    parts, zero = words.split(builder, bits), constant(rank, 0)
    starts = [zero]
    for word in parts[:-1]:
        starts.append(builder.add(starts[-1], population(builder, word)))
    for place in range(1, len(parts)):
        reached = builder.icmp_signed(">=", rank, starts[place])
        parts[place - 1] = choose(builder, reached, zero, parts[place - 1])
        parts[place] = choose(builder, reached, parts[place], zero)
    # Ranks in later words are negative, and so the largest. AVX2 takes no minimum of 64 bits.
    halves = ir.VectorType(INDEX, 2 * rank.type.count) if words.is_vector(rank) else WORD
    ranks = [builder.sub(*(builder.bitcast(n, halves) for n in (rank, start))) for start in starts]
    own = reduce(lambda a, b: builder.select(builder.icmp_unsigned("<", a, b), a, b), ranks)
    return parts, ranks, builder.bitcast(own, rank.type)


def _deposit(builder: Any, word: Any, rank: Any) -> Any:
    """The word's set bit of this rank, by one BMI2 instruction."""
    pdep = builder.module.declare_intrinsic(
        "llvm.x86.bmi.pdep.64", fnty=ir.FunctionType(WORD, [WORD, WORD])
    )
    return builder.call(pdep, [builder.shl(WORD(1), builder.and_(rank, WORD(63))), word])


def _search_bytes(builder: Any, word: Any, rank: Any) -> Any:
    """As `_deposit`, on any CPU: each byte finds whether it holds the bit, and looks it up."""
    as_bytes = ir.VectorType(BYTE, 8 * word.type.count if words.is_vector(word) else 8)
    parts, zero, table = builder.bitcast(word, as_bytes), as_bytes(None), ir.VectorType(BYTE, 16)
    low, high = builder.and_(parts, constant(parts, 15)), builder.lshr(parts, constant(parts, 4))
    in_low, in_high = population(builder, low), population(builder, high)
    lowest_bytes = [lane // 8 * 8 for lane in range(as_bytes.count)]
    ranks = shuffled(builder, builder.bitcast(rank, as_bytes), lowest_bytes)
    # The rank as it is counted from the byte's end, from its middle and from its start.
    from_end = builder.sub(ranks, _running_sums(builder, builder.add(in_low, in_high)))
    from_middle = builder.add(from_end, in_high)
    from_start = builder.add(from_middle, in_low)
    is_low = builder.icmp_signed("<", from_middle, zero)
    listed = words.looked_up(builder, table(_NIBBLE_STARTS), builder.select(is_low, low, high))
    listed = builder.add(listed, builder.select(is_low, from_start, from_middle))
    bit = words.looked_up(builder, table([bit * 0x11 for bit in _NIBBLE_BITS]), listed)
    bit = builder.and_(bit, builder.select(is_low, constant(bit, 0x0F), constant(bit, 0xF0)))
    holds = builder.icmp_signed("<", builder.xor(from_start, from_end), zero)
    return builder.bitcast(builder.select(holds, bit, zero), word.type)


def _running_sums(builder: Any, counts: Any) -> Any:
    """Each byte plus those before it in its word. A multiplication does it for each half."""
    halves = builder.bitcast(counts, ir.VectorType(INDEX, counts.type.count // 4))
    sums = builder.bitcast(builder.mul(halves, constant(halves, 0x01010101)), counts.type)
    low_totals = [lane // 8 * 8 + 3 if lane % 8 > 3 else -1 for lane in range(counts.type.count)]
    return builder.add(sums, shuffled(builder, sums, low_totals))
