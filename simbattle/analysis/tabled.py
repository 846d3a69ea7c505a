"""A table's shot counts, such as people's, standing among strategies. Their fleets are unknown."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from simbattle.analysis.measure import Measure
from simbattle.errors import InputError
from simbattle.game.rules import PRESETS
from simbattle.readers.shot_tables import ShotCounts
from simbattle.runs.setup import Setup
from simbattle.stats import RISK, Histogram


@dataclass(frozen=True, eq=False)
class Tabled(Measure):
    label: str
    source: str
    """The table's file, or what stands for it in a message."""
    shots: Histogram
    beside: Setup
    """A strategy that it is compared with, whose rules its games are taken to have had."""
    limit: int | None
    """As for a `Summary`."""
    place: int
    """Among all that are compared."""

    @classmethod
    def of(
        cls, counts: ShotCounts, source: str, beside: Setup, within: int | None, place: int
    ) -> Self:
        """Refuses games that these rules couldn't have given."""
        rules, (fewest, most), shots = beside.rules, beside.shot_range, counts.shots
        if counts.rules.partition(" ")[0] in PRESETS and counts.rules != beside.rules_name:
            raise InputError(
                f"{source} has games under {counts.rules}, but the strategies play under "
                f"{beside.rules_name}. Give the table's rules."
            )
        for length in (shots.percentile(0), shots.percentile(100)):
            if not fewest <= length <= most:
                raise InputError(
                    f"{source} has a game of {length} shots, but under {rules.name} a game takes "
                    f"{fewest} to {most}. Give the rules that its games were played under."
                )
        spanning = np.zeros(most - fewest + 1, np.int64)
        played = shots.finished_counts > 0
        spanning[shots.values[played] - fewest] = shots.finished_counts[played]
        spanning[-1] += shots.failed
        shots = replace(shots, counts=spanning, lowest=fewest)
        return cls(counts.name, source, shots, beside, within or rules.within, place)

    @property
    def rules_name(self) -> str:
        return self.beside.rules_name

    @property
    def histogram(self) -> Histogram:
        return self.shots

    @property
    def turns(self) -> Histogram:
        return self.shots.shifted(self.beside.turns_less_shots())

    @property
    def risk(self) -> float:
        return RISK

    def without_luck(self) -> None:
        return None

    def to_dict(self) -> dict[str, Any]:
        names = {"rules": self.rules_name, "strategy": self.label, "table": self.source}
        figures = self.shots.summary() | {"mean_turns": self.turns.mean} | self.figures("mean")
        outcomes: dict[str, Any] = {"unfinished": self.shots.failed, "forfeited": 0, "failures": []}
        return names | figures | outcomes | self.share_within(self.limit)
