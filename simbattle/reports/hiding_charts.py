"""Charts of the hardest fleets: the boards, and the means on them beside the usual ones."""

from typing import TYPE_CHECKING

import numpy as np

from simbattle.analysis.experiment import SectionOutcome
from simbattle.reports.charts.boards import Board, Boards
from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.intervals import Intervals, Row
from simbattle.reports.charts.look import Name
from simbattle.reports.hiding import CAVEAT, ship_letters
from simbattle.reports.shot_charts import games_of

if TYPE_CHECKING:
    from simbattle.analysis.hardest import Hardest

_BOARDS = 2


def boards(hardest: "Hardest") -> Chart:
    run, shown = hardest.usual.run, []
    for place, (layout, shots) in enumerate(hardest.found.finalists[:_BOARDS], start=1):
        ships, texts = ship_letters(layout), np.full(run.rules.shape, "")
        for cell, letter in ships.items():
            texts[cell] = letter
        shares = [[1 if letter else None for letter in row] for row in texts]
        shown.append(Board(f"{shots.text()} shots", shares, texts.tolist(), {"fleet": place}))
    title = "The hardest fleets found for ", Name(run.label), " under ", Name(run.rules_name)
    return Boards(title, f"Its usual mean is {hardest.usual.headline.text()}. {CAVEAT}", shown, "")


def usual_and_hardest(outcome: SectionOutcome) -> dict[str, Chart]:
    rows = [
        Row(
            Name(run.label),
            {"rules": run.rules_name, "strategy": run.label},
            each.found.finalists[0].shots,
            f"{each.usual.headline.text()} to {each.found.finalists[0].shots.text()}",
            run.label,
            heading=Name(run.rules_name) if len(outcome.section.groups) > 1 else "",
            start=each.usual.headline.value,
        )
        for run, each in outcome.hardest.items()
    ]
    about = games_of(each.usual.run for each in outcome.hardest.values())
    title = "Mean shots on drawn fleets, and on the hardest fleet found"
    key = f"Each line runs from the usual mean to the hardest fleet's and its interval. {CAVEAT}"
    return {"": Intervals(title, (about, " ", key), rows, "hardest", "shots to sink the fleet")}
