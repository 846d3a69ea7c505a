"""`hide`: the fleets on which a strategy does worst."""

from pathlib import Path
from typing import Any, Unpack

from simbattle.analysis.hardest import Hardest, budget_for, hardest_within
from simbattle.api.arguments import (
    out_path,
    rules_from,
    run_from,
    runner_from,
)
from simbattle.api.options.commands import (
    HideOptions,
)
from simbattle.api.options.declaration import takes_options
from simbattle.api.options.games import (
    StrategyLike,
)
from simbattle.api.result import Charts, Result, written
from simbattle.files import slug
from simbattle.files.outputs import SealedOutput
from simbattle.readers.hardest import HardestFleets
from simbattle.reports.report import Part
from simbattle.reports.subjects import hiding
from simbattle.runs import migrate


class HideResult(Result):
    def __init__(self, hardest: Hardest, path: Path | None) -> None:
        self.hardest, self.path = hardest, path
        self.fleets = HardestFleets(each.layout for each in hardest.found.finalists)
        """Ready to be given as `fleets`."""

    def to_dict(self) -> dict[str, Any]:
        return self.hardest.to_dict() | written(path=self.path)

    def _parts(self) -> list[Part]:
        tables = {"fleets": hiding.fleets_table(self.hardest)}
        return [Part("", "", tables, [], hiding.lead(self.hardest))]

    def _charts(self) -> Charts:
        return {"fleets": lambda: hiding.boards(self.hardest)}


@takes_options
def hide(strategy: StrategyLike = "hard", **options: Unpack[HideOptions]) -> HideResult:
    """Search, within a budget of `games`, for the fleets on which a strategy does worst.

    Args:
        strategy: As for `run`.
    """
    run = run_from({**options, "games": None}, strategy, rules_from(options))
    setup, budget = run.setup, budget_for(run.setup, options["games"])
    path = out_path(options["out"], f"hardest_{slug(setup.bot.spec)}_{budget}_{setup.key[:8]}.txt")
    file = path and SealedOutput(path, migrate.is_unsealed_fleets)
    if file:
        file.check(options["force"])
    with runner_from(options, None) as runner:
        found = hardest_within(run, budget, runner)
    if file:
        file.write(hiding.fleets_file(found).encode())
    return HideResult(found, path)
