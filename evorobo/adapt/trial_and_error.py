"""Intelligent Trial and Error (Cully, Clune, Tarapore and Mouret, 2015). The defaults are the paper's."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from pydantic import Field

from evorobo.robot import Array
from evorobo.search import Elites, Genomes
from evorobo.settings import Settings


class Trial(NamedTuple):
    gait: int  # Its place among the elites.
    expected: float
    measured: float
    beliefs: Array  # The distance expected of every gait, after this trial.


class TrialAndError(Settings):
    """A Gaussian process over descriptors learns how far the real robot falls short of each stored distance."""

    length_scale: float = Field(0.4, gt=0)
    noise_variance: float = Field(0.001, ge=1e-9)
    exploration: float = Field(0.05, ge=0)  # Standard deviations added to the mean when picking a gait.
    good_enough: float = Field(0.9, gt=0, le=1)  # Stop at this share of the most that any gait is expected to walk.
    max_trials: int = Field(20, ge=1, le=1000)

    def trials(self, elites: Elites, walk: Callable[[Genomes], float]) -> Iterator[Trial]:
        """`walk` tries one genome on the robot and returns its distance. Nothing else is known of the robot."""
        from sklearn.gaussian_process import GaussianProcessRegressor, kernels  # Takes a second to import.

        kernel = kernels.Matern(self.length_scale, nu=2.5)
        process = GaussianProcessRegressor(kernel, alpha=self.noise_variance, optimizer=None)
        prior, places = elites.fitness.astype(float), elites.descriptors.astype(float)
        mean, deviation = prior, np.ones(len(prior))
        tried: list[int] = []
        measured: list[float] = []
        for _ in range(self.max_trials):
            gait = int(np.argmax(mean + self.exploration * deviation))
            expected = float(mean[gait])
            tried.append(gait)
            measured.append(walk(elites.genomes[gait]))
            shortfall, deviation = process.fit(places[tried], measured - prior[tried]).predict(places, return_std=True)
            mean = prior + shortfall
            yield Trial(gait, expected, measured[-1], mean)
            if max(measured) > self.good_enough * mean.max():
                return
