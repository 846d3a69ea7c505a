"""The hardest fleets that were found, in words, tables and charts."""

from string import ascii_letters
from typing import TYPE_CHECKING

import numpy as np

from simbattle.game.cells import Cell, Layout
from simbattle.game.layouts import layout_text
from simbattle.readers.hardest import FLEETS_MARK
from simbattle.reports.charts.boards import Board, Boards
from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.options import Name
from simbattle.reports.kinds.columns import figures_table
from simbattle.reports.tables import Table
from simbattle.reports.wording import failures
from simbattle.reports.wording.captions import SEARCH_NOTE
from simbattle.reports.wording.levels import about_bots

if TYPE_CHECKING:
    from simbattle.analysis.hardest import Hardest
    from simbattle.analysis.hiding import HardFleet

_BOARDS = 2


def ship_letters(layout: Layout) -> dict[Cell, str]:
    """A letter for each ship, so that ships that touch can be told apart."""
    lettered = zip(layout, ascii_letters, strict=False)
    return {cell: letter for ship, letter in lettered for cell in ship.cells}


def _shots(fleet: "HardFleet") -> str:
    return f"{fleet.shots.text()} shots{failures.beside_count(fleet.failed)}"


def _usual(hardest: "Hardest") -> str:
    return hardest.usual.headline.text() + failures.beside(hardest.usual.games.tally)


def lead(hardest: "Hardest") -> str:
    usual, worst = hardest.usual, hardest.found.finalists[0]
    return (
        f"{usual.label} needs {_shots(worst)} on the hardest fleet found, against its usual "
        f"{_usual(hardest)}. {about_bots([usual.run])}"
    ).strip()


def fleets_table(hardest: "Hardest") -> Table:
    found, run = hardest.found, hardest.usual.run
    any_failed = any(each.failed for each in found.finalists)
    rows = [
        {"fleet": layout_text(layout), "mean": shots}
        | ({"not finished": failed} if any_failed else {})
        for layout, shots, failed in found.finalists
    ]
    title = f"The hardest fleets ({run.rules_name}, {found.games:,} games, seed {run.setup.seed})"
    note = f"Each mean is of {found.games_each:,} fresh games. {SEARCH_NOTE}"
    return figures_table(title, rows, f"{note} {failures.AS_THE_MOST}" if any_failed else note)


def fleets_file(hardest: "Hardest") -> str:
    lines = [f"{FLEETS_MARK}, format 1: the hardest fleets that a search found, hardest first."]
    return "\n".join([*lines, *(layout_text(each.layout) for each in hardest.found.finalists), ""])


def boards(hardest: "Hardest") -> Chart:
    run, shown = hardest.usual.run, []
    for place, fleet in enumerate(hardest.found.finalists[:_BOARDS], start=1):
        ships, texts = ship_letters(fleet.layout), np.full(run.rules.shape, "")
        for cell, letter in ships.items():
            texts[cell] = letter
        shares = [[1 if letter else None for letter in row] for row in texts]
        shown.append(Board(_shots(fleet), shares, texts.tolist(), {"fleet": place}))
    title = "The hardest fleets found for ", Name(run.label), " under ", Name(run.rules_name)
    return Boards(title, f"Its usual mean is {_usual(hardest)}. {SEARCH_NOTE}", shown, "")
