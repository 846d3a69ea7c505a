"""`hide`: the fleets on which a strategy does worst."""

from pathlib import Path
from typing import Any

from simbattle.analysis.hardest import Hardest, budget_for, hardest_within
from simbattle.api.grouping import grouped
from simbattle.api.options import GameOptions, Out, PlayOptions, RuleOptions, out_path
from simbattle.api.result import Charts, Result, written
from simbattle.bots.interface import BOT_TIMEOUT
from simbattle.files import slug
from simbattle.files.outputs import SealedOutput
from simbattle.game.rules import DEFAULT_GAMES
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


@grouped
def hide(
    strategy: object = "hard",
    *,
    rule_options: RuleOptions,
    games: int | None = None,
    seed: int = 0,
    bot_timeout: float = BOT_TIMEOUT,
    out: Out = None,
    playing: PlayOptions,
) -> HideResult:
    """Search, within a budget of `games`, for the fleets on which a strategy does worst.

    `out` is a text file for them, which `fleets` reads.
    """
    run = GameOptions(seed, bot_timeout=bot_timeout).run(
        rule_options.make(), strategy, DEFAULT_GAMES
    )
    setup, budget = run.setup, budget_for(run.setup, games)
    path = out_path(out, f"hardest_{slug(setup.bot.spec)}_{budget}_{setup.key[:8]}.txt")
    file = path and SealedOutput(path, migrate.is_unsealed_fleets)
    if file:
        file.check(playing.force)
    with playing.runner(None) as runner:
        found = hardest_within(run, budget, runner)
    if file:
        file.write(hiding.fleets_file(found).encode())
    return HideResult(found, path)
