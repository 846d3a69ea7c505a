"""Python bots: one that text names, and one that is an object of the caller's."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simbattle.bots.interface import Invocation, Player, Terms, Traits
from simbattle.bots.registry import BOTS, LEVELS
from simbattle.errors import BotError, InputError, LoadError
from simbattle.game.rules import Rules
from simbattle.user_bots.forms.base import UserBot, folder_here
from simbattle.user_bots.forms.settings import Settings, keywords, with_setting, with_settings
from simbattle.user_bots.placing import Placer

if TYPE_CHECKING:
    from simbattle.user_bots.loading import Source
    from simbattle.user_bots.processes.python_bot import BotToLoad


@dataclass(frozen=True)
class NamedBot(UserBot):
    """`bot.py:NAME`, relative to `folder`, or `package.module:NAME`."""

    place: str
    name: str
    settings: Settings = ()
    folder: str = "."
    terms: Terms = field(default_factory=Terms)
    carried: "Source | None" = None
    """Set once it is ready to be sent to workers."""

    @property
    def spec(self) -> str:
        return with_settings(f"{self.place}:{self.name}", self.settings)

    @property
    def invocation(self) -> Invocation:
        folder, named = self.terms.start_in or self.folder, self
        if self.terms.start_in and self._file:
            named = replace(self, place=os.path.relpath(Path(self.folder, self._file), folder))
        return Invocation(named.spec, folder, self.terms.timeout)

    def option(self, name: str) -> None:
        """Only loading it can tell, which `check` does."""

    def with_option(self, name: str, value: object) -> "NamedBot":
        return replace(self, settings=with_setting(self.settings, name, value))

    def check(self, rules: Rules) -> None:
        to_load = self._to_load()
        if not self.terms.forfeits:  # or else its games will tell
            to_load.check()

    def player(self, rules: Rules) -> Player:
        return _in_child(self._to_load(), rules)

    def _placer(self, rules: Rules) -> Placer:
        return _placer_in_child(self._to_load(), rules)

    def portable(self) -> "NamedBot":
        from simbattle.user_bots.loading import InFile

        source = self._source()
        if isinstance(source, InFile):
            source = replace(source, source=Path(self.folder, source.file).read_bytes())
        folder = str(Path(self.folder).absolute())
        return replace(self, carried=source, folder=folder, terms=self._portable_terms())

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
        return InFile(str(path.absolute()) if self.terms.start_in else self._file, self.name)

    def _to_load(self) -> "BotToLoad":
        from simbattle.user_bots.processes.python_bot import BotToLoad

        options, folder = keywords(self.settings), folder_here(self.terms.start_in or self.folder)
        return BotToLoad(self.spec, self._source(), options, folder, self.terms, bool(self.carried))


@dataclass(frozen=True)
class LiveBot(UserBot):
    """A function, a class or anything else that can be called."""

    name: str
    identity: int
    target: Any = field(compare=False)
    terms: Terms = field(default_factory=Terms)
    settings: Settings = ()
    carried: "Source | None" = field(default=None, compare=False)
    """In place of `target`, once it is ready to be sent to workers."""

    invocation = None

    @classmethod
    def of(cls, target: Any, terms: Terms) -> "LiveBot":
        named = getattr(target, "func", target)  # as a `partial` has
        name = str(getattr(named, "__name__", type(named).__name__)).strip("<>")
        is_taken = name.lower() in (*BOTS, *LEVELS)
        return cls(f"{name}()" if is_taken else name, id(target), target, terms)

    @property
    def traits(self) -> Traits:
        return Traits(live=True)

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

        if to_load := self._to_load():
            return _in_child(to_load, rules)
        buffer = GameBuffer(rules)
        loop = PythonLoop(buffer, self.target, keywords(self.settings), self.terms)
        try:
            loop.make_bot()
        except BotError as error:
            raise LoadError(f"can't load the bot {self.spec}: {error.cause}") from error.__cause__
        return UserPlayer(buffer, loop, self.terms)

    def _placer(self, rules: Rules) -> Placer:
        from simbattle.user_bots.calls.placing import LivePlacer

        if to_load := self._to_load():
            return _placer_in_child(to_load, rules)
        return LivePlacer(rules, self.target, keywords(self.settings))

    def _to_load(self) -> "BotToLoad | None":
        """None if it plays here. In a worker it can't: the threads share the global generators."""
        from simbattle.user_bots.processes.python_bot import BotToLoad

        if not (source := self.portable().carried if self.terms.apart else self.carried):
            return None
        folder = folder_here(self.terms.start_in or ".")
        return BotToLoad(self.spec, source, keywords(self.settings), folder, self.terms, True)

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
    from simbattle.user_bots.processes.apart_parent import ApartLoop
    from simbattle.user_bots.processes.python_parent import ChildLoop

    loop = ApartLoop(to_load, rules) if to_load.terms.apart else ChildLoop(to_load, rules)
    return UserPlayer(loop.buffer, loop, to_load.terms, loop.host)


def _placer_in_child(to_load: "BotToLoad", rules: Rules) -> Placer:
    from simbattle.user_bots.processes.apart_parent import ApartPlacer

    return ApartPlacer(to_load, rules)
