"""Which file holds a setup's games."""

import glob
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from simbattle.errors import InputError
from simbattle.files import LOCAL_RESULTS, digest, slug
from simbattle.runs import migrate
from simbattle.runs.setup import Run, Setup
from simbattle.runs.storage.growing import GamesInMemory, GrowingGames, best_start
from simbattle.runs.storage.on_disk import GamesOnDisk
from simbattle.runs.storage.output_file import OutputFile
from simbattle.runs.storage.parquet import SavedGames


class OtherFolders(NamedTuple):
    """Other default folders that may hold the same games, their names depending on the number."""

    pattern: str
    same_bots: bool = False
    """Whether a user's bot of the same name is the same bot there."""


@dataclass
class Store:
    """A folder with a file for each setup, or one file in it."""

    folder: Path
    file: str | None = None
    force: bool = False
    """Play finished games again, and replace or set aside any other file in the way."""
    reuse: bool = False
    """Trust saved games of a user's bot, which may have been edited since."""
    read_only: bool = False
    related: OtherFolders | None = None
    _owners: dict[str, Setup] = field(default_factory=dict)
    _opened: dict[Path, SavedGames | None] = field(default_factory=dict)

    def games_of(self, run: Run, also: Path | None = None) -> GrowingGames:
        """`also` is one more file that has some of the games."""
        setup, trusted = run.setup, self.reuse or run.setup.bot.traits.fixed
        path = self._path(run)
        folders = [self.folder]
        if self.related and (self.related.same_bots or setup.bot.traits.fixed):
            folders += sorted(LOCAL_RESULTS.glob(self.related.pattern))
        others: list[SavedGames] = []
        if trusted and not self.file:
            elsewhere = [also, *_find(folders, migrate.old_default_names(run))]
            elsewhere += _find(folders[1:], glob.escape(path.name))
            others = self._of(setup, [each for each in elsewhere if each and each != path])
        if self.read_only:
            present = next(iter(self._of(setup, [path])), None) if trusted else None
            return GamesInMemory(best_start(run, present, others))
        return GamesOnDisk(
            run=run,
            output=OutputFile(path, setup, self.force),
            trusted=trusted,
            play_again=self.force,
            drop_further=self.force and self.file is not None and setup.bot.traits.fixed,
            other_files=others,
            other_journals=_find(folders, migrate.old_journal_names(run, self.file)),
        )

    def has_played(self, run: Run) -> bool:
        """Whether it holds games of this built-in bot's setup, which must then be playable."""
        return run.setup.bot.traits.fixed and bool(self._of(run.setup, [self._path(run)]))

    def _path(self, run: Run) -> Path:
        return self.folder / (self.file or self._name(run))

    def _name(self, run: Run) -> str:
        setup = run.setup
        stem = f"{slug(setup.rules.name)}_{slug(setup.bot.spec)}_seed{setup.seed}_{setup.key[:8]}"
        # Two functions may share a name, and then only their labels tell them apart.
        if setup.bot.traits.live:
            stem += f"-{digest(run.label, 4)}"
        while self._owners.setdefault(stem, setup) != setup:
            stem += "+"
        return f"{stem}.parquet"

    def _of(self, setup: Setup, paths: list[Path]) -> list[SavedGames]:
        """Those of the files that hold this setup's games."""
        for path in set(paths) - self._opened.keys():
            self._opened[path] = None
            with suppress(InputError):
                self._opened[path] = SavedGames(path)
        files = filter(None, map(self._opened.get, paths))
        return [saved for saved in files if saved.is_of(setup)]


def _find(folders: list[Path], pattern: str) -> list[Path]:
    return [path for folder in dict.fromkeys(folders) for path in sorted(folder.glob(pattern))]
