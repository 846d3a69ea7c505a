"""How many shots does this Battleship bot need? Fast, seeded, checkable simulation."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from simbattle.errors import BotError, InputError, RunError, SimbattleError
from simbattle.game.rules import Rules, make_rules
from simbattle.user_bots.decorators import batched, compiled
from simbattle.version import VERSION as __version__

if TYPE_CHECKING:
    from simbattle.api.asking import BuiltInBot, bot
    from simbattle.api.comparing import CompareResult, compare
    from simbattle.api.exact import CountResult, OddsResult, count, odds
    from simbattle.api.experiments import (
        CheckResult,
        ExperimentResult,
        VerifyResult,
        experiment,
        verify,
    )
    from simbattle.api.game import Game
    from simbattle.api.hiding import HideResult, hide
    from simbattle.api.plotting import PlotResult, plot
    from simbattle.api.replaying import ReplayResult, replay
    from simbattle.api.result import Result
    from simbattle.api.running import RunResult, load, run, simulate
    from simbattle.api.tournaments import TournamentResult, tournament
    from simbattle.api.tuning import TuneResult, tune
    from simbattle.game.view import Shot, View

__all__ = [
    "BotError",
    "BuiltInBot",
    "CheckResult",
    "CompareResult",
    "CountResult",
    "ExperimentResult",
    "Game",
    "HideResult",
    "InputError",
    "OddsResult",
    "PlotResult",
    "ReplayResult",
    "Result",
    "Rules",
    "RunError",
    "RunResult",
    "Shot",
    "SimbattleError",
    "TournamentResult",
    "TuneResult",
    "VerifyResult",
    "View",
    "__version__",
    "batched",
    "bot",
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
    "tournament",
    "tune",
    "verify",
]

# Loaded on first use, so that `simbattle --help` waits for neither numba nor pandas.
_LAZY = {
    "api.asking": ["BuiltInBot", "bot"],
    "api.comparing": ["CompareResult", "compare"],
    "api.exact": ["CountResult", "OddsResult", "count", "odds"],
    "api.experiments": ["CheckResult", "ExperimentResult", "VerifyResult", "experiment", "verify"],
    "api.game": ["Game"],
    "api.hiding": ["HideResult", "hide"],
    "api.plotting": ["PlotResult", "plot"],
    "api.replaying": ["ReplayResult", "replay"],
    "api.result": ["Result"],
    "api.running": ["RunResult", "load", "run", "simulate"],
    "api.tournaments": ["TournamentResult", "tournament"],
    "api.tuning": ["TuneResult", "tune"],
    "game.view": ["Shot", "View"],
}


def _load(name: str) -> Any:
    for module, names in _LAZY.items():
        if name in names:
            return getattr(import_module(f"simbattle.{module}"), name)
    raise AttributeError(f"module 'simbattle' has no attribute {name!r}")


if not TYPE_CHECKING:  # or a type checker would accept any name
    __getattr__ = _load


def __dir__() -> list[str]:
    return __all__
