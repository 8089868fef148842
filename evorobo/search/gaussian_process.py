"""Gaussian processes with a Matérn 5/2 kernel of variance 1 that is not fitted. scikit-learn loads on first use."""

from typing import Any

import numpy as np

from evorobo.search.base import Array

MAX_PAIRS = 1_000_000  # Of a known place and one that is asked, in memory at a time.


def matern(length_scale: float) -> Any:
    """A function of two arrays of places, which gives the covariance of each pair."""
    from sklearn.gaussian_process.kernels import Matern

    return Matern(length_scale, nu=2.5)


def regression(places: Array, values: Array, length_scale: float, noise: float) -> Any:
    """With a prior mean of zero. `noise` is a variance."""
    from sklearn.gaussian_process import GaussianProcessRegressor

    return GaussianProcessRegressor(matern(length_scale), alpha=noise, optimizer=None).fit(places.astype(float), values)


def posterior(places: Array, values: Array, asked: Array, length_scale: float, noise: float) -> tuple[Array, Array]:
    """The mean and the standard deviation at the places asked."""
    if not len(places):
        return np.zeros(len(asked)), np.ones(len(asked))
    process = regression(places, values, length_scale, noise)
    pieces = np.array_split(asked, 1 + len(places) * len(asked) // MAX_PAIRS)
    means, deviations = zip(*(process.predict(piece.astype(float), return_std=True) for piece in pieces), strict=True)
    return np.concatenate(means), np.concatenate(deviations)
