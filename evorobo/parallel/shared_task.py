"""A task whose batches are shared among workers."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from evorobo.physics import Engine
from evorobo.search import Genomes, Scores, Task
from evorobo.search.base import Indices


class Chunking(NamedTuple):
    """How a task's batches are best cut. See `Engine` for the meanings."""

    block: int
    chunk: int
    threadsafe: bool
    is_on_gpu: bool = False  # If so, workers would only wait for each other.

    @staticmethod
    def of(engine: type[Engine]) -> "Chunking":
        return Chunking(engine.block_size, engine.chunk_size, engine.threadsafe, engine.is_on_gpu)


class SharedTask:
    """`spread` maps the task's `evaluate` over lists of its arguments. A cluster's `workers` come and go."""

    def __init__(
        self, task: Task, chunking: Chunking, workers: Callable[[], int], spread: Callable[..., Iterator[Scores]]
    ) -> None:
        self.challenges, self.chunking, self.workers, self.spread = task.challenges, chunking, workers, spread
        self.describing = task.describing

    def evaluate(self, genomes: Genomes, seeds: Indices, condition: int = 0) -> Scores:
        """In chunks of whole blocks, as many for one worker as for another."""
        (block, chunk, *_), workers = self.chunking, self.workers()
        blocks, rounds = -(-len(genomes) // block), -(-len(genomes) // (chunk * workers))
        edges = np.unique(np.linspace(0, blocks, rounds * workers + 1).astype(int))[1:-1] * block
        chunks = self.spread(np.split(genomes, edges), np.split(seeds, edges), [condition] * (len(edges) + 1))
        return Scores(*map(np.concatenate, zip(*chunks, strict=True)))
