"""MAP-Elites (Mouret and Clune, 2015) on a grid."""

from typing import Literal

import numpy as np
from pydantic import Field

from evorobo.search import variation
from evorobo.search.archive import Archive, Elites, Grid
from evorobo.search.base import Genomes, Indices, Scores, State
from evorobo.settings import Settings

FIRST_ELITES = 50  # Children are random until the map has this many, or a tenth of its cells.


class MapElitesSettings(Settings):
    bins: int | None = Field(None, ge=2, le=1000)
    fast_parents: float = Field(0.5, ge=0, le=1)  # The share of parents picked by rank. The others are uniform.
    variation: Literal["mixed", "iso-line"] = "mixed"


class MapElites:
    def __init__(self, settings: MapElitesSettings, *, genes: int, genes_per_limb: int, dimensions: int) -> None:
        self.settings, self.genes, self.genes_per_limb = settings, genes, genes_per_limb
        self.grid = Grid(dimensions, settings.bins) if settings.bins else Grid.fitting(dimensions)
        self.archive = Archive(self.grid, genes)

    def ask(self, count: int, rng: np.random.Generator) -> Genomes:
        ranked = self.archive.elites().genomes
        if len(ranked) < min(FIRST_ELITES, self.grid.size / 10):
            return rng.random((count, self.genes), np.float32)
        parents, mates = (ranked[self._ranks(len(ranked), count, rng)] for _ in range(2))
        return self._vary(parents, mates, rng).clip(0, 1).astype(np.float32)

    def _ranks(self, elites: int, count: int, rng: np.random.Generator) -> Indices:
        """A fast parent's rank is log-uniform: the best ten are picked as often as the next ninety."""
        place = rng.random(count)
        fast = rng.random(count) < self.settings.fast_parents
        return np.where(fast, (elites + 1) ** place - 1, elites * place).astype(np.intp).clip(max=elites - 1)

    def _vary(self, a: Genomes, b: Genomes, rng: np.random.Generator) -> Genomes:
        if self.settings.variation == "iso-line":
            return variation.iso_line(a, b, rng)
        parents, mates = np.array_split(a, 4), np.array_split(b, 4)
        children = (
            variation.iso_line(parents[0], mates[0], rng),
            variation.swap_limb(parents[1], mates[1], rng, self.genes_per_limb),
            variation.resample(parents[2], rng),
            variation.nudge(parents[3], rng),
        )
        return np.concatenate(children)

    def contenders(self, scores: Scores) -> Indices:
        return self.archive.improvers(scores)

    def tell(self, genomes: Genomes, scores: Scores) -> None:
        self.archive.add(genomes, scores)

    def state(self) -> State:
        return self.archive.elites()._asdict()

    def restore(self, state: State) -> None:
        genomes, *scores = (state[name] for name in Elites._fields)
        self.archive.add(genomes, Scores(*scores))
