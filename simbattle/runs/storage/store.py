"""Which file holds a setup's games."""

import glob
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from simbattle.errors import InputError
from simbattle.files import LOCAL_RESULTS, digest, slug
from simbattle.runs.setup import Run, Setup
from simbattle.runs.storage.ledgers import FileLedger, Ledger, MemoryLedger, best_start
from simbattle.runs.storage.parquet import SavedGames
from simbattle.version import ENGINE_VERSION


class Related(NamedTuple):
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
    """Play finished games again, and replace a file of other settings or of another program."""
    reuse: bool = False
    """Trust saved games of a user's bot, which may have been edited since."""
    read_only: bool = False
    related: Related | None = None
    _owners: dict[str, Setup] = field(default_factory=dict)
    _opened: dict[Path, SavedGames | None] = field(default_factory=dict)

    def ledger(self, run: Run, also: Path | None = None) -> Ledger:
        """`also` is one more file that has some of the games."""
        setup, trusted = run.setup, self.reuse or run.setup.bot.traits.fixed
        path = self._path(run)
        folders = [self.folder]
        if self.related and (self.related.same_bots or setup.bot.traits.fixed):
            folders += sorted(LOCAL_RESULTS.glob(self.related.pattern))
        # Release 0.1.0's default names also had the label and the number of games.
        old_name = f"{slug(run.rules_name)}_*_*_seed{setup.seed}_*.parquet"
        elsewhere = [also, *_find(folders, old_name), *_find(folders[1:], glob.escape(path.name))]
        others = [each for each in elsewhere if each and each != path and trusted and not self.file]
        if self.read_only:
            present = next(iter(self._of(setup, [path] * trusted)), None)
            return MemoryLedger(best_start(run, present, self._of(setup, others)))
        output = glob.escape(self.file[:100]) if self.file else old_name
        journals = _find(folders, f"{output}.*.unfinished")
        flags = self.force, trusted, self.file is not None
        return FileLedger(run, path, *flags, self._of(setup, others), journals)

    def has_played(self, run: Run) -> bool:
        """Whether it holds games of this built-in bot's setup, which must then be playable."""
        return run.setup.bot.traits.fixed and bool(self._of(run.setup, [self._path(run)]))

    def _path(self, run: Run) -> Path:
        return self.folder / (self.file or self._name(run))

    def _name(self, run: Run) -> str:
        setup = run.setup
        stem = f"{slug(setup.rules.name)}_{slug(setup.bot.spec)}_seed{setup.seed}_{setup.key[:8]}"
        # Two functions may share a name, and then only their labels tell them apart.
        stem += f"-{digest(run.label, 4)}" * setup.bot.traits.live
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
        return [s for s in files if (s.engine, s.run.setup.key) == (ENGINE_VERSION, setup.key)]


def _find(folders: list[Path], pattern: str) -> list[Path]:
    return [path for folder in dict.fromkeys(folders) for path in sorted(folder.glob(pattern))]
