"""Consecutive games as arrays, and cutting streams of them to size."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simbattle.game.outcomes import Failure, Outcome


class Batch(NamedTuple):
    shots: NDArray[np.int16]
    cells: NDArray[np.uint16] | None = None
    """Where each shot of each game went, end to end, as row × width + column; if that was kept."""
    outcomes: NDArray[np.uint8] | None = None
    """Each game's `Outcome`. It may be left out if they all finished."""
    failures: tuple[Failure, ...] = ()
    """One for each forfeited game, in order. Its `shots` are those that were really fired."""

    @property
    def games(self) -> int:
        return len(self.shots)

    def cut(self, games: int) -> tuple["Batch", "Batch"]:
        """The first games, and the rest."""
        head, tail = self.shots[:games], self.shots[games:]
        cells = (None, None) if self.cells is None else _cut(self.cells, int(head.sum()))
        outcomes = (None, None) if self.outcomes is None else _cut(self.outcomes, games)
        forfeits = np.count_nonzero(outcomes[0] == Outcome.FORFEITED.value) if self.failures else 0
        return (
            Batch(head, cells[0], outcomes[0], self.failures[:forfeits]),
            Batch(tail, cells[1], outcomes[1], self.failures[forfeits:]),
        )


def _cut(values: NDArray, place: int) -> tuple[NDArray, NDArray]:
    return values[:place], values[place:]


def joined(batches: list[Batch]) -> Batch:
    shots = np.concatenate([batch.shots for batch in batches])
    cells = [batch.cells for batch in batches if batch.cells is not None]
    whole = Batch(shots, np.concatenate(cells) if len(cells) == len(batches) else None)
    if all(batch.outcomes is None for batch in batches):
        return whole
    return whole._replace(
        outcomes=np.concatenate([_outcomes_of(batch) for batch in batches]),
        failures=tuple(failure for batch in batches for failure in batch.failures),
    )


def _outcomes_of(batch: Batch) -> NDArray[np.uint8]:
    if batch.outcomes is None:
        return np.full(batch.games, Outcome.FINISHED, np.uint8)
    return batch.outcomes


def between(batches: Iterable[Batch], start: int, stop: int) -> Iterator[Batch]:
    """The games from one index up to another."""
    if stop <= start:
        return
    for batch in batches:
        wanted = batch.cut(stop)[0].cut(max(start, 0))[1]
        if wanted.games:
            yield wanted
        start, stop = start - batch.games, stop - batch.games
        if stop <= 0:
            return


def regrouped(batches: Iterable[Batch], size: int, size_with_cells: int) -> Iterator[Batch]:
    """In batches of one size, however they came. Games with cells stay apart from those without."""
    for bare, alike in groupby(batches, lambda batch: batch.cells is None):
        held, games, full = [], 0, size if bare else size_with_cells
        for batch in alike:
            held.append(batch)
            games += batch.games
            while games >= full:
                whole, left = (joined(held) if len(held) > 1 else held[0]).cut(full)
                yield whole
                held, games = [left], left.games
        if games:
            yield joined(held)
