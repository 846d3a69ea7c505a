"""A mean with its luck subtracted: the intercept of a regression on scores whose mean is 0."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from simbattle.stats import Evidence

FEWEST_GAMES = 40
"""With fewer, fitting the slopes costs about as much as it saves."""

_NEGLIGIBLE = 1e-4  # of the scores' spread; a direction that has less is rounding


def adjusted(values: NDArray, scores: NDArray) -> Evidence:
    """The mean of `values`, given each game's `luck_scores`.

    Its `sd` is what a game's would be in a plain run that is as precise. Where the scores don't
    help, it is the plain mean.
    """
    values = np.asarray(values, float)
    plain = Evidence(float(values.mean()), float(values.std(ddof=1)), len(values))
    luck, sd = _fit(values - plain.mean, scores)
    return replace(plain, mean=plain.mean - luck, sd=sd) if sd < plain.sd else plain


def adjusted_difference(
    a_values: NDArray, a_scores: NDArray, b_values: NDArray, b_scores: NDArray
) -> Evidence:
    """The mean of a − b, over games on the same fleets."""
    return adjusted(np.subtract(a_values, b_values, dtype=float), np.hstack([a_scores, b_scores]))


def _fit(centred: NDArray, scores: NDArray) -> tuple[float, float]:
    """The luck in the mean, and the standard deviation that is left."""
    games, average = len(scores), scores.mean(axis=0)
    basis, spreads, directions = np.linalg.svd(scores - average, full_matrices=False)
    kept = spreads > _NEGLIGIBLE * max(spreads[0], 1)
    basis, offset = basis[:, kept], directions[kept] @ average / spreads[kept]
    slopes = basis.T @ centred
    # The jackknife: each game is judged by a fit to the others, so overfitting is no gain.
    unexplained = 1 - 1 / games - (basis**2).sum(axis=1)
    if unexplained.min() < _NEGLIGIBLE:
        return 0.0, math.inf
    pulls = (1 / games - basis @ offset) * (centred - basis @ slopes) / unexplained
    sd = math.sqrt((games - 1) * float(pulls @ pulls))
    # On a tiny board the fit can be perfect, and the gain must stay finite.
    return float(offset @ slopes), max(sd, _NEGLIGIBLE * float(centred.std()))
