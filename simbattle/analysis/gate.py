"""Whether every strategy is shown to be no worse than a baseline, give or take some shots."""

from dataclasses import dataclass

from simbattle.analysis.comparison import Comparison, Difference


@dataclass(frozen=True)
class Gate:
    comparison: Comparison
    """It has a baseline, so each of its pairs is a strategy less that."""
    allowed: float
    """How many shots more a strategy may need."""

    @property
    def worse(self) -> list[Difference]:
        """Those that are shown to need more than that."""
        return [pair for pair in self.comparison.pairs if pair.headline.low > self.allowed]

    @property
    def unsettled(self) -> list[Difference]:
        """Those that are shown neither to pass nor to fail."""
        ends = ((pair, pair.headline) for pair in self.comparison.pairs)
        return [pair for pair, (_, low, high) in ends if low <= self.allowed < high]

    @property
    def ok(self) -> bool:
        return not (self.worse or self.unsettled)
