"""What a policy is shown: a `View`'s arrays, stacked as planes."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simbattle.errors import InputError
from simbattle.game.rules import Rules, make_rules


class ObservedPlane(NamedTuple):
    name: str
    lowest: int = 0
    highest: int = 1


def counted_lengths(rules: Rules) -> list[int]:
    """The lengths that have a plane for how many such ships are afloat."""
    return list(dict.fromkeys(rules.fleet)) if rules.shows_sinkings else []


def planes_of(rules: Rules) -> list[ObservedPlane]:
    planes = [ObservedPlane(name) for name in ("open", "water", "unresolved", "sunk")]
    if rules.shows_numbers:
        planes.append(ObservedPlane("numbers", -1, 8))
    if rules.named_hits:
        planes.append(ObservedPlane("struck", -1, len(rules.fleet) - 1))
    for length in counted_lengths(rules):
        planes.append(ObservedPlane(f"afloat {length}", 0, rules.fleet.count(length)))
    return planes


def plane_names(rules: str | Rules) -> list[str]:
    """What each plane of an observation holds under these rules."""
    return [plane.name for plane in planes_of(make_rules(rules))]


def observe(view: Any) -> NDArray[np.int8]:
    """The environment's observation of a `View`, which is planes × height × width.

    The `views` of a batched bot give games × planes × height × width.
    """
    if not isinstance(rules := getattr(view, "rules", None), Rules) or not hasattr(view, "open"):
        raise InputError(
            f"observe takes a View, such as game.view, or a batched bot's views, not {view!r:.60}."
        )
    planes, lengths = planes_of(rules), counted_lengths(rules)
    observation = np.empty((*view.open.shape[:-2], len(planes), *rules.shape), np.int8)
    arrays = len(planes) - len(lengths)
    for place, plane in enumerate(planes[:arrays]):
        observation[..., place, :, :] = getattr(view, plane.name)
    counts = (np.asarray(view.afloat)[..., np.newaxis] == lengths).sum(axis=-2)
    observation[..., arrays:, :, :] = counts[..., np.newaxis, np.newaxis]
    return observation
