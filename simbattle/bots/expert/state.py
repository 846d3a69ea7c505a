"""The space that `expert` works in. Nothing in it outlasts a shot."""

import numpy as np

from simbattle.bots import hunt
from simbattle.bots.expert.endgame import Endgame
from simbattle.bots.expert.lookahead import Lookahead
from simbattle.bots.expert.search import SearchValues
from simbattle.engine.tables import Tables
from simbattle.exact.sampling import Sampler
from simbattle.jit.structs import Struct

NUMBERS = 9  # 0 to 8
_SAMPLES_PER_EFFORT, _PLANS_PER_EFFORT = 1000, 50
_FULL_SAMPLES_UP_TO = 10 * 128  # ships × bits; past this a sample is costly, so fewer are drawn
_FEWEST_SAMPLES_PER_EFFORT = 100


class Reading(Struct):
    def __init__(self, tables: Tables) -> None:
        self.outcomes = np.zeros(NUMBERS + 1)
        self.odds_after = np.zeros(NUMBERS * tables.grid.size)  # by number, times its chance
        super().__init__(tables.grid)


class State(Struct):
    def __init__(
        self,
        tables: Tables,
        effort: float,
        greedy: bool,
        informative: int,
        attention: float,
        lookahead: float,
    ) -> None:
        grid = tables.grid
        # Seeded games depend on this, so it doesn't follow the grids between these two.
        bits = grid.size if grid.size <= 256 else 768
        affordable = _SAMPLES_PER_EFFORT * _FULL_SAMPLES_UP_TO // (len(tables.rules.fleet) * bits)
        samples = round(
            effort * max(_FEWEST_SAMPLES_PER_EFFORT, min(_SAMPLES_PER_EFFORT, affordable))
        )
        if tables.rules.numbers == "none" and not greedy:
            samples //= 4  # it then samples only to chase a hit, where the odds lie far apart
        self.attention = hunt.attention_threshold(attention)
        self.greedy = greedy
        self.informative = informative
        self.sampler = Sampler(tables, samples, explanations=2 * samples)
        self.search = SearchValues(tables)
        self.endgame = Endgame(tables, round(effort * _PLANS_PER_EFFORT))
        self.reading = Reading(tables)
        if lookahead and not greedy:  # without this field, its code isn't compiled
            self.lookahead = Lookahead(tables, lookahead)
        self.odds = np.zeros(grid.size)
        self.called_odds = np.zeros(grid.size)  # of the ships that the hits and numbers call for
        self.scores = np.zeros(grid.size)
        super().__init__(grid)
