"""How fast games are being played, and so how many to put in a chunk."""

from simbattle.runs.execution.chunks import Played

CHUNK_SECONDS = 0.2
LARGEST_CHUNK = 1_000_000


class Pace:
    def __init__(self) -> None:
        self.chunk_size = 1
        self._games, self._seconds = 0, 0.0

    def seconds_for(self, games: int) -> float | None:
        """None until enough have been timed."""
        return games * self._seconds / self._games if self._games and self._seconds > 2 else None

    def note_part(self, part: Played) -> None:
        if part.is_warm:
            self._games, self._seconds = self._games + part.games, self._seconds + part.seconds

    def note_chunk(self, played: Played, fewest: int) -> float | None:
        """Returns its games a second, if it tells that. No later chunk has under `fewest`."""
        self.chunk_size, rate = max(self.chunk_size, fewest), None
        if played.is_warm and played.games >= fewest:
            rate = played.games / max(played.seconds, 1e-6)
            size = min(int(rate * CHUNK_SECONDS), 16 * played.games, LARGEST_CHUNK)
            self.chunk_size = max(size, fewest)
        return rate
