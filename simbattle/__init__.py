"""How many shots does this Battleship bot need? Fast, seeded, checkable simulation."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from simbattle.errors import BotError, InputError, RunError, SimbattleError
from simbattle.game.rules import Rules, make_rules
from simbattle.user_bots.decorators import batched, compiled
from simbattle.version import VERSION as __version__

if TYPE_CHECKING:
    from simbattle.api.comparing import compare
    from simbattle.api.exact import count, odds
    from simbattle.api.experiments import experiment, verify
    from simbattle.api.hiding import hide
    from simbattle.api.plotting import plot
    from simbattle.api.replaying import replay
    from simbattle.api.running import load, run, simulate
    from simbattle.api.tuning import tune
    from simbattle.game.view import Shot, View

__all__ = [
    "BotError",
    "InputError",
    "Rules",
    "RunError",
    "Shot",
    "SimbattleError",
    "View",
    "__version__",
    "batched",
    "compare",
    "compiled",
    "count",
    "experiment",
    "hide",
    "load",
    "make_rules",
    "odds",
    "plot",
    "replay",
    "run",
    "simulate",
    "tune",
    "verify",
]

# Loaded on first use, so that `simbattle --help` waits for neither numba nor pandas.
_LAZY = {
    "api.comparing": ["compare"],
    "api.exact": ["count", "odds"],
    "api.experiments": ["experiment", "verify"],
    "api.hiding": ["hide"],
    "api.plotting": ["plot"],
    "api.replaying": ["replay"],
    "api.running": ["load", "run", "simulate"],
    "api.tuning": ["tune"],
    "game.view": ["Shot", "View"],
}


def __getattr__(name: str) -> Any:
    for module, names in _LAZY.items():
        if name in names:
            return getattr(import_module(f"simbattle.{module}"), name)
    raise AttributeError(f"module 'simbattle' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
