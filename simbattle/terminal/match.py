"""A match between a person and a bot: its state, whose turn it is, and its saved form."""

from dataclasses import dataclass, field
from typing import Any

from simbattle.engine.game import RefereedGame
from simbattle.errors import ClosedCellError, InputError
from simbattle.game.cells import NO_CELL, Cell, Layout, Ship, parse_cell
from simbattle.game.layouts import check_spot, checked_layout, layout_text, parse_layout, parse_ship
from simbattle.game.outcomes import Outcome
from simbattle.game.rules import Rules
from simbattle.game.view import View
from simbattle.runs.setup import check_seed


@dataclass
class Match:
    """The bot's shots are settled when the battle starts: nothing the player does alters them.

    A saved match therefore goes on without its bot, even after an upgrade.
    """

    rules: Rules
    opponent: str
    seed: int
    enemy_fleet: Layout
    seeded: bool = False
    used_heat: bool = False
    ships: list[Ship] = field(default_factory=list)
    """The player's, as placed so far."""
    bot_shots: list[Cell] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.attack = RefereedGame(self.rules, self.enemy_fleet)
        self.defence = RefereedGame(
            self.rules, self.enemy_fleet
        )  # until the player's ships are placed

    @property
    def started(self) -> bool:
        return bool(self.bot_shots)

    @property
    def won(self) -> bool:
        return self.attack.outcome == Outcome.FINISHED

    @property
    def lost(self) -> bool:
        return self.defence.outcome == Outcome.FINISHED

    @property
    def over(self) -> bool:
        """If neither won, both are out of shots."""
        return self.won or self.lost or (self.attack.over and self.defence.over)

    @property
    def counts_for_best(self) -> bool:
        return not (self.seeded or self.used_heat)

    def start(self, bot_shots: list[Cell]) -> None:
        self.bot_shots = bot_shots
        self.defence.restart(checked_layout(self.ships, self.rules))

    def fire(self, cell: Cell) -> list[View]:
        """Take the player's shot, then any of the bot's. Returns the view after each of those.

        Once a side is out of shots, the other has every turn.
        """
        answers = []
        try:
            bots_turn = not self._goes_again(self.attack, cell)
        except ClosedCellError as error:  # the rules can't be changed now, so that advice goes
            raise InputError(error.args[0]) from None
        while (bots_turn or self.attack.over) and not (self.won or self.defence.over):
            bots_turn = self._goes_again(self.defence, self.bot_shots[len(self.defence.history)])
            answers.append(self.defence.view)
        return answers

    def _goes_again(self, game: RefereedGame, cell: Cell) -> bool:
        return game.fire(cell).is_hit and self.rules.shoot_again

    def to_dict(self) -> dict[str, Any]:
        return {
            "rules": self.rules.to_dict(),
            "opponent": self.opponent,
            "seed": self.seed,
            "seeded": self.seeded,
            "used_heat": self.used_heat,
            "enemy_fleet": layout_text(self.enemy_fleet),
            "ships": layout_text(tuple(self.ships)),
            "bot_shots": " ".join(map(str, self.bot_shots)),
            "shots": " ".join(str(shot.cell) for shot in self.attack.view.history),
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Match":
        """Plays the moves again, so that a save that doesn't add up raises an error here."""
        rules = Rules.from_dict(stored["rules"])
        enemy_fleet = parse_layout(stored["enemy_fleet"], rules)
        flags = bool(stored["seeded"]), bool(stored["used_heat"])
        match = cls(rules, str(stored["opponent"]), check_seed(stored["seed"]), enemy_fleet, *flags)
        for text in stored["ships"].split():
            match.place(parse_ship(text, rules))
        bot_shots, shots = (
            [_saved_cell(text, rules) for text in stored[key].split()]
            for key in ("bot_shots", "shots")
        )
        if bot_shots or shots:
            match.start(bot_shots)
            for cell in bot_shots:
                match.defence.fire(cell)
            if not match.defence.over:
                raise InputError("the bot's shots are cut short.")
            match.start(bot_shots)
        for cell in shots:
            match.fire(cell)
        return match

    @property
    def unplaced(self) -> list[int]:
        lengths = list(self.rules.fleet)
        for ship in self.ships:
            lengths.remove(ship.length)
        return lengths

    def place(self, ship: Ship) -> None:
        if ship.length not in self.unplaced:
            left = ", ".join(map(str, self.unplaced)) or "none"
            raise InputError(f"{ship} is {ship.length} long; the lengths left to place: {left}.")
        check_spot(ship, self.ships, self.rules)
        self.ships.append(ship)


def _saved_cell(text: str, rules: Rules) -> Cell:
    return NO_CELL if text == str(NO_CELL) else parse_cell(text, rules.width, rules.height)
