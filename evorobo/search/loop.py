"""The one search loop, for any algorithm on any task."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from evorobo.errors import InputError
from evorobo.search.base import Algorithm, Genomes, Indices, Scores, Task
from evorobo.search.space import Space

MAX_BATCH_GENES = 10_000_000  # Variation makes several copies of a batch.


class Spent(NamedTuple):
    evaluations: int = 0
    challenges: int = 0


def check_batch(batch_size: int, genes: int) -> None:
    if batch_size * genes > MAX_BATCH_GENES:
        raise InputError(
            f"a batch of {batch_size:,} genomes of {genes:,} genes would take too much memory; the limit is "
            f"{MAX_BATCH_GENES:,} genes, so give a batch_size or population of at most {MAX_BATCH_GENES // genes:,}"
        )


def generations(
    algorithm: Algorithm, task: Task, *, evaluations: int, batch_size: int, seed: int, spent: Spent = Spent()
) -> Iterator[Spent]:
    """Asks, evaluates, challenges and tells until the evaluations are spent, and yields after each batch.

    A contender keeps its lowest fitness, and the descriptors of the task's describing condition. Randomness depends on
    the seed and the evaluations spent alone, so a resumed search repeats an unbroken one.
    """
    challenges = spent.challenges
    for done in range(spent.evaluations, evaluations, batch_size):
        count, rng = min(batch_size, evaluations - done), np.random.default_rng([seed, done])
        genomes, seeds = algorithm.ask(count, rng), rng.integers(2**63, size=count)
        challenges += offer(algorithm, task, genomes, seeds)
        yield Spent(done + count, challenges)


def offer(algorithm: Algorithm, task: Task, genomes: Genomes, seeds: Indices) -> int:
    """Evaluates, challenges and tells. Returns the challenges spent."""
    scores, faced = task.evaluate(genomes, seeds), np.zeros(len(genomes), int)
    # A contender that fails may leave its place to another, which must then face the challenges too.
    while task.challenges and len(contenders := algorithm.contenders(scores)):
        if (passed := int(faced[contenders].min())) == task.challenges:
            break
        due = contenders[faced[contenders] == passed]
        found = task.evaluate(genomes[due], seeds[due], passed + 1)
        scores.fitness[due] = np.minimum(scores.fitness[due], found.fitness)
        if passed + 1 == task.describing:
            scores.descriptors[due] = found.descriptors  # It may now contend for another cell.
        faced[due] += 1
    algorithm.tell(genomes, scores)
    return int(faced.sum())


def challenged(task: Task, genomes: Genomes, seeds: Indices) -> Scores:
    """As if every genome were a contender."""
    each = [task.evaluate(genomes, seeds, condition) for condition in range(task.challenges + 1)]
    lowest = np.min([scores.fitness for scores in each], axis=0)
    return each[0]._replace(fitness=lowest, descriptors=each[task.describing].descriptors)


def warm_up(task: Task, space: Space, workers: int = 1) -> None:
    """Compiles, starts the workers and lets the robots settle, none of which is search."""
    challenged(task, space.random(workers, np.random.default_rng(0)), np.zeros(workers, int))
