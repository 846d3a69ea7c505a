"""`play` on the whole terminal, with Sea Battle's own keys and the mouse."""

import asyncio
from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, ScrollableContainer
from textual.geometry import Region
from textual.widgets import Static

from simbattle.errors import InputError, SimbattleError
from simbattle.game.cells import Cell
from simbattle.game.rules import rule_text
from simbattle.reports.tables import plain_text
from simbattle.reports.wording.narration import ship_name
from simbattle.terminal import placing
from simbattle.terminal.board import (
    CELL_WIDTH,
    MAY_LIE,
    MAY_NOT_LIE,
    ROW_NUMBER_WIDTH,
    SHIP,
    board_lines,
    legend,
    panel,
)
from simbattle.terminal.debrief import against_the_bots
from simbattle.terminal.held_ship import HeldShip
from simbattle.terminal.session import SAVED, Session, as_sentence

_SHIP_KEYS = "1234567890"
_LINES_ABOVE_THE_CELLS = 2
_RIGHT_BUTTON = 3
_KEYS = {
    "placing": "Enter place  R turn  Del take off  A at random  S start  N new game  Q quit",
    "battle": "Arrows aim  Enter fire  H heat map  N new game  Q save and quit",
    "over": "N new game  Q quit, and see how the bots do on this fleet",
}


class PlayScreen(App[SimbattleError]):
    """It returns the error that ended it, if one did. The board on the left takes the input."""

    ENABLE_COMMAND_PALETTE = ALLOW_SELECT = False
    CSS = """
    #boards { height: 1fr; }
    HorizontalGroup, #left, #right { width: auto; }
    #left { margin-right: 4; }
    #heading { text-style: bold; }
    #keys { text-style: reverse; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1, 0)", priority=True),
        Binding("down", "move(1, 0)", priority=True),
        Binding("left", "move(0, -1)", priority=True),
        Binding("right", "move(0, 1)", priority=True),
        Binding("enter,space", "use"),
        *(Binding(key, f"pick({ship})") for ship, key in enumerate(_SHIP_KEYS)),
        Binding("tab", "pick_next", priority=True),
        Binding("r,R", "turn"),
        Binding("delete,backspace", "take"),
        Binding("a,A", "scatter"),
        Binding("s,S", "start"),
        Binding("h,H", "heat"),
        Binding("n,N", "new"),
        Binding("q,Q,ctrl+c", "quit", priority=True),
    ]

    def __init__(self, session: Session, random_fleet: bool, new: bool) -> None:
        super().__init__(ansi_color=True)
        self.session, self.cursor, self._random_fleet = session, Cell(0, 0), random_fleet
        self._news = [session.in_progress] if session.saves.match and not new else []
        self._is_busy = self._is_giving_up = False
        if not self._news:
            session.begin()
        self._held_ship = HeldShip(session.match)

    @property
    def phase(self) -> str:
        match = self.session.match
        return "over" if match.over else "battle" if match.started else "placing"

    def compose(self) -> ComposeResult:
        yield Static(id="heading")
        with ScrollableContainer(id="boards"), HorizontalGroup():
            yield Static(id="left")
            yield Static(id="right")
        yield Static(id="news")
        yield Static(id="keys")

    def on_mount(self) -> None:
        self._open_match()

    def _open_match(self) -> None:
        if self._random_fleet and not self.session.match.ships:
            self.action_scatter()
            self.action_start()
        self._draw()

    def action_move(self, down: int, across: int) -> None:
        rules, (row, column) = self.session.match.rules, self.cursor
        self.cursor = Cell(
            min(max(row + down, 0), rules.height - 1), min(max(column + across, 0), rules.width - 1)
        )
        x = ROW_NUMBER_WIDTH + CELL_WIDTH * self.cursor.column
        y = _LINES_ABOVE_THE_CELLS + self.cursor.row
        around = Region(x, y, CELL_WIDTH, 1).grow((2, CELL_WIDTH, 2, CELL_WIDTH))
        self.query_one("#boards").scroll_to_region(around, animate=False)
        self._draw()

    def on_mouse_move(self, event: events.MouseEvent) -> bool:
        """Whether the mouse is on a cell, to which the cursor then goes."""
        x, y = event.screen_offset - self.query_one("#left").region.offset
        cell = Cell(y - _LINES_ABOVE_THE_CELLS, (x - ROW_NUMBER_WIDTH) // CELL_WIDTH)
        rules = self.session.match.rules
        is_on_a_cell = 0 <= cell.row < rules.height and 0 <= cell.column < rules.width
        is_on_a_cell &= event.screen_offset in self.query_one("#boards").scrollable_content_region
        if is_on_a_cell and cell != self.cursor:
            self.cursor = cell
            self._draw()
        return is_on_a_cell

    def on_click(self, event: events.Click) -> None:
        if self.on_mouse_move(event):
            (self.action_turn if event.button == _RIGHT_BUTTON else self.action_use)()

    def action_use(self) -> None:
        if self.phase == "placing":
            self._move("placing", lambda: self._held_ship.use(self.cursor))
        else:
            self._move("battle", lambda: self.session.fire(self.cursor))

    def action_pick(self, ship: int) -> None:
        if ship < len(self.session.match.rules.fleet):
            self._move("placing", lambda: self._held_ship.pick(ship))

    def action_pick_next(self) -> None:
        """The next length still to be placed, since a large fleet has more ships than keys."""
        match, held = self.session.match, self._held_ship.length
        if held:
            length = next((each for each in match.unplaced if each < held), match.unplaced[0])
            self.action_pick(placing.next_of_length(match, length))

    def action_turn(self) -> None:
        self._move("placing", lambda: self._held_ship.turn(self.cursor))

    def action_take(self) -> None:
        self._move("placing", lambda: self._held_ship.take(self.cursor))

    def action_scatter(self) -> None:
        self._move("placing", lambda: placing.scatter(self.session.match))

    def action_start(self) -> None:
        def check_placed() -> None:
            if left := self.session.match.unplaced:
                raise InputError(f"left to place: {rule_text(tuple(left))}. A places them all.")

        if self._move("placing", check_placed):
            self._is_busy, self._news = True, ["The bot is getting ready..."]
            self._draw()
            self.run_worker(self._start_battle())

    def action_heat(self) -> None:
        self._move("battle", self.session.toggle_heat)

    def action_new(self) -> None:
        def begin() -> None:
            self.session.begin()
            self._held_ship, self.cursor = HeldShip(self.session.match), Cell(0, 0)

        if (
            self.phase == "battle"
            and self.session.match.attack.view.history
            and not self._is_giving_up
        ):
            self._is_giving_up = self._move("battle", lambda: ["N again gives this game up."])
        elif self._move(self.phase, begin):
            self._open_match()

    def _move(self, phase: str, act: Callable[[], list[str] | None]) -> bool:
        """Whether the move was made. If it is refused, the player is told why."""
        if self._is_busy or phase != self.phase:
            return False
        self._is_giving_up = made = False
        try:
            self._news = act() or []
            if phase == "placing":
                self.session.saves.write()
            made = True
        except InputError as error:
            self._news = [as_sentence(error)]
        except SimbattleError as error:
            self._is_busy = True  # keys that are still waiting must not act
            self.exit(error)
            return False
        self._draw()
        return made

    async def _start_battle(self) -> None:
        """The bot may need compiling, and the screen must stay alive meanwhile."""
        try:
            await asyncio.to_thread(self.session.start_battle)
        except SimbattleError as error:
            self.exit(error)
            return
        self._is_busy, self._news = False, []
        self._draw()

    def _draw(self) -> None:
        left, right, key = (
            self._placing_panels() if self.phase == "placing" else self._battle_panels()
        )
        news = self.session.outcome or [key, " ".join(self._news)]
        texts = {
            "heading": Text(plain_text(self.session.title)),
            "left": Text("\n").join(left),
            "right": Text("\n").join(right),
            "news": Text("\n".join(news)),
            "keys": Text(_KEYS[self.phase]),
        }
        for name, text in texts.items():
            self.query_one(f"#{name}", Static).update(text)

    def _placing_panels(self) -> tuple[list[Text], list[Text], str]:
        match, held_ship = self.session.match, self._held_ship
        ships, preview = tuple(match.ships), held_ship.preview(self.cursor)
        own = board_lines(self.console, match.defence.view, ships, None, preview, self.cursor)
        listed = [Text("Your ships: a number picks one", "bold")]
        for ship in range(len(match.rules.fleet)):
            state = (
                "placed"
                if held_ship.is_placed(ship)
                else ("<- in hand" if ship == held_ship.ship else "")
            )
            key = _SHIP_KEYS[ship] if ship < len(_SHIP_KEYS) else "Tab"
            listed.append(Text(f"{key:>3}  {ship_name(match.rules, ship)}  {state}"))
        key = f"{SHIP} ship  {MAY_LIE} may lie here  {MAY_NOT_LIE} may not  > < cursor"
        return [Text("   Your fleet", "bold"), *own], listed, key

    def _battle_panels(self) -> tuple[list[Text], list[Text], str]:
        match, heat = self.session.match, self.session.heat()
        attack, defence = match.attack.view, match.defence.view
        revealed, cursor = (match.enemy_fleet, None) if match.over else ((), self.cursor)
        enemy = panel(
            "Enemy waters", board_lines(self.console, attack, revealed, heat, None, cursor), attack
        )
        own = panel("Your fleet", board_lines(self.console, defence, tuple(match.ships)), defence)
        return enemy, own, legend(self.console, attack, ships=True, heat=heat is not None)


def play_on_screen(session: Session, random_fleet: bool, new: bool) -> None:
    """What is worth keeping is printed afterwards, where it stays."""
    if failure := PlayScreen(session, random_fleet, new).run():
        raise failure
    if not session.match.over:
        print(SAVED)
        return
    print(
        *map(plain_text, session.outcome),
        "",
        against_the_bots(session.match).text(),
        sep="\n",
        end="",
    )
