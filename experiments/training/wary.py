"""Fits weights for `wary:caution=1`: `python -m experiments.training.wary FAMILY ROUNDS OUT`.

A hider and the bot learn together. The hider keeps a pool of fleets, with a belief about the mean
shots on each, and plays most often those that may be the hardest. The pool grows by variations of
these, and by searches from scratch. The weights follow the gradient that pairs of opposite random
shifts show on those games.

It starts from the weights of `--start-caution`, and writes all the families to the new file OUT, in
the form of the package's `cautious.toml`. Released weights never change, since their games mustn't.
"""

import argparse
from pathlib import Path
from typing import cast

import numpy as np
from numpy.typing import NDArray

from simbattle.analysis.hiding import Fleets, hardest_fleets
from simbattle.bots.wary import POLICY, State
from simbattle.bots.wary.weights import (
    BY_STAGE,
    FAMILIES,
    PATTERNS,
    SHELTERS,
    STAGES,
    Weights,
    fitted,
)
from simbattle.engine.placement import draw_fleets
from simbattle.engine.players import CompiledPlayer
from simbattle.engine.tables import Tables, tables_for
from simbattle.engine.variation import varied
from simbattle.game.rules import Rules

RANDOM_SHARE = 0.03
"""Of the fleets, those that the rules draw. More buys a lower usual mean with a higher worst."""

_SEARCH_GAMES, _FINALISTS = 140_000, 10
_STEPS, _SHIFTS, _FLEETS_PER_SHIFT = 20, 40, 300  # in a round, in a step, and for each side
_FIRST_RATE, _LAST_RATE = 0.7, 0.15  # shifts moved, for each shot that a shift saves
_SHIFT_OF = {name: 0.5 * leeway for name, leeway in PATTERNS.items()} | dict.fromkeys(
    ("through_no_hit", "further_hit", "noise", "opening_noise", "leeway", *SHELTERS), 0.2
)
_STAGE_SHIFT = np.array([[_SHIFT_OF.get(name, 0.12)] for name in BY_STAGE])
_POSITION_SHIFT = np.array([0.06, 0.05, 0.1, 0.14, 0.16])[:, None, None]  # by length

_POOL, _LEADERS, _VARIATIONS_PER_STEP = 20_000, 12, 20
_FIRST_LENIENCE, _LAST_LENIENCE = 0.22, 0.12  # a fleet so much easier is played 1/e as often
_GAME_VARIANCE = 64  # of the shots on one fleet
_NEW_VARIANCE = 0.35  # of the belief about a new fleet's mean
_DRIFT = 0.0003  # what a step of the weights adds to a belief's variance
_VARIATION_LOSS = 0.8  # how many shots easier than its parent a variation usually is


class Hider:
    """Fleets, each with a normal belief about its mean shots."""

    def __init__(self, tables: Tables, rng: np.random.Generator) -> None:
        self._tables, self._rng = tables, rng
        self.lenience = _FIRST_LENIENCE
        self.fleets = np.empty((0, len(tables.rules.fleet)), np.int32)
        self.means, self.variances = np.empty((2, 0))

    def add(self, fleets: Fleets, means: NDArray) -> None:
        """Those that it knows already keep their beliefs, and the easiest of all are dropped."""
        fleets = np.concatenate([self.fleets, np.sort(fleets)])  # equal ships in one order
        variances = np.r_[self.variances, np.full(len(means), _NEW_VARIANCE)]
        means = np.r_[self.means, means]
        kept = np.unique(fleets.view(f"V{fleets[0].nbytes}").ravel(), return_index=True)[1]
        kept = kept[np.argsort(-means[kept])[:_POOL]]
        self.fleets, self.means, self.variances = fleets[kept], means[kept], variances[kept]

    def vary(self, count: int) -> None:
        parents = self._choice(self.means, count)
        children = varied(self._tables, self.fleets[parents], self._rng)
        self.add(children, self.means[parents] - _VARIATION_LOSS)

    def choose(self, count: int) -> NDArray[np.int64]:
        """Places in the pool. A doubtful fleet gets the benefit of the doubt."""
        return self._choice(self.means + np.sqrt(self.variances), count)

    def learn(self, places: NDArray[np.int64], shots: NDArray) -> None:
        games = np.bincount(places, minlength=len(self.means))
        surprise = np.bincount(places, shots - self.means[places], len(self.means))
        variances = 1 / (1 / self.variances + games / _GAME_VARIANCE)
        self.means += variances * surprise / _GAME_VARIANCE
        self.variances = np.minimum(variances + _DRIFT, _NEW_VARIANCE)

    def _choice(self, merits: NDArray, count: int) -> NDArray[np.int64]:
        # No few fleets take all the games, or a step would mend them at the cost of the rest.
        top = np.sort(merits)[-_LEADERS:][0]
        chances = np.exp((merits - top).clip(max=self.lenience) / self.lenience)
        return self._rng.choice(len(merits), count, p=chances / chances.sum())


class Fitting:
    def __init__(self, rules: Rules, weights: Weights, seed: int) -> None:
        self.weights, self._tables = weights, tables_for(rules)
        self._player = CompiledPlayer(self._tables, "wary", POLICY, {"caution": 1})
        self._state = cast(State, self._player.state)
        self._rng = np.random.default_rng(seed)
        self.hider = Hider(self._tables, self._rng)

    def run(self, rounds: int) -> Weights:
        """The mean of the last half of the rounds, which evens out the steps' noise."""
        history = []
        schedule = np.geomspace(
            (_FIRST_RATE, _FIRST_LENIENCE), (_LAST_RATE, _LAST_LENIENCE), rounds
        )
        for rate, lenience in schedule:
            self.hider.lenience = lenience
            self.round(rate)
            history.append(self.weights)
        parts = zip(*history[rounds // 2 :], strict=True)
        return Weights(*(np.mean(part, axis=0) for part in parts))

    def round(self, rate: float) -> None:
        found = self._search()
        usual, hard = np.mean([self._step(rate) for _ in range(_STEPS)], axis=0)
        print(f"drawn {usual:.2f}, pooled {hard:.2f}, newly found {found:.2f}", flush=True)

    def _seed(self) -> int:
        return int(self._rng.integers(1 << 63))

    def _search(self) -> float:
        """Adds fleets that owe nothing to the pool, and returns the highest of their means."""
        player, tables, seed = self._player, self._tables, self._seed()
        self._state.adopt(self.weights)
        found = hardest_fleets(
            tables.rules,
            lambda rows, game: player.play(seed, game, rows).shots,
            _SEARCH_GAMES,
            seed,
            finalists=_FINALISTS,
        ).finalists
        means = np.array([fleet.shots.value for fleet in found])
        self.hider.add(np.array([tables.fleet(fleet.layout) for fleet in found], np.int32), means)
        return means.mean()

    def _step(self, rate: float) -> tuple[float, float]:
        """Returns the mean shots on the drawn fleets, and on those from the pool."""
        drawn, seed = round(_FLEETS_PER_SHIFT * RANDOM_SHARE), self._seed()
        self.hider.vary(_VARIATIONS_PER_STEP)
        places = self.hider.choose(_SHIFTS * (_FLEETS_PER_SHIFT - drawn))
        usual, hard = draw_fleets(self._tables, seed, 0, _SHIFTS * drawn), self.hider.fleets[places]
        fleets = np.hstack([np.split(usual, _SHIFTS), np.split(hard, _SHIFTS)])
        shifts = self._shifts()
        shots = np.empty((2, _SHIFTS, _FLEETS_PER_SHIFT))
        for shift, side in np.ndindex(_SHIFTS, 2):
            self._state.adopt(self._moved([(-1) ** side * part[shift] for part in shifts]))
            first_game = shift * _FLEETS_PER_SHIFT
            shots[side, shift] = self._player.play(seed, first_game, fleets[shift]).shots
        savings = (shots[1] - shots[0]).mean(axis=1) / 2
        self.weights = self._moved([rate * np.tensordot(savings, p, 1) / _SHIFTS for p in shifts])
        self.hider.learn(np.tile(places, 2), shots[..., drawn:].ravel())
        return shots[..., :drawn].mean(), shots[..., drawn:].mean()

    def _shifts(self) -> Weights:
        def normal(*shape: int) -> NDArray[np.float64]:
            return self._rng.standard_normal((_SHIFTS, *shape))

        lengths, sides, ends = self.weights.positions.shape
        # Positions along one line, or ending on one, partly move together.
        lines = (normal(lengths, sides, 1) + normal(lengths, 1, ends)) / 2
        positions = _POSITION_SHIFT * (normal(lengths, sides, ends) + lines)
        by_stage = _STAGE_SHIFT * normal(*self.weights.by_stage.shape)
        # Weights that these rules never read would only wander.
        rules = self._tables.rules
        positions[:, np.setdiff1d(range(lengths), np.minimum(rules.fleet, lengths) - 1)] = 0
        if not rules.shows_numbers:
            by_stage[:, [BY_STAGE.index("near_number"), BY_STAGE.index("number_calls")]] = 0
        return Weights(positions, by_stage)

    def _moved(self, changes: list[NDArray]) -> Weights:
        return Weights(*map(np.add, self.weights, changes))


def as_toml(families: dict[str, Weights]) -> str:
    lines = [
        "# Written by experiments/training/wary.py. Positions go by length, then by the line that",
        "# they run along and that of their nearer end, from the edge. Other weights have a value",
        f"# for each stage: {', '.join(STAGES)}.",
    ]
    for family, weights in families.items():
        positions, by_stage = ((part.round(3) + 0).tolist() for part in weights)
        lines += ["", f"[{family}]", "positions = ["]
        for length in positions:
            lines += ["    [", *(f"        {row}," for row in length), "    ],"]
        lines += ["]", *(f"{name} = {row}" for name, row in zip(BY_STAGE, by_stage, strict=True))]
    return "\n".join(lines) + "\n"


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Fits the weights of wary:caution=1 further.")
    parser.add_argument("family", choices=FAMILIES)
    parser.add_argument("rounds", type=int, help="of about 600,000 games each")
    parser.add_argument("out", type=Path, help="a new file")
    parser.add_argument("--start-caution", type=float, default=1)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args(arguments)
    if given.rounds < 1:
        parser.error("give at least one round")
    if given.out.exists() or not given.out.parent.is_dir():
        parser.error(f"{given.out} must be a new file in a folder that exists")
    start = fitted(given.family, given.start_caution)
    families = {family: fitted(family, 1) for family in FAMILIES}
    fitting = Fitting(Rules(FAMILIES[given.family]), start, given.seed)
    families[given.family] = fitting.run(given.rounds)
    given.out.write_text(as_toml(families), encoding="utf-8")


if __name__ == "__main__":
    main()
