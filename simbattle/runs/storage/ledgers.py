"""Where one setup's games are kept while they grow: in memory, or in a file with its journal."""

import logging
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Protocol

from simbattle.errors import BotError, InputError, RunError, counted
from simbattle.files import check_writable, writing
from simbattle.files.names import free_name
from simbattle.runs.batches import Batch, between
from simbattle.runs.games import Games, Source
from simbattle.runs.setup import Run
from simbattle.runs.storage import old_journals
from simbattle.runs.storage.journal import Journal
from simbattle.runs.storage.locks import locked
from simbattle.runs.storage.parquet import SavedGames, write_games
from simbattle.version import ENGINE_VERSION

_log = logging.getLogger(__name__)


class Ledger(Source, Protocol):
    @property
    def games(self) -> int:
        """How many it holds; known once it has been opened."""

    @property
    def games_on_file(self) -> int: ...

    def opened(self) -> AbstractContextManager[None]:
        """Games can be added within this, and are safe after it."""

    def extend(self, batches: Iterable[Batch], games: int) -> None:
        """Add these as they are played. They bring it to so many games."""


class MemoryLedger:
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

    def extend(self, batches: Iterable[Batch], games: int) -> None:
        self._added += list(batches)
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


@dataclass
class FileLedger:
    """Its games are those of a file, up to where its journal starts, and then the journal's."""

    run: Run
    output: Path
    force: bool
    """Play again, and replace a file that isn't of this setup."""
    trusted: bool
    """Whether games that were played before now are still the bot's."""
    is_named: bool
    """Whether the user chose the file. Only then does `force` drop games of this setup."""
    other_files: Sequence[SavedGames]
    """The same games under other names. These are read, and never changed."""
    old_journals: Sequence[Path]

    def __post_init__(self) -> None:
        self._file: Games | None = None
        self._present: SavedGames | None = None
        self._own_games = 0  # how many of the output's games were played or confirmed just now
        check_writable(self.output)
        self._at_output()

    @property
    def path(self) -> Path | None:
        return self._file.source.path if self._file else self.output

    @property
    def games(self) -> int:
        return self._journal.stop

    @property
    def games_on_file(self) -> int:
        return self._file.run.games if self._file else 0

    def extend(self, batches: Iterable[Batch], games: int) -> None:
        present, is_whole_run = self._present, self.games == 0 and games == self.run.games
        is_superseded = present and self.run.setup.bot.traits.fixed and present.run.games <= games
        if is_whole_run and (not present or is_superseded):
            # Nothing is left to decide, so the file is written while the games are played.
            self._write(self.run, self._journalled(batches))
        else:
            for batch in batches:
                self._journal.append(batch)

    def _journalled(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        for batch in batches:
            self._journal.append(batch)
            yield batch

    def batches(self, with_cells: bool) -> Iterator[Batch]:
        saved = self._file.batches(with_cells) if self._file else ()
        added = self._journal.batches() if self._journal.games else ()
        return chain(between(saved, 0, self._journal.start), added)

    @contextmanager
    def opened(self) -> Iterator[None]:
        with locked(self.output):
            self._present = self._at_output()
            self._recover(self._present)
            try:
                yield
                self._save(self._present)
            except (KeyboardInterrupt, RunError) as error:
                if self._journal.games and not isinstance(error, BotError):
                    how = "" if self.run.setup.bot.traits.fixed else " with `reuse=True`"
                    kept = counted(self.games, "game")
                    _log.warning("Kept %s: repeat the command%s to go on.", kept, how)
                raise

    def _at_output(self) -> SavedGames | None:
        """The file there if it is of this setup. Any other is refused, or with `force` ignored."""
        if not self.output.exists() or (self.force and self.is_named and not self._own_games):
            return None
        try:
            saved = SavedGames(self.output)
        except InputError:
            fault = "exists, and is damaged or not simbattle's"
        else:
            if (saved.engine, saved.run.setup.key) == (ENGINE_VERSION, self.run.setup.key):
                return saved
            is_ours = saved.engine == ENGINE_VERSION
            fault = f"holds other games ({saved.run if is_ours else 'of another engine version'})"
        if not self.force:
            fix = "Choose another `out`, or add `force=True` to replace it."
            raise InputError(f"{self.output} {fault}. {fix}")
        return None

    def _recover(self, present: SavedGames | None) -> None:
        run = self.run
        if self.trusted and not self.force:
            self._file = best_start(run, present, self.other_files)
        elif present and self._own_games:
            self._file = present.whole().first(self._own_games)
        journal, saved = Journal(self.output, run.setup), self.games_on_file
        self._journal = journal
        if self.trusted and not journal.games:
            self._take_over_old_journals(present)
        if journal.games and not self.trusted:
            _log.info("Starting %s afresh, since `reuse=True` wasn't given.", run.label)
        # A user's bot may have changed, and then its unfinished games are the newer ones.
        is_needless = journal.stop <= saved and run.setup.bot.traits.fixed
        if not (journal.games and self.trusted) or journal.start > saved or is_needless:
            journal.restart(saved)

    def _take_over_old_journals(self, present: SavedGames | None) -> None:
        since = present.modified if present and not self.run.setup.bot.traits.fixed else 0
        for path in self.old_journals:
            if (
                path.exists()
                and path.stat().st_mtime_ns >= since
                and old_journals.is_of(path, self.run)
            ):
                if sum(batch.games for batch in old_journals.batches(path)) > self._journal.games:
                    self._journal.restart(0)
                    for batch in old_journals.batches(path):
                        self._journal.append(batch)
                path.unlink()

    def _save(self, present: SavedGames | None) -> None:
        run, file = replace(self.run, games=self.games), self._file
        is_named_so = file and (run.label, run.rules_name) == (file.run.label, file.run.rules_name)
        is_here = self.path and self.path.parent == self.output.parent
        if is_named_so and is_here and not self._journal.games:
            return
        if present and self._keeps(present):
            self._take_output(run.games)
        else:
            self._write(run, self.batches(with_cells=True))

    def _write(self, run: Run, batches: Iterable[Batch]) -> None:
        write_games(self.output, run, batches)
        self._take_output(run.games)

    def _take_output(self, games: int) -> None:
        """The output has this many of our games, so the journal can go."""
        self._present = SavedGames(self.output)
        self._file, self._own_games = self._present.held(), games
        self._journal.restart(games)

    def _keeps(self, present: SavedGames) -> bool:
        """Whether the file stays, as it has all our games and more.

        If it has games that would be lost, it is copied aside.
        """
        if self._file and self._file.source is present and self._journal.start >= present.run.games:
            return False
        with suppress(InputError):
            earlier = present.whole().first(self.games)
            if earlier.are_like(Games(replace(self.run, games=earlier.run.games), self)):
                if present.run.games <= self.games:
                    return False
                if earlier.has_logs:
                    return True
        if not self.run.setup.bot.traits.fixed:
            aside = free_name(self.output, "earlier")
            with writing(aside):
                shutil.copy2(self.output, aside)
            _log.warning("The earlier games of %s are now in %s.", self.run.label, aside)
        return False
