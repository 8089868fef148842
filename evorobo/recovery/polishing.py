"""CMA-ES on one gait, each generation in another condition. Its mean lies amid good gaits, and owes little to luck."""

from itertools import cycle

import numpy as np

from evorobo.search import Algorithm, Genomes, Scores, Task, generations
from evorobo.search.base import Indices
from evorobo.search.cma import Cma

BATCH, STEP = 64, 0.06


def polished(task: Task, genome: Genomes, evaluations: int, rng: np.random.Generator) -> Genomes:
    search, seed = _Polisher(genome), int(rng.integers(2**62))
    for _ in generations(search, _InTurn(task), evaluations=evaluations // BATCH * BATCH, batch_size=BATCH, seed=seed):
        pass
    return search.cma.mean.clip(0, 1).astype(np.float32)


class _Polisher(Algorithm):
    """Many good gaits lie on the bounds, so genes are clipped there, at a small cost, and not reflected."""

    def __init__(self, genome: Genomes) -> None:
        self.cma = Cma(genome, STEP, active=True)

    def ask(self, count: int, rng: np.random.Generator) -> Genomes:
        self.points = self.cma.sample(count, rng)
        return self.points.clip(0, 1)

    def tell(self, genomes: Genomes, scores: Scores) -> None:
        merit = np.nan_to_num(scores.fitness - 2 * np.square(self.points - genomes).sum(axis=1), nan=-np.inf)
        self.cma.update(self.points[np.argsort(-merit, kind="stable")], len(genomes) // 2)


class _InTurn:
    challenges = describing = 0

    def __init__(self, task: Task) -> None:
        self.task, self.conditions = task, cycle(range(task.challenges + 1))

    def evaluate(self, genomes: Genomes, seeds: Indices, condition: int = 0) -> Scores:
        return self.task.evaluate(genomes, seeds, next(self.conditions))
