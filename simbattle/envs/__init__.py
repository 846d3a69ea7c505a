"""Battleship for Gymnasium. Importing this registers `Battleship-v0`."""

from simbattle.envs.observation import observe, plane_names

try:
    import gymnasium
except ModuleNotFoundError:
    raise ModuleNotFoundError(
        'simbattle.envs needs Gymnasium. Install it with: pip install "simbattle[gym]"'
    ) from None

__all__ = ["observe", "plane_names"]

gymnasium.register(
    "Battleship-v0",
    entry_point="simbattle.envs.single:BattleshipEnv",
    vector_entry_point="simbattle.envs.vector:BattleshipVectorEnv",
    # It checks its own order of calls, and a wrapper would hide `action_masks`.
    order_enforce=False,
    disable_env_checker=True,
)
