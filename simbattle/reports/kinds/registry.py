"""Every kind of table and chart, by the name that users give it."""

from simbattle.reports.kinds import (
    changes,
    differences,
    distribution,
    endings,
    finished,
    first_hit,
    first_shot,
    fleets,
    hardest,
    hit_rate,
    matches,
    means,
    misses,
    precision,
    ranking,
    sweep,
    worst,
)

KINDS = {
    "ranking": ranking.KIND,
    "distribution": distribution.KIND,
    "finished": finished.KIND,
    "means": means.KIND,
    "differences": differences.KIND,
    "changes": changes.KIND,
    "matches": matches.KIND,
    "sweep": sweep.KIND,
    "precision": precision.KIND,
    "worst": worst.KIND,
    "hardest": hardest.KIND,
    "fleets": fleets.KIND,
    "first-shot": first_shot.KIND,
    "hit-rate": hit_rate.KIND,
    "first-hit": first_hit.KIND,
    "endings": endings.KIND,
    "misses": misses.KIND,
}
TABLES = {name: kind.table for name, kind in KINDS.items() if kind.table}
CHARTS = {name: kind for name, kind in KINDS.items() if kind.has_chart}
