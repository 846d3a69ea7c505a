"""Turning a function's options into what the layers below take."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from simbattle.analysis.settling import StopRule
from simbattle.analysis.summary import SummaryOptions
from simbattle.api.options.charts import ReportChartOptions
from simbattle.api.options.declaration import picked
from simbattle.api.options.games import FigureOptions, Out, RuleSettings, StopOptions
from simbattle.bots.interface import MAX_CONCURRENCY, ON_FAILURE, Strategy
from simbattle.errors import InputError, counted, known_name, real_number, whole_number
from simbattle.files import LOCAL_RESULTS, as_path
from simbattle.game.cells import COORDINATES
from simbattle.game.rules import DEFAULT_PRESET, Rules, make_rules
from simbattle.readers.fleets.lengths import parse_lengths
from simbattle.reports.charts.options import ChartOptions
from simbattle.runs.execution.workers import Workers
from simbattle.runs.runner import Runner
from simbattle.runs.setup import Fleets, Run, Setup
from simbattle.runs.storage.store import Store
from simbattle.user_bots.parsing import parse_strategy

Options = Mapping[str, Any]
"""By name, with None for those that weren't given."""
_log = logging.getLogger(__name__)


def rules_from(options: Options, usual: str | Rules = DEFAULT_PRESET) -> Rules:
    fleet, base = options.get("fleet"), options.get("rules")
    if isinstance(fleet, str | os.PathLike) and re.search(r"\.[A-Za-z]", str(fleet)):
        raise InputError(
            "`fleet` is the ships' lengths, such as 5,4,3,3,2. For a file of layouts, use `fleets`."
        )
    return make_rules(usual if base is None else base, **picked(options, RuleSettings))


def coordinates_from(options: Options) -> str | None:
    kind = options.get("coordinates")
    return None if kind is None else known_name("kind of coordinates", kind, COORDINATES)


def fleets_from(options: Options, rules: Rules) -> Fleets | None:
    source, coordinates = options.get("fleets"), coordinates_from(options)
    if source is None:
        if options.get("lengths") is not None:
            parse_lengths(options["lengths"], rules)  # a bad value is refused, used or not
        return None
    is_lengths = isinstance(source, str) and re.fullmatch(r"[0-9, ]+", source)
    if is_lengths and not os.path.exists(source):  # noqa: PTH110  # Path's may raise
        raise InputError(f"there is no fleets file {source}. For the ships' lengths, use `fleet`.")
    fleets = Fleets.read(source, rules, coordinates, options.get("lengths"))
    name = "standard input" if fleets.path == "-" else fleets.path
    _log.info("Read %s from %s.", counted(fleets.count, "fleet"), name)
    return fleets


def timeout_from(options: Options) -> float:
    return real_number("`bot_timeout`", options["bot_timeout"], 1e-9, float("inf"))


def on_failure_from(options: Options) -> str:
    given = options.get("on_failure")
    return "stop" if given is None else known_name("choice for `on_failure`", given, ON_FAILURE)


def terms_from(options: Options) -> dict[str, Any]:
    """How a user's bot is played, as keywords for `parse_strategy`."""
    concurrency = whole_number("`concurrency`", options.get("concurrency", 1), 1, MAX_CONCURRENCY)
    timeout, on_failure = timeout_from(options), on_failure_from(options)
    return {"timeout": timeout, "on_failure": on_failure, "concurrency": concurrency}


def strategy_from(options: Options, given: object, rules: Rules, folder: str = ".") -> Strategy:
    return parse_strategy(given, rules.preset, folder, **terms_from(options))


def run_from(options: Options, given: object, rules: Rules) -> Run:
    strategy = strategy_from(options, given, rules)
    seed, games = options.get("seed"), options.get("games")
    setup = Setup(rules, strategy.bot, 0 if seed is None else seed, fleets_from(options, rules))
    if games is None:
        games = stop_rule_from(options).usual_games(setup.fleets)
    return Run(setup, strategy.label, games)


def stop_rule_from(options: Options) -> StopRule:
    return StopRule(**picked(options, StopOptions))


def summary_options_from(options: Options) -> SummaryOptions:
    return SummaryOptions(**picked(options, FigureOptions))


def chart_options_from(options: Options) -> ChartOptions:
    return ChartOptions(**picked(options, ReportChartOptions))


@contextmanager
def runner_from(options: Options, folder: Path | None, **where: Any) -> Iterator[Runner]:
    """With a folder, games are kept there; `where` is for its `Store`."""
    store = None
    if folder:
        store = Store(folder, force=options["force"], reuse=options["reuse"], **where)
    with Workers(options["workers"], options["scheduler"], options["scheduler_timeout"]) as workers:
        yield Runner(workers, store, options["progress"])


def out_path(out: Out, usual_name: str = "") -> Path | None:
    if out is None or out is False:
        return None
    return LOCAL_RESULTS / usual_name if out is True else as_path("`out`", out)


def check_labels(labels: Iterable[str], names: Iterable[str]) -> None:
    """`label` goes by order, so NAME=TEXT there is a slip for `labels`."""
    slip = re.compile(rf"\s*({'|'.join(map(re.escape, names))})\s*=", re.IGNORECASE)
    for label in filter(slip.match, labels):
        raise InputError(
            f"`label` takes just the text, for each in order. Give {label!r} to `labels`, which "
            "goes by name."
        )
