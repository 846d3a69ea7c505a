"""Searching for the fleets on which a strategy does worst.

Fleets evolve: each round tries variations of the hardest so far, and plays those again, so that a
lucky score doesn't last. Several populations start apart, since one soon settles on a single idea,
and the weaker ones are dropped along the way. Any such search may miss a harder fleet.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simbattle.bots.registry import QUICK_STAND_INS
from simbattle.bots.strategy import parse_built_in
from simbattle.engine.fit import check_drawable
from simbattle.engine.placement import draw_fleets
from simbattle.engine.tables import Tables, tables_for
from simbattle.engine.variation import varied
from simbattle.errors import whole_number
from simbattle.game.cells import Layout
from simbattle.game.layouts import checked_layout
from simbattle.game.rules import Rules
from simbattle.stats import Estimate, Histogram

Fleets = NDArray[np.int32]
Play = Callable[[Fleets, int], NDArray]
"""The shots in one game on each fleet, the games being numbered from the second argument on.

A game that wasn't finished may be given as one more than the most that the rules allow.
"""

FAST_BUDGET, SLOW_BUDGET = 2_000_000, 4_000
"""The default games for a whole search: against a quick compiled bot, and against any other."""
LEAST_BUDGET, MOST_BUDGET = 200, 1_000_000_000
FINALISTS, MOST_FINALISTS = 5, 20

_MOST_ROUNDS = 120
_MOST_POPULATIONS = 8
_GAMES_PER_POPULATION = 100_000  # a smaller share of the budget gets nowhere
# Shares of a population's trials in a round.
_KEPT = 0.125  # how many fleets it keeps
_REPLAYED = 0.35
_DRAWN = 0.03  # fleets drawn afresh, since on a crowded board few ships can move
_DOUBT = 1.5  # the standard errors that are taken off a fleet's mean
_HEATS = 3
_WORK_PER_SIMILAR_BOT = 20_000_000  # games × cells; about a second


class HardFleet(NamedTuple):
    layout: Layout
    shots: Estimate  # the mean, over games that played no part in choosing the fleet
    failed: int = 0  # how many of those weren't finished


@dataclass(frozen=True)
class Hiding:
    finalists: tuple[HardFleet, ...]  # hardest first
    games: int  # all that were played
    games_each: int  # of those, the fresh ones behind each finalist's mean


def hardest_fleets(
    rules: Rules,
    play: Play,
    budget: int,
    seed: int,
    starts: Sequence[Layout] | None = None,
    finalists: int = FINALISTS,
    any_bot: bool = False,
) -> Hiding:
    """The hardest fleets found within `budget` games. `starts` are tried first, in their order."""
    finalists = whole_number("the number of finalists", finalists, 1, MOST_FINALISTS)
    check_drawable(rules)
    tables, games = tables_for(rules), _Games(play)
    final_games = min(budget // 4, max(budget // 25, 4_000))
    given = [tables.fleet(checked_layout(start, rules)) for start in starts or ()]
    search = _Search(tables, games, seed, budget - 2 * final_games)
    leaders = search.run(np.array(given, np.int32).reshape(-1, len(rules.fleet)))
    fleets = _race(leaders, games, final_games, finalists)

    layouts = [checked_layout(tables.layout(fleet), rules) for fleet in fleets]
    each = final_games // len(layouts)
    found, most = [], rules.most_shots
    for layout, shots in zip(layouts, games.on(fleets, each), strict=True):
        counted = Histogram.of(shots.clip(max=most), sum(rules.fleet), most)
        counted = replace(counted, any_bot=any_bot)
        # The intervals must hold together, since the highest mean is singled out.
        found.append(HardFleet(layout, counted.estimate(len(layouts)), int((shots > most).sum())))
    found.sort(key=lambda fleet: -fleet.shots.value)
    return Hiding(tuple(found), games.played, each)


def hard_for_built_in_bots(rules: Rules, seed: int) -> list[Layout]:
    """`starts` for a small budget, since most bots share a weakness with one of the quick ones."""

    def hardest_for(name: str) -> list[Layout]:
        player = parse_built_in(name, rules.preset).player(rules)
        budget = _WORK_PER_SIMILAR_BOT // max(rules.cells, 100)
        found = hardest_fleets(
            rules, lambda rows, game: player.play(seed, game, rows).shots, budget, seed
        )
        return [fleet.layout for fleet in found.finalists]

    by_rank = zip(*map(hardest_for, QUICK_STAND_INS), strict=False)
    return list(dict.fromkeys(layout for layouts in by_rank for layout in layouts))


class _Games:
    """Numbers the games, so that no two share the bot's random stream."""

    def __init__(self, play: Play) -> None:
        self._play, self.played = play, 0

    def on(self, fleets: Fleets, each: int) -> NDArray[np.int64]:
        """A row of shots for each fleet."""
        shots = self._play(np.repeat(fleets, each, axis=0), self.played)
        self.played += len(shots)
        return np.asarray(shots, np.int64).reshape(-1, each)


class _Population(NamedTuple):
    """Distinct fleets, from the highest score down."""

    fleets: Fleets
    games: NDArray
    shots: NDArray  # in all those games
    scores: NDArray  # a mean that luck alone would seldom explain


class _Search:
    """A *trial* is a few games on one fleet. A round's trials are all played in one batch."""

    def __init__(self, tables: Tables, games: _Games, seed: int, budget: int) -> None:
        self._tables, self._games, self._rng = tables, games, np.random.default_rng(seed)
        self._rounds = min(round(math.sqrt(budget) / 4), _MOST_ROUNDS)
        self._round_games = budget // self._rounds
        self._trial_games = max(2, round(self._round_games**0.25 / 2))
        self._populations = min(max(budget // _GAMES_PER_POPULATION, 1), _MOST_POPULATIONS)

    def run(self, starts: Fleets) -> Fleets:
        """The last population's fleets."""
        populations = [_Population(starts[:0], *np.empty((3, 0)))] * self._populations
        for done in range(1, self._rounds + 1):
            trials = self._round_games // len(populations) // self._trial_games
            entries = [self._entries(population, trials, starts) for population in populations]
            shots = self._games.on(np.concatenate(entries), self._trial_games)
            populations = list(map(_selected, populations, entries, np.split(shots, len(entries))))
            populations.sort(key=lambda population: -population.scores[:3].mean())
            # All get the first three tenths of the rounds, and the best gets the last tenth alone.
            del populations[math.ceil(self._populations ** (1.5 - done / self._rounds / 0.6)) :]
        return populations[0].fleets

    def _entries(self, population: _Population, trials: int, starts: Fleets) -> Fleets:
        kept = population.fleets
        if not len(kept):
            return np.concatenate([starts, self._drawn(trials)])[:trials]
        replayed, drawn = int(trials * _REPLAYED), math.ceil(trials * _DRAWN)
        # The powers favour the leaders.
        again = np.linspace(0, 1, replayed, endpoint=False) ** 1.5 * len(kept)
        parents = self._rng.random(trials - replayed - drawn) ** 3 * len(kept)
        children = varied(self._tables, kept[parents.astype(int)], self._rng)
        return np.concatenate([kept[again.astype(int)], children, self._drawn(drawn)])

    def _drawn(self, fleets: int) -> Fleets:
        return draw_fleets(self._tables, int(self._rng.integers(1 << 63)), 0, fleets)


def _selected(population: _Population, entries: Fleets, shots: NDArray) -> _Population:
    """The fleets worth keeping, after a trial on each of the `entries`."""
    fleets = np.concatenate([population.fleets, np.sort(entries)])  # equal ships in one order
    as_bytes = fleets.view(f"V{fleets[0].nbytes}").ravel()
    _, firsts, places = np.unique(as_bytes, return_index=True, return_inverse=True)
    games = np.bincount(places, np.r_[population.games, np.full(len(shots), shots.shape[1])])
    totals = np.bincount(places, np.r_[population.shots, shots.sum(axis=1)])
    scores = totals / games - _DOUBT * np.sqrt(shots.var(axis=1, ddof=1).mean() / games)
    best = np.argsort(-scores, kind="stable")[: max(int(len(entries) * _KEPT), MOST_FINALISTS)]
    return _Population(fleets[firsts[best]], games[best], totals[best], scores[best])


def _race(fleets: Fleets, games: _Games, budget: int, finalists: int) -> Fleets:
    """The hardest of the leading fleets, by successive halving."""
    fleets = fleets[: min(finalists << _HEATS, budget // _HEATS)]
    totals = np.zeros(len(fleets))
    for heats_left in reversed(range(_HEATS)):
        totals += games.on(fleets, budget // _HEATS // len(fleets)).sum(axis=1)
        best = np.argsort(-totals, kind="stable")[: finalists << heats_left]
        fleets, totals = fleets[best], totals[best]
    return fleets
