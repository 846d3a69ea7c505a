"""Games that grow in a journal, under a lock, and then move to their parquet file."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path

from simbattle.errors import BotError, RunError, counted
from simbattle.runs import migrate
from simbattle.runs.batches import Batch, Stretch, between, in_order
from simbattle.runs.games import Games
from simbattle.runs.setup import Run
from simbattle.runs.storage.growing import best_start
from simbattle.runs.storage.journal import Journal
from simbattle.runs.storage.locks import locked
from simbattle.runs.storage.output_file import OutputFile
from simbattle.runs.storage.parquet import SavedGames

_log = logging.getLogger(__name__)


@dataclass(kw_only=True)
class GamesOnDisk:
    """Its games are those of a file, up to where its journal starts, and then the journal's."""

    run: Run
    output: OutputFile
    trusted: bool
    """Whether games that were played before now are still the bot's."""
    play_again: bool
    """Whether to pass over finished files. A journal still counts."""
    drop_further: bool
    """Whether the output may lose games beyond those that are played now."""
    other_files: Sequence[SavedGames]
    """The same games under other names. These are read, and never changed."""
    other_journals: Sequence[Path]
    """Journals that may hold the same games under other names."""

    def __post_init__(self) -> None:
        self._is_built_in = self.run.setup.bot.traits.fixed
        self._file: Games | None = None
        self._confirmed = 0  # how many of the output's games this command played or matched

    @property
    def path(self) -> Path | None:
        return self._file.source.path if self._file else self.output.path

    @property
    def games(self) -> int:
        return self._journal.stop

    @property
    def games_on_file(self) -> int:
        return self._file.run.games if self._file else 0

    def batches(self, with_cells: bool) -> Iterator[Batch]:
        saved = self._file.batches(with_cells) if self._file else ()
        return chain(between(saved, 0, self._journal.start), self._journal.batches())

    @contextmanager
    def opened(self) -> Iterator[None]:
        with locked(self.output.path):
            self.output.inspect()
            self._open_file()
            self._open_journal()
            try:
                yield
                self._save()
            except (KeyboardInterrupt, RunError) as error:
                self._say_how_to_go_on(error)
                raise

    def missing(self, games: int) -> list[range]:
        return self._journal.missing(games)

    def extend(self, stretches: Iterable[Stretch], games: int) -> None:
        saved, journal = self.output.saved, self._journal
        loses_none = not saved or (self._is_built_in and saved.run.games <= games)
        if self.games == journal.games == 0 and games == self.run.games and loses_none:
            # Nothing is left to decide, so the file is written while the games are played.
            safe = in_order(map(journal.add, stretches), 0)
            self.output.write(self.run, (stretch.batch for stretch in safe))
            self._move_to_output()
        else:
            for stretch in stretches:
                journal.add(stretch)

    def _open_file(self) -> None:
        saved = self.output.saved
        if self.trusted and not self.play_again:
            self._file = best_start(self.run, saved, self.other_files)
        elif saved and self._confirmed:
            self._file = saved.whole().first(self._confirmed)

    def _open_journal(self) -> None:
        self._journal = journal = Journal(self.output.path, self.run.setup)
        if self.trusted:
            self._take_over_longer_journals()
        follows_the_file = journal.start <= self.games_on_file
        if self._is_built_in:
            if not (follows_the_file and journal.stop > self.games_on_file):
                journal.start_at(self.games_on_file)
        # A user's bot may have changed, and then its unfinished games are newer than the file's.
        elif not (journal.games and self.trusted and follows_the_file):
            self._set_journal_aside()
            journal.restart(self.games_on_file)

    def _set_journal_aside(self) -> None:
        if not self._journal.games:
            return
        why = "the file that it follows is gone" if self.trusted else "`reuse=True` wasn't given"
        games = counted(self._journal.games, "finished game")
        _log.warning(
            "Starting %s afresh, since %s. The journal of %s is kept as %s.",
            self.run.label,
            why,
            games,
            self._journal.set_aside(),
        )

    def _take_over_longer_journals(self) -> None:
        """Those of earlier releases, and those set aside, unless the bot has played since."""
        saved, journal = self.output.saved, self._journal
        since = saved.modified if saved and not self._is_built_in else 0
        for path in self.other_journals:
            is_recent = path.exists() and path.stat().st_mtime_ns >= since
            if is_recent and migrate.is_old_journal_of(path, self.run):
                journal.take_over(path, 0, partial(migrate.journal_1_stretches, path))
        for aside in journal.those_set_aside():
            if aside.path.stat().st_mtime_ns >= since and aside.start <= self.games_on_file:
                journal.take_over(aside.path, aside.start, aside.stretches)

    def _say_how_to_go_on(self, error: BaseException) -> None:
        if not self._journal.games:
            return
        kept = counted(self._journal.start + self._journal.games, "game")
        how = "" if self._is_built_in else " with `reuse=True`"
        if isinstance(error, BotError):
            error.add_note(f"Kept {kept} of {self.run.label}: repeat the command{how} to go on.")
        else:
            _log.warning("Kept %s: repeat the command%s to go on.", kept, how)

    def _save(self) -> None:
        if self.games == self._journal.start and self._is_on_file_as_asked():
            return
        ours = Games(replace(self.run, games=self.games), self)
        if not self._builds_on_the_output():
            may_drop = self.drop_further and not self._confirmed
            if not may_drop and self.output.has_more_than(ours):
                self._move_to_output()
                return
            self.output.keep_unless_among(ours)
        self.output.write(ours.run, self.batches(with_cells=True))
        self._move_to_output()

    def _is_on_file_as_asked(self) -> bool:
        """In the output's folder, and under the names that this run gives them."""
        if not (self._file and self.path and self.path.parent == self.output.path.parent):
            return False
        run, named = self.run, self._file.run
        return (run.label, run.rules_name) == (named.label, named.rules_name)

    def _builds_on_the_output(self) -> bool:
        """Whether all its games are among ours, so that there is nothing to compare."""
        saved = self.output.saved
        if not (saved and self._file and self._file.source is saved):
            return False
        return self._journal.start >= saved.run.games

    def _move_to_output(self) -> None:
        """The output has all our games, so the journal keeps only those beyond a gap."""
        assert self.output.saved
        self._file, self._confirmed = self.output.saved.held(), self.games
        self._journal.start_at(self.games)
