"""`tune`: the value of a bot's option that gives a wanted strength."""

import math
import re
from dataclasses import replace
from typing import Any, Unpack

from simbattle.analysis import tuning
from simbattle.analysis.summary import Summary
from simbattle.analysis.tuning import OptionRange, Tuning
from simbattle.api.arguments import (
    out_path,
    rules_from,
    run_from,
    runner_from,
    strategy_from,
    summary_options_from,
)
from simbattle.api.names import table_format
from simbattle.api.options.commands import (
    TuneOptions,
)
from simbattle.api.options.declaration import takes_options
from simbattle.api.options.games import (
    StrategyLike,
)
from simbattle.api.result import Charts
from simbattle.api.running import RunResult, is_played
from simbattle.bots.interface import Bot, Strategy
from simbattle.errors import InputError, real_number, some_text
from simbattle.files import check_writable
from simbattle.reports.report import Part
from simbattle.reports.subjects.tuning import search_chart, search_table, tuning_text
from simbattle.runs.runner import Runner
from simbattle.runs.setup import Run


class TuneResult(RunResult):
    """The tuned strategy's games, and the search that found it."""

    def __init__(self, found: Tuning) -> None:
        super().__init__(found.tuned)
        self.tuning = found
        self.strategy = Strategy(found.tuned.label, found.tuned.run.setup.bot)
        """Ready to be given as a strategy, even where no text could name it."""

    @property
    def ok(self) -> bool:
        """Whether the target was met."""
        return self.tuning.ok

    def to_dict(self) -> dict[str, Any]:
        return self.tuning.to_dict()

    def text(self, format: str = "text") -> str:
        """As text it is a few sentences; the other formats have its tables too."""
        return tuning_text(self.tuning) if table_format(format) == "text" else super().text(format)

    def _parts(self) -> list[Part]:
        tables = super()._parts()[0].tables | {"search": search_table(self.tuning)}
        name, deed, *remarks = tuning_text(self.tuning).split("\n")
        return [Part("", "", tables, remarks, f"{name} {deed}")]

    def _charts(self) -> Charts:
        return {"search": lambda: search_chart(self.tuning), **super()._charts()}


@takes_options
def tune(strategy: StrategyLike = "hard", **options: Unpack[TuneOptions]) -> TuneResult:
    """Find the value of `option`, within `range`, at which a bot needs `target` shots.

    With `against`, the target is its chance of beating that strategy. The search uses `seed`, and
    the result is confirmed on the next seed. Its `ok` says whether the target was met.

    Args:
        strategy: The bot to tune, as for `run`.
    """
    run, folder = run_from(options, strategy, rules_from(options)), out_path(options["out"])
    option = some_text("`option`", options["option"])
    option_range = _option_range(run.setup.bot, option, options["range"])
    against, rival = options["against"], None
    if is_played(against):
        raise InputError("`against` plays on two seeds, so give a strategy, not saved games.")
    if against is not None:
        other = strategy_from(options, against, run.rules)
        rival = Run(replace(run.setup, bot=other.bot), other.label, run.games)
    target = real_number("`target`", options["target"], 0, 1 if rival else run.rules.most_shots)
    if folder:
        check_writable(folder / "games.parquet")
    asked = summary_options_from(options)
    with runner_from(options, folder) as runner:

        def keep(run: Run, runner: Runner = runner) -> Summary:
            return Summary(runner.play([run])[0], asked)

        def try_out(run: Run) -> Summary:
            return keep(run, Runner(runner.workers, progress=options["progress"]))

        return TuneResult(tuning.tune(run, option_range, target, rival, try_out, keep))


def _option_range(bot: Bot, option: str, span: object) -> OptionRange:
    declared = bot.option(option)
    if declared and isinstance(declared.default, bool):
        raise InputError(f"{declared.name} is a switch; choose an `option` that takes a number.")
    if span is None and not declared:
        raise InputError(f'say between which values {option} may lie, as in `range="1:8"`.')
    low, high = (declared.lowest, declared.highest) if declared and span is None else _ends(span)
    # To about a thousandth of the range, unless the bot or the range calls for whole numbers.
    decimals = max(math.ceil(3 - math.log10(high - low) - 1e-9), 1)
    if declared:
        decimals = 0 if isinstance(declared.default, int) else declared.decimals or decimals
    elif isinstance(low, int) and isinstance(high, int) and high - low > 1:
        decimals = 0
    scale = 10**decimals
    low, high = math.ceil(round(low * scale, 6)) / scale, math.floor(round(high * scale, 6)) / scale
    if low >= high:
        raise InputError(f"{option} goes in steps of {1 / scale:g}, so give a wider `range`.")
    return OptionRange(declared.name if declared else option, low, high, decimals)


def _ends(span: Any) -> tuple[float, float]:
    try:
        ends = span.split(":") if isinstance(span, str) else span
        low, high = (int(x) if re.fullmatch(r"\s*-?[0-9]+\s*", str(x)) else float(x) for x in ends)
        if -1e15 < low < high < 1e15:
            return low, high
    except (TypeError, ValueError):
        pass
    raise InputError(f"`range` is the lowest and the highest value, such as 1:8, not {span!r}.")
