"""One match of a tournament, from its saved shots. No entrant's code is run."""

from typing import Any, NamedTuple

from simbattle.analysis.recording import Recording, recorded
from simbattle.analysis.tournament.results import Tournament
from simbattle.analysis.tournament.standings import other_game, starts
from simbattle.game.outcomes import Failure


class Side(NamedTuple):
    entrant: str
    opponent: str
    recording: Recording
    """Its shots at the opponent's fleet."""
    points: float
    failure: Failure | None
    """In firing, or in placing its own fleet."""

    @property
    def starts(self) -> bool:
        return bool(starts(self.recording.game))

    def to_dict(self) -> dict[str, Any]:
        found = {"entrant": self.entrant, "starts": self.starts, "points": self.points}
        failure = self.failure and self.failure.to_dict()
        return self.recording.to_dict() | found | {"failure": failure}


def match_of(tournament: Tournament, entrant: str, opponent: str, game: int) -> list[Side]:
    """The two sides of the match in which the entrant plays this game; the entrant's first."""

    def side(entrant: str, opponent: str, game: int) -> Side:
        recording = recorded(tournament.played[entrant, opponent], game)
        points = float(tournament.matches.points(entrant, opponent)[game])
        failure = tournament.failures(entrant, opponent).get(game)
        return Side(entrant, opponent, recording, points, failure)

    return [side(entrant, opponent, game), side(opponent, entrant, other_game(game))]
