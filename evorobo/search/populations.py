"""Who survives and who breeds, among individuals that are known only by their numbers."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from evorobo.search import pareto, selection
from evorobo.search.archive import Archive, Grid
from evorobo.search.base import Scores


class Member(NamedTuple):
    number: int
    fitness: float
    descriptors: tuple[float, ...]
    born: int  # The generation in which its body first appeared.


class Population(Protocol):
    def add(self, members: Sequence[Member]) -> None:
        """Takes one generation, without its void members."""

    def survivors(self) -> list[int]:
        """Fittest first."""

    def parents(self, count: int, rng: np.random.Generator) -> list[int]: ...


class Niches:
    """MAP-Elites: the fittest of each niche survives, however weak it is."""

    FAST_PARENTS = 0.7

    def __init__(self, grid: Grid) -> None:
        self.grid, self.archive = grid, Archive(grid, genes=1)  # The one gene is the member's number.

    def add(self, members: Sequence[Member]) -> None:
        if members:
            numbers, fitness, descriptors, _ = map(np.array, zip(*members, strict=True))
            self.archive.add(
                numbers[:, None], Scores(fitness, self.grid.coordinates(descriptors) / (self.grid.bins - 1))
            )

    def survivors(self) -> list[int]:
        return list(map(int, self.archive.elites().genomes[:, 0]))

    def parents(self, count: int, rng: np.random.Generator) -> list[int]:
        survivors = self.survivors()
        fast = 1 / np.arange(1, len(survivors) + 1)
        chances = self.FAST_PARENTS * fast / fast.sum() + (1 - self.FAST_PARENTS) / len(survivors)
        return list(map(int, rng.choice(survivors, count, p=chances)))


class ProtectedYoung:
    """Generations with morphological innovation protection (Cheney, Bongard, SunSpiral and Lipson, 2018).

    A member is beaten only by one that is fitter and whose body is no older. The least beaten survive.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        self.members: list[Member] = []

    def add(self, members: Sequence[Member]) -> None:
        ranked = sorted([*self.members, *members], key=lambda member: -member.fitness)
        beaten = [sum(better.born >= member.born for better in ranked[:n]) for n, member in enumerate(ranked)]
        self.members = [ranked[n] for n in np.sort(np.argsort(beaten, kind="stable")[: self.size])]

    def survivors(self) -> list[int]:
        return [member.number for member in self.members]

    def parents(self, count: int, rng: np.random.Generator) -> list[int]:
        return _by_tournaments(self.members, count, rng)


class LightAndFit:
    """NSGA-II on fitness and mass."""

    def __init__(self, size: int, mass: Callable[[int], float]) -> None:
        self.size, self.mass = size, mass
        self.members: list[Member] = []  # Best first, by front and by room.

    def add(self, members: Sequence[Member]) -> None:
        if everyone := [*self.members, *members]:
            objectives = np.array([(member.fitness, -self.mass(member.number)) for member in everyone])
            self.members = [everyone[n] for n in pareto.ranked(objectives)[: self.size]]

    def survivors(self) -> list[int]:
        return [member.number for member in sorted(self.members, key=lambda member: -member.fitness)]

    def parents(self, count: int, rng: np.random.Generator) -> list[int]:
        return _by_tournaments(self.members, count, rng)


def _by_tournaments(best_first: Sequence[Member], count: int, rng: np.random.Generator) -> list[int]:
    return [best_first[n].number for n in selection.tournament(-np.arange(len(best_first), dtype=float), count, rng)]
