"""What an algorithm knows of its task: the kind of genome, and the shape of the scores."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Literal, NamedTuple, Protocol

import numpy as np
from numpy.random import Generator
from pydantic import Field

from evorobo.errors import InputError
from evorobo.search import variation
from evorobo.search.base import Algorithm, Genomes
from evorobo.settings import Settings

Vary = Callable[[Genomes, Genomes, Generator], Genomes]  # From parents and their mates to children.


class Space(Protocol):
    """A genome is a row of numbers, whatever it stands for."""

    @property
    def genes(self) -> int: ...

    def random(self, count: int, rng: Generator) -> Genomes: ...

    def vary(self, parents: Genomes, mates: Genomes, rng: Generator) -> Genomes: ...


@dataclass(frozen=True)
class Vectors:
    """Genes from 0 to 1. The first genomes fill the middle `spread` of that range, which is also the unit of steps."""

    genes: int
    spread: float = 1.0
    genes_per_limb: int = 1

    def random(self, count: int, rng: Generator) -> Genomes:
        return rng.random((count, self.genes), np.float32) * np.float32(self.spread) + np.float32(0.5 - self.spread / 2)

    def vary(self, parents: Genomes, mates: Genomes, rng: Generator) -> Genomes:
        return Varying(variation="iso-line").operator(self)(parents, mates, rng)


class Arena(NamedTuple):
    space: Space
    dimensions: int  # Of the descriptors.
    floor: float = 0.0  # A fitness that counts as nothing.

    def vectors(self, what: str, most: int = 10**6) -> Vectors:
        if not isinstance(self.space, Vectors):
            raise InputError(f"{what} needs genomes that are vectors, and those of NEAT are graphs; change one of them")
        if self.space.genes > most:
            raise InputError(f"{what} can take {most:,} genes, but these genomes have {self.space.genes:,}")
        return self.space


class Recipe(Settings):
    """An algorithm's settings."""

    needs: ClassVar[str | None] = None  # The task's extra measure that it is to be told.

    def extra(self) -> str | None:
        return self.needs

    def build(self, arena: Arena) -> Algorithm:
        """Refuses an arena that makes no sense for it."""
        raise NotImplementedError


class Varying(Recipe):
    """By default, the space's own variation: iso+line for vectors."""

    variation: Literal["iso-line", "gaussian", "sbx", "mixed"] | None = None
    sigma: float | None = Field(None, gt=0)  # In spreads. By default 0.01 for iso+line, and 0.1 for Gaussian.

    def operator(self, space: Space) -> Vary:
        if self.variation is None and self.sigma is None:
            return space.vary
        vectors = Arena(space, 0).vectors("a choice of variation or sigma")
        if self.sigma and self.variation in ("sbx", "mixed"):
            raise InputError(f"the variation {self.variation} has no sigma")
        operators: dict[str, Vary] = {
            "iso-line": partial(variation.iso_line, iso=(self.sigma or 0.01) * vectors.spread),
            "gaussian": lambda a, _, rng: variation.nudge(a, rng, 1.0, (self.sigma or 0.1) * vectors.spread),
            "sbx": lambda a, b, rng: variation.polynomial(variation.sbx(a, b, rng), rng, vectors.spread),
            "mixed": partial(variation.mixed, genes_per_limb=vectors.genes_per_limb, spread=vectors.spread),
        }
        vary = operators[self.variation or "iso-line"]
        return lambda parents, mates, rng: vary(parents, mates, rng).clip(0, 1).astype(np.float32)
