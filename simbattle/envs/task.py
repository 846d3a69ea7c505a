"""What both environments make of their options: the rules, the spaces and each game's fleet."""

from dataclasses import replace
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from simbattle.api.arguments import rules_from
from simbattle.api.game import fleet_setup
from simbattle.api.options.declaration import completed
from simbattle.api.options.games import FleetOptions, RuleOptions
from simbattle.envs.observation import planes_of
from simbattle.errors import InputError
from simbattle.game.rules import make_rules
from simbattle.runs.setup import MAX_SEED

_STEPS_AHEAD, _LEAST_DRAWN = 4, 64


class EnvOptions(RuleOptions, FleetOptions, total=False):
    pass


class Task:
    def __init__(self, given: EnvOptions) -> None:
        options = completed(given, EnvOptions)
        # A policy that ignores the mask must still be able to play on.
        self.rules = make_rules(rules_from(options), repeats=True)
        self.shape = (len(planes_of(self.rules)), *self.rules.shape)
        self._setup, self.is_seeded = fleet_setup(self.rules, options), False
        self._drawn, self._first_drawn = np.zeros((0, 0), np.int32), 0

    @property
    def seed(self) -> int:
        return self._setup.seed

    def spaces(self) -> tuple[spaces.Space[Any], spaces.Space[Any]]:
        """Those of one game's observations and actions."""
        limits = np.array([(each.lowest, each.highest) for each in planes_of(self.rules)], np.int8)
        low, high = (np.repeat(each, self.rules.cells).reshape(self.shape) for each in limits.T)
        return spaces.Box(low, high, dtype=np.int8), spaces.Discrete(self.rules.cells)

    def begin_run(self, seed: Any) -> None:
        """Without a seed it takes a random one, as is usual in Gymnasium."""
        seed = np.random.default_rng().integers(MAX_SEED) if seed is None else seed
        self._setup, self.is_seeded = replace(self._setup, seed=seed), True
        self._drawn, self._first_drawn = self._drawn[:0], 0

    def fleets_from(self, game: int, wanted: int) -> NDArray[np.int32]:
        """Those of at least so many games, from this one on. They are drawn many at a time."""
        if game + wanted > self._first_drawn + len(self._drawn):
            stop = game + max(_STEPS_AHEAD * wanted, _LEAST_DRAWN)
            self._drawn, self._first_drawn = self._setup.fleets_of(game, stop), game
        return self._drawn[game - self._first_drawn :]

    def bad_action(self, action: object) -> InputError:
        return InputError(
            f"an action is row × width + column, from 0 to {self.rules.cells - 1}, "
            f"not {action!r:.60}."
        )
