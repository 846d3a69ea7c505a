"""How fast this machine plays: each bot on one core, and what more workers add."""

import time
from dataclasses import dataclass
from typing import Any

from simbattle.runs.execution.chunks import Chunk, ChunkPlayer
from simbattle.runs.execution.workers import Workers
from simbattle.runs.setup import MAX_GAMES, Run

TRIALS = 5
_PIECE = 1 << 14  # games between two chances to notice Ctrl-C


@dataclass(frozen=True)
class Benchmark:
    bots: list[dict[str, Any]]
    workers: list[dict[str, Any]]


def core_speed(run: Run, seconds: float | None) -> dict[str, Any]:
    """The best of a few trials: of the run's games, or else grown to fill about `seconds`."""
    # A user's bot works in another process, which this thread's CPU time would miss.
    setup = run.setup
    clock = time.thread_time if setup.bot.traits.fixed else time.perf_counter
    trials: list[tuple[float, float]] = []
    setup.check_fleets()
    with ChunkPlayer() as player:
        at_once = player.play(Chunk(setup, 0, 1, False)).games_at_once
        games, start = at_once if seconds else run.games, 0
        while len(trials) < TRIALS:
            began, stop = clock(), start + games
            pieces = ((first, min(first + _PIECE, stop)) for first in range(start, stop, _PIECE))
            played = (player.play(Chunk(setup, *piece, False)).batch for piece in pieces)
            shots = sum(int(batch.shots.sum()) for batch in played)
            took, start = max(clock() - began, 1e-9), stop
            if seconds and took < seconds / TRIALS / 2:
                games *= 2
            else:
                trials.append((games / took, 1e9 * took / shots))
    speed = dict(zip(["games_per_second", "nanoseconds_per_shot"], max(trials), strict=True))
    return {"strategy": run.label, "rules": run.rules_name} | speed


def worker_gain(
    run: Run, workers: int, scheduler: str | None, seconds: float
) -> list[dict[str, Any]]:
    alone, together = (
        _speed_on(run, 1, None, seconds),
        _speed_on(run, workers, scheduler, seconds),
    )
    return [
        {
            "strategy": run.label,
            "workers": name,
            "games_per_second": rate,
            "gain": rate / alone,
        }
        for name, rate in ((1, alone), (scheduler or workers, together))
    ]


def _speed_on(run: Run, workers: int, scheduler: str | None, seconds: float) -> float:
    """Games per second of wall time, once the workers have started and the chunks have grown."""
    settling_seconds, games = 1.0 + (workers > 1), 0
    with Workers(workers, scheduler) as playing:
        first_result = began = None
        for batch in playing.play(run.setup, 0, MAX_GAMES, with_cells=False):
            now = time.perf_counter()
            first_result = first_result or now
            if began is None:
                began = now if now - first_result > settling_seconds else None
                continue
            games += batch.games
            if now - began > seconds:
                return games / (now - began)
    raise AssertionError("the run is far longer than any benchmark")
