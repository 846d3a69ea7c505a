"""Each strategy against itself under other rules."""

from typing import Any

from simbattle.analysis.comparison import Difference, Pair
from simbattle.analysis.experiment import Section, SectionFindings
from simbattle.game.rules import RULE_OPTIONS
from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.options import Name
from simbattle.reports.kinds.columns import beside_headline, section_table, signed
from simbattle.reports.kinds.kind import Kind
from simbattle.reports.kinds.pairs import pair_chart, pair_row, undecided
from simbattle.reports.tables import Table
from simbattle.reports.wording import failures
from simbattle.reports.wording.titles import under
from simbattle.runs.setup import Run


def _row(pair: Pair) -> dict[str, Any]:
    return {
        "rules": pair.a.run.rules_name,
        "strategy": pair.a.label,
        "mean": pair.a.headline,
        "against": pair.b.run.rules_name,
        "change": signed(pair.headline),
        "finding": _finding(pair),
    } | beside_headline(pair)


def table(findings: SectionFindings) -> Table:
    rows, note = list(map(_row, findings.changes)), failures.note(findings.runs)
    made = section_table("What the rules change, in shots", findings, rows, note, len(rows))
    return made.with_turned(lambda: (_row(pair.turned()) for pair in findings.changes))


def _finding(pair: Difference) -> str:
    if pair.better:
        return "fewer shots" if pair.better is pair.a else "more shots"
    return undecided(pair)


def chart(findings: SectionFindings) -> Chart:
    rows, changed = [], dict[str, None]()
    for pair in findings.changes:
        now, before = pair.a.run, pair.b.run
        heading = Name(before.rules_name), " → ", Name(now.rules_name)
        rows.append(pair_row(pair, Name(now.label), heading, before.rules_name))
        changed |= dict.fromkeys(_what_differs(now, before))
    title = f"What changing {' and '.join(changed)} does to mean shots"
    presets = under(summary.run.rules.preset for summary in findings.runs)
    return pair_chart((title, presets), findings, rows, "change in mean shots", len(rows))


def _what_differs(one: Run, other: Run) -> list[str]:
    ours, theirs = one.rules.overrides, other.rules.overrides
    options = [
        name.replace("_", "-") for name in RULE_OPTIONS if ours.get(name) != theirs.get(name)
    ]
    return options or ["the fleets"]


def _has_variants(section: Section) -> bool:
    return len(section.runs) > len({(run.rules.preset, run.label) for run in section.runs})


KIND = Kind(
    table=table,
    chart=chart,
    x_axis="difference",
    applies=_has_variants,
    needs="one strategy's games under a preset and under a variant of it",
    pairs_games=True,
)
