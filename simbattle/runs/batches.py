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
    """Where each shot of each game went, end to end, as row × width + column; if that was kept.
    A shot at no cell has the number of cells."""
    outcomes: NDArray[np.uint8] | None = None
    """Each game's `Outcome`. It may be left out if they all finished."""
    failures: tuple[Failure, ...] = ()
    """One for each forfeited game, in order. Its `shots` are those that were really fired."""

    @property
    def games(self) -> int:
        return len(self.shots)

    @property
    def all_outcomes(self) -> NDArray[np.uint8]:
        if self.outcomes is None:
            return np.full(self.games, Outcome.FINISHED, np.uint8)
        return self.outcomes

    def counted_shots(self, most: int) -> NDArray[np.int16]:
        """A game that wasn't finished counts as the most that the rules allow."""
        if self.outcomes is None:
            return self.shots
        return np.where(self.outcomes == Outcome.FINISHED.value, self.shots, np.int16(most))

    def is_like(self, other: "Batch") -> bool:
        """Whether the games went the same way. A failure's wording doesn't matter."""
        arrays = ("shots", "cells", "all_outcomes")
        return all(np.array_equal(getattr(self, name), getattr(other, name)) for name in arrays)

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


class Stretch(NamedTuple):
    """A batch and its place in a run, so that games can come in any order."""

    start: int
    batch: Batch

    @property
    def games(self) -> int:
        return self.batch.games

    @property
    def stop(self) -> int:
        return self.start + self.games

    def within(self, games: range) -> "Stretch":
        start = max(games.start, self.start)
        return Stretch(start, self.batch.cut(games.stop - self.start)[0].cut(start - self.start)[1])


def numbered(batches: Iterable[Batch], start: int) -> Iterator[Stretch]:
    """Batches that follow each other from this game on."""
    for batch in batches:
        yield Stretch(start, batch)
        start += batch.games


def in_order(stretches: Iterable[Stretch], start: int) -> Iterator[Stretch]:
    """From this game on. One that comes early is held until its turn, or until all have come."""
    early: dict[int, Stretch] = {}
    for stretch in stretches:
        early[stretch.start] = stretch
        while due := early.pop(start, None):
            yield due
            start = due.stop
    yield from map(early.pop, sorted(early))


def _cut(values: NDArray, place: int) -> tuple[NDArray, NDArray]:
    return values[:place], values[place:]


def joined(batches: list[Batch]) -> Batch:
    shots = np.concatenate([batch.shots for batch in batches])
    cells = [batch.cells for batch in batches if batch.cells is not None]
    whole = Batch(shots, np.concatenate(cells) if len(cells) == len(batches) else None)
    if all(batch.outcomes is None for batch in batches):
        return whole
    return whole._replace(
        outcomes=np.concatenate([batch.all_outcomes for batch in batches]),
        failures=tuple(failure for batch in batches for failure in batch.failures),
    )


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
