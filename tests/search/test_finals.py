import numpy as np
import pytest

from evorobo.search import Elites, Scores
from evorobo.search.finals import after_finals


class Table:
    """A genome lists its own fitness in each condition."""

    challenges, describing, tried = 3, 0, 0

    def evaluate(self, genomes, seeds, condition=0):
        self.tried += len(genomes) * (condition == 0)
        return Scores(genomes[:, condition], genomes[:, :1])


def elites_of(genomes):
    return Elites(genomes, genomes[:, 0].copy(), genomes[:, :1])


@pytest.mark.parametrize("seed", range(10))
def test_the_winners_are_those_that_trying_everyone_would_give(seed):
    rng, task = np.random.default_rng(seed), Table()
    genomes = np.linspace(2, 1, 500)[:, None] * np.c_[np.ones(500), rng.uniform(0.5, 1.2, (500, 3))]
    ranked, lowest = after_finals(elites_of(genomes), task, 0), genomes.min(axis=1)
    best = np.argsort(-lowest)[:5]
    np.testing.assert_equal(ranked.genomes[:5], genomes[best])
    np.testing.assert_equal(ranked.fitness[:5], lowest[best])
    np.testing.assert_equal(ranked.descriptors, ranked.genomes[:, :1])
    assert len(ranked.fitness) == 500 > 2 * task.tried


def test_a_void_finalist_counts_as_the_floor_and_clones_as_one():
    genomes = np.array([[3, 3, np.nan, 3], [2, 2, 2, 1.5], [2, 2, 2, 1.5], [1, 4, 4, 4]])
    assert after_finals(elites_of(genomes), Table(), -1).fitness.tolist() == [1.5, 1, -1]
