"""The names that the commands offer. Importing this loads nothing heavy."""

from simbattle.bots.registry import BOTS, levels_of
from simbattle.errors import known_name
from simbattle.game.rules import PRESETS, RULE_OPTIONS, rule_text

__all__ = [
    "BOTS",
    "PRESETS",
    "RULE_OPTIONS",
    "TABLE_FORMATS",
    "levels_of",
    "rule_text",
    "table_format",
]


TABLE_FORMATS = ("text", "markdown", "html", "latex", "csv")
_ENDINGS = {"md": "markdown", "tex": "latex"}


def table_format(name: str) -> str:
    return known_name("format", _ENDINGS.get(str(name).lower(), name), TABLE_FORMATS)
