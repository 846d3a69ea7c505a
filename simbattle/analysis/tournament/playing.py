"""Playing a tournament: each entrant fires once at each set of fleets that an opponent hides."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from simbattle.analysis.tournament.fleets import Entrant, chosen_fleets, own_fleets
from simbattle.analysis.tournament.results import Tournament
from simbattle.errors import BotError, counted
from simbattle.runs.games import Games
from simbattle.runs.runner import Runner
from simbattle.runs.setup import Fleets, Run, Setup
from simbattle.runs.storage.tournament_file import Placed, TournamentFile
from simbattle.user_bots.seeds import derived_seed
from simbattle.waits import waiting

_log = logging.getLogger(__name__)


def checked_fleets(
    entrants: Sequence[Entrant], file: TournamentFile, runner: Runner
) -> dict[str, Fleets]:
    """Each entrant's, unless it places its own. It refuses what can't be played."""
    one_of_each = {entrant.hides: entrant for entrant in entrants}
    fleets = {
        hides: chosen_fleets(entrant, file.rules, file.seed, file.games)
        for hides, entrant in one_of_each.items()
    }
    runner.check(_run(entrant, fleets[entrant.hides], file) for entrant in entrants)
    return {entrant.name: fleets[entrant.hides] for entrant in entrants}


def play_tournament(
    entrants: Sequence[Entrant],
    chosen: Mapping[str, Fleets],
    file: TournamentFile,
    runner: Runner,
    folder: Path | None,
) -> Tournament:
    """The file is filled in as it goes, and kept in the folder if there is one."""

    def save() -> None:
        if folder:
            file.write(folder)

    save()
    for entrant in entrants:
        name = entrant.name
        if not (entrant.hides or name in file.placed):
            with waiting(f"Asking {name} for its fleets"), _naming(name):
                placed = own_fleets(entrant, file.rules, file.seed, file.games, runner.workers)
            file.placed[name] = placed
            save()
    fleets = {name: file.placed.get(name, Placed()).fleets or chosen[name] for name in chosen}
    # Drawn fleets come first, so that no opponent's odd layout gets a bot given up on.
    opponents = sorted(entrants, key=lambda each: fleets[each.name] is not chosen[each.name])
    meetings = ((a, b) for a in entrants for b in opponents if a is not b)
    runs = {(a.name, b.name): _run(a, fleets[b.name], file) for a, b in meetings}
    games = _played(list(dict.fromkeys(runs.values())), runner)
    played = {meeting: games[run] for meeting, run in runs.items()}
    for (name, opponent), each in played.items():
        if each.source.path:
            file.files.setdefault(name, {})[opponent] = each.source.path.name
    save()
    return Tournament.of(file, played)


def _run(entrant: Entrant, fleets: Fleets, file: TournamentFile) -> Run:
    seed = derived_seed(file.seed, "fires", entrant.name)
    return Run(Setup(file.rules, entrant.bot, seed, fleets), entrant.name, file.games)


def _played(runs: list[Run], runner: Runner) -> dict[Run, Games]:
    """In the order given, which has each entrant's together, so that it starts only once."""
    _log.info("The matches take %s in all.", counted(sum(run.games for run in runs), "game"))
    games = {}
    for run in runner.counted_off(runs, "tournament"):
        with _naming(run.label):
            [games[run]] = runner.play([run])
    return games


@contextmanager
def _naming(entrant: str) -> Iterator[None]:
    """For a failure that isn't a forfeit."""
    try:
        yield
    except BotError as error:
        error.add_note(f"That was the entrant {entrant}.")
        raise
