"""MAP-Elites (Mouret and Clune, 2015) on a grid."""

from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from evorobo.errors import InputError
from evorobo.search import variation
from evorobo.search.archive import Archive, Elites, Grid
from evorobo.search.base import Genomes, Indices, Scores, State
from evorobo.settings import Settings

FIRST_ELITES = 50  # Children are random until the map has this many, or a tenth of its cells.


class MapElitesSettings(Settings):
    bins: int | None = Field(None, ge=2, le=1000)
    fast_parents: float = Field(0.3, ge=0, le=1)  # Shares of all parents. The rest are picked uniformly.
    fresh_parents: float = Field(0.4, ge=0, le=1)
    margin: float = Field(0.04, ge=0)  # A smaller gain is within the noise of physics, and not worth challenging.
    variation: Literal["mixed", "iso-line"] = "mixed"

    @model_validator(mode="after")
    def _shares_fit(self) -> Self:
        if self.fast_parents + self.fresh_parents > 1 + 1e-9:
            raise InputError(
                f"fast_parents {self.fast_parents} and fresh_parents {self.fresh_parents} exceed 1 together"
            )
        return self


class MapElites:
    def __init__(self, settings: MapElitesSettings, *, genes: int, genes_per_limb: int, dimensions: int) -> None:
        self.settings, self.genes, self.genes_per_limb = settings, genes, genes_per_limb
        self.grid = Grid(dimensions, settings.bins) if settings.bins else Grid.fitting(dimensions)
        self.archive = Archive(self.grid, genes, settings.margin)
        self.children = np.zeros(self.grid.size, np.int64)  # How many each cell's elite has had.

    def ask(self, count: int, rng: np.random.Generator) -> Genomes:
        cells = self.archive.ranked_cells()
        if len(cells) < min(FIRST_ELITES, self.grid.size / 10):
            return rng.random((count, self.genes), np.float32)
        parents, mates = rng.choice(cells, (2, count), p=self._chances(cells))
        np.add.at(self.children, parents, 1)
        return self._vary(self.archive.genomes[parents], self.archive.genomes[mates], rng).clip(0, 1).astype(np.float32)

    def _chances(self, cells: Indices) -> NDArray[np.floating]:
        """Fast parents raise the peak. Fresh ones, which have had few children, spread each gain across the map."""
        fast, fresh = 1 / np.arange(1, len(cells) + 1), 1 / (1.0 + self.children[cells]) ** 2
        shares = self.settings.fast_parents, self.settings.fresh_parents
        uniform = max(1 - sum(shares), 0) / len(cells)
        return np.asarray(shares[0] * fast / fast.sum() + shares[1] * fresh / fresh.sum() + uniform)

    def _vary(self, a: Genomes, b: Genomes, rng: np.random.Generator) -> Genomes:
        if self.settings.variation == "iso-line":
            return variation.iso_line(a, b, rng)
        return variation.mixed(a, b, rng, self.genes_per_limb)

    def contenders(self, scores: Scores) -> Indices:
        return self.archive.improvers(scores)

    def tell(self, genomes: Genomes, scores: Scores) -> None:
        self.children[self.archive.add(genomes, scores)] = 0

    def state(self) -> State:
        return self.archive.elites()._asdict() | {"children": self.children}

    def restore(self, state: State) -> None:
        genomes, *scores = (state[name] for name in Elites._fields)
        self.archive.add(genomes, Scores(*scores))
        self.children = state["children"].copy()
