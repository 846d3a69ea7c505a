"""A setup's games, to which more can be added."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import chain
from pathlib import Path
from typing import Protocol

from simbattle.errors import InputError
from simbattle.runs.batches import Batch, Stretch, in_order
from simbattle.runs.games import Games, Source
from simbattle.runs.setup import Run
from simbattle.runs.storage.parquet import SavedGames

_log = logging.getLogger(__name__)


class GrowingGames(Source, Protocol):
    @property
    def games(self) -> int:
        """How many it holds without a gap; known once it has been opened."""

    @property
    def games_on_file(self) -> int: ...

    def opened(self) -> AbstractContextManager[None]:
        """Games can be added within this, and are safe after it."""

    def missing(self, games: int) -> list[range]:
        """Those that it lacks of so many."""

    def extend(self, stretches: Iterable[Stretch], games: int) -> None:
        """Add the games that are `missing` of so many, as they are played: once, in any order."""


class GamesInMemory:
    """Writes nothing. It goes on from any games that it is given."""

    def __init__(self, earlier: Games | None = None) -> None:
        self._earlier = earlier
        self._added: list[Batch] = []
        self.games = self.games_on_file = earlier.run.games if earlier else 0

    @property
    def path(self) -> Path | None:
        return self._earlier.source.path if self._earlier and not self._added else None

    def opened(self) -> AbstractContextManager[None]:
        return nullcontext()

    def missing(self, games: int) -> list[range]:
        return [range(self.games, games)] if games > self.games else []

    def extend(self, stretches: Iterable[Stretch], games: int) -> None:
        self._added += [stretch.batch for stretch in in_order(stretches, self.games)]
        self.games = games

    def batches(self, with_cells: bool) -> Iterator[Batch]:
        return chain(self._earlier.batches(with_cells) if self._earlier else (), self._added)


def best_start(run: Run, present: SavedGames | None, others: Sequence[SavedGames]) -> Games | None:
    """The fullest sound file's games. A user's bot may have changed, so there the newest's."""
    files = [*filter(None, [present]), *sorted(others, key=lambda saved: -saved.modified)]
    if run.setup.bot.traits.fixed:
        files.sort(key=lambda saved: -min(saved.run.games, run.games))
    else:
        del files[1:]
    for saved in files:
        try:
            return saved.whole()
        except InputError:
            _log.info("%s is damaged, so its games are played again.", saved.path)
    return None
