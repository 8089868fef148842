"""A task whose batches are shared among workers."""

from collections.abc import Callable, Iterator

import numpy as np

from evorobo.physics import Engine
from evorobo.search import Genomes, Scores, Task
from evorobo.search.base import Indices


class SharedTask:
    """`spread` maps the task's `evaluate` over lists of its arguments."""

    def __init__(self, task: Task, engine: type[Engine], workers: int, spread: Callable[..., Iterator[Scores]]) -> None:
        self.challenges, self.engine, self.workers, self.spread = task.challenges, engine, workers, spread

    def evaluate(self, genomes: Genomes, seeds: Indices, condition: int = 0) -> Scores:
        """In chunks of whole blocks, as many for one worker as for another."""
        blocks = -(-len(genomes) // self.engine.block_size)
        rounds = -(-len(genomes) // (self.engine.chunk_size * self.workers))
        edges = np.unique(np.linspace(0, blocks, rounds * self.workers + 1).astype(int))[1:-1] * self.engine.block_size
        chunks = self.spread(np.split(genomes, edges), np.split(seeds, edges), [condition] * (len(edges) + 1))
        return Scores(*map(np.concatenate, zip(*chunks, strict=True)))
