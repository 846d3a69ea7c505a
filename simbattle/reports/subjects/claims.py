"""Checked claims as a table, remarks and a chart."""

from simbattle.analysis.claims import FEWEST_GAMES, Check, Claim
from simbattle.reports.charts.intervals import IntervalRow, Intervals
from simbattle.reports.kinds.columns import beside_headline, figures_table
from simbattle.reports.tables import Formatted, Table
from simbattle.reports.wording import failures
from simbattle.reports.wording.captions import caption
from simbattle.reports.wording.headlines import of_listed_fleets
from simbattle.reports.wording.titles import games_of, under
from simbattle.stats import Estimate


def _published(claim: Claim) -> str:
    if claim.statistic == "within":
        return f"{100 * claim.published:g}% within {claim.shots}"
    figure = f"about {claim.published}" if claim.kind == "about" else str(claim.published)
    return f"median {figure}" if claim.statistic == "median" else figure


def _scale(claim: Claim) -> int:
    """Shares are shown in per cent."""
    return 100 if claim.statistic == "within" else 1


def _measured(check: Check) -> str:
    value, low, high = check.measured
    if check.claim.statistic == "median":
        return f"{value:g}" + (f" ({low:g} to {high:g})" if low < high else "")
    return (
        check.measured.percent() if check.claim.statistic == "within" else check.measured
    ).text()


def _subject(checks: list[Check]) -> str:
    return "mean shots" if all(check.claim.statistic == "mean" for check in checks) else "figures"


def claims_table(checks: list[Check]) -> Table:
    rows = [
        {
            "claim": check.claim.id,
            "published": Formatted(check.claim.published, _published(check.claim)),
            "measured": Formatted(check.measured, _measured(check)),
            "difference": Formatted(
                check.difference.value, f"{_scale(check.claim) * check.difference.value:+.2f}"
            ),
            "tolerance": check.tolerance
            if _scale(check.claim) == 1
            else Formatted(check.tolerance, f"{100 * check.tolerance:.2f}"),
            "basis": check.claim.basis,
            "verdict": check.verdict,
        }
        | failures.counts(check.summary.games.tally)
        | (beside_headline(check.summary) if check.claim.statistic == "mean" else {})
        for check in checks
    ]
    about = caption((check.claim.run for check in checks), with_rules=False)
    table = figures_table(f"Published and measured {_subject(checks)} ({about})", rows)
    return table if _any_calibrated(checks) else table.without("basis")


def _any_calibrated(checks: list[Check]) -> bool:
    return any(check.claim.basis == "calibrated" for check in checks)


def remarks(checks: list[Check]) -> list[str]:
    """What a reader must know beside the table."""
    passed = sum(check.verdict == "pass" for check in checks)
    lines = [f"{passed} of {len(checks)} claims pass."]
    if any(check.claim.tolerance is None for check in checks):
        lines.append(
            "A claim passes if its difference is within the tolerance, which allows for chance "
            "and for any rounding of the published figure."
        )
    unsettled = [check.claim for check in checks if check.verdict == "inconclusive"]
    if any(claim.tolerance is None for claim in unsettled):
        lines.append(f"Fewer than {FEWEST_GAMES:,} games can't settle a claim; play more.")
    if any(claim.tolerance is not None for claim in unsettled):
        lines.append(
            "Inconclusive: our interval lies across the edge of the tolerance; play more games."
        )
    if _any_calibrated(checks):
        lines.append(
            "In a calibrated claim, a setting that the source leaves open was chosen with its "
            "figure in view. A pass then shows that the description can give the figure, but is no "
            "independent confirmation."
        )
        if any(check.claim.basis == "derived" for check in checks):
            lines[-1] += " A derived claim follows from the source's description alone."
    for check in checks:
        said = [check.claim.note, check.claim.gap if check.verdict == "gap" else ""]
        lines += [f"{check.claim.id}: {text}" for text in said if text]
    lines += [line for check in checks for line in of_listed_fleets(check.summary)]
    lines += [line for check in checks for line in failures.causes(check.summary)]
    return list(dict.fromkeys(lines))


def who_played(checks: list[Check]) -> str:
    """For the claims whose names don't say."""
    return " ".join(
        f"The claim {claim.id} is measured with {claim.run.label} under {claim.run.rules_name}."
        for claim in (check.claim for check in checks)
        if not claim.id.startswith(f"{claim.run.rules_name}/{claim.run.label}")
    )


def claims_chart(checks: list[Check]) -> Intervals:
    rows = [
        IntervalRow(
            check.claim.id + (" *" if check.claim.basis == "calibrated" else ""),
            {"claim": check.claim.id},
            Estimate(*(_scale(check.claim) * value for value in check.difference)),
            f"{_scale(check.claim) * check.measured.value:.2f} against "
            f"{_published(check.claim)}: {check.verdict}",
            verdict=check.verdict,
            tolerance=_scale(check.claim) * check.tolerance,
        )
        for check in checks
    ]
    key = " The lines are 95% intervals."
    if any(check.verdict == "gap" for check in checks):
        key += " A gap is a disagreement whose cause is known."
    if _any_calibrated(checks):
        key += " A star marks a figure that we calibrated to, so it is no independent confirmation."
    if any(check.summary.is_luck_out and check.claim.statistic == "mean" for check in checks):
        key += " The luck is taken out of means where the table says so."
    units = {"shots" if _scale(check.claim) == 1 else "percentage points" for check in checks}
    runs = [check.claim.run for check in checks]
    title = f"Measured against published {_subject(checks)}"
    if len(checks) > 1 and all(check.verdict == "pass" for check in checks):
        every = f"all {len(checks)}" if len(checks) > 2 else "both"
        title = f"Our games agree with {every} published figures"
    return Intervals(
        (title, under(run.rules_name for run in runs)),
        (games_of(runs), key, *failures.caption(check.summary for check in checks)),
        rows,
        "difference",
        f"measured minus published, in {' or '.join(sorted(units, reverse=True))}",
        around_zero=True,
    )
