"""A user's bot of which only saved games are left. A file alone never starts a program."""

from dataclasses import dataclass
from typing import Any, NoReturn

from simbattle.bots.interface import Terms, Traits
from simbattle.errors import InputError
from simbattle.game.rules import Rules


@dataclass(frozen=True)
class AbsentBot:
    spec: str
    file: str
    copy: int = 0
    """Tells apart the games of two versions of one bot."""

    traits, terms = Traits(), Terms()
    invocation = None

    def _refuse(self, *_arguments: Any, **_named: Any) -> NoReturn:
        raise InputError(
            f"this needs more than {self.file} holds, and so would run its bot's code. To allow "
            f"that, run the bot again, or give replay `strategy={self.spec!r}`"
        )

    option = with_option = check = player = fleets = portable = _refuse

    def heat_map(self, rules: Rules) -> None:
        return None

    def to_dict(self) -> dict[str, Any]:
        return {"spec": self.spec}
