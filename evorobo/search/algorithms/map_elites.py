"""MAP-Elites (Mouret and Clune, 2015)."""

from typing import Self

import numpy as np
from pydantic import Field, model_validator

from evorobo.errors import InputError
from evorobo.search.archive import Archive, Cells
from evorobo.search.base import Algorithm, Array, Elites, Genomes, Indices, Scores, State
from evorobo.search.config import Varying
from evorobo.search.selection import fast_and_fresh
from evorobo.search.space import Arena
from evorobo.settings import Count


class MapElitesConfig(Cells, Varying):
    batch_size: Count = Field(256, ge=1, le=10**6)
    fast_parents: float = Field(0.0, ge=0, le=1)  # Shares of all parents. The rest are picked uniformly.
    fresh_parents: float = Field(0.0, ge=0, le=1)
    margin: float = Field(0.0, ge=0)
    first_elites: int = Field(1, ge=1)  # Children are random until the map has this many, or a tenth of its cells.

    @model_validator(mode="after")
    def _shares_fit(self) -> Self:
        if self.fast_parents + self.fresh_parents > 1 + 1e-9:
            raise InputError(
                f"fast_parents {self.fast_parents} and fresh_parents {self.fresh_parents} exceed 1 together"
            )
        return self

    def build(self, arena: Arena) -> "MapElites":
        return MapElites(self, arena)


class MapElites(Algorithm):
    takes_any_count = True

    def __init__(self, config: MapElitesConfig, arena: Arena) -> None:
        self.config, self.space, self.batch_size = config, arena.space, config.batch_size
        self.vary = config.operator(arena.space)
        self.archive = Archive(config.tessellation(arena.dimensions), arena.space.genes, config.margin)
        self.children = np.zeros(self.archive.grid.size, np.int64)  # How many each cell's elite has had.
        self.parents: Indices = np.zeros(0, int)  # Of the batch that is out.

    def ask(self, count: int, rng: np.random.Generator) -> Genomes:
        if len(self.archive.filled) < min(self.config.first_elites, self.archive.grid.size / 10):
            return self.space.random(count, rng)
        self.parents, mates = self.select(count, rng)
        return self.vary(self.archive.genomes[self.parents], self.archive.genomes[mates], rng)

    def select(self, count: int, rng: np.random.Generator) -> Indices:
        """The cells of the parents and of their mates, (2, count). A subclass may choose them otherwise."""
        shares = self.config.fast_parents, self.config.fresh_parents
        if not any(shares):
            return rng.choice(self.archive.filled, (2, count))
        cells = self.archive.ranked_cells()
        return rng.choice(cells, (2, count), p=fast_and_fresh(self.children[cells], *shares))

    def contenders(self, scores: Scores) -> Indices:
        return self.archive.improvers(scores)

    def tell(self, genomes: Genomes, scores: Scores) -> None:
        np.add.at(self.children, self.parents, 1)
        self.children[self.archive.add(genomes, scores)] = 0
        self.parents = self.parents[:0]

    def elites(self) -> Elites:
        return self.archive.elites()

    def elite_fitness(self) -> Array:
        return self.archive.fitness[self.archive.filled]

    def state(self) -> State:
        return {**self.archive.state(), "children": self.children}

    def restore(self, state: State) -> None:
        self.archive.restore(state)
        self.children = state["children"].copy()
