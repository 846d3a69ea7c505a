"""One strategy's games: `run`, `simulate` and `load`."""

import os
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

from simbattle.analysis import traces
from simbattle.analysis.experiment import Section, SectionFindings, run_section
from simbattle.analysis.settling import StopRule
from simbattle.analysis.summary import Summary
from simbattle.api.arguments import (
    out_path,
    rules_from,
    run_from,
    runner_from,
    stop_rule_from,
    summary_options_from,
)
from simbattle.api.options.commands import (
    RunOptions,
    SimulateOptions,
)
from simbattle.api.options.declaration import takes_options
from simbattle.api.options.games import (
    FigureOptions,
    FileName,
    StrategyLike,
)
from simbattle.api.result import Charts, Result
from simbattle.bots.registry import BOTS, LEVELS
from simbattle.errors import InputError, some_text
from simbattle.files import as_path
from simbattle.game.rules import DEFAULT_PRESET, Rules
from simbattle.reports.kinds import misses, ranking, worst
from simbattle.reports.kinds.registry import CHARTS
from simbattle.reports.report import Part
from simbattle.reports.wording import headlines
from simbattle.reports.wording.levels import about_bots
from simbattle.runs.batches import joined
from simbattle.runs.games import Games
from simbattle.runs.storage.columns import games_table
from simbattle.runs.storage.parquet import SavedGames
from simbattle.version import ENGINE_VERSION

if TYPE_CHECKING:
    import pandas as pd

_OTHER_KINDS = (".csv", ".tsv", ".json", ".md", ".xlsx", ".svg", ".png", ".pdf")


class RunResult(Result):
    def __init__(self, summary: Summary, until: StopRule | None = None) -> None:
        self.summary, self.path = summary, summary.path
        section = Section([[summary.run]], (), (), until=until or StopRule())
        self._findings = SectionFindings(section, {summary.run: summary})

    @property
    def mean(self) -> float:
        """The mean of shots that it reports, which is without the luck where that is taken out."""
        return self.summary.headline.value

    @property
    def ci95(self) -> list[float]:
        """The two ends of that mean's 95% interval."""
        return self.summary.headline.ci95

    def to_dict(self) -> dict[str, Any]:
        return self.summary.to_dict() | extras(self._findings)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each game."""
        games = joined(list(self.summary.games.blocks()))
        return games_table(self.summary.run, 0, games).to_pandas()

    def moves(self) -> "pd.DataFrame":
        """A row for each shot. Shots count from 1; games, rows and columns from 0."""
        import pandas as pd

        columns = traces.moves(self.summary.games)
        results = pd.Categorical.from_codes(columns["result"], pd.Index(traces.RESULTS))
        return pd.DataFrame(columns).assign(result=results)

    def _parts(self) -> list[Part]:
        tables = {"summary": ranking.run_table(self._findings)}
        if self.summary.asked.misses:
            tables["misses"] = misses.table(self._findings)
        if self.summary.asked.worst:
            tables["worst"] = worst.table(self._findings, with_commands=True)
        lead = f"{headlines.of_run(self.summary)} {about_bots([self.summary.run])}".strip()
        return [Part("", "", tables, headlines.remarks(self._findings), lead)]

    def _charts(self) -> Charts:
        return charts_of(self._findings)


def charts_of(findings: SectionFindings) -> Charts:
    """All that apply to runs under one rule set."""
    kinds = {name: kind for name, kind in CHARTS.items() if kind.applies(findings.section)}
    return {name: partial(kind.one_chart, findings) for name, kind in kinds.items()}


def extras(findings: SectionFindings) -> dict[str, Any]:
    """The JSON keys that only some options give."""
    found: dict[str, Any] = {}
    if findings.runs[0].asked.worst:
        found["worst"] = worst.table(findings, with_commands=True).records()
    if findings.section.until.precision is not None:
        found["precise"] = findings.is_precise
    return found


@takes_options
def run(strategy: StrategyLike = "hard", **options: Unpack[RunOptions]) -> RunResult:
    """Play one strategy. With `out`, its games are saved, and only the missing ones played.

    Args:
        strategy: A level, a bot with any options, "bot.py:NAME", "exec:COMMAND", or a function or
            class of yours.
    """
    until, asked = stop_rule_from(options), summary_options_from(options)
    wanted, path = run_from(options, strategy, rules_from(options)), out_path(options["out"])
    if options["label"] is not None:
        wanted = replace(wanted, label=some_text("`label`", options["label"]))
    if path and path.suffix.lower() in _OTHER_KINDS:
        raise InputError(f"games are saved as parquet, so name the file {path.stem}.parquet.")
    folder, file = (
        (path.parent, path.name or ".") if path and options["out"] is not True else (path, None)
    )
    with runner_from(options, folder, file=file) as runner:
        [summary] = run_section(Section([[wanted]], (), (), asked=asked, until=until), runner).runs
    return RunResult(summary, until)


@takes_options
def simulate(
    rules: str | Rules = DEFAULT_PRESET,
    strategy: StrategyLike = "hard",
    games: int | None = None,
    seed: int = 0,
    **options: Unpack[SimulateOptions],
) -> "pd.DataFrame":
    """`run(...).to_frame()`: the table that `simbattle run` saves. Nothing is written.

    Args:
        rules: A preset's name, or a `Rules`.
        strategy: As for `run`.
        games: How many to play; 20,000 by default.
        seed: The same seed gives the same games.
    """
    return run(strategy, rules=rules, games=games, seed=seed, **options).to_frame()


@takes_options
def load(path: FileName, **options: Unpack[FigureOptions]) -> RunResult:
    """Open saved games, which gives what `run` does.

    Args:
        path: A parquet file that simbattle saved.
    """
    games = SavedGames(as_path("`path`", path)).whole()
    return RunResult(Summary(games, summary_options_from(options)))


def is_played(given: object) -> bool:
    """Whether it stands for games that were played already, rather than for a strategy."""
    text = os.fspath(given) if isinstance(given, os.PathLike) else given
    if not isinstance(text, str) or text.lower().startswith("exec:"):
        return isinstance(given, RunResult)
    # A level or a bot's name means that bot, whatever files there are.
    is_file = text.lower() not in (*BOTS, *LEVELS) and os.path.isfile(text)  # noqa: PTH113
    return text.lower().endswith(".parquet") or (is_file and _is_parquet(text))


def _is_parquet(path: str) -> bool:
    with suppress(OSError), open(path, "rb") as file:  # noqa: PTH123
        return file.read(4) == b"PAR1"
    return False


def played_games(given: object) -> Games:
    """Those of a result or a file, if this engine would play them alike."""
    if isinstance(given, RunResult):
        return given.summary.games
    saved = SavedGames(as_path("a file of games", given))
    if saved.engine != ENGINE_VERSION:
        raise InputError(
            f"{given} is from another engine version, whose games differ. Run it again."
        )
    return saved.whole()
