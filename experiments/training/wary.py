"""Fits the weights of `wary` further: `python -m experiments.training.wary FAMILY ROUNDS`.

Each round searches for fleets that are hard for the present weights, and adds them to a pool. The
weights by stage then take some steps against a mix of random fleets and the hardest of the pool,
along the gradient that pairs of opposite random shifts show. Last, a place gains weight as far as
the random fleets with a ship there held out longer.
"""

import sys
from typing import cast

import numpy as np
from numpy.typing import NDArray

from simbattle.analysis.hiding import Fleets, hardest_fleets
from simbattle.bots.wary import POLICY, State
from simbattle.bots.wary.heat import places_of
from simbattle.bots.wary.weights import (
    BY_STAGE,
    FAMILIES,
    FILE,
    LONG,
    PATTERNS,
    PLACES,
    STAGES,
    Weights,
    fitted,
)
from simbattle.engine.placement import draw_fleets
from simbattle.engine.players import CompiledPlayer
from simbattle.engine.tables import tables_for
from simbattle.engine.variation import varied
from simbattle.game.rules import Rules

RANDOM_SHARE = 0.1
"""Of the fleets, those that the rules draw. More buys a lower usual mean with a higher worst."""

_SEARCH_GAMES, _FINALISTS = 130_000, 5
_POOL, _GAMES_PER_POOLED = 100, 250
_LENIENCE = 0.9  # a pooled fleet that is this many shots easier is played 1/e as often
_STEPS, _SHIFTS, _FLEETS_PER_SHIFT = 8, 40, 300
_FIRST_STEP, _LAST_STEP = 0.05, 0.03  # as shares of a shift; longer steps overshoot
_SHIFT_OF = {name: 0.6 * leeway for name, leeway in PATTERNS.items()} | dict.fromkeys(
    ("through_no_hit", "further_hit", "noise", "opening_noise"), 0.25
)
_SHIFT = np.array([[_SHIFT_OF.get(name, 0.12)] for name in BY_STAGE])
_PLACE_STEP = 0.4  # times a step's size: the gain in a logarithm for each shot held out
_SHOTS_PER_LOGARITHM = 0.4  # the advantage that a place is left with, so that no weight runs away


class Fitting:
    def __init__(self, rules: Rules, weights: Weights, seed: int) -> None:
        self.weights, self._tables = weights, tables_for(rules)
        self._player = CompiledPlayer(self._tables, "wary", POLICY, {})
        self._state = cast(State, self._player.state)
        self._rng = np.random.default_rng(seed)
        self._pool = np.empty((0, len(rules.fleet)), np.int32)

    def run(self, rounds: int) -> Weights:
        """The mean of the last third of the rounds, which evens out the steps' noise."""
        history = []
        for size in np.geomspace(_FIRST_STEP, _LAST_STEP, rounds):
            means = self._renew_pool()
            chances = np.exp((means - means.max()) / _LENIENCE)
            games = [self._step(size, chances / chances.sum()) for _ in range(_STEPS)]
            fleets, shots = map(np.concatenate, zip(*games, strict=True))
            self._level_places(size, fleets, shots)
            history.append(self.weights)
            print(
                f"{len(history)}: usually {shots.mean():.2f}, at worst {means.max():.1f}",
                flush=True,
            )
        return Weights(
            *(np.mean(part, axis=0) for part in zip(*history[2 * rounds // 3 :], strict=True))
        )

    def _seed(self) -> int:
        return int(self._rng.integers(1 << 63))

    def _renew_pool(self) -> NDArray[np.float64]:
        """Returns the mean shots on each fleet of the pool."""
        player, tables, seed = self._player, self._tables, self._seed()
        self._state.adopt(self.weights)
        # Half of the searches refine what is known, and the others may find something new.
        starts = list(map(tables.layout, self._pool)) if seed % 2 else []
        found = hardest_fleets(
            tables.rules,
            lambda rows, game: player.play(seed, game, rows).shots,
            _SEARCH_GAMES,
            seed,
            starts,
            _FINALISTS,
        )
        new = [tables.fleet(fleet.layout) for fleet in found.finalists]
        pool = np.unique(np.concatenate([self._pool, new]), axis=0)
        shots = player.play(self._seed(), 0, np.repeat(pool, _GAMES_PER_POOLED, axis=0)).shots
        means = shots.reshape(len(pool), -1).mean(axis=1)
        hardest = np.argsort(-means)[:_POOL]
        self._pool = pool[hardest]
        return means[hardest]

    def _step(self, size: float, chances: NDArray[np.float64]) -> tuple[Fleets, NDArray]:
        """Returns the random fleets that it played, and the shots on each."""
        places, by_stage = self.weights
        drawn, seed = round(_FLEETS_PER_SHIFT * RANDOM_SHARE), self._seed()
        usual = draw_fleets(self._tables, seed, 0, _SHIFTS * drawn)
        hard = self._rng.choice(self._pool, _SHIFTS * (_FLEETS_PER_SHIFT - drawn), p=chances)
        hard[::3] = varied(self._tables, hard[::3], self._rng)
        fleets = np.hstack([np.split(usual, _SHIFTS), np.split(hard, _SHIFTS)])
        shifts = self._rng.standard_normal((_SHIFTS, *by_stage.shape))
        shots = np.empty((2, _SHIFTS, _FLEETS_PER_SHIFT))
        for side, shift in np.ndindex(2, _SHIFTS):
            self._state.adopt(Weights(places, by_stage + (-1) ** side * _SHIFT * shifts[shift]))
            first_game = shift * _FLEETS_PER_SHIFT
            shots[side, shift] = self._player.play(seed, first_game, fleets[shift]).shots
        gradient = np.tensordot((shots[0] - shots[1]).mean(axis=1), shifts, 1)
        self.weights = Weights(places, by_stage - size * _SHIFT * gradient / gradient.std())
        return usual, shots[..., :drawn].mean(axis=0).ravel()

    def _level_places(self, size: float, fleets: Fleets, shots: NDArray) -> None:
        struct, places = self._tables.struct, places_of(self._tables)
        ships_there = np.zeros((len(fleets), len(PLACES), LONG))
        for length, positions in zip(self._tables.rules.fleet, fleets.T, strict=True):
            upright, starts = (struct.steps[positions] > 1).astype(int), struct.starts[positions]
            ships_there[..., min(length, LONG) - 1] += places[length, :, upright, starts]
        terms = ships_there.reshape(len(fleets), -1)
        effects = np.linalg.lstsq(terms - terms.mean(axis=0), shots - shots.mean(), rcond=1e-6)[0]
        excess = effects.reshape(len(PLACES), LONG) - _SHOTS_PER_LOGARITHM * self.weights.places
        self.weights = self.weights._replace(
            places=self.weights.places + size * _PLACE_STEP * excess
        )


def as_toml(families: dict[str, Weights]) -> str:
    lines = [
        "# Written by experiments/training/wary.py. A place has a value for each length,",
        f"# and any other weight for each stage: {', '.join(STAGES)}.",
    ]
    for family, weights in families.items():
        rows = zip(
            PLACES + BY_STAGE,
            [row.round(3).tolist() for part in weights for row in part],
            strict=True,
        )
        lines += ["", f"[{family}]", *(f"{name} = {row}" for name, row in rows)]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    family, rounds = sys.argv[1:]
    families = {each: fitted(each) for each in FAMILIES}
    families[family] = Fitting(Rules(FAMILIES[family]), families[family], seed=1).run(int(rounds))
    FILE.write_text(as_toml(families), encoding="utf-8")
