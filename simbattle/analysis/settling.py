"""Playing until a question is settled, looking only at fixed numbers of games."""

from dataclasses import dataclass, replace

from simbattle import defaults
from simbattle.analysis import stopping
from simbattle.analysis.comparison import Comparison, Difference
from simbattle.analysis.gate import Gate
from simbattle.analysis.measure import Measure
from simbattle.analysis.summary import Summary, SummaryOptions
from simbattle.errors import InputError, real_number
from simbattle.game.rules import DEFAULT_GAMES
from simbattle.runs.runner import Runner
from simbattle.runs.setup import Fleets, Run, Setup, whole_passes

USUAL_CAP = 1_000_000
_NEGLIGIBLE = 0.25  # of an interval; taking that away would narrow it by 3%


@dataclass(frozen=True)
class StopRule:
    """When to stop short of the most games allowed."""

    precision: float | None = None
    """Once every mean and difference is known to within this many shots."""
    until_decided: bool = False
    """Once each pair has a better side, or is shown to lie within `margin`."""
    margin: float = defaults.MARGIN

    fail_if_worse: float | None = None
    """The shots that a strategy may need beyond the baseline's; that is then the question."""

    def __post_init__(self) -> None:
        if self.fail_if_worse is not None:
            real_number("`fail_if_worse`", self.fail_if_worse, 0, 1000)
        if self.precision is not None:
            real_number("`precision`", self.precision, 1e-6, 1000)
        real_number("`margin`", self.margin, 0, 1000)
        if self.margin != StopRule.margin and not self.until_decided:
            raise InputError("`margin` is for `until_decided=True`; add that, or leave it out.")

    def __bool__(self) -> bool:
        return self.until_decided or self.precision is not None

    def usual_games(self, fleets: Fleets | None) -> int:
        return whole_passes(USUAL_CAP if self else DEFAULT_GAMES, fleets)

    def is_precise(self, of: Measure, setup: Setup) -> bool:
        if self.precision is None:
            return True
        fewest, most = setup.shot_range
        return stopping.is_precise(of.headline, of.histogram.games, most - fewest, self.precision)

    def gate(self, comparison: Comparison) -> Gate | None:
        return None if self.fail_if_worse is None else Gate(comparison, self.fail_if_worse)

    def unsettled(self, comparison: Comparison) -> list[Summary | Difference]:
        if not self:
            return []
        setup = comparison.runs[0].run.setup
        undecided = [pair for pair in comparison.pairs if pair.verdict == "open"]
        if self.until_decided and (gate := self.gate(comparison)):
            undecided = [] if gate.worse else gate.unsettled
        every: list[Summary | Difference] = [*comparison.runs, *comparison.pairs]
        return [*(each for each in every if not self.is_precise(each, setup)), *undecided]


def settle(
    runs: list[Run], asked: SummaryOptions, until: StopRule, baseline: str | None, runner: Runner
) -> Comparison:
    """Each run plays on while its mean or one of its pairs is unsettled, up to its games."""
    margin = until.margin if until.until_decided else None
    summaries: dict[str, Summary] = {}
    playing, games = runs, 0
    with runner.growing(runs) as play:
        while playing:
            games = whole_passes(stopping.next_look(games), runs[0].setup.fleets)
            for run in playing:
                played = play(replace(run, games=min(games, run.games)))
                if before := summaries.get(run.label):
                    summaries[run.label] = before.grown(played)
                else:
                    summaries[run.label] = Summary(played, asked, is_watched=until.until_decided)
            comparison = Comparison(list(summaries.values()), baseline, margin)
            wanted = _wanting_games(until.unsettled(comparison))
            playing = [
                r for r in runs if r.label in wanted and summaries[r.label].run.games < r.games
            ]
    return comparison


def needs_more_fleets(of: Measure) -> bool:
    """Whether more passes over the listed fleets could hardly narrow its interval."""
    return of.repeats_fleets and of.on_these_fleets.margin <= _NEGLIGIBLE * of.headline.margin


def _wanting_games(unsettled: list[Summary | Difference]) -> set[str]:
    open_to_games = [each for each in unsettled if not needs_more_fleets(each)]
    sides = ([each.a, each.b] if isinstance(each, Difference) else [each] for each in open_to_games)
    return {summary.label for both in sides for summary in both}
