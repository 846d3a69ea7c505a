"""How long games were and how they ended, counted as they go by."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from simbattle.game.outcomes import Failure
from simbattle.runs.batches import Batch
from simbattle.runs.setup import Setup
from simbattle.stats import Histogram


class Forfeits(NamedTuple):
    """The games that were forfeited for one cause."""

    first: Failure
    games: int

    def to_dict(self) -> dict[str, Any]:
        game, cause, message, _ = self.first
        return {"cause": cause.value, "games": self.games, "game": game, "message": message}


@dataclass(frozen=True, eq=False)
class Tally:
    """It is the same in whatever order the games came."""

    histogram: Histogram
    """Of the shots that count."""
    failures: tuple[Forfeits, ...] = ()
    """In the order of their first games."""

    @classmethod
    def of(cls, setup: Setup, batches: Iterable[Batch] = ()) -> "Tally":
        return reduce(cls.with_more, batches, cls(Histogram.of_chunks([], *setup.shot_range)))

    def with_more(self, batch: Batch) -> "Tally":
        counted = batch.counted_shots(int(self.histogram.values[-1]))
        failed = 0 if batch.outcomes is None else int(np.count_nonzero(batch.outcomes))
        causes = {each.first.cause: each for each in self.failures}
        for failure in batch.failures:
            first, games = causes.get(failure.cause, (failure, 0))
            causes[failure.cause] = Forfeits(min(first, failure), games + 1)
        histogram = self.histogram.with_more(counted)
        histogram = replace(histogram, failed=histogram.failed + failed)
        return Tally(histogram, tuple(sorted(causes.values())))

    @property
    def forfeited(self) -> int:
        return sum(each.games for each in self.failures)

    @property
    def unfinished(self) -> int:
        return self.histogram.failed - self.forfeited

    def to_dict(self) -> dict[str, Any]:
        failures = [each.to_dict() for each in self.failures]
        return {"unfinished": self.unfinished, "forfeited": self.forfeited, "failures": failures}
