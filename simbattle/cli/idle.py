"""Options that do nothing as they were given. Scripts may pass them, so they only get a warning."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from simbattle.api.options.charts import PictureOptions
from simbattle.api.options.declaration import declared

_NEEDS = {"coordinates": "fleets", "lengths": "fleets", "scheduler_timeout": "scheduler"}
_PICTURE = declared(PictureOptions)
_NEEDS_IN: dict[str, dict[str, str]] = {
    "odds": dict.fromkeys([*_PICTURE, "force"], "out"),
    "replay": dict.fromkeys([*_PICTURE, "force"], "out"),
    "bench": {"force": "out"},
    "tournament": {"coordinates": "hides"},
}
_OVERRULED = {"format": ["json", "check"], "workers": ["scheduler"]}
_OVERRULED_IN = {
    "replay": {"step": ["json", "out"], "transcript": ["json", "out", "step"]},
    "bench": {"seconds": ["games"], "workers": []},
    "play": {name: ["records"] for name in ("strategy", "random_fleet", "new", "seed", "rules")},
}
_log = logging.getLogger(__name__)


def warn_of_idle(command: str, given: Mapping[str, Any], offered: Iterable[str]) -> None:
    """`given` holds the options that differ from their defaults."""
    for name, reason in _idle(command, given, set(offered)):
        if name in given and "quiet" not in given:
            _log.warning("`%s` does nothing %s.", name, reason)


def _idle(command: str, given: Mapping[str, Any], offered: set[str]) -> Iterator[tuple[str, str]]:
    for name, needed in (_NEEDS | _NEEDS_IN.get(command, {})).items():
        if needed in offered and needed not in given:
            yield name, f"without `{needed}`"
    for name, others in (_OVERRULED | _OVERRULED_IN.get(command, {})).items():
        if other := next((other for other in others if other in given), None):
            yield name, f"with `{other}`"
    out = str(given.get("out", "")).lower()
    has_report = command in ("verify", "compare", "tournament")
    drawn_as = str(given.get("chart_format", "")) if has_report else out
    may_draw = has_report or command == "plot" or (out and command != "experiment")
    if may_draw and not drawn_as.lower().endswith(("png", "gif")):
        yield "dpi", "in an SVG or a PDF"
    if command == "plot" and str(given.get("kind", "distribution")).lower() != "distribution":
        yield "bin_width", "outside a distribution"
    is_still = given.keys() & {"json", "out", "step", "transcript"} and not out.endswith(".gif")
    if is_still:
        yield "delay", "unless the game moves by itself, on the screen or in a GIF"
