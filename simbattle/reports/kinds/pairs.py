"""What the tables and charts of paired differences share."""

from collections.abc import Sized
from itertools import pairwise

from simbattle.analysis.comparison import Comparison, Difference, Unpaired
from simbattle.analysis.experiment import SectionFindings
from simbattle.reports.charts.intervals import IntervalRow, Intervals
from simbattle.reports.charts.options import Phrase
from simbattle.reports.kinds.columns import names_of
from simbattle.reports.kinds.series import saying_adjustment, which
from simbattle.reports.wording.captions import widened
from simbattle.reports.wording.titles import all_games

_MOST_LISTED = 21  # pairs, which are those of seven strategies
ONLY_NEIGHBOURS = "Each strategy is set beside the next in the ranking"


def neighbours(comparison: Comparison) -> list[Difference]:
    """The pairs that are next to each other in the ranking, from the top."""
    pairs = {frozenset([pair.a, pair.b]): pair for pair in comparison.pairs}
    return [pairs[key] for key in map(frozenset, pairwise(comparison.ranking)) if key in pairs]


def are_too_many(pairs: Sized, comparison: Comparison) -> bool:
    """Whether a reader is better served by the neighbours alone."""
    return len(pairs) > max(_MOST_LISTED, len(comparison.sides))


def listed_pairs(comparison: Comparison) -> list[tuple[Difference, bool]]:
    """Every pair, with whether a reader is shown it."""
    pairs = comparison.pairs
    shown = neighbours(comparison) if are_too_many(pairs, comparison) else pairs
    listed = set(map(id, shown))
    return [(pair, True) for pair in shown] + [(p, False) for p in pairs if id(p) not in listed]


def most_comparisons(findings: SectionFindings) -> int:
    return max(len(comparison.pairs) for comparison in findings.comparisons)


def undecided(pair: Difference) -> str:
    """The finding, where neither side is shown to be better."""
    if pair.verdict:
        return pair.verdict
    if isinstance(pair, Unpaired):
        return "not established; try more games"
    if pair.histogram.mean == pair.histogram.sd == 0:
        return "not established; equal in every game"
    if pair.histogram.fleets and pair.histogram.samples == pair.histogram.fleets:
        return "not established; try more fleets"
    if needed := pair.evidence.samples_to_establish(pair.risk):
        return f"not established; about {needed:,} games would tell"
    return "not established; try more games"


def pair_row(pair: Difference, label: Phrase, heading: Phrase, against: str) -> IntervalRow:
    verdict = "established" if pair.better else "not established"
    verdict = "equivalent" if pair.verdict == "equivalent" else verdict
    return IntervalRow(
        label,
        names_of(pair.a) | {"against": against} | which(pair.adjusted),
        pair.headline,
        pair.headline.text(sign="+"),
        verdict=verdict,
        heading=heading,
        is_luck_out=pair.is_luck_out,
    )


def pair_chart(
    title: Phrase, findings: SectionFindings, rows: list[IntervalRow], axis: str, comparisons: int
) -> Intervals:
    wider = f", {widened(comparisons)}" if comparisons > 1 else ""
    about = all_games(findings), f" Each bar is a 95% interval{wider}."
    chart = Intervals(title, about, rows, "difference", axis, around_zero=True)
    return saying_adjustment(chart)
