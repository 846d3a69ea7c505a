"""From games to matches, and from matches to standings.

Matches come in rounds of two. In each match of round r the starter plays its game 2r, and the other
side its game 2r + 1. So each side starts once, and a match's two boards are independent even where
the entrants share their fleets. Whole rounds are independent of each other, and every interval of a
score takes them as its unit.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simbattle.game.outcomes import Outcome
from simbattle.stats import RISK, Estimate, Evidence, Room

_SCORES = 0.0, 1.0

Meeting = tuple[str, str]
"""The entrant that fires, and the one whose fleets it fires at."""


def other_game(game: Any) -> Any:
    """The one that the opponent plays in the same match."""
    return game ^ 1


def starts(game: Any) -> Any:
    """Whether the side that plays this game starts its match."""
    return game % 2 == 0


class Attack(NamedTuple):
    """One entrant's games on another's fleets."""

    shots: NDArray[np.int16]
    """As they count: the most that the rules allow, for a game that wasn't finished."""
    outcomes: NDArray[np.uint8]


class Standing(NamedTuple):
    entrant: str
    score: Estimate
    place: int
    """Equal scores share one."""
    places: tuple[int, int]
    """The best and the worst that it may deserve. All entrants' ranges hold together."""
    attack: Estimate
    defence: Estimate
    extra_defence: Estimate
    """Less what the same opponents need on all their opponents' fleets, so without their skill."""
    forfeited: int
    unfinished: int
    opponents_failed: int
    """The games in its `defence` that count as the longest, since they weren't finished."""

    @property
    def is_settled(self) -> bool:
        return self.places[0] == self.places[1]

    def to_dict(self) -> dict[str, Any]:
        return {
            "entrant": self.entrant,
            "place": self.place,
            "places": list(self.places),
            "score": self.score.value,
            "ci95": self.score.ci95,
            "mean": self.attack.value,
            "mean_ci95": self.attack.ci95,
            "mean_against": self.defence.value,
            "mean_against_ci95": self.defence.ci95,
            "extra_against": self.extra_defence.value,
            "extra_against_ci95": self.extra_defence.ci95,
            "forfeited": self.forfeited,
            "unfinished": self.unfinished,
            "others_failed": self.opponents_failed,
        }


@dataclass(frozen=True, eq=False)
class Matches:
    attacks: Mapping[Meeting, Attack]
    unplaced: Mapping[str, NDArray[np.bool_]]
    """For each entrant, the games for which it gave no legal fleet."""
    shot_range: tuple[int, int]

    @property
    def entrants(self) -> list[str]:
        return list(self.unplaced)

    @cached_property
    def _games(self) -> NDArray[np.int64]:
        return np.arange(len(next(iter(self.unplaced.values()))))

    def opponents(self, entrant: str) -> list[str]:
        return [other for other in self.entrants if other != entrant]

    def outcomes(self, entrant: str, opponent: str) -> NDArray[np.uint8]:
        """Of its side of each match, by its own game. It forfeits with an illegal fleet too."""
        unplaced = self.unplaced[entrant][other_game(self._games)]
        fired = self.attacks[entrant, opponent].outcomes
        return np.where(unplaced, np.uint8(Outcome.FORFEITED), fired)

    def points(self, entrant: str, opponent: str) -> NDArray[np.float64]:
        """1, ½ or 0 for each match, by the entrant's own game."""

        def needed(side: str, other: str) -> NDArray[np.float64]:
            # Finished games all have as many hits, so fewer shots are fewer turns under any rules.
            finished = self.outcomes(side, other) == Outcome.FINISHED.value
            return np.where(finished, self.attacks[side, other].shots, np.inf)

        ours, theirs = needed(entrant, opponent), needed(opponent, entrant)[other_game(self._games)]
        won = np.where(starts(self._games), ours <= theirs, ours < theirs)
        return np.where(np.isinf(ours) & np.isinf(theirs), 0.5, won)

    def score(self, entrant: str, opponent: str) -> Estimate:
        return _mean(_by_round(self.points(entrant, opponent)), _SCORES)

    @cached_property
    def standings(self) -> list[Standing]:
        """Best first."""
        points = {
            entrant: _by_round(sum(self.points(entrant, each) for each in self.opponents(entrant)))
            for entrant in self.entrants
        }
        totals = {entrant: each.sum() for entrant, each in points.items()}  # quarters, so exact
        scores = {entrant: each / (len(points) - 1) for entrant, each in points.items()}
        places = _places(scores)
        return [
            self._standing(
                entrant,
                _mean(scores[entrant], _SCORES),
                1 + sum(bool(total > totals[entrant]) for total in totals.values()),
                places[entrant],
            )
            for entrant in sorted(points, key=lambda entrant: (-totals[entrant], entrant))
        ]

    @cached_property
    def _needs(self) -> dict[str, NDArray[np.float64]]:
        """Each entrant's shots in each game, as a mean over its opponents."""
        return {
            a: np.mean([self.attacks[a, b].shots for b in self.opponents(a)], axis=0)
            for a in self.entrants
        }

    def _standing(
        self, entrant: str, score: Estimate, place: int, places: tuple[int, int]
    ) -> Standing:
        opponents, unplaced = self.opponents(entrant), self.unplaced[entrant]
        outcomes = np.array([self.outcomes(entrant, each) for each in opponents])
        against = [self.attacks[each, entrant] for each in opponents]
        costs = np.mean([attack.shots for attack in against], axis=0)
        fewest, most = self.shot_range
        costs[unplaced] = fewest  # so that failing never helps a defence
        usual = np.mean([self._needs[each] for each in opponents], axis=0)
        return Standing(
            entrant,
            score,
            place,
            places,
            _mean(self._needs[entrant], self.shot_range),
            _mean(costs, self.shot_range),
            _mean(costs - usual, (fewest - most, most - fewest)),
            int((outcomes == Outcome.FORFEITED.value).sum()),
            int((outcomes == Outcome.UNFINISHED.value).sum()),
            sum(int(np.count_nonzero(attack.outcomes[~unplaced])) for attack in against),
        )


def _by_round(points: Any) -> NDArray[np.float64]:
    return points.reshape(-1, 2).mean(axis=1)


def _mean(values: NDArray, limits: tuple[float, float], risk: float = RISK) -> Estimate:
    """Any entrant may have rare games quite unlike its others."""
    mean, sd = float(values.mean()), float(values.std(ddof=1)) if len(values) > 1 else 0.0
    room = Room(mean - limits[0], limits[1] - mean)
    return Evidence(mean, sd, len(values), limits, room).interval(risk)


def _places(scores: Mapping[str, NDArray]) -> dict[str, tuple[int, int]]:
    """An entrant lies below all that are shown to be better, and above all shown to be worse."""
    best, worst = dict.fromkeys(scores, 1), dict.fromkeys(scores, len(scores))
    pairs = list(combinations(scores, 2))
    for a, b in pairs:
        lead = _mean(scores[a] - scores[b], (-1, 1), RISK / len(pairs))
        if not lead.holds(0):
            ahead, behind = (a, b) if lead.value > 0 else (b, a)
            worst[ahead] -= 1
            best[behind] += 1
    return {entrant: (best[entrant], worst[entrant]) for entrant in scores}
