"""Knowing the fleets that `hide` found, which are no sample of any others."""

import os
from contextlib import suppress
from pathlib import Path

from simbattle.game.cells import Layout

FLEETS_MARK = "# Written by simbattle"


class HardestFleets(list[Layout]):
    """As `hide` returns them."""


def are_hardest(source: object) -> bool:
    """Whether these are `hide`'s fleets, in its file or as it returned them."""
    if isinstance(source, str | os.PathLike) and Path(source).is_file():
        with suppress(OSError), Path(source).open("rb") as file:
            return FLEETS_MARK.encode() in file.readline(200)
    return isinstance(source, HardestFleets)
