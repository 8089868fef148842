import numpy as np
import pytest

from evorobo.creatures.learning import Learning
from evorobo.registry import ALGORITHMS
from evorobo.search import Arena, Scores, Vectors, generations


class Hill:
    """Its top is at 0.8."""

    challenges, describing, episodes = 1, 0, 0

    def evaluate(self, genomes, seeds, condition=0):
        self.episodes += len(genomes)
        return Scores(2 - np.linalg.norm(genomes - 0.8, axis=1), np.zeros((len(genomes), 1)))


def learned(task, inborn, episodes):
    learning = Learning(Vectors(10), np.full(10, inborn))
    list(generations(learning, task, evaluations=episodes, batch_size=learning.batch_size, seed=0))
    return learning.best.genomes[0]


def test_learning_spends_its_episodes_and_climbs():
    assert learned(hill := Hill(), 0.5, 1500) == pytest.approx(0.8, abs=0.06)
    assert hill.episodes == 1500


def test_learning_never_loses_the_inherited_genome():
    assert (learned(Hill(), 0.8, 40) == 0.8).all()


def test_a_young_body_outlives_fitter_old_ones():
    search = ALGORITHMS["generational"](population=3).build(Arena(Vectors(1), 1))
    for numbers, fitness, born in ([0, 1, 2], [0.9, 0.8, 0.7], [0, 0, 0]), ([3, 4, 5], [0.2, 0.1, 0.6], [1, 1, 0]):
        search.tell(np.c_[numbers], Scores(np.array(fitness), np.zeros((3, 1)), np.c_[born]))
    assert search.elites().genomes.ravel().tolist() == [0, 1, 3]
