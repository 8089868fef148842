"""Surrogate-assisted illumination (Gaier, Asteroth and Mouret, 2017), for tasks whose evaluations are dear.

Before each batch, MAP-Elites runs on Gaussian processes of fitness and descriptors. Only its elites are evaluated.
"""

import numpy as np
from pydantic import Field
from scipy.linalg import cho_factor, cho_solve

from evorobo.search.algorithms.map_elites import MapElites, MapElitesRecipe
from evorobo.search.base import Array, Genomes, Scores, State
from evorobo.search.pool import Pool
from evorobo.search.process import matern
from evorobo.search.space import Arena
from evorobo.settings import Count

LENGTH_SCALES = 0.15, 0.3, 0.6, 1.2, 2.4  # In spreads, times the root of the number of genes.
NOISE, INNER_BATCH = 1e-3, 500


class SailRecipe(MapElitesRecipe):
    batch_size: Count = Field(50, ge=2, le=10**4)
    predictions: Count = Field(10_000, ge=1, le=10**7)  # For each batch.
    exploration: float = Field(0.5, ge=0)  # Standard deviations added to the predicted fitness.
    memory: int = Field(600, ge=10, le=5000)  # The processes learn from so many of the latest evaluations.

    def build(self, arena: Arena) -> "Sail":
        return Sail(self, arena)


class Surrogate:
    """The length scale is that under which the points best predict each other."""

    def __init__(self, known: Pool, unit: float) -> None:
        self.places, values = known.genomes, np.c_[known.fitness, known.descriptors].astype(float)
        self.mean, self.deviation = values.mean(axis=0), values.std(axis=0) + 1e-12
        fits = []
        for length in np.multiply(LENGTH_SCALES, unit):
            among = matern(self.places, self.places, length) + NOISE * np.eye(known.size)
            inverse = cho_solve(cho_factor(among), np.eye(known.size))
            weights = inverse @ ((values - self.mean) / self.deviation)
            fits.append((np.square(weights / np.diag(inverse)[:, None]).mean(), length, inverse, weights))
        _, self.length, self.inverse, self.weights = min(fits, key=lambda fit: fit[0])

    def predict(self, genomes: Genomes, exploration: float) -> Scores:
        across = matern(genomes, self.places, self.length)
        values: Array = self.mean + self.deviation * (across @ self.weights)
        doubt = np.sqrt((1 - ((across @ self.inverse) * across).sum(axis=1)).clip(0))
        return Scores(values[:, 0] + exploration * self.deviation[0] * doubt, values[:, 1:])


class Sail(MapElites):
    def __init__(self, recipe: SailRecipe, arena: Arena) -> None:
        space = arena.vectors("a surrogate")
        super().__init__(recipe, arena)
        self.settings, self.arena, self.unit, self.known = recipe, arena, space.spread * space.genes**0.5, Pool()

    def ask(self, count: int, rng: np.random.Generator) -> Genomes:
        if self.known.size < 2:
            return self.space.random(count, rng)
        surrogate, imagined = Surrogate(self.known, self.unit), MapElites(self.settings, self.arena)
        real = self.archive.elites()
        imagined.tell(real.genomes, Scores(real.fitness, real.descriptors))
        for _ in range(0, self.settings.predictions, INNER_BATCH):
            genomes = imagined.ask(INNER_BATCH, rng)
            imagined.tell(genomes, surrogate.predict(genomes, self.settings.exploration))
        hoped, held = imagined.archive, self.archive
        gains = hoped.fitness[hoped.filled] - np.maximum(
            held.fitness[hoped.filled], min(self.arena.floor, real.fitness[-1])
        )
        # Cells are drawn in proportion to their hoped gain, by an exponential race.
        order = np.argsort(rng.exponential(size=len(gains)) / gains.clip(1e-30))[: min(count, (gains > 0).sum())]
        chosen = hoped.genomes[hoped.filled[order]]
        return np.concatenate([chosen, imagined.ask(count, rng)])[:count]

    def tell(self, genomes: Genomes, scores: Scores) -> None:
        super().tell(genomes, scores)
        known = self.known.plus(Pool.of(genomes, scores))
        self.known = known.take(np.arange(known.size)[-self.settings.memory :])

    def state(self) -> State:
        return {**super().state(), **{f"known.{name}": part for name, part in self.known._asdict().items()}}

    def restore(self, state: State) -> None:
        super().restore(state)
        self.known = Pool(*(state[f"known.{name}"] for name in Pool._fields))
