"""What a command adds to an error's message."""

import ast
from contextlib import suppress

from simbattle.errors import BotError, SimbattleError
from simbattle.reports.wording.shell import command_line


def hint_for(error: SimbattleError) -> str:
    """What was kept, and the command that shows the game in which a bot failed."""
    lines = list(getattr(error, "__notes__", ()))
    if isinstance(error, BotError) and error.setup is not None:
        from simbattle.reports.wording.commands import replay_command

        if command := replay_command(error.setup, error.game):
            lines.append(f"To watch that game: {command}")
    return "".join(f"\n{line}" for line in lines)


def as_flag(flag: str, value: str) -> str:
    """`value` is as Python writes it, and comes out as the shell needs it."""
    with suppress(ValueError, SyntaxError):
        value = str(ast.literal_eval(value)) if value[0] in "\"'" else value
    return command_line([flag, value])
