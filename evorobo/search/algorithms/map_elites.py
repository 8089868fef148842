"""MAP-Elites (Mouret and Clune, 2015)."""

from typing import Self

import numpy as np
from pydantic import Field, model_validator

from evorobo.errors import InputError
from evorobo.search.archive import Archive, Cells
from evorobo.search.base import Algorithm, Array, Elites, Genomes, Indices, Scores, State
from evorobo.search.space import Arena, Varying
from evorobo.settings import Count


class MapElitesRecipe(Cells, Varying):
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
    def __init__(self, recipe: MapElitesRecipe, arena: Arena) -> None:
        self.recipe, self.space, self.batch_size = recipe, arena.space, recipe.batch_size
        self.vary = recipe.operator(arena.space)
        self.archive = Archive(recipe.tessellation(arena.dimensions), arena.space.genes, recipe.margin)
        self.children = np.zeros(self.archive.grid.size, np.int64)  # How many each cell's elite has had.
        self.parents: Indices = np.zeros(0, int)  # Of the batch that is out.

    def ask(self, count: int, rng: np.random.Generator) -> Genomes:
        is_uniform = not (self.recipe.fast_parents or self.recipe.fresh_parents)
        cells = self.archive.filled if is_uniform else self.archive.ranked_cells()
        if len(cells) < min(self.recipe.first_elites, self.archive.grid.size / 10):
            return self.space.random(count, rng)
        self.parents, mates = rng.choice(cells, (2, count), p=None if is_uniform else self._chances(cells))
        return self.vary(self.archive.genomes[self.parents], self.archive.genomes[mates], rng)

    def _chances(self, cells: Indices) -> Array:
        """Fast parents raise the peak. Fresh ones, which have had few children, spread each gain across the map."""
        fast, fresh = 1 / np.arange(1, len(cells) + 1), 1 / (1.0 + self.children[cells]) ** 2
        shares = self.recipe.fast_parents, self.recipe.fresh_parents
        uniform = max(1 - sum(shares), 0) / len(cells)
        return np.asarray(shares[0] * fast / fast.sum() + shares[1] * fresh / fresh.sum() + uniform)

    def contenders(self, scores: Scores) -> Indices:
        return self.archive.improvers(scores)

    def tell(self, genomes: Genomes, scores: Scores) -> None:
        np.add.at(self.children, self.parents, 1)
        self.children[self.archive.add(genomes, scores)] = 0
        self.parents = self.parents[:0]

    def elites(self) -> Elites:
        return self.archive.elites()

    def state(self) -> State:
        return {**self.archive.state(), "children": self.children}

    def restore(self, state: State) -> None:
        self.archive.restore(state)
        self.children = state["children"].copy()
