"""Python bots: one that text names, and one that is an object of the caller's."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simbattle.bots.interface import BOT_TIMEOUT, Invocation, Player, Traits
from simbattle.bots.registry import BOTS, LEVELS
from simbattle.errors import BotError, InputError
from simbattle.game.rules import Rules
from simbattle.user_bots.forms.base import UserBot, folder_here
from simbattle.user_bots.forms.settings import Settings, keywords, with_setting, with_settings

if TYPE_CHECKING:
    from simbattle.user_bots.loading import Source
    from simbattle.user_bots.processes.python_parent import BotToLoad


@dataclass(frozen=True)
class NamedBot(UserBot):
    """`bot.py:NAME`, relative to `folder`, or `package.module:NAME`."""

    place: str
    name: str
    settings: Settings = ()
    folder: str = "."
    timeout: float = BOT_TIMEOUT
    carried: "Source | None" = None
    """Set once it is ready to be sent to workers."""

    @property
    def spec(self) -> str:
        return with_settings(f"{self.place}:{self.name}", self.settings)

    @property
    def invocation(self) -> Invocation:
        return Invocation(self.spec, self.folder, self.timeout)

    def option(self, name: str) -> None:
        """Only loading it can tell, which `check` does."""

    def with_option(self, name: str, value: object) -> "NamedBot":
        return replace(self, settings=with_setting(self.settings, name, value))

    def check(self, rules: Rules) -> None:
        self._to_load().check()

    def player(self, rules: Rules) -> Player:
        return _in_child(self._to_load(), rules)

    def portable(self) -> "NamedBot":
        from simbattle.user_bots.loading import InFile

        source = self._source()
        if isinstance(source, InFile):
            source = replace(source, source=Path(self.folder, source.file).read_bytes())
        return replace(self, carried=source, folder=str(Path(self.folder).absolute()))

    @property
    def _file(self) -> str | None:
        is_file = self.place.lower().endswith(".py")
        return os.path.expanduser(self.place) if is_file else None  # noqa: PTH111

    def _source(self) -> "Source":
        from simbattle.user_bots.loading import InFile, InModule

        if self.carried:
            return self.carried
        if not self._file:
            return InModule(self.place, self.name)
        path = Path(self.folder, self._file)
        if not (os.path.isfile(path) and os.access(path, os.R_OK)):  # noqa: PTH113
            raise InputError(f"there is no file {path} to read. Check the bot's path.")
        return InFile(self._file, self.name)

    def _to_load(self) -> "BotToLoad":
        from simbattle.user_bots.processes.python_parent import BotToLoad

        options, folder = keywords(self.settings), folder_here(self.folder)
        return BotToLoad(
            self.spec, self._source(), options, folder, self.timeout, bool(self.carried)
        )


@dataclass(frozen=True)
class LiveBot(UserBot):
    """A function, a class or anything else that can be called."""

    name: str
    identity: int
    target: Any = field(compare=False)
    timeout: float = BOT_TIMEOUT
    settings: Settings = ()
    carried: "Source | None" = field(default=None, compare=False)
    """In place of `target`, once it is ready to be sent to workers."""

    traits = Traits(live=True)
    invocation = None

    @classmethod
    def of(cls, target: Any, timeout: float) -> "LiveBot":
        named = getattr(target, "func", target)  # as a `partial` has
        name = str(getattr(named, "__name__", type(named).__name__)).strip("<>")
        is_taken = name.lower() in (*BOTS, *LEVELS)
        return cls(f"{name}()" if is_taken else name, id(target), target, timeout)

    @property
    def spec(self) -> str:
        return with_settings(self.name, self.settings)

    def option(self, name: str) -> None:
        from simbattle.user_bots.loading import check_options

        try:
            check_options(self.target, [name])
        except InputError as error:
            raise InputError(f"the bot {self.name}: {error}") from None

    def with_option(self, name: str, value: object) -> "LiveBot":
        self.option(name)
        return replace(self, settings=with_setting(self.settings, name, value))

    def check(self, rules: Rules) -> None:
        """It is loaded already, and its options were checked as they were set."""

    def player(self, rules: Rules) -> Player:
        from simbattle.user_bots.loops.buffer import GameBuffer
        from simbattle.user_bots.loops.player import UserPlayer
        from simbattle.user_bots.loops.python import PythonLoop
        from simbattle.user_bots.processes.python_parent import BotToLoad

        options = keywords(self.settings)
        if self.carried:  # a worker's threads would share the global generators
            return _in_child(
                BotToLoad(self.spec, self.carried, options, ".", self.timeout, True), rules
            )
        buffer = GameBuffer(rules)
        loop = PythonLoop(buffer, self.target, options)
        try:
            loop.make_bot()
        except BotError as error:
            raise InputError(f"can't load the bot {self.spec}: {error.cause}") from error.__cause__
        return UserPlayer(buffer, loop)

    def portable(self) -> "LiveBot":
        import cloudpickle

        from simbattle.user_bots.loading import Pickled

        try:
            pickled = self.carried or Pickled(cloudpickle.dumps(self.target))
        except Exception as error:
            raise InputError(
                f"the bot {self.name} can't be sent to workers ({error}). Play it in this process, "
                "with `workers=1` and no `scheduler`."
            ) from None
        return replace(self, target=None, carried=pickled)


def _in_child(to_load: "BotToLoad", rules: Rules) -> Player:
    from simbattle.user_bots.loops.player import UserPlayer
    from simbattle.user_bots.processes.python_parent import ChildLoop

    loop = ChildLoop(to_load, rules)
    return UserPlayer(loop.buffer, loop)
