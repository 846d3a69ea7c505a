"""Each cell's chance of holding a ship, given what has been seen."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from simbattle.engine.fit import check_drawable, has_room
from simbattle.engine.tables import Tables, tables_for
from simbattle.errors import InputError
from simbattle.exact.enumeration import enumerate_layouts, within_reach
from simbattle.exact.estimates import estimate
from simbattle.exact.position import check_told, ships_are_in_fleet, view_of
from simbattle.game.cells import Cell
from simbattle.game.rules import Rules, rule_text
from simbattle.game.view import Shot

_TRIAL_SAMPLES = 100_000


@dataclass(frozen=True)
class Odds:
    """Exact odds have `layouts`; sampled ones have `samples` and `error`."""

    chances: NDArray[np.float64]  # height × width, hits being 1
    best: Cell | None  # the likeliest cell not yet shot; None once the fleet is sunk
    layouts: int | None = None
    samples: int = 0
    error: float = 0.0  # half the width of the widest 95% interval of any cell

    @property
    def exact(self) -> bool:
        return self.layouts is not None


def find_odds(rules: Rules, observations: Sequence[Shot], samples: int, seed: int = 0) -> Odds:
    """The odds under the rules' placement: exact if that is uniform and the layouts are few."""
    check_told(rules, observations)
    if not has_room(rules):
        check_drawable(rules)
    uniform = layout_tables(rules, "uniform")
    if not ships_are_in_fleet(rules, observations):
        raise _impossible(uniform, observations)
    view = view_of(uniform, observations)
    trial = estimate(uniform, view, _TRIAL_SAMPLES)
    if trial is None or (rules.placement == "uniform" and within_reach(uniform, trial)):
        layouts, covering = enumerate_layouts(uniform, view) or (None, np.empty(0))
        if layouts == 0 or (layouts is None and trial is None):
            raise _impossible(uniform, observations)
        if layouts and rules.placement == "uniform":
            return Odds(covering / layouts, _likeliest(covering, observations), layouts)
    if rules.placement != "uniform":
        check_drawable(rules)
    sampled = estimate(layout_tables(rules, rules.placement), view, samples, seed)
    if sampled is None:
        raise InputError(
            f"layouts fit this position, but none was among {samples:,} samples under "
            f"{rules.placement} placement. Try more `samples`."
        )
    for observation in observations:
        sampled.odds[observation.cell] = observation.is_hit  # exactly, whatever the sums rounded
    best = _likeliest(sampled.odds, observations)
    return Odds(sampled.odds, best, samples=sampled.samples, error=float(sampled.odds_error.max()))


def layout_tables(rules: Rules, placement: str) -> Tables:
    return tables_for(replace(rules, placement=placement))


def fleet_on_board(rules: Rules) -> str:
    """The rules that decide which layouts are legal, in words."""
    return f"the fleet {rule_text(rules.fleet)} ({rules.board} board, {rules.spacing})"


def _likeliest(scores: NDArray, observations: Sequence[Shot]) -> Cell | None:
    scores = scores.copy()
    for observation in observations:
        scores[observation.cell] = 0
    return Cell(*divmod(int(scores.argmax()), scores.shape[1])) if scores.any() else None


def _fits(tables: Tables, observations: Sequence[Shot]) -> bool | None:
    """Whether any layout fits; None if none was found but the search wasn't complete."""
    if not ships_are_in_fleet(tables.rules, observations):
        return False
    view = view_of(tables, observations)
    if estimate(tables, view, _TRIAL_SAMPLES):
        return True
    counted = enumerate_layouts(tables, view)
    return counted[0] > 0 if counted else None


def _impossible(tables: Tables, observations: Sequence[Shot]) -> InputError:
    """The error that names the first observation after which no layout fits."""
    fleet = fleet_on_board(tables.rules)
    verdicts: dict[int, bool | None] = {}

    def fails(seen: int) -> bool:
        verdicts[seen] = _fits(tables, observations[:seen])
        return not verdicts[seen]

    seen = min(bisect_left(range(len(observations) + 1), True, key=fails), len(observations))
    proven = verdicts[seen] is False
    if seen == 0:
        verdict = "can't fit" if proven else "is too tight for any layout to be found"
        return InputError(f"{fleet} {verdict}. Try a larger board, or fewer or shorter ships.")
    return InputError(
        f"no layout {'fits' if proven else 'was found that fits'} from observation {seen} on, "
        f"'{observations[seen - 1].in_full}', for {fleet}. Check it, those before it and the rules."
    )
