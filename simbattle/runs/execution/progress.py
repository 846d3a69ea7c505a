"""Showing how far a run has got."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence

from tqdm import tqdm

from simbattle.runs.batches import Stretch
from simbattle.runs.setup import Run
from simbattle.waits import can_redraw

_WORTH_A_WARNING_SECONDS = 30
_log = logging.getLogger(__name__)


def shown(
    stretches: Iterable[Stretch], run: Run, done: int, seconds_left: Callable[[], float | None]
) -> Iterator[Stretch]:
    """The same games, behind a bar, and with a warning if they will take long."""
    warned = False
    with tqdm(
        desc="".join(filter(str.isprintable, f"{run.rules.preset} {run.label}"))[:40],
        total=run.games,
        initial=done,
        unit=" games",
        unit_scale=True,
        leave=False,
        disable=not can_redraw(),
    ) as bar:
        for stretch in stretches:
            bar.update(stretch.games)
            if not warned and (seconds := seconds_left() or 0) > _WORTH_A_WARNING_SECONDS:
                _log.info(
                    "%s will take about %s for its %s games.",
                    run.label,
                    duration(seconds),
                    f"{run.games:,}",
                )
                warned = True
            yield stretch


def counted_off(runs: Sequence[Run], title: str) -> Iterator[Run]:
    """The same runs, behind a bar for them all."""
    yield from tqdm(runs, title, unit=" runs", leave=False, disable=not can_redraw())


def duration(seconds: float) -> str:
    return f"{seconds / 60:,.0f} minutes" if seconds > 90 else f"{max(seconds, 2):.0f} seconds"
