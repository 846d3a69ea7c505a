"""What `simbattle bench` does. It measures a machine, so it is no part of the public library."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Unpack

from simbattle.analysis.benchmark import Benchmark, core_speed, worker_gain
from simbattle.api.arguments import (
    out_path,
    rules_from,
    run_from,
)
from simbattle.api.options.commands import (
    BenchOptions,
)
from simbattle.api.options.declaration import takes_options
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


@takes_options
def bench(strategies: Sequence[str], **options: Unpack[BenchOptions]) -> BenchResult:
    seconds, games = real_number("`seconds`", options["seconds"], 0.001, 3600), options["games"]
    workers = usable_cores() if options["workers"] is None else options["workers"]
    whole_number("`workers`", workers, 1, MAX_WORKERS)
    runs = []
    for text in strategies or [name for name in BOTS if not BuiltIn(name).traits.slow]:
        runs.append(run_from(options, text, rules_from(options, bench_preset(text))))
    file = None
    if folder := out_path(options["out"]):
        file = SealedOutput(folder / "bench.json", migrate.is_unsealed_benchmark)
        file.check(options["force"])
    bots, gain = [core_speed(run, None if games else seconds) for run in runs], []
    if workers > 1 or options["scheduler"]:
        run = next((run for run in runs if run.setup.bot.spec == TYPICAL_BOT), runs[0])
        gain = worker_gain(run, workers, options["scheduler"], 3 * seconds)
    result = BenchResult(Benchmark(bots, gain))
    if file:
        file.write(json.dumps(result.to_dict(), indent=2).encode())
    return result
