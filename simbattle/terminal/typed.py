"""`play` by typed lines, for pipes and for `--plain`."""

import sys
from collections.abc import Callable
from typing import Any

from rich.text import Text

from simbattle.errors import InputError
from simbattle.game.cells import parse_cell
from simbattle.game.rules import rule_text
from simbattle.reports.wording.narration import ship_name
from simbattle.terminal import placing
from simbattle.terminal.board import board_lines, legend, new_console, panel, side_by_side
from simbattle.terminal.debrief import against_the_bots
from simbattle.terminal.match import Match
from simbattle.terminal.session import SAVED, Session, as_sentence

_BATTLE_HELP = "Type a cell, such as B7. `heat` shows or hides a heat map; `quit` saves and leaves."


class _LeaveError(Exception):
    """The player quit, or the input ended."""


class TypedGame:
    def __init__(self, session: Session) -> None:
        self._session, self._console = session, new_console()
        self._has_answered = False

    def play(self, random_fleet: bool, new: bool) -> None:
        session = self._session
        try:
            if new or not (session.saves.match and self._wants_to_go_on()):
                session.begin()
            if not session.match.started:
                self._place(session.match, random_fleet)
                session.start_battle()
            self._battle(session.match)
        except (_LeaveError, KeyboardInterrupt) as leaving:
            if session.saves.match:
                self._say(f"\n{SAVED}")
            if isinstance(leaving, KeyboardInterrupt):
                raise

    def _wants_to_go_on(self) -> bool:
        self._say(self._session.in_progress)
        return self._yes_or_no("Go on with it? (no gives it up) [Y/n] ", ("y", "yes"), ("n", "no"))

    def _place(self, match: Match, at_random: bool) -> None:
        question = "Place your fleet at random, or by hand? [R/h] "
        if not match.ships and (
            at_random or self._yes_or_no(question, ("r", "random"), ("h", "hand"))
        ):
            placing.scatter(match)
            return
        while True:
            self._new_screen()
            self._console.print(
                Text("\n").join(board_lines(self._console, match.defence.view, tuple(match.ships)))
            )
            self._console.print(Text(placing.HELP, "dim"))
            if self._until_accepted(
                self._placing_prompt(match), lambda typed: self._placing_move(match, typed)
            ):
                return
            self._session.saves.write()

    def _placing_prompt(self, match: Match) -> str:
        if not (left := match.unplaced):
            return "All placed. Enter starts the battle: "
        return f"Place the {ship_name(match.rules, placing.next_of_length(match, left[0]))}: "

    def _placing_move(self, match: Match, typed: str) -> bool:
        """Whether the fleet is ready."""
        if typed in ("", "done", "start") and not match.unplaced:
            return True
        if typed in ("", "done", "start", "help", "?"):
            raise InputError(f"left to place: {rule_text(tuple(match.unplaced))}.")
        placing.obey(match, typed)
        return False

    def _battle(self, match: Match) -> None:
        news = [_BATTLE_HELP]
        while not match.over:
            self._show(match, news)
            news = self._until_accepted("Your shot: ", self._battle_move)
        self._show(match, [*news, "", *self._session.outcome])
        self._say(f"\n{against_the_bots(match).text().rstrip()}")

    def _battle_move(self, typed: str) -> list[str]:
        """What to tell the player."""
        if typed in ("heat", "hint", "map"):
            return self._session.toggle_heat()
        if typed in ("help", "?"):
            return [_BATTLE_HELP]
        rules = self._session.match.rules
        return self._session.fire(parse_cell(typed, rules.width, rules.height))

    def _show(self, match: Match, news: list[str]) -> None:
        console, attack, defence = self._console, match.attack.view, match.defence.view
        heat = self._session.heat()
        revealed = match.enemy_fleet if match.over else ()
        enemy = panel("Enemy waters", board_lines(console, attack, revealed, heat), attack)
        own = panel("Your fleet", board_lines(console, defence, tuple(match.ships)), defence)
        self._new_screen()
        console.print(Text(self._session.title, "bold"))
        console.print(side_by_side(console, enemy, own))
        console.print(Text(legend(console, attack, ships=True, heat=heat is not None), "dim"))
        for line in news:
            self._say(line)

    def _until_accepted(self, prompt: str, act: Callable[[str], Any]) -> Any:
        while True:
            try:
                return act(self._ask(prompt))
            except InputError as error:
                self._say(as_sentence(error))

    def _yes_or_no(self, question: str, usual: tuple[str, ...], other: tuple[str, ...]) -> bool:
        def understood(answer: str) -> bool:
            if answer not in ("", *usual, *other):
                raise InputError(f"answer {usual[-1]} or {other[-1]}.")
            return answer not in other

        return bool(self._until_accepted(question, understood))

    def _ask(self, prompt: str) -> str:
        try:
            typed = " ".join(input(prompt).lstrip("\ufeff").lower().split())
        except EOFError:
            raise _LeaveError from None
        self._has_answered = True
        if not sys.stdin.isatty():
            self._say(typed)  # piped input isn't echoed
        if typed in ("q", "quit", "exit"):
            raise _LeaveError
        return typed

    def _new_screen(self) -> None:
        # Not before the first answer, or a warning at the start would vanish unread.
        if self._has_answered and self._console.is_terminal:
            self._console.clear()

    def _say(self, text: str) -> None:
        for line in text.split("\n"):
            self._console.print(line, soft_wrap=False)
