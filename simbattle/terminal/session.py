"""What the typed and the full-screen game share: beginning, firing, saving and the records."""

import secrets
from pathlib import Path

from simbattle.analysis.recording import shots_against
from simbattle.bots.heat_map import HeatMap
from simbattle.bots.registry import is_level, with_its_bot
from simbattle.bots.strategy import parse_built_in
from simbattle.engine.fit import check_drawable
from simbattle.errors import InputError, counted
from simbattle.game.cells import Cell
from simbattle.game.layouts import layout_text
from simbattle.game.rules import Rules
from simbattle.reports.wording.narration import describe
from simbattle.runs.setup import Setup, check_seed
from simbattle.terminal.match import Match
from simbattle.terminal.placing import drawn_fleet
from simbattle.terminal.saves import Saves
from simbattle.user_bots.parsing import parse_strategy

SAVED = "The game is saved. `simbattle play` goes on from here."
_FIRST_LEVEL = "normal"


class Session:
    """Without rules or a level, new games take the last game's. Every move is saved."""

    match: Match

    def __init__(
        self, saves: Saves, rules: Rules | None, level: str | None, seed: int | None, timeout: float
    ) -> None:
        self.saves, self._timeout = saves, timeout
        self._rules = rules or saves.last_rules or Rules()
        self._seed = None if seed is None else check_seed(seed)
        text, self._folder = (
            (level, str(Path.cwd())) if level else saves.last_strategy or (_FIRST_LEVEL, ".")
        )
        self._opponent = parse_strategy(text, self._rules.preset, self._folder, timeout)
        self._heat: HeatMap | None = None
        self.outcome: list[str] = []
        """Once the match is over: who won, the enemy's fleet and the record."""
        check_drawable(self._rules)
        if saves.match:
            self.match = saves.match

    @property
    def in_progress(self) -> str:
        shots = counted(len(self.match.attack.view.history), "shot")
        return f"A game is in progress: {self.title}, {shots} in."

    @property
    def title(self) -> str:
        rules, opponent = self.match.rules, self.match.opponent
        if is_level(opponent):
            opponent = with_its_bot(opponent, parse_built_in(opponent, rules.preset).spec)
        return f"{rules.name} against {opponent}"

    def begin(self) -> None:
        """A new match, in place of any in progress."""
        saves, rules, label = self.saves, self._rules, self._opponent.label
        try:
            self._opponent.bot.check(rules)  # before the old game is dropped
        except InputError as error:
            raise InputError(f"{error} Or choose another opponent with `strategy`.") from None
        seed = secrets.randbits(63) if self._seed is None else self._seed
        self.match = Match(rules, label, seed, drawn_fleet(rules, seed, 0), self._seed is not None)
        saves.match, saves.last_rules, saves.last_strategy = (
            self.match,
            rules,
            (label, self._folder),
        )
        self._heat, self.outcome = None, []
        saves.write()

    def start_battle(self) -> None:
        match, saves = self.match, self.saves
        folder = saves.last_strategy[1] if saves.last_strategy else "."
        bot = parse_strategy(match.opponent, match.rules.preset, folder, self._timeout).bot
        saves.write()
        shots, failure = shots_against(Setup(match.rules, bot, match.seed), tuple(match.ships), 0)
        if failure:
            raise failure
        match.start(shots)
        saves.write()

    def fire(self, cell: Cell) -> list[str]:
        """What to tell the player of this shot, and of the bot's answers."""
        match = self.match
        answers = match.fire(cell)
        if match.over:
            self._record()
        self.saves.write()
        again = "" if answers or match.over else " Fire again."
        return [f"You: {describe(match.rules, match.attack.view.history)}.{again}"] + [
            f"{match.opponent}: {describe(match.rules, view.history)}." for view in answers
        ]

    def toggle_heat(self) -> list[str]:
        rules, self.match.used_heat = self.match.rules, True
        self._heat = None if self._heat else parse_built_in("hard", rules.preset).heat_map(rules)
        self.saves.write()
        return ["This game no longer counts toward your best score."] if self._heat else []

    def heat(self) -> list[list[float]] | None:
        return self._heat(self.match.attack.compiled_view).tolist() if self._heat else None

    def _record(self) -> None:
        match, record = self.match, self.saves.record_for(self.match)
        won, shots = match.won, len(match.attack.view.history)
        record.played, record.won = record.played + 1, record.won + won
        is_best = won and match.counts_for_best and shots < (record.best or shots + 1)
        record.best = shots if is_best else record.best
        self.saves.match, self._heat = None, None
        best = "a new best score" if is_best else f"best {record.best or 'none yet'}"
        self.outcome = [
            _verdict(match),
            f"The enemy's fleet: {layout_text(match.enemy_fleet)}",
            f"Your record here: {record.won} won of {record.played}; {best}.",
        ]
        if won and not match.counts_for_best:
            self.outcome += [
                "A win with the heat map or a --seed doesn't count toward the best score."
            ]


def _verdict(match: Match) -> str:
    if match.won:
        return f"You win in {counted(len(match.attack.history), 'shot')}."
    if match.lost:
        return f"You lose: {match.opponent} sank your fleet."
    return f"A draw: neither fleet was sunk within {counted(match.rules.most_shots, 'shot')}."


def as_sentence(error: InputError) -> str:
    reason = str(error)
    return reason[0].upper() + reason[1:]
