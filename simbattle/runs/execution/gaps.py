"""The games that nobody has been given yet."""

from collections import deque
from collections.abc import Iterable

from simbattle.runs.batches import Stretch
from simbattle.runs.execution.chunks import Chunk

_NEAR = 512


class Gaps:
    def __init__(self, gaps: Iterable[range]) -> None:
        self._gaps = deque(filter(None, gaps))

    def __bool__(self) -> bool:
        return bool(self._gaps)

    def take(self, games: int, may_skip: bool = False) -> tuple[int, int, frozenset[int]]:
        """The start and the stop of up to so many, and the games between that aren't wanted."""
        start = stop = self._gaps[0].start
        skip: set[int] = set()
        while games and self._gaps and self._gaps[0].start - stop <= (_NEAR if may_skip else 0):
            gap = self._gaps.popleft()
            taken, left = gap[:games], gap[games:]
            skip.update(range(stop, gap.start))
            stop, games = taken.stop, games - len(taken)
            if left:
                self._gaps.appendleft(left)
        return start, stop, frozenset(skip)

    def put_back(self, chunk: Chunk, played: Iterable[Stretch]) -> None:
        """Whatever else the chunk holds."""
        over = [range(each.start, each.stop) for each in played]
        over += (range(game, game + 1) for game in chunk.skip)
        over.sort(key=lambda games: games.start)
        starts = [chunk.start, *(games.stop for games in over)]
        stops = [*(games.start for games in over), chunk.stop]
        gaps = [*filter(None, map(range, starts, stops)), *self._gaps]
        self._gaps = deque(sorted(gaps, key=lambda games: games.start))
