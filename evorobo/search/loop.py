"""One generation of any algorithm on any task."""

from typing import NamedTuple

import numpy as np

from evorobo.search.base import Algorithm, Task


class Spent(NamedTuple):
    evaluations: int = 0
    challenges: int = 0


def run_generation(algorithm: Algorithm, task: Task, count: int, seed: int, spent: Spent) -> Spent:
    """Asks, evaluates, challenges and tells. A contender keeps its lowest fitness, and its first descriptors.

    Randomness depends on the seed and the evaluations spent alone, so a resumed search repeats an unbroken one.
    """
    rng = np.random.default_rng([seed, spent.evaluations])
    genomes, seeds = algorithm.ask(count, rng), rng.integers(2**63, size=count)
    scores, challenges = task.evaluate(genomes, seeds), spent.challenges
    for condition in range(1, task.challenges + 1):
        contenders = algorithm.contenders(scores)
        if len(contenders):
            again = task.evaluate(genomes[contenders], seeds[contenders], condition)
            scores.fitness[contenders] = np.minimum(scores.fitness[contenders], again.fitness)
            challenges += len(contenders)
    algorithm.tell(genomes, scores)
    return Spent(spent.evaluations + count, challenges)
