"""A recorded game in the terminal: moving, or as plain text."""

import time
from contextlib import suppress

from rich.console import Console
from rich.live import Live
from rich.text import Text

from simbattle.analysis.recording import Recording
from simbattle.game.layouts import layout_text
from simbattle.game.outcomes import Outcome
from simbattle.reports.wording.narration import describe
from simbattle.terminal.board import board_lines, legend, new_console, side_by_side


def transcript(recording: Recording) -> str:
    console, rules, last = new_console(), recording.run.rules, recording.views[-1]
    lines = [recording.title, f"Fleet: {layout_text(recording.layout)}", ""]
    lines += [
        f"{len(view.history):3}. {describe(rules, view.history)}" for view in recording.views[1:]
    ]
    lines += ["", *(line.plain.rstrip() for line in board_lines(console, last, recording.layout))]
    shows_ships = recording.outcome != Outcome.FINISHED
    lines += [legend(console, last, ships=shows_ships), "", recording.ending]
    return "\n".join(lines) + "\n"


def watch(recording: Recording, delay: float, step: bool) -> None:
    console = new_console()
    if step:
        with suppress(EOFError):
            for shot in range(recording.shots):
                console.print(_frame(console, recording, shot))
                console.input("Enter for the next shot ")
        console.print(_frame(console, recording, recording.shots))
    else:
        with Live(console=console, auto_refresh=False) as live:
            for shot in range(recording.shots + 1):
                time.sleep(delay if shot else 0)
                live.update(_frame(console, recording, shot), refresh=True)
    console.print(recording.ending)


def _frame(console: Console, recording: Recording, shot: int) -> Text:
    view, heat = recording.views[shot], recording.heat[shot]
    left = [Text("The fleet", "bold"), *board_lines(console, view, recording.layout)]
    right = [Text("What the bot sees", "bold"), *board_lines(console, view, heat=heat)]
    said = f"Shot {shot}: {describe(view.rules, view.history)}" if shot else "Before the first shot"
    key = legend(console, view, ships=True, heat=recording.heat[0] is not None)
    return Text("\n").join(
        [Text(recording.title), side_by_side(console, left, right), Text(key, "dim"), Text(said)]
    )
