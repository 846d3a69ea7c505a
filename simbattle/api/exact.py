"""`count` and `odds`: what can be worked out without playing."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Unpack

from simbattle.analysis.position import Position, observations
from simbattle.api.arguments import (
    Options,
    chart_options_from,
    coordinates_from,
    out_path,
    rules_from,
)
from simbattle.api.names import table_format
from simbattle.api.options.commands import (
    OddsOptions,
)
from simbattle.api.options.declaration import takes_options
from simbattle.api.options.games import (
    FileName,
    RuleSettings,
)
from simbattle.api.result import Charts, PicturedResult, Result
from simbattle.errors import InputError, counted, some_text, whole_number
from simbattle.exact.counting import Count, count_layouts
from simbattle.exact.odds import find_odds, fleet_on_board
from simbattle.files import as_path
from simbattle.game.rules import Rules
from simbattle.game.view import Shot, View
from simbattle.readers.positions import parse_position
from simbattle.readers.text_files import read_text
from simbattle.reports.charts.options import ChartOptions
from simbattle.reports.report import Part
from simbattle.reports.subjects.odds import odds_chart, odds_table
from simbattle.reports.tables import Formatted, Table
from simbattle.runs.execution.executors import interruptibly
from simbattle.runs.setup import check_seed
from simbattle.waits import waiting


class CountResult(Result):
    def __init__(self, rules: Rules, found: Count) -> None:
        self.rules, self.count = rules, found

    def to_dict(self) -> dict[str, Any]:
        found = self.count
        counts = {
            "rules": self.rules.name,
            "layouts": found.layouts,
            "told_apart": found.told_apart,
        }
        return counts | {"exact": found.exact, "ci95": found.ci95 and list(found.ci95)}

    def text(self, format: str = "text") -> str:
        """As text it is a sentence or two; the other formats have a table."""
        if table_format(format) != "text":
            return super().text(format)
        found, fleet = self.count, fleet_on_board(self.rules)
        lines = [f"Exactly {counted(found.layouts, 'layout')} of {fleet}."]
        if found.ci95:
            lines = [
                f"About {found.layouts:.4e} layouts of {fleet}.",
                "This is an estimate, as they are too many to count; its 95% interval is "
                f"{found.ci95[0]:.4e} to {found.ci95[1]:.4e}.",
            ]
        if found.told_apart != found.layouts:
            number = f"about {found.told_apart:.4e}" if found.ci95 else f"{found.told_apart:,}"
            lines.append(f"With equal ships told apart, that is {number}.")
        return "\n".join(lines)

    def _parts(self) -> list[Part]:
        found, digits = self.count, ".4e" if self.count.ci95 else ","
        row = {
            "layouts": Formatted(found.layouts, f"{found.layouts:{digits}}"),
            "told apart": Formatted(found.told_apart, f"{found.told_apart:{digits}}"),
            "exact": Formatted(found.exact, "yes" if found.exact else "no"),
        }
        if found.ci95:
            ends = dict(zip(("layouts_low", "layouts_high"), found.ci95, strict=True))
            row["95% interval"] = Formatted(ends, "{:.4e} to {:.4e}".format(*found.ci95))
        title = f"Layouts of {fleet_on_board(self.rules)}"
        note = "Told apart: with ships of one length counted as different."
        return [Part("", "", {"count": Table(title, [row], note)}, [])]


class OddsResult(PicturedResult):
    def __init__(self, position: Position, chart_options: ChartOptions) -> None:
        self.position, self.chart_options = position, chart_options

    def to_dict(self) -> dict[str, Any]:
        return self.position.to_dict() | self._written()

    def _parts(self) -> list[Part]:
        return [Part("", "", {"odds": odds_table(self.position)}, [])]

    def _charts(self) -> Charts:
        return {"odds": lambda: odds_chart(self.position)}


@takes_options
def count(rules: str | Rules | None = None, **options: Unpack[RuleSettings]) -> CountResult:
    """Count the layouts that the rules allow. Past its reach it estimates, and says so.

    Args:
        rules: A preset's name, or a `Rules`.
    """
    chosen = rules_from({"rules": rules, **options})
    with waiting("Counting layouts"):
        return CountResult(chosen, interruptibly(count_layouts, chosen))


@takes_options
def odds(
    shots: View | Sequence[str | Shot] | FileName | None = None, **options: Unpack[OddsOptions]
) -> OddsResult:
    """Each cell's chance of holding a ship after these shots, and the likeliest cell.

    Each layout that fits counts as often as the rules' placement draws it.

    Args:
        shots: What was seen, in order: as text, a list, or the `Path` of a file. A `View` brings
            its rules along; its bare `history` doesn't, and so needs `rules`.
    """
    if _is_history(shots) and options["rules"] is None:
        raise InputError("a history doesn't say what the rules are. Give the view, or add `rules`.")
    if options["file"] is not None and shots is not None:
        raise InputError("give the position either with `shots` or in a file, not both.")
    named = shots if isinstance(shots, os.PathLike) else options["file"]
    file = None if named is None else as_path("`file`", named)
    rules = rules_from(options, shots.rules) if isinstance(shots, View) else rules_from(options)
    seen = _seen(file or shots, rules, options)
    samples = whole_number("`samples`", options["samples"], 10_000, 100_000_000)
    chart_options, path = chart_options_from(options), out_path(options["out"], "odds.svg")
    chart_options.check_names([rules.name])
    if path:
        from simbattle.reports.chart_files import picture_files

        picture_files(path, chart_options, options["force"])
    with waiting("Working out the odds"):
        found = interruptibly(find_odds, rules, seen, samples, check_seed(options["seed"]))
    result = OddsResult(Position(rules, seen, found), chart_options)
    if path:
        from simbattle.reports.chart_files import save_chart

        chart, sources = odds_chart(result.position), [file] if file else []
        saved = save_chart(chart, path, chart_options, options["force"], sources)
        result.path, result.dark_path, result.data_path = saved
    return result


def _seen(shots: object, rules: Rules, options: Options) -> list[Shot]:
    if isinstance(shots, View):
        return observations(shots, rules)
    if isinstance(shots, Path) and not os.path.exists(shots):  # noqa: PTH110  # Path's may raise
        raise InputError(
            f"can't read the position {shots}: there is no such file. Check the path, or give the "
            "shots themselves with `shots`."
        )
    text = read_text(shots, "position") if isinstance(shots, Path) else _as_text(shots)
    coordinates = coordinates_from(options)
    seen = parse_position(text, rules, coordinates, options["marks"], options["player"])
    if isinstance(shots, Path) and not seen:
        raise InputError(f"{shots} lists no shots. For an empty board, leave the file out.")
    return seen


def _is_history(shots: object) -> bool:
    return isinstance(shots, list | tuple) and all(isinstance(shot, Shot) for shot in shots)


def _as_text(shots: object) -> str:
    if isinstance(shots, list | tuple):
        return "\n".join(
            shot.in_full if isinstance(shot, Shot) else some_text("a shot", shot) for shot in shots
        )
    return "" if shots is None else some_text("`shots`", shots)
