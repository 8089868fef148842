"""Ways to make children from parents `a` and mates `b`. Children may leave [0, 1]: the caller clips them."""

import numpy as np
from numpy.random import Generator

from evorobo.search.base import Genomes


def iso_line(a: Genomes, b: Genomes, rng: Generator, iso: float = 0.01, line: float = 0.2) -> Genomes:
    """Vassiliades and Mouret (2018): a little noise everywhere, and more along the line to the mate."""
    return a + iso * rng.standard_normal(a.shape, np.float32) + line * rng.standard_normal((len(a), 1)) * (b - a)


def resample(a: Genomes, rng: Generator, genes: float = 2.0) -> Genomes:
    """Draws about this many genes afresh, and at least one."""
    chosen = rng.random(a.shape, np.float32) < (genes - 1) / a.shape[1]
    chosen[np.arange(len(a)), rng.integers(a.shape[1], size=len(a))] = True
    return np.where(chosen, rng.random(a.shape, np.float32), a)


def nudge(a: Genomes, rng: Generator, share: float = 0.2, sigma: float = 0.1) -> Genomes:
    """Gaussian noise on a share of the genes."""
    return a + sigma * rng.standard_normal(a.shape, np.float32) * (rng.random(a.shape, np.float32) < share)


def mixed(a: Genomes, b: Genomes, rng: Generator, genes_per_limb: int) -> Genomes:
    """A quarter of the children by each way."""
    parents, mates = np.array_split(a, 4), np.array_split(b, 4)
    children = (
        iso_line(parents[0], mates[0], rng),
        swap_limb(parents[1], mates[1], rng, genes_per_limb),
        resample(parents[2], rng),
        nudge(parents[3], rng),
    )
    return np.concatenate(children)


def swap_limb(a: Genomes, b: Genomes, rng: Generator, genes_per_limb: int) -> Genomes:
    """Takes all the genes of one limb from the mate."""
    limbs = np.arange(a.shape[1]) // genes_per_limb
    return np.where(limbs == rng.integers(limbs[-1] + 1, size=(len(a), 1)), b, a)
