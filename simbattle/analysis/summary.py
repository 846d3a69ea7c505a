"""What one run's games show."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simbattle.analysis.measure import Measure, as_played
from simbattle.analysis.stopping import risk_at_each_look
from simbattle.analysis.traces import Traces, trace
from simbattle.errors import whole_number
from simbattle.game.rules import MAX_SHOTS, Rules
from simbattle.runs.games import Games
from simbattle.runs.setup import Run
from simbattle.stats import RISK, Evidence, Histogram
from simbattle.waits import waiting

MOST_ADJUSTED_UNASKED = 200_000


@dataclass(frozen=True)
class SummaryOptions:
    """What is asked of games, beyond their plain figures."""

    adjust: bool | None = None
    """Whether to take the luck out of means; by default, for slow bots."""
    within: int | None = None
    """The share finished within this many shots."""
    worst: int = 0
    """This many of the worst games."""
    misses: bool = False
    """Where the misses went."""

    def __post_init__(self) -> None:
        if self.within is not None:
            object.__setattr__(self, "within", whole_number("`within`", self.within, 1, MAX_SHOTS))
        object.__setattr__(self, "worst", whole_number("`worst`", self.worst, 0, 10_000))

    @property
    def tables(self) -> tuple[str, ...]:
        """Those that answer them."""
        return tuple(name for name in ("misses", "worst") if getattr(self, name))


@dataclass(frozen=True, eq=False)
class Summary(Measure):
    """Each figure is worked out when it is first asked for."""

    games: Games
    asked: SummaryOptions = SummaryOptions()
    known_luck: NDArray | None = None
    """The `luck` of its first games, where a shorter run has worked that out."""
    is_watched: bool = False
    """Whether play stops on what the games show, which the intervals must then allow for."""

    @property
    def run(self) -> Run:
        return self.games.run

    @property
    def label(self) -> str:
        return self.run.label

    @property
    def rules_name(self) -> str:
        return self.run.rules_name

    @property
    def path(self) -> Path | None:
        return self.games.source.path

    @cached_property
    def histogram(self) -> Histogram:
        return replace(as_played(self.games.histogram, self.run.setup), risk=self.risk)

    @property
    def risk(self) -> float:
        return risk_at_each_look(RISK, self.run.games) if self.is_watched else RISK

    def values(self) -> Iterator[NDArray]:
        return self.games.shots()

    @property
    def wants_luck_out(self) -> bool:
        return self.run.setup.bot.traits.slow if self.asked.adjust is None else self.asked.adjust

    @property
    def takes_out_luck(self) -> bool:
        return self.wants_luck_out and not self.obstacle

    @cached_property
    def obstacle(self) -> str | None:
        """Why the luck isn't taken out, if it can't be."""
        from simbattle.analysis import luck

        if self.run.setup.fleets:
            return "Listed fleets give no exact chance for a ship's position."
        if self.run.games < luck.FEWEST_GAMES:
            return f"That takes {luck.FEWEST_GAMES} games or more."
        if self.run.games > MOST_ADJUSTED_UNASKED and not self.asked.adjust:
            return f"Past {MOST_ADJUSTED_UNASKED:,} games that takes long, so it must be asked for."
        if not self.games.has_logs:
            return "These games were saved without their shots."
        return luck.obstacle(self.run.rules)

    @cached_property
    def luck(self) -> NDArray:
        """For each game, scores whose true mean is 0."""
        from simbattle.analysis.luck import luck_scores

        known = [] if self.known_luck is None else [self.known_luck]
        logs = self.games.logs(start=sum(map(len, known)))
        with waiting("Taking out the luck"):
            return np.concatenate([*known, *(luck_scores(self.run.rules, *log) for log in logs)])

    def without_luck(self) -> Evidence | None:
        if not self.takes_out_luck:
            return None
        from simbattle.analysis.luck import adjusted

        return adjusted(self.games.all_shots(), self.luck)

    @cached_property
    def exact_mean(self) -> Fraction | None:
        """Known for perfect play, on the fleets that its placement draws."""
        if not self.run.setup.bot.traits.perfect or self.run.setup.fleets:
            return None
        from simbattle.exact.optimal import exact_mean

        return exact_mean(self.run.rules)

    def grown(self, games: Games) -> "Summary":
        """Of more games of the same setup."""
        return replace(self, games=games, known_luck=vars(self).get("luck", self.known_luck))

    def first(self, games: int) -> "Summary":
        luck = self.luck[:games] if self.takes_out_luck else None
        return replace(self, games=self.games.first(games), known_luck=luck)

    @property
    def turns(self) -> Histogram:
        return self.histogram.shifted(self.run.setup.turns_less_shots())

    @property
    def limit(self) -> int | None:
        """The shots within which a game counts as won."""
        return self.asked.within or self.run.rules.within

    @cached_property
    def traces(self) -> Traces:
        return trace(self.games)

    def to_dict(self) -> dict[str, Any]:
        run = self.run
        found = {"rules": run.rules_name, "strategy": run.label, "bot": run.setup.bot.spec}
        result = found | {"seed": run.setup.seed} | self.histogram.summary()
        result["mean_turns"] = self.histogram.mean + run.setup.turns_less_shots()
        result |= self.figures("mean") | self.games.tally.to_dict()
        if fleets := run.setup.fleets:
            result["ci95_these_fleets"] = self.on_these_fleets.ci95
            result["fleets_left_out"] = max(fleets.count - run.games, 0)
        if self.exact_mean:
            result |= {"exact_mean": float(self.exact_mean), "exact_fraction": str(self.exact_mean)}
        result |= self.share_within(self.limit)
        if self.asked.misses:
            misses = self.traces.misses.items()
            result["misses"] = {
                name: {"mean": mean.value, "ci95": mean.ci95} for name, mean in misses
            }
        return result | ({"path": str(self.path)} if self.path else {})


def compile_luck(rules: Rules) -> None:
    """By taking the luck out of one game of no shots."""
    from simbattle.analysis.luck import luck_scores
    from simbattle.engine.fit import check_drawable
    from simbattle.engine.placement import draw_fleets
    from simbattle.engine.tables import tables_for

    check_drawable(rules)
    fleets = draw_fleets(tables_for(rules), 0, 0, 1)
    luck_scores(rules, fleets, np.zeros(1, np.int16), np.zeros((1, rules.cells), np.int16))
