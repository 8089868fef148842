"""Cells over descriptors, and the archive that keeps the fittest genome of each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from pydantic import Field
from scipy.spatial import KDTree

from evorobo.errors import InputError
from evorobo.search.base import Elites, Genomes, Indices, Saved, Scores, State
from evorobo.settings import Count, Settings

USUAL_CELLS, USUAL_BINS, MAX_CELLS = 5**6, 21, 1_000_000
MAX_GENES_HELD = 500_000_000
LLOYD_STEPS, LLOYD_WORK = 12, 5e8  # A step costs the square of the cells, so very many get fewer steps.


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
    def fitting(dimensions: int, most: int = USUAL_CELLS) -> "Grid":
        """The finest grid that is no larger, by default than the hexapod's."""
        return Grid(dimensions, max(b for b in range(2, USUAL_BINS + 1) if b == 2 or b**dimensions <= most))

    @property
    def size(self) -> int:
        return int(self.bins**self.dimensions)

    def coordinates(self, descriptors: NDArray[np.floating]) -> Indices:
        return np.asarray(np.floor(np.clip(descriptors, 0, 1) * (self.bins - 1) + 0.5), np.intp)

    def cells(self, descriptors: NDArray[np.floating]) -> Indices:
        return np.asarray(np.ravel_multi_index(tuple(self.coordinates(descriptors).T), (self.bins,) * self.dimensions))


@dataclass(frozen=True)
class Voronoi:
    """Cells of about equal size around k-means centroids (Vassiliades, Chatzilygeroudis and Mouret, 2018)."""

    dimensions: int
    size: int

    @cached_property
    def centroids(self) -> KDTree:
        from sklearn.cluster import KMeans

        points = np.random.default_rng(0).random((20 * self.size, self.dimensions))
        steps = int(np.clip(LLOYD_WORK / self.size**2, 1, LLOYD_STEPS))
        return KDTree(KMeans(self.size, init=points[: self.size], max_iter=steps, tol=0).fit(points).cluster_centers_)

    def cells(self, descriptors: NDArray[np.floating]) -> Indices:
        return np.asarray(self.centroids.query(descriptors)[1])


class Cells(Settings):
    """A grid, or with `cells` so many Voronoi cells. Many descriptors get 1,000 of those by default."""

    bins: int | None = Field(None, ge=2, le=1000)
    cells: Count | None = Field(None, ge=2, le=20_000)

    def tessellation(self, dimensions: int, usual: int = USUAL_CELLS) -> Grid | Voronoi:
        if self.bins and self.cells:
            raise InputError("give bins for a grid or cells for Voronoi cells, not both")
        if self.bins:
            return Grid(dimensions, self.bins)
        is_gridded = not self.cells and 3**dimensions <= usual
        return Grid.fitting(dimensions, usual) if is_gridded else Voronoi(dimensions, self.cells or 1000)


class Archive(Saved):
    """An elite gives way only to a candidate that is fitter by a margin. That shrinks to nothing for the best elite."""

    def __init__(self, grid: Grid | Voronoi, genes: int, margin: float = 0.0) -> None:
        if grid.size * genes > MAX_GENES_HELD:
            raise InputError(f"{grid.size:,} cells of {genes:,} genes would not fit in memory; use fewer cells")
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

    def cells(self, descriptors: NDArray[np.floating]) -> Indices:
        """Of descriptors as they are stored, so that a restored elite finds its cell again."""
        return self.grid.cells(descriptors.astype(np.float32))

    def improvers(self, scores: Scores) -> Indices:
        """The candidates that beat their cell's elite."""
        valid = scores.valid
        cells = self.cells(scores.descriptors[valid])
        held, best = self.fitness[cells], self.fitness.max()
        margins = self.margin * (1 - held.clip(min=0) / best) if best > 0 else 0.0
        return valid[scores.fitness[valid].astype(np.float32) > held + margins]

    def add(self, genomes: Genomes, scores: Scores) -> Indices:
        """Returns the cells that changed. Of several candidates for one, the fittest stays; of tied ones, the first."""
        improvers = self.improvers(scores)
        ranked = improvers[np.argsort(-scores.fitness[improvers], kind="stable")]
        cells, first = np.unique(self.cells(scores.descriptors[ranked]), return_index=True)
        winners = ranked[first]
        self.genomes[cells], self.fitness[cells] = genomes[winners], scores.fitness[winners]
        self.descriptors[cells] = scores.descriptors[winners]
        return cells

    def coverage(self, floor: float) -> dict[str, float | None]:
        held = self.fitness[self.fitness > -np.inf].astype(float)
        return {"cells": len(held), "qd_score": float((held - floor).clip(0).sum())}

    def state(self) -> State:
        return self.elites()._asdict()

    def restore(self, state: State) -> None:
        self.add(state["genomes"], Scores(state["fitness"], state["descriptors"]))


def best_of_each_cell(elites: Elites, cells: Grid | Voronoi) -> Elites:
    if not len(elites.fitness):
        return elites._replace(descriptors=np.zeros((0, cells.dimensions)))
    first = np.unique(cells.cells(elites.descriptors.astype(np.float32)), return_index=True)[1]
    return Elites(*(part[np.sort(first)] for part in elites))
