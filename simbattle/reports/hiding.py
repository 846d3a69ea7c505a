"""The hardest fleets that were found, in words, tables and charts."""

from string import ascii_letters
from typing import TYPE_CHECKING

from simbattle.analysis.experiment import SectionOutcome
from simbattle.game.cells import Cell, Layout
from simbattle.game.layouts import layout_text
from simbattle.readers.hardest import FLEETS_MARK
from simbattle.reports.captions import INTERVAL_NOTE
from simbattle.reports.levels import about_bots
from simbattle.reports.tables import Table

if TYPE_CHECKING:
    from simbattle.analysis.hardest import Hardest

CAVEAT = "Any search may miss a harder fleet."


def ship_letters(layout: Layout) -> dict[Cell, str]:
    """A letter for each ship, so that ships that touch can be told apart."""
    lettered = zip(layout, ascii_letters, strict=False)
    return {cell: letter for ship, letter in lettered for cell in ship.cells}


def lead(hardest: "Hardest") -> str:
    usual, worst = hardest.usual, hardest.found.finalists[0].shots
    return (
        f"{usual.label} needs {worst.text()} shots on the hardest fleet found, against its usual "
        f"{usual.headline.text()}. {about_bots([usual.run])}"
    ).strip()


def fleets_table(hardest: "Hardest") -> Table:
    found, run = hardest.found, hardest.usual.run
    rows = [{"fleet": layout_text(layout), "mean": shots} for layout, shots in found.finalists]
    title = f"The hardest fleets ({run.rules_name}, {found.games:,} games, seed {run.setup.seed})"
    note = f"Each mean is of {found.games_each:,} fresh games. {INTERVAL_NOTE} {CAVEAT}"
    return Table(title, rows, note)


def fleets_file(hardest: "Hardest") -> str:
    lines = [f"{FLEETS_MARK}, format 1: the hardest fleets that a search found, hardest first."]
    return "\n".join([*lines, *(layout_text(each.layout) for each in hardest.found.finalists), ""])


def hardest_table(outcome: SectionOutcome) -> Table:
    rows = [
        {"rules": run.rules_name, "strategy": run.label, "usual": each.usual.headline}
        | {"hardest": each.found.finalists[0].shots, "games": each.found.games}
        | {"fleet": layout_text(each.found.finalists[0].layout)}
        for run, each in outcome.hardest.items()
    ]
    note = f"Games: those of the search, whose best is measured afresh. {INTERVAL_NOTE} {CAVEAT}"
    return Table("Mean shots on drawn fleets, and on the hardest fleet found", rows, note)
