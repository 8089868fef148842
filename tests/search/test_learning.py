import numpy as np
import pytest

from evorobo.search import Grid, Scores
from evorobo.search.learning import learn
from evorobo.search.populations import Member, Niches, ProtectedYoung


class Hill:
    """Its top is at 0.8. The challenge halves each score, and voids those whose first gene is above `cliff`."""

    challenges, describing = 1, 0

    def __init__(self, cliff=1.0):
        self.cliff, self.episodes = cliff, [0, 0]

    def evaluate(self, genomes, seeds, condition=0):
        self.episodes[condition] += len(genomes)
        height = 2 - np.linalg.norm(genomes - 0.8, axis=1)
        return Scores(
            np.where(genomes[:, 0] > self.cliff, np.nan, height / 2) if condition else height,
            np.full(len(genomes), condition),
        )


def test_learning_spends_its_episodes_and_climbs():
    hill = Hill()
    learned = learn(hill, np.full(10, 0.5), 500, np.random.default_rng(0))
    assert hill.episodes == [500, learned.challenges]
    assert learned.genome == pytest.approx(0.8, abs=0.06)
    assert (learned.fitness, learned.descriptors) == pytest.approx((1 - np.linalg.norm(learned.genome - 0.8) / 2, 1))


def test_learning_never_loses_the_inherited_genome_and_knows_a_void_one():
    assert (learn(Hill(), np.full(10, 0.8), 40, np.random.default_rng(0)).genome == 0.8).all()
    assert np.isnan(learn(Hill(cliff=-1), np.full(10, 0.8), 1, np.random.default_rng(0)).fitness)


def test_a_weak_member_survives_in_its_own_niche():
    niches = Niches(Grid(1, 2))
    niches.add([Member(0, 0.1, (0.0,), 0), Member(1, 0.5, (1.0,), 0), Member(2, 0.9, (0.9,), 0)])
    assert niches.survivors() == [2, 0]
    assert set(niches.parents(100, np.random.default_rng(0))) == {0, 2}


def test_a_young_body_outlives_fitter_old_ones():
    population = ProtectedYoung(3)
    population.add([Member(n, fitness, (), born=0) for n, fitness in enumerate((0.9, 0.8, 0.7))])
    population.add([Member(3, 0.2, (), born=1), Member(4, 0.1, (), born=1), Member(5, 0.6, (), born=0)])
    assert population.survivors() == [0, 1, 3]
