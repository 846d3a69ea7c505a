"""`Games`: a run's games, wherever they are kept. All analysis starts from these."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from simbattle.runs.batches import Batch, between, regrouped
from simbattle.runs.execution.chunks import ChunkPlayer
from simbattle.runs.setup import Run
from simbattle.runs.tally import Tally
from simbattle.stats import Histogram

IN_MEMORY = 1 << 17
"""Up to this many games are read once and held; more are streamed each time."""

_BLOCK, _LOG_BLOCK = 1 << 20, 1 << 12


class Source(Protocol):
    """Holds a setup's games, from game 0 on."""

    @property
    def path(self) -> Path | None: ...

    def batches(self, with_cells: bool) -> Iterator[Batch]: ...


class Log(NamedTuple):
    """Games shot by shot, a row for each."""

    fleets: NDArray[np.int32]
    shots: NDArray[np.int16]
    cells: NDArray[np.int16]
    """Each shot as a `Batch` has it, and -1 after the last, up to the longest of these games."""


@dataclass(frozen=True, eq=False)
class Games:
    run: Run
    source: Source
    tallied: Tally | None = None
    """The `tally`, if it was kept while they were played."""

    def first(self, games: int) -> "Games":
        fewer = games < self.run.games
        return Games(replace(self.run, games=games), self.source) if fewer else self

    def batches(self, with_cells: bool, start: int = 0) -> Iterator[Batch]:
        return between(self.source.batches(with_cells), start, self.run.games)

    def blocks(self) -> Iterator[Batch]:
        """Every game in order, without cells, in blocks that line up from one run to another."""
        return iter(self._held_blocks) if self.run.games <= IN_MEMORY else self._streamed_blocks()

    def shots(self) -> Iterator[NDArray[np.int16]]:
        """The shots that count, for each of the `blocks`."""
        return (block.counted_shots(self.run.setup.shot_range[1]) for block in self.blocks())

    def all_shots(self) -> NDArray[np.int16]:
        return np.concatenate(list(self.shots()))

    @cached_property
    def _held_blocks(self) -> list[Batch]:
        return list(self._streamed_blocks())

    def _streamed_blocks(self) -> Iterator[Batch]:
        bare = (batch._replace(cells=None) for batch in self.batches(with_cells=False))
        return regrouped(bare, _BLOCK, _BLOCK)

    @cached_property
    def tally(self) -> Tally:
        return self.tallied or Tally.of(self.run.setup, self.blocks())

    @property
    def histogram(self) -> Histogram:
        return self.tally.histogram

    def first_game_with(self, wanted: int) -> int:
        found = (
            (block, np.flatnonzero(shots == wanted)) for block, shots in enumerate(self.shots())
        )
        return next(block * _BLOCK + int(games[0]) for block, games in found if len(games))

    @property
    def has_logs(self) -> bool:
        """Whether `logs` needs no user's bot. Only the first games can lack their cells."""
        return self.run.setup.bot.traits.fixed or next(self.batches(True)).cells is not None

    def are_like(self, other: "Games") -> bool:
        """Whether as many other games are the same ones, as far as both tell."""
        if not all(map(np.array_equal, self.shots(), other.shots())):
            return False
        sides = [regrouped(each.batches(True), _LOG_BLOCK, _LOG_BLOCK) for each in (self, other)]
        pairs = takewhile(
            lambda pair: all(b.cells is not None for b in pair), zip(*sides, strict=False)
        )
        return all(ours.is_like(theirs) for ours, theirs in pairs)

    def logs(self, start: int = 0) -> Iterator[Log]:
        """From this game on. Games whose shots weren't kept are played again."""
        setup = self.run.setup
        with ChunkPlayer() as player:
            for kept in regrouped(self.batches(True, start), _LOG_BLOCK, _LOG_BLOCK):
                stop = start + kept.games
                fired = player.play_again(setup, start, kept) if kept.cells is None else kept.cells
                longest = kept.shots.max(initial=1)
                cells = np.full((kept.games, longest), -1, np.int16)
                cells[np.arange(longest) < kept.shots[:, np.newaxis]] = fired
                yield Log(setup.fleets_of(start, stop), kept.shots, cells)
                start = stop
