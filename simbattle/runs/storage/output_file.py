"""The parquet file that a setup's games go to, and what becomes of the one that is there."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from simbattle.errors import InputError
from simbattle.files.disk import check_writable, copy_aside
from simbattle.files.outputs import Origin, keep_unless_ours, refuse_without_force
from simbattle.runs.batches import Batch
from simbattle.runs.games import Games
from simbattle.runs.setup import Run, Setup
from simbattle.runs.storage.parquet import SavedGames, write_games
from simbattle.version import ENGINE_VERSION

_log = logging.getLogger(__name__)


class OutputFile:
    def __init__(self, path: Path, setup: Setup, force: bool) -> None:
        self.path, self._setup, self._force = path, setup, force
        self._found: SavedGames | None = None
        check_writable(path)
        self.inspect()

    @property
    def saved(self) -> SavedGames | None:
        """The file, if it holds this setup's games."""
        return self._found if self._found and self._found.is_of(self._setup) else None

    def inspect(self) -> None:
        """See what is there now, and refuse anything but this setup's games without `force`."""
        self._found = None
        if not self.path.exists():
            return
        try:
            self._found = found = SavedGames(self.path)
        except InputError:
            refuse_without_force(self.path, Origin.UNREADABLE, self._force)
            return
        if not (self.saved or self._force):
            which = found.run if found.engine == ENGINE_VERSION else "of another engine version"
            raise InputError(
                f"{self.path} holds other games ({which}). Choose another `out`, or add "
                "`force=True` to replace it."
            )

    def has_more_than(self, games: Games) -> bool:
        """Whether it holds these very games, with their shots, and further ones."""
        if not self.saved or self.saved.run.games <= games.run.games:
            return False
        return self._agrees_with(games) and self.saved.whole().has_logs

    def keep_unless_among(self, games: Games) -> None:
        """Copy aside games of a user's bot that these would replace and don't repeat."""
        if not self.saved or self._setup.bot.traits.fixed or self._origin() is not Origin.OURS:
            return
        if self.saved.run.games > games.run.games or not self._agrees_with(games):
            aside = copy_aside(self.path)
            _log.warning("The earlier games of %s are now in %s.", games.run.label, aside)

    def write(self, run: Run, batches: Iterable[Batch]) -> None:
        """The caller holds the lock."""
        keep_unless_ours(self.path, self._origin())
        write_games(self.path, run, batches)
        self._found = SavedGames(self.path)

    def _agrees_with(self, games: Games) -> bool:
        """Whether the games that both have are the same."""
        try:
            earlier = self.saved and self.saved.whole().first(games.run.games)
        except InputError:
            return False
        if not earlier:
            return False
        return earlier.are_like(Games(replace(games.run, games=earlier.run.games), games.source))

    def _origin(self) -> Origin:
        if not (found := self._found):
            return Origin.UNREADABLE if self.path.exists() else Origin.OURS
        try:
            found.whole()
        except InputError:
            return Origin.DAMAGED
        if found.has_other_columns:
            return Origin.EDITED
        can_be_played_again = found.engine == ENGINE_VERSION and found.run.setup.bot.traits.fixed
        return Origin.OURS if self.saved or can_be_played_again else Origin.IRREPLACEABLE
