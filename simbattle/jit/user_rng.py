"""Chance in a user's compiled bot: its `rng`, and numba's own global generators."""

from typing import Any

import numpy as np
from numba import _helperlib, types
from numba.extending import intrinsic, overload_method

from simbattle.jit.pointers import PointerType
from simbattle.jit.streams import draw, fraction
from simbattle.jit.words import WORD


class GeneratorType(PointerType):
    """It points to the number of the next word of one long stream."""


RNG = GeneratorType("Generator")


def seed_numbas_generators(seed: int) -> None:
    """As a compiled bot's loop does. One seed would give both the same stream."""
    _helperlib.rnd_seed(_helperlib.rnd_get_np_state_ptr(), seed)
    _helperlib.rnd_seed(_helperlib.rnd_get_py_state_ptr(), seed ^ 1)


def _state_pointers() -> tuple[int, int]:
    return _helperlib.rnd_get_py_state_ptr(), _helperlib.rnd_get_np_state_ptr()


def numbas_states() -> list[Any]:
    return [_helperlib.rnd_get_state(pointer) for pointer in _state_pointers()]


def restore_numbas_states(states: list[Any]) -> None:
    for pointer, state in zip(_state_pointers(), states, strict=True):
        _helperlib.rnd_set_state(pointer, state)


@intrinsic
def _advance(_typing: Any, rng: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        counter = builder.bitcast(values[0], WORD.as_pointer())
        builder.store(builder.add(number := builder.load(counter), WORD(1)), counter)
        return number

    return types.int64(rng), emit


def _is_absent(argument: Any) -> bool:
    return argument is None or isinstance(argument, types.NoneType | types.Omitted)


# numba wants each implementation to have the very signature of its overload, with no annotations.
# ruff: noqa: ANN001, ANN202
# mypy: allow-untyped-defs


@overload_method(GeneratorType, "random")
def _random(rng, size=None):
    if _is_absent(size):
        return lambda rng, size=None: fraction(draw(0, _advance(rng)))

    def many(rng, size=None):
        values = np.empty(size)
        for place in range(values.size):
            values.flat[place] = rng.random()
        return values

    return many


@overload_method(GeneratorType, "integers")
def _integers(rng, low, high=None, size=None):
    if _is_absent(high):
        return lambda rng, low, high=None, size=None: rng.integers(0, low, size)
    if not _is_absent(size):

        def many(rng, low, high=None, size=None):
            values = np.empty(size, np.int64)
            for place in range(values.size):
                values.flat[place] = rng.integers(low, high)
            return values

        return many

    def one(rng, low, high=None, size=None):
        if low >= high:
            raise ValueError("rng.integers was given an empty range")
        return np.int64(low) + np.int64(rng.random() * (high - low))

    return one


@overload_method(GeneratorType, "uniform")
def _uniform(rng, low=0.0, high=1.0, size=None):
    return lambda rng, low=0.0, high=1.0, size=None: low + (high - low) * rng.random(size)


@overload_method(GeneratorType, "choice")
def _choice(rng, a):
    if isinstance(a, types.Integer):
        return lambda rng, a: rng.integers(a)
    return lambda rng, a: a[rng.integers(len(a))]


@overload_method(GeneratorType, "shuffle")
def _shuffle(rng, x):
    def shuffle(rng, x):
        x[:] = rng.permutation(x)

    return shuffle


@overload_method(GeneratorType, "permutation")
def _permutation(rng, x):
    if not isinstance(x, types.Integer):
        return lambda rng, x: x[rng.permutation(len(x))]

    def of_range(rng, x):
        order = np.arange(x)
        for last in range(x - 1, 0, -1):
            other = rng.integers(last + 1)
            order[last], order[other] = order[other], order[last]
        return order

    return of_range
