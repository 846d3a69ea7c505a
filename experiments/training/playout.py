"""Fits the policy of `expert`'s playouts further, and rewrites its weights.

    python -m experiments.training.playout FAMILY GAMES

Positions from `expert`'s games are played out under pairs of opposite random shifts of the weights.
Each pair moves the weights towards the side with fewer misses.
"""

import sys

import numpy as np
from numpy.typing import NDArray

from simbattle.bots.built_in import BuiltIn
from simbattle.bots.expert.lookahead import Lookahead, gather_layouts
from simbattle.bots.expert.playout import WHOLE, play_out
from simbattle.bots.expert.playout_policy import FILE, TERMS, fitted
from simbattle.bots.wary.weights import FAMILIES
from simbattle.engine.game import RefereedGame
from simbattle.engine.knowledge import Knowledge
from simbattle.engine.placement import draw_fleets
from simbattle.engine.players import bot_stream
from simbattle.engine.tables import CompiledRules
from simbattle.game.rules import Rules
from simbattle.jit.bits import nothing
from simbattle.jit.kernels import Kernel

_SEED, _LOOKAHEAD = 1, 0.3
_FEWEST_LAYOUTS = 300  # with fewer, a playout says little about the weights
_SHOTS_APART, _PAIRS = 4, 4  # one position is much like the next
_SHIFT = np.array([[0.3 if term == "shortest_ship" else 0.05] for term in TERMS]) * [1, 2]
_FIRST_STEP, _LAST_STEP = 0.4, 0.1  # shifts, for each miss saved


@Kernel
def gather(rules: CompiledRules, view: Knowledge, lookahead: Lookahead, key: int) -> int:
    return gather_layouts(rules, view, lookahead, np.uint64(key))


@Kernel
def mean_misses(rules: CompiledRules, view: Knowledge, lookahead: Lookahead) -> float:
    """Those that the policy has still to fire, over the layouts that were gathered."""
    return play_out(rules, lookahead.playout, view.open, nothing(view.open)) / WHOLE


def fit(rules: Rules, weights: NDArray[np.float64], games: int) -> NDArray[np.float64]:
    """The mean over the last half of the games, which evens out the steps' noise."""
    expert, rng, history = BuiltIn("expert").player(rules), np.random.default_rng(_SEED), []
    tables, lookahead = expert.tables, Lookahead(expert.tables, _LOOKAHEAD)

    def misses(view: Knowledge, tried: NDArray[np.float64]) -> float:
        lookahead.playout.policy.weights[:] = tried.ravel()
        return mean_misses(tables.struct, view, lookahead)

    steps = np.geomspace(_FIRST_STEP, _LAST_STEP, games)
    for number, fleet in enumerate(draw_fleets(tables, _SEED, 0, games)):
        game = RefereedGame(rules, tables.layout(fleet))
        view = game.compiled_view
        while not game.over:
            is_due = (number + view.shots) % _SHOTS_APART == 0
            if is_due and gather(tables.struct, view, lookahead, number) >= _FEWEST_LAYOUTS:
                for shift in _SHIFT * rng.standard_normal((_PAIRS, *weights.shape)):
                    saved = (misses(view, weights - shift) - misses(view, weights + shift)) / 2
                    weights = weights + steps[number] * saved * shift
            game.fire(tables.grid.cell(expert.think(view, bot_stream(_SEED, number))[1]))
        history.append(weights)
    return np.mean(history[games // 2 :], axis=0)


def as_toml(families: dict[str, NDArray[np.float64]]) -> str:
    lines = ["# Written by experiments/training/playout.py."]
    for family, weights in families.items():
        rows = zip(TERMS, weights.round(3).tolist(), strict=True)
        lines += ["", f"[{family}]", *(f"{term} = {row}" for term, row in rows)]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    family, games = sys.argv[1:]
    refitted = fit(Rules(FAMILIES[family]), fitted()[family], int(games))
    FILE.write_text(as_toml(fitted() | {family: refitted}), encoding="utf-8")
