"""Methods to measure the others against."""

import numpy as np
from pydantic import Field

from evorobo.adapt.model import Findings, Model
from evorobo.adapt.trials import Trials, among
from evorobo.search.process import posterior
from evorobo.settings import Settings

CANDIDATES = 2000


class Fastest(Settings):
    """The gaits that are fastest in the model, one after another."""

    max_trials: int = Field(20, ge=1, le=1000)

    def adapt(self, model: Model, trials: Trials, rng: np.random.Generator) -> Findings:
        for genome, distance in zip(model.elites.genomes, model.elites.fitness.tolist(), strict=True):
            if trials.left:
                trials.walk(genome, distance)
        return Findings()


class RandomPicks(Settings):
    max_trials: int = Field(20, ge=1, le=1000)

    def adapt(self, model: Model, trials: Trials, rng: np.random.Generator) -> Findings:
        for gait in rng.permutation(len(model.elites.genomes)):
            if trials.left:
                trials.walk(model.elites.genomes[gait])
        return Findings()


class BayesianOptimisation(Settings):
    """Straight over the genes, with no repertoire and no simulation."""

    random_trials: int = Field(5, ge=1)
    length_scale: float = Field(0.25, gt=0)  # For each gene, so times the root of their number.
    exploration: float = Field(1.0, ge=0)
    max_trials: int = Field(20, ge=1, le=1000)

    def adapt(self, model: Model, trials: Trials, rng: np.random.Generator) -> Findings:
        genes, first = model.gait.genes, min(self.random_trials, (trials.limit + 1) // 2)
        while trials.left and len(trials.done) < first:
            trials.walk(rng.random(genes))
        while trials.left:
            distances = trials.distances
            steps = rng.uniform(0.05, 0.4, (CANDIDATES, 1)) * rng.normal(size=(CANDIDATES, genes))
            near_best = (trials.genomes[distances.argmax()] + steps).clip(0, 1)
            genomes = np.r_[near_best, rng.random((CANDIDATES, genes))]
            genomes, spread = genomes[~among(genomes, trials.genomes)], distances.std() or 1.0
            scores = (distances - distances.mean()) / spread
            mean, deviation = posterior(trials.genomes, scores, genomes, self.length_scale * genes**0.5, 0.01)
            trials.walk_best(genomes, mean + self.exploration * deviation, distances.mean() + spread * mean)
        return Findings()
