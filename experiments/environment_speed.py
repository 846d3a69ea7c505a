"""Steps per CPU-second of the Gymnasium environments, with random legal actions under `classic`.

Observations, masks and resets are timed. Choosing the actions is not.
"""

import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import gymnasium
import numpy as np

ENVIRONMENT = "simbattle.envs:Battleship-v0"
ROUNDS = 7


def single_speed(env: Any, games: int = 1000) -> float:
    """No water is opened under these rules, so any order of the cells is legal."""
    rng = np.random.default_rng(0)
    orders = [rng.permutation(env.action_space.n).tolist() for _ in range(games)]
    env.reset(seed=0)
    steps, began = 0, time.process_time()
    for order in orders:
        for action in order:
            _, _, terminated, truncated, _ = env.step(action)
            steps += 1
            if terminated or truncated:
                break
        env.reset()
    return steps / (time.process_time() - began)


def legal_actions(envs: Any, steps: int = 500) -> list[np.ndarray]:
    rng, (_, info), actions = np.random.default_rng(0), envs.reset(seed=0), []
    for _ in range(steps):
        mask = info["action_mask"]
        actions.append((rng.random(mask.shape) + mask).argmax(axis=1))
        *_, info = envs.step(actions[-1])
    return actions


def vector_speed(envs: Any, actions: list[np.ndarray]) -> float:
    """A step that only starts the next game is timed, but not counted."""
    envs.reset(seed=0)
    began = time.process_time()
    rewards = [envs.step(batch)[1] for batch in actions]
    seconds = time.process_time() - began
    return np.count_nonzero(rewards) / seconds


def trials() -> dict[str, Callable[[], float]]:
    found = {"one game": partial(single_speed, gymnasium.make(ENVIRONMENT, rules="classic"))}
    for games in (64, 1024):
        envs = gymnasium.make_vec(ENVIRONMENT, games, rules="classic")
        found[f"{games:,} games"] = partial(vector_speed, envs, legal_actions(envs))
    return found


def report(timed: dict[str, Callable[[], float]]) -> None:
    """They take turns, so that a busy machine slows them alike."""
    rounds = [{name: trial() for name, trial in timed.items()} for _ in range(ROUNDS)]
    for name in timed:
        speeds = [each[name] for each in rounds]
        spread = f"{min(speeds):,.0f} to {max(speeds):,.0f}"
        print(f"{name}: {statistics.median(speeds):,.0f} steps per CPU-second ({spread})")


if __name__ == "__main__":
    report(trials())
