"""`tournament`: everyone against everyone."""

import logging
import secrets
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from simbattle.analysis.tournament.fleets import Entrant
from simbattle.analysis.tournament.playing import checked_fleets, play_tournament
from simbattle.api.arguments import Options, chart_options_from, out_path, rules_from, runner_from
from simbattle.api.entrants import entrants_from
from simbattle.api.options.commands import TournamentOptions
from simbattle.api.options.declaration import takes_options
from simbattle.api.options.games import FileName, StrategyLike
from simbattle.api.result import Charts, Result, written
from simbattle.defaults import MATCHES
from simbattle.errors import InputError, whole_number
from simbattle.files import LOCAL_RESULTS, digest, slug
from simbattle.files.disk import copy_aside
from simbattle.game.rules import Rules
from simbattle.reports.charts.options import ChartOptions
from simbattle.reports.folder.contents import GAMES, REPORT, Folder
from simbattle.reports.report import Part
from simbattle.reports.tournament import CHARTS, TABLES, TournamentReport, of_left_out
from simbattle.runs.setup import check_seed
from simbattle.runs.storage.tournament_file import TOURNAMENT_FILE, TournamentFile, output_in

MOST_MATCHES = 1_000_000
_SEED_BITS = 53  # so that every reader of JSON keeps it whole
_log = logging.getLogger(__name__)

Entry = StrategyLike | FileName


class TournamentResult(Result):
    def __init__(self, report: TournamentReport, chart_options: ChartOptions) -> None:
        self._report, self.tournament, self.chart_options = report, report.tournament, chart_options
        self.seed, self.folder = self.tournament.seed, report.folder
        self.report = report.folder and report.folder / REPORT

    def to_dict(self) -> dict[str, Any]:
        report = self._report
        failures = [
            each.to_dict() | {"replay": report.replay_command(each)}
            for each in self.tournament.forfeits
        ]
        found = {"failures": failures, "left_out": report.left_out}
        return self.tournament.to_dict() | found | written(report=self.report)

    def _printed_parts(self, format: str) -> list[Part]:
        """The standings, and except as CSV the failures. The report has every pair."""
        return [self._report.brief(format)]

    def _parts(self) -> list[Part]:
        return [self._report.part]

    def _charts(self) -> Charts:
        return {name: partial(self._report.charts.__getitem__, name) for name in CHARTS}


@takes_options
def tournament(
    entrants: Entry | Sequence[Entry] | Mapping[str, Entry], **options: Unpack[TournamentOptions]
) -> TournamentResult:
    """Play everyone against everyone, whatever the bots do, and give the standings.

    Args:
        entrants: A list of strategies as for `run` and of folders of bots, or a dict of them by
            name.
    """
    rules, chart_options, force = rules_from(options), chart_options_from(options), options["force"]
    players, left_out = entrants_from(entrants, options, rules)
    bots = {each.name: each.bot.spec for each in players}
    chart_options.check_names([*bots, rules.name])
    folder, earlier = _folder_from(options, rules, bots)
    file = _file_from(options, rules, players, earlier)
    if options["out"] is True and not folder:
        folder = out_path(True, f"{_stem(rules)}_{digest([file.seed, file.games, bots])}")
    with runner_from(options, folder and folder / GAMES) as runner:
        fleets = checked_fleets(players, file, runner)  # first, so that bad input makes no folder
        if folder:
            output_in(folder).check(force)
            Folder(folder, chart_options).check_files(TABLES, CHARTS, force)
            _keep_if_another(earlier, file, folder)
        if left_out:  # now too, since the games may take long
            _log.info("%s", of_left_out(left_out))
        try:
            played = play_tournament(players, fleets, file, runner, folder)
        except KeyboardInterrupt:
            if folder:
                _log.warning("The tournament is kept in %s. Add `reuse=True` to go on.", folder)
            raise
    report = TournamentReport(played, left_out, folder)
    if folder:
        Folder(folder, chart_options).write_files(report, force)
    return TournamentResult(report, chart_options)


def _stem(rules: Rules) -> str:
    return f"tournament_{slug(rules.name)}"


def _folder_from(
    options: Options, rules: Rules, bots: dict[str, str]
) -> tuple[Path | None, TournamentFile | None]:
    """The one that `out` names, or else the newest with this tournament; and the file in it."""
    if options["out"] is not True:
        folder = out_path(options["out"])
        found = TournamentFile.read(folder) if folder else None
        if found and options["reuse"] and not _goes_on(found, options, rules, bots):
            has = f"other rules ({found.rules.name})" if found.rules != rules else "another seed"
            raise InputError(
                f"`reuse` can't go on with the tournament in {folder}, which has {has}. Give the "
                "rules that it began with and no `seed`, or choose another `out`."
            )
        return folder, found
    files = LOCAL_RESULTS.glob(f"{_stem(rules)}_*/{TOURNAMENT_FILE}")
    for path in sorted(files, key=lambda path: -path.stat().st_mtime_ns):
        found = TournamentFile.read(path.parent)
        if found and _goes_on(found, options, rules, bots):
            still_in = found.bots.keys() & bots.keys()
            if 2 * len(still_in) > len(found.bots):  # other contests may have the same yardsticks
                return path.parent, found
    return None, None


def _goes_on(found: TournamentFile, options: Options, rules: Rules, bots: dict[str, str]) -> bool:
    if found.rules != rules or options["seed"] not in (None, found.seed):
        return False
    return options["reuse"] or (found.bots == bots and not found.is_finished)


def _file_from(
    options: Options, rules: Rules, entrants: list[Entrant], earlier: TournamentFile | None
) -> TournamentFile:
    """With the seed of an earlier tournament that goes on, and with `reuse` its fleets."""
    seed, games = options["seed"], options["games"]
    bots = {each.name: each.bot.spec for each in entrants}
    if not (earlier and _goes_on(earlier, options, rules, bots)):
        if options["reuse"]:
            _log.warning("Found no earlier tournament to go on from, so this is a new one.")
        seed = secrets.randbits(_SEED_BITS) if seed is None else check_seed(seed)
        return TournamentFile(rules, seed, _even(games, MATCHES), bots)
    file = TournamentFile(rules, earlier.seed, _even(games, earlier.games), bots)
    if options["reuse"] and file.games == earlier.games:
        same = [e.name for e in entrants if not e.hides and earlier.bots.get(e.name) == e.bot.spec]
        file.placed = {name: earlier.placed[name] for name in same if name in earlier.placed}
    return file


def _even(games: object, usual: int) -> int:
    matches = whole_number("`games`", usual if games is None else games, 1, MOST_MATCHES)
    if matches % 2:
        _log.info("Each pair plays %s matches, so that the sides start equally often.", matches + 1)
    return matches + matches % 2


def _keep_if_another(earlier: TournamentFile | None, file: TournamentFile, folder: Path) -> None:
    """It has the only record of its seed, apart from the report that will be replaced."""
    if earlier and (earlier.rules, earlier.seed) != (file.rules, file.seed):
        _log.warning(
            "%s held another tournament, which is kept as %s. To go back to it, rename that to %s "
            "and add `reuse=True`.",
            folder,
            copy_aside(folder / TOURNAMENT_FILE).name,
            TOURNAMENT_FILE,
        )
