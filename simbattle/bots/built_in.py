"""A built-in bot with its options. Nothing is compiled, or even imported, until it plays."""

from dataclasses import dataclass, replace
from importlib import import_module
from typing import TYPE_CHECKING, Any

from simbattle.bots.interface import Invocation, Terms, Traits
from simbattle.bots.options import spelt
from simbattle.bots.registry import ATTENTION, BOTS, BotOption, OptionValue
from simbattle.errors import InputError, known_name
from simbattle.game.rules import Rules

if TYPE_CHECKING:
    from simbattle.bots.heat_map import HeatMap
    from simbattle.engine.players import CompiledPlayer, Policy


@dataclass(frozen=True)
class BuiltIn:
    name: str
    changes: frozenset[tuple[str, OptionValue]] = frozenset()
    """The options that differ from their defaults."""

    terms = Terms()

    @property
    def options(self) -> dict[str, OptionValue]:
        return {each.name: each.default for each in BOTS[self.name].options} | dict(self.changes)

    @property
    def spec(self) -> str:
        return spelt(self.name, dict(each for each in self.options.items() if each in self.changes))

    @property
    def traits(self) -> Traits:
        definition, options = BOTS[self.name], self.options
        plays_as = BOTS["hunt"] if options.get(ATTENTION.name) == 0 else definition
        return Traits(
            fixed=True,
            slow=definition.slow,
            perfect=definition.perfect,
            at_random=self == BuiltIn("random"),
            ignored=frozenset(plays_as.ignores(options)),
            description=definition.description(dict(self.changes)),
        )

    @property
    def invocation(self) -> Invocation:
        return Invocation(self.spec)

    def option(self, name: str) -> BotOption:
        options = {option.name: option for option in BOTS[self.name].options}
        if not options:
            raise InputError(f"{self.name} has no options, so no {name.strip()}.")
        return options[known_name(f"option of {self.name}", name, options)]

    def with_option(self, name: str, value: object) -> "BuiltIn":
        option = self.option(name)
        changes = dict(self.changes) | {option.name: option.parse(str(value))}
        return replace(self, changes=frozenset(changes.items()) - {(option.name, option.default)})

    def check(self, rules: Rules) -> None:
        BOTS[self.name].check(self.options, rules)

    def player(self, rules: Rules) -> "CompiledPlayer":
        from simbattle.engine.players import CompiledPlayer
        from simbattle.engine.tables import tables_for

        return CompiledPlayer(tables_for(rules), self.name, self._policy, self.options)

    def fleets(self, *_arguments: Any, **_named: Any) -> None:
        return None

    def heat_map(self, rules: Rules) -> "HeatMap":
        from simbattle.bots.heat_map import HeatMap

        attentive = self.with_option(ATTENTION.name, 1) if ATTENTION.name in self.options else self
        return HeatMap(attentive.player(rules), self._policy)

    def portable(self) -> "BuiltIn":
        return self

    def to_dict(self) -> dict[str, Any]:
        return {"bot": self.name, "options": self.options}

    @property
    def _policy(self) -> "Policy":
        return import_module(f"simbattle.bots.{self.name}").POLICY
