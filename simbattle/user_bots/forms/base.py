"""What users' bots of every form have in common."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from simbattle.bots.interface import Terms, Traits
from simbattle.bots.patience import FailureRecord
from simbattle.game.cells import Layout
from simbattle.game.outcomes import Failure
from simbattle.game.rules import Rules
from simbattle.user_bots.placing import Placer, placed_fleets


class UserBot:
    terms: Terms

    @property
    def traits(self) -> Traits:
        return Traits()

    @property
    def spec(self) -> str:
        raise NotImplementedError

    def fleets(
        self, rules: Rules, seed: int, games: range, record: FailureRecord | None = None
    ) -> list[Layout | Failure] | None:
        start = partial(self._placer, rules)
        return placed_fleets(start, self.terms, seed, games, record or FailureRecord())

    def _placer(self, rules: Rules) -> Placer:
        raise NotImplementedError

    def _portable_terms(self) -> Terms:
        folder = self.terms.start_in
        return replace(self.terms, start_in=folder and str(Path(folder).absolute()))

    def heat_map(self, rules: Rules) -> None:
        return None

    def to_dict(self) -> dict[str, Any]:
        return {"spec": self.spec}


def folder_here(folder: str) -> str:
    """A worker on another machine may lack the bot's folder, and then uses its own."""
    return folder if Path(folder).is_dir() else "."
