"""What came of a tournament: its matches, and who forfeited why."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from simbattle.analysis.tournament.standings import Attack, Matches, Meeting, other_game
from simbattle.game.outcomes import Cause, Failure
from simbattle.game.rules import Rules
from simbattle.runs.batches import Batch, joined
from simbattle.runs.games import Games
from simbattle.runs.storage.tournament_file import Placed, TournamentFile


class ForfeitedMatches(NamedTuple):
    """The matches that an entrant forfeited for one cause."""

    entrant: str
    matches: int
    first: Failure
    """With the entrant's own game in the first of those matches."""
    opponent: str

    def to_dict(self) -> dict[str, Any]:
        where = {"games": self.matches, "game": self.first.game, "against": self.opponent}
        return {"entrant": self.entrant} | self.first.to_dict() | where


@dataclass(frozen=True, eq=False)
class Tournament:
    rules: Rules
    seed: int
    games: int
    """The matches for each pair."""
    played: Mapping[Meeting, Games]
    unplaced: Mapping[str, Sequence[Failure]]
    """For each entrant, why it gave no fleet for some of its opponents' games."""

    @classmethod
    def of(cls, file: TournamentFile, played: Mapping[Meeting, Games]) -> "Tournament":
        """Of those entrants that have games here."""
        unplaced = {name: file.placed.get(name, Placed()).failures for name, _ in played}
        return cls(file.rules, file.seed, file.games, played, unplaced)

    @cached_property
    def _batches(self) -> dict[Meeting, Batch]:
        whole = cache(lambda games: joined(list(games.blocks())))  # many meetings share games
        return {meeting: whole(games) for meeting, games in self.played.items()}

    @cached_property
    def matches(self) -> Matches:
        shot_range = next(iter(self.played.values())).run.setup.shot_range
        attacks = {
            meeting: Attack(batch.counted_shots(shot_range[1]), batch.all_outcomes)
            for meeting, batch in self._batches.items()
        }
        unplaced = {
            entrant: np.isin(np.arange(self.games), [each.game for each in failures])
            for entrant, failures in self.unplaced.items()
        }
        return Matches(attacks, unplaced, shot_range)

    def failures(self, entrant: str, opponent: str) -> dict[int, Failure]:
        """Why it forfeited matches, by its own game in each. A fleet comes before any shot."""
        firing = {each.game: each for each in self._batches[entrant, opponent].failures}
        placing = (each._replace(game=other_game(each.game)) for each in self.unplaced[entrant])
        return firing | {each.game: each for each in placing}

    @cached_property
    def forfeits(self) -> list[ForfeitedMatches]:
        found: dict[tuple[str, Cause], ForfeitedMatches] = {}
        for entrant, opponent in self.played:
            for _, failure in sorted(self.failures(entrant, opponent).items()):
                key = entrant, failure.cause
                so_far = found.get(key) or ForfeitedMatches(entrant, 0, failure, opponent)
                found[key] = so_far._replace(matches=so_far.matches + 1)
        return list(found.values())

    def to_dict(self) -> dict[str, Any]:
        standings, pairs = self.matches.standings, []
        for a, b in combinations((each.entrant for each in standings), 2):
            score = self.matches.score(a, b)
            pairs.append({"a": a, "b": b, "score": score.value, "ci95": score.ci95})
        found = {"rules": self.rules.name, "seed": self.seed, "games": self.games}
        return found | {"standings": [each.to_dict() for each in standings], "pairs": pairs}
