"""The random generators that a whole process shares: Python's, NumPy's and numba's."""

import pickle
import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from simbattle.jit.user_rng import numbas_generators_kept, seed_numbas_generators


def seed_globals(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
    seed_numbas_generators(seed)


def _states() -> tuple[Any, Any]:
    return random.getstate(), np.random.get_state(legacy=False)


def globals_fingerprint() -> bytes:
    """It changes with any draw from Python's generator or NumPy's."""
    return pickle.dumps(_states())


@contextmanager
def globals_kept() -> Iterator[None]:
    pythons, numpys = _states()
    try:
        with numbas_generators_kept():
            yield
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)
