"""A result's answer in a sentence, and what a reader must know beside its tables."""

from simbattle.analysis.comparison import Comparison, Difference, Pair, Side, Unpaired
from simbattle.analysis.experiment import SectionFindings
from simbattle.analysis.measure import Measure
from simbattle.analysis.settling import needs_more_fleets
from simbattle.analysis.stopping import FIRST_LOOK
from simbattle.analysis.summary import Summary
from simbattle.errors import counted
from simbattle.reports.wording import failures
from simbattle.reports.wording.gate import of_gate


def worth(of: Measure) -> int:
    """The plain games that would give as narrow an interval, to two digits."""
    games = of.histogram.games
    return max(games, round(float(f"{games * of.gain:.2g}")))


def _with_its_worth(of: Measure) -> str:
    if not of.is_luck_out:
        return ""
    games = of.histogram.games
    if isinstance(of, Unpaired) or worth(of) == games:
        return ", with the luck taken out"
    return f", with the luck taken out, which makes {games:,} games as precise as {worth(of):,}"


def of_run(summary: Summary) -> str:
    """Only where the figure needs a word of explanation."""
    if not summary.is_luck_out:
        return ""
    shots = f"{summary.headline.text()} shots{failures.beside(summary.games.tally)}"
    return f"{summary.label} needs {shots}{_with_its_worth(summary)}."


def of_comparison(comparison: Comparison) -> str:
    return _who_is_ahead(comparison) + failures.note(comparison.runs, "").rstrip()


def _who_is_ahead(comparison: Comparison) -> str:
    """Who is ahead of all the others, or else the pair that stands in the way of saying so."""
    places = {summary: place for place, summary in enumerate(comparison.ranking)}
    pairs = sorted(comparison.pairs, key=lambda pair: sorted([places[pair.a], places[pair.b]]))

    if len(places) == 2 or comparison.baseline is not None:
        return _of_pair(pairs[0])
    if best := comparison.best:
        lead = f"ahead of {pairs[0].other(best).label} by {_saving(pairs[0], best)}"
        return f"{best.label} is the best of {len(places)}, {lead}."
    leader = comparison.ranking[0]
    in_the_way = (p for p in pairs if leader in (p.a, p.b) and p.better is not leader)
    closest = _of_pair(next(in_the_way, pairs[0]))
    return f"None of the {len(places)} is shown to be ahead of all the others. {closest}"


def _saving(pair: Difference, ahead: Side) -> str:
    return f"{pair.saved_by(ahead).text()} shots{_with_its_worth(pair)}"


def _of_pair(pair: Difference) -> str:
    ahead = pair.a if pair.headline.value <= 0 else pair.b
    behind = pair.other(ahead)
    names = f"{ahead.label} and {behind.label}"
    if pair.better:
        return f"{ahead.label} is better than {behind.label} by {_saving(pair, ahead)}."
    if isinstance(pair, Pair) and pair.is_one_bot:
        return f"{names} are the same bot, {pair.a.run.setup.bot.spec}."
    if pair.verdict == "equivalent":
        state = f"are level to within {pair.margin:g} shots"
    else:
        state = "are undecided" if pair.verdict else "can't be told apart yet"
    return f"{names} {state}: {ahead.label} saves {_saving(pair, ahead)}."


def remarks(findings: SectionFindings) -> list[str]:
    runs = findings.runs
    obstacles = [each.obstacle for each in runs if each.wants_luck_out and each.obstacle]
    lines = [f"The luck is not taken out. {obstacle}" for obstacle in obstacles]
    lines += [
        f"The exact mean of {each.label} under {each.run.rules_name} is {each.exact_mean}, or "
        f"{float(each.exact_mean):.4f}."
        for each in runs
        if each.exact_mean
    ]
    lines += [line for each in runs for line in of_listed_fleets(each) + failures.causes(each)]
    lines += [
        f"{each.label} is {counted(each.shots.games, 'game')} from {each.source}."
        for each in findings.section.tabled
    ]
    if findings.section.tabled:
        lines.append(
            "A table doesn't say which fleets were played, so its games are compared as an "
            "independent sample (Welch's interval)."
        )
    lines += _of_stopping(findings)
    return list(dict.fromkeys([*lines, *(of_gate(findings.gate) if findings.gate else [])]))


def of_listed_fleets(summary: Summary) -> list[str]:
    fleets, games = summary.run.setup.fleets, summary.run.games
    if fleets and games < fleets.count:
        return [
            f"Only the first {games:,} of the {fleets.count:,} listed fleets were played, which "
            f"leaves out {fleets.count - games:,}."
        ]
    lines = []
    if fleets and games % fleets.count:
        extra = counted(games % fleets.count, "listed fleet")
        lines.append(f"The first {extra} had one game more than the others.")
    if fleets and summary.repeats_fleets:
        lines.append(
            f"The {fleets.count:,} listed fleets are taken as a sample, so the intervals hold for "
            "other fleets like them."
        )
    return lines


def _of_stopping(findings: SectionFindings) -> list[str]:
    until, games = findings.section.until, max(each.run.games for each in findings.runs)
    unsettled = [each for group in findings.comparisons for each in until.unsettled(group)]
    limit = f"in {counted(games, 'game')}, the most allowed"
    if all(map(needs_more_fleets, unsettled)):
        limit = "with so few fleets"
    lines = []
    if not findings.is_precise:
        lines.append(f"±{until.precision:g} was not reached {limit}.")
    if until.until_decided and games < FIRST_LOOK:
        lines.append(f"A verdict takes {FIRST_LOOK} games or more, and {games} were allowed.")
    elif until.until_decided:
        lines.append("The intervals are widened, so that they hold wherever play stops.")
        verdicts = {pair.verdict for group in findings.comparisons for pair in group.pairs}
        if "equivalent" in verdicts:
            lines.append(f"Equivalent: within {until.margin:g} shots.")
        if "open" in verdicts and until.fail_if_worse is None:
            lines.append(f"Open: undecided {limit}.")
    return lines
