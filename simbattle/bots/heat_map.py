"""Showing what a built-in bot makes of a position."""

import numpy as np
from numpy.typing import NDArray

from simbattle.engine.players import CompiledPlayer, Policy
from simbattle.engine.referee import Knowledge

_BELOW_THE_TOP = 1 - 1e-9


class HeatMap:
    """A bot's scores for the open cells, or else 1 on its targets."""

    def __init__(self, player: CompiledPlayer, policy: Policy) -> None:
        self._player = player
        self._scores = policy.watch_scores(player.state) if policy.watch_scores else None

    def __call__(self, view: Knowledge, stream: int = 0) -> NDArray[np.float64]:
        """Height × width, scaled so that the top is 1."""
        tables = self._player.tables
        targets, _ = self._player.think(view, stream)
        heat = targets.astype(float)
        if self._scores is not None:
            scores = tables.grid.as_board(np.maximum(self._scores, 0), tables.rules.shape)
            scores = scores * tables.grid.as_board(view.open, tables.rules.shape)
            # A bot may prefer a proven cell to a higher score, so its targets alone are the top.
            heat = np.maximum(heat, np.minimum(scores / (scores.max() or 1), _BELOW_THE_TOP))
        return heat
