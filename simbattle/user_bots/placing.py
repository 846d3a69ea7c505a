"""The fleets that a user's bot hides, whatever its form."""

from collections.abc import Callable
from time import perf_counter
from typing import TYPE_CHECKING, Protocol

from simbattle.bots.interface import Terms
from simbattle.bots.patience import FailureRecord
from simbattle.errors import BotError, LoadError
from simbattle.game.cells import Layout
from simbattle.game.outcomes import Cause, Failure
from simbattle.user_bots.seeds import derived_seed

if TYPE_CHECKING:
    from simbattle.user_bots.processes.host import Host


class Placer(Protocol):
    @property
    def host(self) -> "Host | None": ...

    def layout(self, seed: int) -> Layout | None:
        """None if the bot doesn't place."""


def placed_fleets(
    start: Callable[[], Placer], terms: Terms, seed: int, games: range, record: FailureRecord
) -> list[Layout | Failure] | None:
    """See `Bot.fleets`."""
    fleets: list[Layout | Failure] = []
    placer, own = None, FailureRecord()  # that it places well says nothing of how it fires
    try:
        for game in games:
            if own.is_cut_off:
                fleets += own.unplayed(range(game, games.stop))
                break
            began, failures = perf_counter(), []
            try:
                placer = placer or start()
                if (layout := placer.layout(derived_seed(seed, "place", game) >> 31)) is None:
                    return None
                fleets.append(layout)
            except (BotError, LoadError) as error:
                failures = [_failure(error, game, placer, terms)]
                fleets += failures
            own.note([game], failures, perf_counter() - began)
    finally:
        if placer and placer.host:
            placer.host.close()
    record.take_on(own)
    return fleets


def _failure(
    error: BotError | LoadError, game: int, placer: Placer | None, terms: Terms
) -> Failure:
    if isinstance(error, LoadError):
        if not terms.forfeits:
            raise error
        return Failure(game, Cause.NOT_LOADED, str(error), error.last_lines)
    last_lines = placer.host.after_failure() if placer and placer.host else ""
    if not terms.forfeits:
        raise BotError(error.cause, game, 0, error.kind, last_lines) from error.__cause__
    return Failure(game, Cause(error.kind), error.cause, last_lines)
