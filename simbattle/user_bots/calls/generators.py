"""The random generators that a whole process shares: Python's, NumPy's and numba's."""

import pickle
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np


def seed_globals(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
    if "numba" in sys.modules:  # a process that holds only a bot starts far sooner without it
        from simbattle.jit.user_rng import seed_numbas_generators

        seed_numbas_generators(seed)


def globals_fingerprint() -> object:
    """It changes with any draw from Python's generator or NumPy's."""
    return random.getstate(), pickle.dumps(np.random.get_state(legacy=False))


def global_states() -> tuple[Any, ...]:
    from simbattle.jit.user_rng import numbas_states

    return random.getstate(), np.random.get_state(legacy=False), numbas_states()


def restore_globals(states: tuple[Any, ...]) -> None:
    from simbattle.jit.user_rng import restore_numbas_states

    pythons, numpys, numbas = states
    random.setstate(pythons)
    np.random.set_state(numpys)
    restore_numbas_states(numbas)


@contextmanager
def globals_kept() -> Iterator[None]:
    states = global_states()
    try:
        yield
    finally:
        restore_globals(states)
