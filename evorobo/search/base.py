"""What a task and an algorithm offer each other."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Genomes = NDArray[np.floating]  # (n, genes), each gene in [0, 1].
Indices = NDArray[np.integer]
State = Mapping[str, NDArray[Any]]


class Scores(NamedTuple):
    fitness: NDArray[np.floating]  # (n,). Higher is better; NaN marks a void episode.
    descriptors: NDArray[np.floating]  # (n, dimensions), each in [0, 1].


class Task(Protocol):
    @property
    def challenges(self) -> int:
        """How many other conditions a contender must also do well in."""

    def evaluate(self, genomes: Genomes, seeds: Indices, condition: int = 0) -> Scores:
        """Condition 0 is the task itself, and the others are its challenges."""


class Algorithm(Protocol):
    def ask(self, count: int, rng: np.random.Generator) -> Genomes: ...

    def contenders(self, scores: Scores) -> Indices:
        """The candidates that could be kept with these scores."""

    def tell(self, genomes: Genomes, scores: Scores) -> None: ...

    def state(self) -> State:
        """All that `restore` needs to go on exactly from here."""

    def restore(self, state: State) -> None: ...
