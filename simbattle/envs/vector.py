"""The environment of many games, which one compiled call steps together."""

from typing import Any, Unpack

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from simbattle.engine.tables import tables_for
from simbattle.envs.kernels import FINISHED, GOING_ON, UNFINISHED, SteppedGames, room_for, step_all
from simbattle.envs.task import EnvOptions, Task
from simbattle.errors import InputError, whole_number

MAX_ENVS = 16_384
Observations = NDArray[np.int8]


class BattleshipVectorEnv(VectorEnv, EzPickle):
    """`reset(seed=s)` starts the first games of a run with that seed.

    The step after a game's last ignores its action, has no reward, and starts the run's next game.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}  # noqa: RUF012

    def __init__(
        self, num_envs: int = 1, render_mode: None = None, **options: Unpack[EnvOptions]
    ) -> None:
        if render_mode is not None:
            raise InputError('to render many games, add `vectorization_mode="sync"`.')
        EzPickle.__init__(self, num_envs, **options)  # compiled code's addresses can't be copied
        self.num_envs = whole_number("`num_envs`", num_envs, 1, MAX_ENVS)
        self._task = Task(options)
        self.rules, self._tables = self._task.rules, tables_for(self._task.rules)
        self.single_observation_space, self.single_action_space = self._task.spaces()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._batch = SteppedGames(self._tables, self.num_envs)
        self._outcomes, self._games = self._batch.outcomes, self._batch.games
        self._next_game, self._everyone = 0, np.ones(self.num_envs, bool)
        fleets, shown = np.zeros((1, 1), np.int32), room_for(self._tables, 0)
        self._step = step_all.compiled_for(
            self._batch, self._games, 0, fleets, np.zeros(1), shown, shown
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        if options and "reset_mask" in options:
            raise InputError('to reset only some games, add `vectorization_mode="sync"`.')
        if seed is not None or not self._task.is_seeded:
            self._task.begin_run(seed)
            super().reset(seed=self._task.seed)
            self._next_game = 0
        self._outcomes[:] = UNFINISHED
        observations, _, info = self._advance(np.zeros(self.num_envs, np.int64))
        return observations, info

    def step(self, actions: Any) -> tuple[Observations, NDArray, NDArray, NDArray, dict[str, Any]]:
        self._check_started()
        actions = np.asarray(actions)
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise InputError(
                f"give a whole number for each of the {self.num_envs:,} games, not {actions.dtype} "
                f"of shape {actions.shape}."
            )
        observations, rewards, info = self._advance(actions.astype(np.int64))
        return observations, rewards, self._outcomes == FINISHED, self._outcomes == UNFINISHED, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Games × cells: true for each open cell."""
        self._check_started()
        return self._masks.astype(bool)

    def _advance(self, actions: NDArray[np.int64]) -> tuple[Observations, NDArray, dict[str, Any]]:
        games, cells, shape = self.num_envs, self.rules.cells, self._task.shape
        fleets, rewards = self._task.fleets_from(self._next_game, games), np.empty(games)
        planes = room_for(self._tables, games * shape[0] * cells)
        masks = room_for(self._tables, games * cells)
        started = self._step(self._batch, actions, self._next_game, fleets, rewards, planes, masks)
        if started < 0:
            is_bad = (self._outcomes == GOING_ON) & ((actions < 0) | (actions >= cells))
            raise self._task.bad_action(actions[is_bad].item(0))
        self._next_game += started
        self._masks = np.ndarray((games, cells), np.int8, masks)
        # Gymnasium pairs each key with one that says which games have it.
        info = {
            "action_mask": self._masks,
            "_action_mask": self._everyone.copy(),
            "game": self._games.copy(),
            "_game": self._everyone.copy(),
        }
        return np.ndarray((games, *shape), np.int8, planes), rewards, info

    def _check_started(self) -> None:
        if not self._task.is_seeded:
            raise ResetNeeded("no game has begun; call reset() first.")
