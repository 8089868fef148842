"""Intelligent Trial and Error (Cully, Clune, Tarapore and Mouret, 2015). The defaults are the paper's."""

import numpy as np
from pydantic import Field
from scipy.spatial.distance import cdist

from evorobo.adapt.model import Findings, Model
from evorobo.adapt.trials import Trials
from evorobo.robot import Array
from evorobo.search import Elites, Scores
from evorobo.search.process import posterior
from evorobo.settings import Settings


class TrialAndError(Settings):
    """A Gaussian process over descriptors learns how far the real robot falls short of each stored distance."""

    length_scale: float = Field(0.4, gt=0)
    noise_variance: float = Field(0.001, ge=1e-9)
    exploration: float = Field(0.05, ge=0)  # Standard deviations added to the mean when picking a gait.
    good_enough: float = Field(0.9, gt=0)  # Stop at this share of the most that any gait is expected to walk.
    max_trials: int = Field(20, ge=1, le=1000)

    def adapt(self, model: Model, trials: Trials, rng: np.random.Generator) -> Findings:
        return Findings(self.among(model.elites, trials))

    def among(self, elites: Elites, trials: Trials) -> list[Array]:
        """Returns the distance expected of each gait, after each trial."""
        maps: list[Array] = []
        while True:
            tried = [cdist([genome], elites.genomes, "cityblock").argmin() for genome in trials.genomes]
            mean, deviation = self.expected(elites, Scores(elites.fitness[tried], elites.descriptors[tried]), trials)
            maps += [mean] * bool(trials.done)
            if not self.try_next(elites, mean, deviation, trials):
                return maps

    def expected(self, elites: Elites, tried: Scores, trials: Trials) -> tuple[Array, Array]:
        """`tried` is what the prior holds of each trial's gait."""
        residuals = trials.distances - tried.fitness
        change, deviation = posterior(
            tried.descriptors, residuals, elites.descriptors, self.length_scale, self.noise_variance
        )
        return elites.fitness + change, deviation

    def is_content(self, elites: Elites, mean: Array, trials: Trials) -> bool:
        hoped = mean[trials.allowed(elites.genomes)].max(initial=-np.inf)
        return bool(trials.distances.max(initial=-np.inf) > self.good_enough * hoped)

    def try_next(self, elites: Elites, mean: Array, deviation: Array, trials: Trials) -> bool:
        """Unless a trial was good enough."""
        promise = mean + self.exploration * deviation
        return not self.is_content(elites, mean, trials) and trials.walk_best(elites.genomes, promise, mean)
