"""`@simbattle.compiled`: a bot's machine code, and the memory that is its view."""

from collections import namedtuple
from functools import partial
from typing import Any

import numpy as np

from simbattle.engine.tables import grid_for
from simbattle.errors import InputError, LoadError
from simbattle.game.rules import Rules
from simbattle.game.view import BY_MARK, View
from simbattle.jit.kernels import Kernel
from simbattle.jit.user_code import call_bot, machine_code
from simbattle.jit.user_rng import seed_numbas_generators
from simbattle.jit.user_view import COUNTS, MEMORY_USED, ViewType
from simbattle.user_bots.calls.plain import Shoot
from simbattle.user_bots.decorators import kind_of

RNG_SHIFT = 31
"""A game's `rng` starts at its seed shifted so far, which leaves more words than it can use."""
SHOTS, SHIPS = map(COUNTS.index, ("history", "afloat"))
VALUES = np.stack([table.view(np.uint8) for table in BY_MARK.values()], axis=1)
"""By mark, a cell's byte in each of the view's arrays."""
_SETTINGS = (
    "width height fleet touching sunk numbers shoot_again named_hits open_water zeros_open "
    "corners repeats max_shots"
)
Settings = namedtuple("Settings", _SETTINGS)  # type: ignore[misc]


def _view_type(rules: Rules, memory: int) -> ViewType:
    settings = Settings(*(getattr(rules, name) for name in _SETTINGS.split()))
    fields: list[Any] = [
        ("counts", np.int64, (MEMORY_USED + 1,)),
        ("memory", np.int64, (memory,)),
        ("history", np.int64, (rules.most_shots, 2)),
        ("afloat", np.int64, (len(rules.fleet),)),
        ("struck", np.int8, rules.shape),
    ]
    # These are a grid's size apart, so that the loop reaches them all by constant offsets.
    spare = grid_for(rules).size - rules.cells
    for name, table in BY_MARK.items():
        fields += [(name, table.dtype, rules.shape), (f"_after_{name}", np.uint8, (spare,))]
    constants = {"width": rules.width, "height": rules.height, "rules": settings}
    return ViewType(constants, np.dtype(fields, align=True))


class CompiledShooter:
    """Its `begin` is for a referee in Python or in another process. `CompiledLoop` is quicker."""

    def __init__(self, rules: Rules, bot: Any, options: dict[str, Any]) -> None:
        if isinstance(bot, partial):
            bot, options = bot.func, bot.keywords | options
        view_type = _view_type(rules, kind_of(bot).memory)
        try:
            self.code = machine_code(bot.__wrapped__, options, view_type)
        except InputError as error:
            raise LoadError(*error.args) from error.__cause__
        self.view, self._rng = np.zeros((), view_type.layout), np.zeros(1, np.int64)
        call = self.code.address, self.view.ctypes.data, self._rng.ctypes.data
        self._call = partial(_call.compiled_for(*call), *call)

    def begin(self, seed: int) -> Shoot:
        self.view["memory"], self._rng[0] = 0, seed << RNG_SHIFT
        seed_numbas_generators(seed)
        return self._shoot

    def _shoot(self, view: View) -> tuple[int, int]:
        memory, shots, ships = self.view, len(view.history), len(view.afloat)
        for name in (*BY_MARK, "struck"):
            memory[name] = getattr(view, name)
        memory["counts"][SHOTS], memory["counts"][SHIPS] = shots, ships
        memory["afloat"][:ships] = view.afloat
        if shots:
            memory["history"][shots - 1] = view.history[-1].cell
        return self._call()


@Kernel
def _call(function: int, view: int, rng: int) -> tuple[int, int]:
    return call_bot(function, view, rng)
