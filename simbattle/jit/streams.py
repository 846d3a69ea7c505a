"""Random numbers that depend only on the seed, the game, their purpose and their own index.

A stream is a 64-bit key, and its n-th word is computed directly, with no state to carry. The
generator is SplitMix64 (Steele, Lea and Flood, 2014).
"""

from functools import partial, reduce
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from simbattle.jit import ranks, words
from simbattle.jit.bits import BitsType, lowering
from simbattle.jit.kernels import inlined
from simbattle.jit.words import WORD, constant

RandomBits = Any
"""64 random bits, unsigned; in lockstep, 64 for each game."""

FLEET_STREAM, BOT_STREAM = 1, 2
_STEP = 0x9E3779B97F4A7C15
CERTAIN = 1 << 32
"""The `threshold` at which `happens` is always true."""


def _mixed(builder: Any, key: Any, offset: Any) -> Any:
    word = builder.add(key, offset)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        word = builder.xor(word, builder.lshr(word, constant(word, shift)))
        word = builder.mul(word, constant(word, factor))
    return word


@intrinsic
def draw(_typing: Any, key: Any, index: Any) -> Any:
    """RandomBits number `index` of a stream. Any word can key a further stream."""

    def emit(builder: Any, key: Any, index: Any) -> Any:
        offset = builder.mul(builder.add(index, WORD(1)), WORD(_STEP))
        return words.word_by_word(builder, partial(_mixed, builder), key, offset)

    word_type = key if isinstance(key, BitsType) else types.uint64
    return lowering(word_type(word_type, types.int64), emit)


@inlined
def stream_key(seed: int, game: int, purpose: int) -> RandomBits:
    return draw(draw(draw(seed, 0), purpose), game)


@intrinsic
def swapped_halves(_typing: Any, word: Any) -> Any:
    def emit(builder: Any, random_bits: Any) -> Any:
        [word] = words.split(builder, random_bits)
        half = constant(word, 32)
        swapped = builder.or_(builder.shl(word, half), builder.lshr(word, half))
        return words.joined(builder, [swapped])

    return lowering(word(word), emit)


@inlined
def shot_bits(key: RandomBits, shot: int) -> RandomBits:
    """The word that a bot gets for a shot. A pick needs half a word, so two shots share one."""
    word = draw(key, shot >> 1)
    return swapped_halves(word) if shot & 1 else word


@inlined
def delayed(key: RandomBits, index: int) -> RandomBits:
    """The key whose word number `index` is this stream's first."""
    return key - np.uint64(index) * np.uint64(_STEP)


def _below(builder: Any, word: Any, limit: Any) -> Any:
    low_half = builder.and_(word, constant(word, CERTAIN - 1))
    return builder.lshr(builder.mul(low_half, limit), constant(word, 32))


@intrinsic
def below(_typing: Any, word: Any, limit: Any) -> Any:
    """A whole number from 0 to `limit` - 1, from the word's low half."""
    return lowering(types.int64(types.uint64, types.int64), _below)


@inlined
def fraction(word: RandomBits) -> float:
    """From 0 up to but not including 1."""
    return np.int64(word >> np.uint64(11)) * 2.0**-53


@inlined
def happens(word: RandomBits, threshold: int) -> Any:
    """True with the chance `threshold / CERTAIN`, independently of other uses of the word."""
    return below(draw(word, -2), CERTAIN) < threshold


def _random_rank(builder: Any, cells: Any, random_bits: Any) -> Any:
    [word] = words.split(builder, random_bits)
    counts = [words.population(builder, part) for part in words.split(builder, cells)]
    return _below(builder, word, reduce(builder.add, counts))


@intrinsic
def pick(_typing: Any, cells: Any, word: Any) -> Any:
    """One of the cells, each as likely as the others, by the word's low half."""

    def emit(builder: Any, cells: Any, random_bits: Any) -> Any:
        return ranks.ranked_bit(builder, cells, _random_rank(builder, cells, random_bits))

    return lowering(cells(cells, word), emit)


@intrinsic
def begin_pick(_typing: Any, cells: Any, word: Any) -> Any:
    """The first half of `pick`, in lockstep.

    It gives the cells that share a word with the chosen one, that word, and the cell's rank in it.
    """
    result = types.Tuple([cells, word, word])

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        parts, _, rank = ranks.narrowed(builder, values[0], _random_rank(builder, *values))
        boards = parts, [reduce(builder.or_, parts)], [rank]
        return context.make_tuple(builder, result, [words.joined(builder, b) for b in boards])

    return result(cells, word), emit
