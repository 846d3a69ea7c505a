"""What happens within games: when ships are found and sunk, and where the shots go."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from simbattle.analysis.measure import as_played
from simbattle.game.cells import NO_CELL
from simbattle.game.numbering import positions_for
from simbattle.game.rules import Rules
from simbattle.runs.games import Games, Log
from simbattle.runs.setup import Setup
from simbattle.stats import NO_ROOM, RISK, Estimate, Histogram, share_of

MAX_TRACED_GAMES = 20_000
RESULTS = ("miss", "hit", "sunk", "wasted")
_FEWEST_FOR_A_RATE = 30


@dataclass(frozen=True)
class Ending:
    """The shots fired when only the shortest ships were left, in some of the games."""

    shots: Estimate
    ending: Estimate
    share_with_one: Estimate


@dataclass(frozen=True)
class Traces:
    """Each array has a row for each game; shots count from 1."""

    setup: Setup
    shots: NDArray
    """Those that were really fired."""
    first_cell: NDArray
    """-1 where none was."""
    fleets: NDArray
    found: NDArray
    """For each ship, the shot that first hit it; if none did, the most that the rules allow."""
    sunk: NDArray
    """For each ship, the shot that sank it; if none did, one past the game's last."""
    hit: NDArray
    """For each shot up to the longest game's last, whether it hit."""

    @property
    def counted_shots(self) -> NDArray:
        is_finished = self.sunk.max(axis=1) <= self.shots
        return np.where(is_finished, self.shots, self.rules.most_shots)

    @property
    def rules(self) -> Rules:
        return self.setup.rules

    def mean(self, values: NDArray, comparisons: int = 1) -> Estimate:
        """Of numbers of shots, or of their differences."""
        lowest = -self.rules.most_shots if values.min() < 0 else 0
        histogram = as_played(Histogram.of(values, lowest, self.rules.most_shots), self.setup)
        # A built-in bot's longest games may well be all alike, with nothing rare behind them.
        room = histogram.room if histogram.any_bot else NO_ROOM
        return replace(histogram.evidence, room=room).interval(RISK / comparisons)

    def share(self, successes: int, games: int) -> Estimate:
        fleets = self.setup.fleets
        samples = min(games, fleets.count) if fleets and fleets.is_sample else games
        return share_of(successes * samples / games, samples)

    @property
    def fleet_map(self) -> NDArray[np.float64]:
        """The share of games in which each cell holds a ship."""
        covers = ship_cells(self.rules)
        uses = np.bincount(self.fleets.ravel(), minlength=len(covers))
        return (uses @ covers[:, :-1] / len(self.shots)).reshape(self.rules.shape)

    @property
    def first_shot_map(self) -> NDArray[np.float64]:
        """The share of games that open at each cell."""
        fired = self.first_cell[self.first_cell >= 0]
        counts = np.bincount(fired, minlength=self.rules.cells)[: self.rules.cells]
        return (counts / len(self.shots)).reshape(self.rules.shape)

    @property
    def hit_rates(self) -> list[Estimate]:
        """By shot, among the games still going, for as long as enough are."""
        playing = (self.shots[:, np.newaxis] > np.arange(self.hit.shape[1])).sum(axis=0)
        enough = playing >= np.clip(playing[0], 1, _FEWEST_FOR_A_RATE)
        counts = zip(playing[enough], self.hit.sum(axis=0)[enough], strict=True)
        return [self.share(int(hits), int(shots)) for shots, hits in counts]

    @property
    def misses(self) -> dict[str, Estimate]:
        """Those fired while `searching`, and while `finishing` a ship that was hit and afloat.

        If games were forfeited, also the shots that they count as, but left `unfired`.
        """
        shot = np.arange(1, self.hit.shape[1] + 1)
        wounded = np.zeros_like(self.hit)
        for found, sunk in zip(self.found.T, self.sunk.T, strict=True):
            wounded |= (found[:, np.newaxis] < shot) & (shot < sunk[:, np.newaxis])
        finishing = (wounded & ~self.hit).sum(axis=1)
        searching = self.shots - self.hit.sum(axis=1) - finishing
        misses = {"searching": self.mean(searching), "finishing": self.mean(finishing)}
        unfired = self.counted_shots - self.shots
        return misses | {"unfired": self.mean(unfired)} if unfired.any() else misses

    def ending(self, from_percentile: int) -> Ending:
        longer = np.array(self.rules.fleet) > self.rules.fleet[-1]
        shots, last_sunk = self.counted_shots, self.sunk[:, longer].max(axis=1, initial=0)
        chosen = shots >= Histogram.of(shots, 0, self.rules.most_shots).percentile(from_percentile)
        ending = np.where(last_sunk <= self.shots, shots - last_sunk, 0)[chosen]
        share = self.share(int((ending > 0).sum()), len(ending))
        return Ending(self.mean(shots[chosen]), self.mean(ending), share)


def trace(games: Games) -> Traces:
    """Of the first games, as many as `MAX_TRACED_GAMES`."""
    rules = games.run.rules
    parts = [_trace(rules, log) for log in games.first(MAX_TRACED_GAMES).logs()]
    *columns, hits = zip(*parts, strict=True)
    longest = max(hit.shape[1] for hit in hits)
    padded = [np.pad(hit, [(0, 0), (0, longest - hit.shape[1])]) for hit in hits]
    return Traces(games.run.setup, *map(np.concatenate, [*columns, padded]))


def _trace(rules: Rules, log: Log) -> tuple[NDArray, ...]:
    struck = struck_ships(rules, log)
    found, sunk = np.empty_like(log.fleets), np.empty_like(log.fleets)
    for ship, length in enumerate(rules.fleet):
        on_ship = struck == ship
        hits, last_hit = on_ship.sum(axis=1), struck.shape[1] - on_ship[:, ::-1].argmax(axis=1)
        found[:, ship] = np.where(hits > 0, on_ship.argmax(axis=1) + 1, rules.most_shots)
        sunk[:, ship] = np.where(hits == length, last_hit, log.shots + 1)
    return log.shots, log.cells[:, 0], log.fleets, found, sunk, struck >= 0


def struck_ships(rules: Rules, log: Log) -> NDArray[np.int8]:
    """For each shot of each game, the ship that it hit, or -1."""
    covers, struck = ship_cells(rules), np.full(log.cells.shape, -1, np.int8)
    for ship, positions in enumerate(log.fleets.T):
        struck[covers[positions[:, np.newaxis], log.cells]] = ship
    if rules.repeats:
        struck[_wasted(rules, log)] = -1
    return struck


def _wasted(rules: Rules, log: Log) -> NDArray[np.bool_]:
    from simbattle.engine.wasted import wasted_shots

    return wasted_shots(rules, log.fleets, log.cells)


def ship_cells(rules: Rules) -> NDArray[np.bool_]:
    """For each position number, which cells it covers. The last column, for no cell, is empty."""
    ships = positions_for(rules).ships
    covers = np.zeros((len(ships), rules.cells + 1), bool)
    for number, ship in enumerate(ships):
        covers[number, [row * rules.width + column for row, column in ship.cells]] = True
    return covers


def moves(games: Games) -> dict[str, NDArray]:
    """Columns with a row for each shot. `result` is what it did, as an index in `RESULTS`."""
    rules, parts, first_game = games.run.rules, [], 0
    for log in games.logs():
        *_, sunk, hit = _trace(rules, log)
        result = hit.astype(np.int8)
        game, ship = np.nonzero(sunk <= log.shots[:, np.newaxis])
        result[game, sunk[game, ship] - 1] = RESULTS.index("sunk")
        if rules.repeats:
            result[_wasted(rules, log)] = RESULTS.index("wasted")
        game, shot = np.nonzero(log.cells >= 0)
        row, column = np.divmod(log.cells[game, shot], rules.width)
        nowhere = row == rules.height
        row[nowhere], column[nowhere] = NO_CELL
        parts.append((first_game + game, shot + 1, row, column, result[game, shot]))
        first_game += len(log.shots)
    columns = map(np.concatenate, zip(*parts, strict=True))
    return dict(zip(["game", "shot", "row", "column", "result"], columns, strict=True))
