"""The names that the commands offer. Importing this loads nothing heavy."""

from simbattle.bots.registry import BOTS, levels_of
from simbattle.errors import known_name
from simbattle.game.rules import PRESETS, RULE_OPTIONS, rule_text

__all__ = ["BOTS", "PRESETS", "RULE_OPTIONS", "levels_of", "rule_text", "table_format"]


def table_format(name: str) -> str:
    return known_name("format", "markdown" if name == "md" else name, ("text", "markdown", "csv"))
