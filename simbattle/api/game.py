"""`Game`: one game, played a shot at a time by the caller."""

import copy
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, SupportsIndex, Unpack

from simbattle.api.arguments import Options, fleets_from, rules_from
from simbattle.api.options.declaration import completed
from simbattle.api.options.games import FleetOptions, RuleSettings
from simbattle.bots.built_in import BuiltIn
from simbattle.engine import game as engine
from simbattle.engine.players import bot_stream
from simbattle.errors import InputError, counted, located, whole_number
from simbattle.game.cells import NO_CELL, Layout, as_cell
from simbattle.game.numbering import positions_for
from simbattle.game.outcomes import Outcome
from simbattle.game.rules import DEFAULT_PRESET, Rules
from simbattle.game.view import Shot, View, blank_view, with_stream
from simbattle.readers.fleets import read_layout
from simbattle.reports.subjects.board_html import board_html
from simbattle.runs.setup import MAX_GAMES, Setup, check_seed


class GameSettings(RuleSettings, FleetOptions, total=False):
    pass


def fleet_setup(rules: Rules, options: Options) -> Setup:
    """One whose `fleets_of` are those of a run with these options. Every bot meets the same."""
    setup = Setup(rules, BuiltIn("random"), 0, fleets_from(options, rules))
    setup.check_fleets()
    return setup


class Game:
    """A hidden fleet to fire at, under the referee of every run.

    Args:
        rules: A preset's name, or a `Rules`.
        seed: With `index`, it picks the fleet, and the luck of a `simbattle.bot`.
        index: Which game of a run with that seed this is.
        layout: A fleet of your own, such as "A1-A5 C3-F3 ...", or in any form that `fleets` takes.
        options: The rule settings, such as `board`, and `fleets`.
    """

    def __init__(
        self,
        rules: str | Rules = DEFAULT_PRESET,
        seed: int = 0,
        index: int = 0,
        layout: Any = None,
        **options: Unpack[GameSettings],
    ) -> None:
        settings = completed(options, GameSettings)
        self._rules = chosen = rules_from(settings | {"rules": rules})
        seed, index = check_seed(seed), whole_number("`index`", index, 0, MAX_GAMES - 1)
        if layout is None:
            setup = replace(fleet_setup(chosen, settings), seed=seed)
            self._layout = positions_for(chosen).layout(setup.fleets_of(index, index + 1)[0])
        elif settings["fleets"] is None:
            with located("`layout`"):
                self._layout = read_layout(layout, chosen)
        else:
            raise InputError("give either one `layout`, or `fleets` and an `index`.")
        self._stream = bot_stream(seed, index)
        self._outcome: Outcome | None = None
        self._view = with_stream(blank_view(chosen), self._stream)

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def view(self) -> View:
        """All that the player knows now. Later shots don't change it."""
        return self._view

    @property
    def layout(self) -> Layout:
        """The hidden ships, longest first."""
        return self._layout

    @property
    def shots(self) -> int:
        """How many have been fired, wasted ones included."""
        return len(self._view.history)

    @property
    def over(self) -> bool:
        return self._outcome is not None

    @property
    def outcome(self) -> str | None:
        """`finished`, or `unfinished` at the limit of shots; None until the game is over."""
        return None if self._outcome is None else self._outcome.name.lower()

    def fire(self, cell: Sequence[int] | str | SupportsIndex | None) -> Shot:
        """Shoot at (row, column), a name such as "B2", or row × width + column.

        A shot that the rules don't allow raises `InputError`, and changes nothing.
        """
        target = NO_CELL if cell is None else as_cell(cell, self._rules.width, self._rules.height)
        referee = _referee(self._rules, threading.get_ident())
        game = referee.at(self._layout, self._view)
        shot = game.fire(target)
        self._view = referee.view = with_stream(game.view, self._stream)
        self._outcome = game.outcome if game.over else None
        return shot

    def copy(self) -> "Game":
        """The same fleet and shots so far, to be played on by itself."""
        return copy.copy(self)

    def __repr__(self) -> str:
        return f"{self._state()}\n{self._view.text()}"

    def _repr_html_(self) -> str:
        return board_html(self._view, self._state())

    def _state(self) -> str:
        shots = counted(self.shots, "shot")
        if self._outcome == Outcome.FINISHED:
            return f"{self._rules.name}: fleet sunk in {shots}."
        return f"{self._rules.name}: {'unfinished ' if self.over else ''}after {shots}."


class _Referee:
    """A compiled game is slow to make, so a thread's games share one and are plain data."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._game: engine.RefereedGame | None = None
        self.view: View | None = None
        """The one that its compiled game stands at."""

    def at(self, layout: Layout, view: View) -> engine.RefereedGame:
        """The compiled game, replayed up to this view unless it is there already."""
        is_there, self.view = self.view is view, None
        self._game = game = self._game or engine.RefereedGame(self._rules, layout)
        if not is_there:
            game.restart(layout)
            for shot in view.history:
                game.fire(NO_CELL if shot.cell == NO_CELL else shot.cell)  # pickles copy it
        return game


@lru_cache(maxsize=64)
def _referee(rules: Rules, _thread: int) -> _Referee:
    return _Referee(rules)
