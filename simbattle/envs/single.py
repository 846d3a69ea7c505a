"""The environment of one game."""

import io
from operator import index
from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from simbattle.api.game import Game
from simbattle.engine.tables import tables_for
from simbattle.envs import kernels
from simbattle.envs.kernels import FINISHED, GOING_ON, REWARD, UNFINISHED, SteppedGames, room_for
from simbattle.envs.task import EnvOptions, Task
from simbattle.errors import known_name
from simbattle.game.layouts import layout_text
from simbattle.game.view import View, marks_under

Observation = NDArray[np.int8]
_COMPILED = ("_batch", "_planes", "_mask", "_observation", "_open", "_start", "_step")


class BattleshipEnv(gymnasium.Env[Observation, Any]):
    """An action is row × width + column, and each shot's reward is −1.

    `reset(seed=s)` starts game 0 of a run with that seed, and each later reset the next game.
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 2}  # noqa: RUF012

    def __init__(self, render_mode: str | None = None, **options: Unpack[EnvOptions]) -> None:
        if render_mode is not None:
            self.render_mode = known_name("render mode", render_mode, self.metadata["render_modes"])
        self._task = Task(options)
        self.rules, self._cells = self._task.rules, self._task.rules.cells
        self.observation_space, self.action_space = self._task.spaces()
        self._index, self._outcome = -1, UNFINISHED
        self._fleet, self._actions = np.zeros(0, np.int32), list[int]()
        self._followed: Game | None = None
        self._compile()

    def _compile(self) -> None:
        tables, size = tables_for(self.rules), int(np.prod(self._task.shape))
        self._batch = SteppedGames(tables, 1)
        self._planes, self._mask = room_for(tables, size), room_for(tables, self._cells)
        self._observation = self._planes[:size].reshape(self._task.shape)
        self._open = self._mask[: self._cells]
        shown = self._planes, self._mask
        self._start = kernels.start_one.compiled_for(self._batch, self._fleet, *shown)
        self._step = kernels.step_one.compiled_for(self._batch, 0, *shown)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        if seed is not None or not self._task.is_seeded:
            self._task.begin_run(seed)
            super().reset(seed=self._task.seed)
            self._index = -1
        self._index += 1
        self._fleet = self._task.fleets_from(self._index, 1)[0]
        self._outcome, self._actions, self._followed = GOING_ON, [], None
        self._start(self._batch, self._fleet, self._planes, self._mask)
        return self._observation.copy(), {"action_mask": self._open.copy(), "game": self._index}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._outcome != GOING_ON:
            raise ResetNeeded("no game is under way; call reset() first.")
        try:
            place = index(action)
        except TypeError:
            place = -1
        if not 0 <= place < self._cells:
            raise self._task.bad_action(action)
        self._actions.append(place)
        self._outcome = outcome = self._step(self._batch, place, self._planes, self._mask)
        info = {"action_mask": self._open.copy(), "game": self._index}
        return self._observation.copy(), REWARD, outcome == FINISHED, outcome == UNFINISHED, info

    def action_masks(self) -> NDArray[np.bool_]:
        """True for each open cell."""
        self._check_started()
        return self._open.astype(bool)

    @property
    def view(self) -> View:
        """The game so far, as `simbattle.bot` and `simbattle.odds` take it."""
        self._check_started()
        if self._followed is None:
            layout = layout_text(tables_for(self.rules).layout(self._fleet))
            self._followed = Game(self.rules, self._task.seed, self._index, layout)
        for action in self._actions[self._followed.shots :]:
            self._followed.fire(action)
        return self._followed.view

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        return self.view.text() if self.render_mode == "ansi" else _picture(self.view)

    def _check_started(self) -> None:
        if self._index < 0:
            raise ResetNeeded("no game has begun; call reset() first.")

    def __getstate__(self) -> dict[str, Any]:
        """Compiled code holds addresses, so a copy gets a board of its own and replays the game."""
        return {name: value for name, value in vars(self).items() if name not in _COMPILED}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._compile()
        if self._index >= 0:
            self._start(self._batch, self._fleet, self._planes, self._mask)
        for action in self._actions:
            self._step(self._batch, action, self._planes, self._mask)


def _picture(view: View) -> NDArray[np.uint8]:
    """Every frame of a game has the same key, and so the same size."""
    from PIL import Image

    from simbattle.reports.charts.figures import render
    from simbattle.reports.charts.game import BoardInPlay
    from simbattle.reports.charts.options import ChartOptions

    last = view.history[-1].cell if view.history else None
    title = f"Shots: {len(view.history)}"
    key = frozenset(mark[0] for mark in marks_under(view.rules))
    chart = BoardInPlay(title, "", marks=view.board, key=key, pointer=(last, "last shot"))
    png = render(chart, "png", ChartOptions(dpi=80))
    return np.array(Image.open(io.BytesIO(png)).convert("RGB"))
