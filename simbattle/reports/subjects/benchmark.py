"""A benchmark as tables."""

from simbattle.analysis.benchmark import TRIALS, Benchmark
from simbattle.reports.tables import Formatted, Table


def benchmark_tables(found: Benchmark) -> list[Table]:
    rows = [
        {
            "strategy": bot["strategy"],
            "rules": bot["rules"],
            "games per second": round(bot["games_per_second"]),
            "ns per shot": Formatted(ns := bot["nanoseconds_per_shot"], f"{ns:,.1f}"),
        }
        for bot in found.bots
    ]
    tables = [Table("One core, placement included", rows, f"The best of {TRIALS} trials.")]
    if found.workers:
        rows = [
            {
                "workers": timed["workers"],
                "games per second": round(timed["games_per_second"]),
                "gain": timed["gain"],
            }
            for timed in found.workers
        ]
        tables.append(Table(f"More workers: {found.workers[0]['strategy']}, by the clock", rows))
    return tables
