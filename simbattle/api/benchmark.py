"""What `simbattle bench` does. It measures a machine, so it is no part of the public library."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from simbattle.analysis.benchmark import Benchmark, core_speed, worker_gain
from simbattle.api.grouping import grouped
from simbattle.api.options import GameOptions, Out, PlayOptions, RuleOptions, out_path
from simbattle.api.result import Result
from simbattle.bots.built_in import BuiltIn
from simbattle.bots.registry import BOTS, TYPICAL_BOT, bench_preset
from simbattle.errors import real_number, whole_number
from simbattle.files.outputs import SealedOutput
from simbattle.reports.report import Part
from simbattle.reports.subjects.benchmark import benchmark_tables
from simbattle.runs import migrate
from simbattle.runs.execution.pool import usable_cores
from simbattle.runs.execution.workers import MAX_WORKERS


class BenchResult(Result):
    def __init__(self, found: Benchmark) -> None:
        self._found = found

    def to_dict(self) -> dict[str, Any]:
        return asdict(self._found)

    def _parts(self) -> list[Part]:
        return [Part("", "", {table.title: table for table in benchmark_tables(self._found)}, [])]


@grouped
def bench(
    strategies: Sequence[str] | None,
    *,
    seconds: float,
    games: int | None,
    rule_options: RuleOptions,
    game_options: GameOptions,
    out: Out,
    playing: PlayOptions,
) -> BenchResult:
    real_number("`seconds`", seconds, 0.001, 3600)
    workers = usable_cores() if playing.workers is None else playing.workers
    whole_number("`workers`", workers, 1, MAX_WORKERS)
    runs = []
    for text in strategies or [name for name in BOTS if not BuiltIn(name).traits.slow]:
        rules = rule_options.make(bench_preset(text))
        runs.append(game_options.run(rules, text, 1 if games is None else games))
    file = None
    if folder := out_path(out):
        file = SealedOutput(folder / "bench.json", migrate.is_unsealed_benchmark)
        file.check(playing.force)
    bots, gain = [core_speed(run, None if games else seconds) for run in runs], []
    if workers > 1 or playing.scheduler:
        run = next((run for run in runs if run.setup.bot.spec == TYPICAL_BOT), runs[0])
        gain = worker_gain(run, workers, playing.scheduler, 3 * seconds)
    result = BenchResult(Benchmark(bots, gain))
    if file:
        file.write(json.dumps(result.to_dict(), indent=2).encode())
    return result
