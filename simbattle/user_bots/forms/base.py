"""What users' bots of every form have in common."""

from pathlib import Path
from typing import Any

from simbattle.bots.interface import Traits
from simbattle.game.rules import Rules


class UserBot:
    traits = Traits()

    @property
    def spec(self) -> str:
        raise NotImplementedError

    def heat_map(self, rules: Rules) -> None:
        return None

    def to_dict(self) -> dict[str, Any]:
        return {"spec": self.spec}


def folder_here(folder: str) -> str:
    """A worker on another machine may lack the bot's folder, and then uses its own."""
    return folder if Path(folder).is_dir() else "."
