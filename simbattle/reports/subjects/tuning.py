"""A tuning in words, as a table and as a chart."""

from typing import TYPE_CHECKING

from simbattle.analysis.tuning import Tuning
from simbattle.errors import counted
from simbattle.reports.charts.options import Name
from simbattle.reports.kinds.columns import figures_table
from simbattle.reports.tables import Formatted, Table
from simbattle.reports.wording import failures
from simbattle.reports.wording.headlines import of_listed_fleets
from simbattle.reports.wording.levels import about_bots

if TYPE_CHECKING:
    from simbattle.reports.charts.curves import Curves


def _goal(tuning: Tuning) -> str:
    return f"chance of beating {tuning.opponent.label}" if tuning.opponent else "mean shots"


def tuning_text(tuning: Tuning) -> str:
    tuned, reached, option = tuning.tuned, tuning.reached, tuning.option_range.option
    if tuning.opponent:
        deed = f"beats {tuning.opponent.label} with a chance of {reached.text(3)}"
    elif tuned.is_luck_out:
        deed = f"needs {reached.text()} shots, with the luck taken out,"
    else:
        deed = f"needs {reached.text()} shots"
    lines = [
        tuned.label,
        f"{deed} under {tuned.run.rules_name}; the target was {tuning.target:g}.",
        f"Found on seed {tuning.searched.setup.seed} and measured afresh on seed "
        f"{tuned.run.setup.seed}, {counted(tuned.run.games, 'game')}. The interval is 95%.",
    ]
    if not tuning.ok:
        lines.append(
            f"That misses the target by {abs(reached.value - tuning.target):.3g}, and no "
            f"{option} that was tried came nearer. Choose another target or option."
        )
    if about := about_bots(each.run for each in (tuned, tuning.opponent) if each):
        lines.append(about)
    if tuned.wants_luck_out and tuned.obstacle:
        lines.append(f"The luck is not taken out. {tuned.obstacle}")
    runs = [each for each in (tuned, tuning.opponent) if each]
    if note := failures.note(runs, failures.AS_LOSSES if tuning.opponent else failures.AS_THE_MOST):
        lines.append(note.strip())
    lines += of_listed_fleets(tuned) + [line for each in runs for line in failures.causes(each)]
    if not tuning.monotone:
        lines.append(
            f"The response to {option} is not monotone: it both rises and falls, so "
            "another value may also do."
        )
    return "\n".join(lines)


def search_table(tuning: Tuning) -> Table:
    heading = "chance" if tuning.opponent else "mean"
    rows = [
        {tuning.option_range.option: Formatted(x, f"{x:g}"), heading: y}
        | ({"not finished": tuning.failed[x]} if any(tuning.failed.values()) else {})
        for x, y in tuning.tried.items()
    ]
    return figures_table(f"The search: {_goal(tuning)}, seed {tuning.searched.setup.seed}", rows)


def search_chart(tuning: Tuning) -> "Curves":
    from simbattle.reports.charts.curves import Axis, Curve, Curves

    run, option, x = tuning.tuned.run, tuning.option_range.option, sorted(tuning.tried)
    y, low, high = zip(*(tuning.tried[value] for value in x), strict=True)
    about = f", {counted(tuning.searched.games, 'game')} each, seed {tuning.searched.setup.seed}."
    if failed := sum(tuning.failed.values()):
        about += f" {failed:,} in all weren't finished."
    column, scale = ("chance", "share") if tuning.opponent else ("mean", "linear")
    return Curves(
        (
            f"{_goal(tuning)[0].upper()}{_goal(tuning)[1:]} by {option}, in the search for ",
            Name(run.label),
        ),
        (Name(run.rules_name), about, " The band is the 95% interval."),
        {"": [Curve("", {"option": option}, x, y, "points", (low, high))]},
        Axis("value", option),
        Axis(column, _goal(tuning), scale),
        level=(tuning.target, "target"),
    )
