"""A short evolution strategy that improves one genome, for a body's learning after birth."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evorobo.search.base import Genomes, Indices, Task

BATCH, PARENTS = 16, 4
SMALLEST_STEP, LARGEST_STEP = 0.02, 0.25
CHALLENGED = 8  # They fit one block of lanes, so challenging them costs no more than challenging one.


class Learned(NamedTuple):
    genome: Genomes
    fitness: float  # The lowest in any condition. NaN if all were void.
    descriptors: NDArray[np.floating]  # From that same episode.
    challenges: int


def learn(task: Task, start: Genomes, episodes: int, rng: np.random.Generator) -> Learned:
    """The first episode is the starting genome's. The result is the contender that does best under challenge."""
    seeds = rng.integers(2**63, size=episodes)
    genomes = np.r_[start[None], _children(start[None], min(BATCH, episodes) - 1, rng)]
    fitness, descriptors, _ = task.evaluate(genomes, seeds[:BATCH])
    for done in range(BATCH, episodes, BATCH):
        children = _children(genomes[_ranked(fitness)[:PARENTS]], min(BATCH, episodes - done), rng)
        scores = task.evaluate(children, seeds[done : done + BATCH])
        genomes = np.r_[genomes, children]
        fitness, descriptors = np.r_[fitness, scores.fitness], np.r_[descriptors, scores.descriptors]
    contenders = _ranked(fitness)[: min(CHALLENGED, 1 + episodes // BATCH)]
    genomes, fitness, descriptors = genomes[contenders], fitness[contenders], descriptors[contenders]
    for condition in range(1, task.challenges + 1):
        scores = task.evaluate(genomes, seeds[contenders], condition)
        worse = scores.fitness < fitness
        descriptors[worse], fitness = scores.descriptors[worse], np.minimum(fitness, scores.fitness)
    best = _ranked(fitness)[0]
    return Learned(genomes[best], float(fitness[best]), descriptors[best], task.challenges * len(contenders))


def _ranked(fitness: NDArray[np.floating]) -> Indices:
    return np.argsort(-fitness, kind="stable")  # NaN sorts last.


def _children(parents: Genomes, count: int, rng: np.random.Generator) -> Genomes:
    """Steps of many sizes on some of the genes, from points on the lines through two parents."""
    a, b = parents[rng.integers(len(parents), size=(2, count))]
    steps = SMALLEST_STEP * (LARGEST_STEP / SMALLEST_STEP) ** rng.random((count, 1))
    noise = steps * rng.normal(size=a.shape) * (rng.random(a.shape) < 0.4)
    return np.asarray((a + rng.normal(0.5, 0.7, (count, 1)) * (b - a) + noise).clip(0, 1))
