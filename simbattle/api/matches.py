"""Finding the match of a tournament that `replay` is asked for."""

import os
from collections.abc import Collection
from pathlib import Path

from simbattle.analysis.tournament.match import Side, match_of
from simbattle.analysis.tournament.results import Tournament
from simbattle.api.arguments import Options
from simbattle.api.options.declaration import picked
from simbattle.api.options.games import FleetOptions, RuleOptions
from simbattle.api.running import played_games
from simbattle.api.tournaments import TournamentResult
from simbattle.errors import InputError, unknown_name, whole_number
from simbattle.files import as_path
from simbattle.reports.folder.contents import GAMES
from simbattle.runs.storage.tournament_file import TOURNAMENT_FILE, TournamentFile


def is_match(file: object, options: Options) -> bool:
    if options["entrant"] is not None or options["against"] is not None:
        return True
    is_path = isinstance(file, str | os.PathLike)
    return isinstance(file, TournamentResult) or (
        is_path and os.path.isfile(Path(str(file), TOURNAMENT_FILE))  # noqa: PTH113
    )


def match_from(file: object, options: Options) -> list[Side]:
    others = picked(options, RuleOptions) | picked(options, FleetOptions)
    if others or options["seed"] is not None or options["strategy"] is not None:
        raise InputError("a tournament has its own rules, bots, fleets and seed; leave those out.")
    if isinstance(file, TournamentResult):
        tournament = file.tournament
        entrant, opponent = _names(options, tournament.unplaced)
    else:
        folder = as_path("a tournament's folder", file)
        if not (found := TournamentFile.read(folder)):
            raise InputError(
                f"{folder} has no {TOURNAMENT_FILE} as simbattle wrote it. With `entrant` and "
                "`against`, give the folder of a tournament's report."
            )
        if not found.is_finished:
            raise InputError(f"the tournament in {folder} isn't finished. Go on with it first.")
        entrant, opponent = _names(options, found.bots)
        meetings = (entrant, opponent), (opponent, entrant)
        played = {(a, b): played_games(folder / GAMES / found.files[a][b]) for a, b in meetings}
        tournament = Tournament.of(found, played)
    game = options["game"]
    game = int(game) if isinstance(game, str) and game.isdecimal() else game
    return match_of(
        tournament, entrant, opponent, whole_number("`game`", game, 0, tournament.games - 1)
    )


def _names(options: Options, known: Collection[str]) -> tuple[str, str]:
    entrant, opponent = options["entrant"], options["against"]
    if None in (entrant, opponent) or entrant == opponent:
        raise InputError(
            "name a match's two sides with `entrant` and `against`. "
            f"Choose from: {', '.join(known)}."
        )
    for name in (entrant, opponent):
        if name not in list(known):
            raise unknown_name("entrant", str(name), known)
    return entrant, opponent
