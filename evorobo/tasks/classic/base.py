"""A benchmark needs no physics engine. Its genomes are either its answer, or a network that it puts to work."""

from collections.abc import Callable
from typing import ClassVar

import numpy as np
from pydantic import Field

from evorobo.brains.embodied import Ports
from evorobo.brains.neurons import Net
from evorobo.robot import Array
from evorobo.search import Genomes, Scores, Task, Vectors
from evorobo.search.base import Indices
from evorobo.settings import Settings

Outcomes = dict[str, Array]  # "fitness", "descriptors", and each of its extras.


class Benchmark(Settings):
    labels: ClassVar[tuple[str, ...]]  # Of the descriptors.
    extras: ClassVar[tuple[str, ...]] = ()
    target: ClassVar[float | None] = None  # The fitness that counts as solving it.
    walls: ClassVar[Array | None] = None  # For its pictures, in the descriptors' units.

    floor: float = 0.0  # A fitness that counts as nothing.
    noise: float = Field(0.0, ge=0)  # Standard deviations, of the fitness and of each descriptor.
    descriptor_noise: float = Field(0.0, ge=0)


class Function(Benchmark):
    @property
    def space(self) -> Vectors:
        raise NotImplementedError

    def outcomes(self, genomes: Genomes) -> Outcomes:
        raise NotImplementedError


class Control(Benchmark):
    ports: ClassVar[Ports]
    needs_memory: ClassVar[bool] = False

    def outcomes(self, net: Net, genomes: Genomes) -> Outcomes:
        raise NotImplementedError


def columns(net: Net, genomes: Genomes) -> tuple[Array, Array, Array]:
    """The arguments of a kernel that runs one network at a time: wiring, parameters and memory."""
    return net.wiring, net.decode(genomes)[..., None].copy(), np.zeros((net.memory_size, 1), np.float32)


class BenchmarkTask:
    challenges = describing = 0

    def __init__(self, outcomes: Callable[[Genomes], Outcomes], extra: str | None = None) -> None:
        self.outcomes, self.extra = outcomes, extra

    def evaluate(self, genomes: Genomes, seeds: Indices, condition: int = 0) -> Scores:
        outcomes = self.outcomes(genomes)
        extra = outcomes[self.extra].reshape(len(genomes), -1) if self.extra else np.zeros((0, 0))
        return Scores(outcomes["fitness"].astype(float), outcomes["descriptors"].clip(0, 1), extra)


class Noisy:
    """Wraps whole batches, so that the noise does not depend on how workers share them."""

    challenges = describing = 0

    def __init__(self, task: Task, benchmark: Benchmark) -> None:
        self.task, self.benchmark = task, benchmark

    def evaluate(self, genomes: Genomes, seeds: Indices, condition: int = 0) -> Scores:
        (fitness, descriptors, extra), rng = self.task.evaluate(genomes, seeds), np.random.default_rng(seeds)
        fitness = fitness + rng.normal(0, self.benchmark.noise, fitness.shape)
        return Scores(
            fitness, (descriptors + rng.normal(0, self.benchmark.descriptor_noise, descriptors.shape)).clip(0, 1), extra
        )
