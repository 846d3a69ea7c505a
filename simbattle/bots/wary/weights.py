"""The fitted weights of `wary`: a set for each family of rules and each stage of a game."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simbattle.game.rules import Rules

USUAL = Path(__file__).with_name("weights.toml")
CAUTIOUS = Path(__file__).with_name("cautious.toml")

FAMILIES = {"touching": "classic", "apart": "sea-battle", "numbers": "battlesweeper"}
"""The preset that each was fitted on."""

STAGES = "search", "short_ships_left", "long_ships_left", "chase"
SEARCH, SHORT_SHIPS_LEFT, LONG_SHIPS_LEFT, CHASE = range(len(STAGES))
SHORT, LONG, LONGEST = 2, 4, 5
LINES = 5
"""From the edge inwards. The last stands for all further ones."""

PLACES = (
    *("along_edge", "along_second", "along_third"),
    *("end_on_edge", "end_on_second", "end_on_third"),
    *("in_corner", "along_edge_from_second", "along_second_from_edge", "along_second_from_second"),
)
"""Where a position lies: the line that it runs along and the one that its nearer end is on."""

PATTERNS = {
    "on_lattice": 0.15,
    "on_wider_lattice": 0.15,
    "sunk_beside": 0.15,
    "sunk_around": 0.06,
    "sunk_two_away": 0.15,
    "sunk_and_edge": 0.15,
    "nook": 0.4,
    "strait": 0.2,
    "closed_beside": 0.08,
    "closed_diagonal": 0.05,
    "closed_two_away": 0.05,
    "closed_knights_move": 0.03,
    "near_number": 0.2,
    "number_calls": 0.4,
}
"""What lies around a cell, each weight being about the logarithm of a factor. A game moves each by
up to this much, since any one set of them leaves some spot to be tried last."""
FACTORS = (
    *("longer", "longer_through_hits"),  # for each cell of a ship's length
    *("through_no_hit", "further_hit", "noise", "opening_noise", "leeway"),
)
"""Logarithms too."""
CAUTIONS = "caution_short", "caution_long"
"""How much the places count."""
SHELTERS = "shelter_short", "shelter_short_squared", "shelter_long", "shelter_long_squared"
"""What a position gains from lying among sunk ships (see `walls`)."""
BY_STAGE = *PATTERNS, *FACTORS, *CAUTIONS, *SHELTERS


class Weights(NamedTuple):
    positions: NDArray[np.float64]  # logarithms: by length, the line run along and the nearer end's
    by_stage: NDArray[np.float64]  # `BY_STAGE` × `STAGES`

    def named(self, *names: str) -> NDArray[np.float64]:
        return self.by_stage[[BY_STAGE.index(name) for name in names]]


def family_of(rules: Rules) -> str:
    return "numbers" if rules.shows_numbers else "touching" if rules.touching else "apart"


def fitted(family: str, caution: float) -> Weights:
    """On the straight line from the usual weights to the cautious ones."""
    ends = zip(_read(USUAL, family), _read(CAUTIOUS, family), strict=True)
    return Weights(*((1 - caution) * usual + caution * cautious for usual, cautious in ends))


@cache
def _read(path: Path, family: str) -> Weights:
    return _from_table(tomllib.loads(path.read_text(encoding="utf-8"))[family])


def _from_table(table: dict[str, Any]) -> Weights:
    """A weight that isn't listed is 0. `PLACES` add to the `positions` that lie so."""
    side, end = np.indices((LINES, LINES))
    lies = [side == line for line in range(3)] + [end == line for line in range(3)]
    lies += [(side == one) & (end == other) for one, other in np.ndindex(2, 2)]
    places = np.array([table.get(name, [0] * LONG) for name in PLACES])
    by_place = np.einsum("pl,pse->lse", places[:, np.arange(LONGEST).clip(max=LONG - 1)], lies)
    by_stage = np.array([table.get(name, [0] * len(STAGES)) for name in BY_STAGE], float)
    return Weights(by_place + np.array(table.get("positions", 0.0)), by_stage)
