"""A Gaussian process that learns how far measurements lie from a prior."""

import numpy as np
from scipy.spatial.distance import cdist

from evorobo.search.base import Array

MAX_PAIRS = 1_000_000  # Of a known place and one that is asked, in memory at a time.


def matern(a: Array, b: Array, length_scale: float) -> Array:
    """The Matérn 5/2 kernel of variance 1, between each row of `a` and each of `b`."""
    apart = np.sqrt(5) / length_scale * cdist(a, b)
    return np.asarray((1 + apart + apart**2 / 3) * np.exp(-apart))


def posterior(places: Array, residuals: Array, asked: Array, length_scale: float, noise: float) -> tuple[Array, Array]:
    """The mean and the standard deviation at the places asked. `noise` is a variance."""
    among = matern(places, places, length_scale) + noise * np.eye(len(places))

    def at(some: Array) -> tuple[Array, Array]:
        across = matern(places, some, length_scale)
        weights = np.linalg.solve(among, across)
        return residuals @ weights, np.sqrt((1 - (weights * across).sum(axis=0)).clip(0))

    means, deviations = zip(*map(at, np.array_split(asked, 1 + len(places) * len(asked) // MAX_PAIRS)), strict=True)
    return np.concatenate(means), np.concatenate(deviations)
