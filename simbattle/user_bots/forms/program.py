"""A bot in any language: `exec:COMMAND`."""

import errno
import os
import re
import shlex
import shutil
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from simbattle.bots.interface import Invocation, Player, Terms
from simbattle.errors import InputError, LoadError
from simbattle.game.rules import Rules
from simbattle.user_bots.forms.base import UserBot, folder_here
from simbattle.user_bots.forms.settings import Settings, value_text
from simbattle.user_bots.placing import Placer

if TYPE_CHECKING:
    from simbattle.user_bots.processes.bot_process import BotProcess

PREFIX = "exec:"
_ON_WINDOWS = os.name == "nt"


@dataclass(frozen=True)
class Program(UserBot):
    """It is found from `folder`, and starts there unless its terms name another."""

    command: str
    folder: str = "."
    terms: Terms = field(default_factory=Terms)
    settings: Settings = ()
    needs: tuple[str, ...] = ()
    """The files that a worker must have, once it is ready to be sent to them."""

    @property
    def spec(self) -> str:
        values = dict(self.settings)
        return PREFIX + re.sub(r"\{(\w+)\}", lambda gap: values.get(gap[1], gap[0]), self.command)

    @property
    def invocation(self) -> Invocation:
        if not (folder := self.terms.start_in):
            return Invocation(self.spec, self.folder, self.terms.timeout)
        name, *arguments = self._words()
        if Path(name).name != name:
            name = f"./{os.path.relpath(Path(self.folder, name), folder)}"
        return Invocation(PREFIX + shlex.join([name, *arguments]), folder, self.terms.timeout)

    def option(self, name: str) -> None:
        if f"{{{name}}}" not in self.command or not name.isidentifier():
            raise InputError(
                f"{self.spec} has no option {name}. Write {{{name}}} where its value goes in the "
                "command."
            )

    def with_option(self, name: str, value: object) -> "Program":
        self.option(name)
        settings = dict(self.settings) | {name: value_text(value)}
        return replace(self, settings=tuple(settings.items()))

    def check(self, rules: Rules) -> None:
        """Without starting a copy of it."""
        self._command()

    def player(self, rules: Rules) -> Player:
        from simbattle.user_bots.loops.buffer import GameBuffer
        from simbattle.user_bots.loops.player import UserPlayer
        from simbattle.user_bots.processes.program_loop import ProgramLoop

        buffer = GameBuffer(rules)
        loop = ProgramLoop(buffer, self._start, self.terms)
        return UserPlayer(buffer, loop, self.terms, loop.host)

    def _placer(self, rules: Rules) -> Placer:
        from simbattle.user_bots.processes.program_loop import ProgramPlacer

        return ProgramPlacer(rules, self._start, self.terms)

    def portable(self) -> "Program":
        folder, terms = str(Path(self.folder).absolute()), self._portable_terms()
        return replace(self, folder=folder, terms=terms, needs=self._files())

    def _words(self) -> list[str]:
        try:
            words = split_command(self.spec.removeprefix(PREFIX), _ON_WINDOWS)
        except ValueError as error:
            raise InputError(f"can't read the command in {self.spec!r}: {error}.") from None
        if not words:
            raise InputError('give the command that starts the bot, as in "exec:node bot.js".')
        return words

    def _files(self) -> tuple[str, ...]:
        """The words of its command that name files from its folder."""
        relative = (word for word in self._words() if not Path(word).is_absolute())
        return tuple(w for w in relative if os.path.isfile(Path(self.folder, w)))  # noqa: PTH113

    def _command(self) -> list[str]:
        [name, *arguments], folder = self._words(), folder_here(self.folder)
        if missing := [file for file in self.needs if not Path(folder, file).is_file()]:
            raise InputError(
                f"a worker lacks {missing[0]} for the bot {self.spec}. Programs aren't sent to "
                f"workers: put it in {self.folder} on each, or in the folder where the worker runs."
            )
        if not (program := _find_program(name, folder)):
            raise InputError(self._cannot_start("there is no such program"))
        return [program, *arguments]

    def _start(self) -> "BotProcess":
        from simbattle.user_bots.processes.bot_process import BotProcess

        command = self._command()
        try:
            return BotProcess(command, folder_here(self.terms.start_in or self.folder), self.terms)
        except (OSError, ValueError) as error:
            if getattr(error, "errno", None) == errno.ENOEXEC:
                raise LoadError(
                    f"can't start the bot {self.spec}. A script's first line must name its "
                    "interpreter, as in #!/usr/bin/env node."
                ) from None
            raise LoadError(self._cannot_start(getattr(error, "strerror", error))) from None

    def _cannot_start(self, reason: object) -> str:
        return (
            f"can't start {self._words()[0]!r} for the bot {self.spec}: {reason}. Check that it is "
            "installed, executable and on the PATH, wherever the games are played."
        )


def split_command(command: str, on_windows: bool) -> list[str]:
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if on_windows:  # where a backslash is part of a path
        words.escape = ""
    return list(words)


def _find_program(name: str, folder: str) -> str | None:
    """As a shell in the bot's folder would find it."""
    path, is_bare = Path(folder, name).absolute(), Path(name).name == name
    places = [] if is_bare and not _ON_WINDOWS else [path.parent]
    if is_bare:
        places += [Path(folder, each).absolute() for each in os.get_exec_path()]
    found = shutil.which(path.name, path=os.pathsep.join(map(str, places)))
    return found and str(Path(found).absolute())
