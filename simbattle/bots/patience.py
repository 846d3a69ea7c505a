"""When to stop asking a bot that does nothing but fail, and forfeit its other games unplayed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from simbattle.game.outcomes import Cause, Failure

_FEWEST, _MOST = 4, 30
"""The failures in a row that it takes."""
_BY_CHANCE = 1e-9
"""They must be this unlikely, at the rate at which the bot has failed before."""
_SECONDS = 30.0
"""What the fewest must have cost. The most need only be costly."""
_COSTLY_SECONDS = 0.02  # as for a new process; raising or a bad shot takes far less
_MOST_SECONDS = 55.0
"""What a bot that has only ever hung or crashed may cost in all."""


@dataclass
class FailureRecord:
    """How one bot has fared, over all its runs."""

    finished: int = 0
    """The games in which it didn't fail."""
    failed: int = 0
    in_a_row: int = 0
    costly: int = 0
    seconds: float = 0.0
    """These three are of its failures since the last game in which it didn't fail."""
    last: Failure | None = None
    is_cut_off: bool = False

    def begin_run(self) -> None:
        """The fault may have lain with the last run's rules or fleets, so it is tried again."""
        if self.finished:
            self.in_a_row, self.costly, self.seconds = 0, 0, 0.0
        if self._has_time_for_a_try:
            self.is_cut_off = False

    def note(self, games: Sequence[int], failures: Sequence[Failure], seconds: float) -> None:
        """These games were played in so long."""
        pairs = zip(reversed(games), reversed(failures), strict=False)
        at_end = sum(game == failure.game for game, failure in pairs)
        self.finished += len(games) - len(failures)
        self.failed += len(failures)
        if at_end < len(games):
            self.in_a_row, self.costly, self.seconds, self.is_cut_off = 0, 0, 0.0, False
        if at_end:
            self.last, each = failures[-1], seconds / len(games)
            self.in_a_row += at_end
            self.seconds += at_end * each
            if each >= _COSTLY_SECONDS:
                self.costly += at_end
            self.is_cut_off = self._is_hopeless()

    def take_on(self, other: "FailureRecord") -> None:
        """Count its failures at another task as well, if it has never done either."""
        if other.last and not (self.finished or other.finished):
            self.failed += other.failed
            self.in_a_row += other.in_a_row
            self.costly += other.costly
            self.seconds += other.seconds
            self.last, self.is_cut_off = other.last, other.is_cut_off

    @property
    def _has_time_for_a_try(self) -> bool:
        """Whether one more failure like its others would keep it within its time."""
        return self.seconds + self.seconds / max(self.in_a_row, 1) <= _MOST_SECONDS

    @property
    def why(self) -> str:
        """What it was cut off for, to follow its name."""
        if self.last and self.last.cause == Cause.NOT_LOADED:
            return "can't be started"
        return f"failed {self.in_a_row:,} times in a row"

    def unplayed(self, games: range) -> list[Failure]:
        assert self.last
        _, cause, message, last_lines = self.last
        if cause != Cause.NOT_LOADED:
            message = f"not played, since it had {self.why}. The last time, {message}"
        return [Failure(game, cause, message, last_lines) for game in games]

    def _is_hopeless(self) -> bool:
        needed = float(_FEWEST)
        if self.finished:
            earlier = self.failed - self.in_a_row
            rate = (earlier + 1) / (earlier + self.finished + 2)
            needed = min(max(math.log(_BY_CHANCE, rate), _FEWEST), _MOST)
        elif self.last and self.last.cause == Cause.NOT_LOADED:
            return True
        elif self.last and self.last.cause in (Cause.TIMEOUT, Cause.EXITED):
            needed = _FEWEST if self._has_time_for_a_try else 2
        return self.costly >= _MOST or (self.in_a_row >= needed and self.seconds >= _SECONDS)
