"""A grid over descriptors, and the archive that keeps the fittest genome of each cell."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evorobo.errors import InputError
from evorobo.search.base import Genomes, Indices, Scores

USUAL_CELLS, USUAL_BINS, MAX_CELLS = 5**6, 21, 1_000_000


@dataclass(frozen=True)
class Grid:
    """A descriptor rounds to the nearest of `bins` values from 0 to 1, so the outer cells are half as wide."""

    dimensions: int
    bins: int

    def __post_init__(self) -> None:
        if self.size > MAX_CELLS:
            raise InputError(
                f"{self.bins} bins for each of {self.dimensions} descriptors make {self.size:,} cells, and the limit "
                f"is {MAX_CELLS:,}; use fewer bins, or another descriptor"
            )

    @staticmethod
    def fitting(dimensions: int) -> "Grid":
        """The finest grid that is no larger than the hexapod's."""
        return Grid(dimensions, max(b for b in range(2, USUAL_BINS + 1) if b == 2 or b**dimensions <= USUAL_CELLS))

    @property
    def size(self) -> int:
        return int(self.bins**self.dimensions)

    def coordinates(self, descriptors: NDArray[np.floating]) -> Indices:
        return np.asarray(np.floor(np.clip(descriptors, 0, 1) * (self.bins - 1) + 0.5), np.intp)

    def cells(self, descriptors: NDArray[np.floating]) -> Indices:
        return np.asarray(np.ravel_multi_index(tuple(self.coordinates(descriptors).T), (self.bins,) * self.dimensions))


class Elites(NamedTuple):
    """Fittest first."""

    genomes: Genomes
    fitness: NDArray[np.floating]
    descriptors: NDArray[np.floating]


class Archive:
    """An elite gives way only to a candidate that is fitter by a margin. That shrinks to nothing for the best elite."""

    def __init__(self, grid: Grid, genes: int, margin: float = 0.0) -> None:
        self.grid, self.margin = grid, margin
        self.genomes = np.zeros((grid.size, genes), np.float32)
        self.fitness = np.full(grid.size, -np.inf, np.float32)
        self.descriptors = np.zeros((grid.size, grid.dimensions), np.float32)

    @property
    def filled(self) -> Indices:
        return np.flatnonzero(self.fitness > -np.inf)

    def ranked_cells(self) -> Indices:
        return self.filled[np.argsort(-self.fitness[self.filled], kind="stable")]

    def elites(self) -> Elites:
        cells = self.ranked_cells()
        return Elites(self.genomes[cells], self.fitness[cells], self.descriptors[cells])

    def improvers(self, scores: Scores) -> Indices:
        """The candidates that beat their cell's elite."""
        valid = np.flatnonzero(np.isfinite(scores.fitness) & np.isfinite(scores.descriptors).all(axis=1))
        cells = self.grid.cells(scores.descriptors[valid])
        held, best = self.fitness[cells], self.fitness.max()
        margins = self.margin * (1 - held.clip(min=0) / best) if best > 0 else 0.0
        return valid[scores.fitness[valid].astype(np.float32) > held + margins]

    def add(self, genomes: Genomes, scores: Scores) -> Indices:
        """Returns the cells that changed. Of several candidates for one, the fittest stays; of tied ones, the first."""
        improvers = self.improvers(scores)
        ranked = improvers[np.argsort(-scores.fitness[improvers], kind="stable")]
        cells, first = np.unique(self.grid.cells(scores.descriptors[ranked]), return_index=True)
        winners = ranked[first]
        self.genomes[cells], self.fitness[cells] = genomes[winners], scores.fitness[winners]
        self.descriptors[cells] = scores.descriptors[winners]
        return cells
