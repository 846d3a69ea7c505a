"""A position, and the odds in it."""

from dataclasses import dataclass
from itertools import starmap
from typing import Any

import numpy as np

from simbattle.errors import InputError
from simbattle.exact.odds import Odds
from simbattle.game.cells import Cell
from simbattle.game.rules import Rules
from simbattle.game.view import Shot, View


@dataclass(frozen=True)
class Position:
    rules: Rules
    shots: list[Shot]
    odds: Odds

    @property
    def rivals(self) -> list[Cell]:
        """The other cells that are as likely as the best, or that sampling can't tell from it."""
        odds, shot = self.odds, {each.cell for each in self.shots}
        if odds.best is None:
            return []
        alike = np.argwhere(odds.chances >= odds.chances[odds.best] - 2 * odds.error).tolist()
        return [cell for cell in starmap(Cell, alike) if cell != odds.best and cell not in shot]

    def to_dict(self) -> dict[str, Any]:
        odds = self.odds
        return {
            "rules": self.rules.name,
            "exact": odds.exact,
            "layouts": odds.layouts,
            "odds": odds.chances.tolist(),
            "best": odds.best and str(odds.best),
            "placement": self.rules.placement,
            "samples": odds.samples,
            "error": odds.error,
        }


def observations(view: View, rules: Rules) -> list[Shot]:
    """Its shots that told something, and then the numbers on the water that was opened."""
    if rules.shape != view.rules.shape:
        raise InputError(f"the view is of a {view.rules.board} board, so leave out `board`.")
    shots = [each for each in view.history if each.result != "wasted"]
    shot = {each.cell for each in shots}
    opened = [
        cell for cell in starmap(Cell, np.argwhere(view.numbers >= 0).tolist()) if cell not in shot
    ]
    return [*shots, *(Shot(cell, "miss", int(view.numbers[cell])) for cell in opened)]
