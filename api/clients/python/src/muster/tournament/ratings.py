"""Ratings by the Bradley-Terry model, on Elo's scale, with intervals from the bootstrap."""

import numpy as np
from numpy.typing import NDArray

MEAN_RATING = 1500
RESAMPLES = 1000
PRIOR_DRAWS = 1.0
"""Each pair counts as having drawn this many more games, so that one who never loses still has a finite rating."""


def _fit(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """`points[..., i, j]` is what bot i took from bot j. This is Zermelo's iteration."""
    points = points + PRIOR_DRAWS / 2 * (1 - np.eye(points.shape[-1]))
    games = points + points.swapaxes(-1, -2)
    strengths = np.ones(points.shape[:-1])
    for _ in range(500):
        strengths = points.sum(-1) / (games / (strengths[..., :, None] + strengths[..., None, :])).sum(-1)
        strengths /= np.exp(np.log(strengths).mean(-1, keepdims=True))
    return np.asarray(MEAN_RATING + 400 * np.log10(strengths), np.float64)


def rate(points: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]:
    """Returns each bot's rating, and the ends of its 95% interval.

    Each resample draws every pair's chance from its Beta posterior. Resampling the games themselves would give a pair
    whose games all went one way an interval of nothing.
    """
    games = points + points.T
    chances = np.random.default_rng(0).beta(points + 0.5, points.T + 0.5, (RESAMPLES, *points.shape))
    upper = np.triu(chances, 1)
    resampled = (upper + np.tril(1 - upper.swapaxes(-1, -2), -1)) * games
    ratings = _fit(points)
    low, high = np.percentile(_fit(resampled), [2.5, 97.5], axis=0)
    return ratings, np.minimum(low, ratings), np.maximum(high, ratings)
