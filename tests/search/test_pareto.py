import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from evorobo.search import Arena, Scores, Vectors, pareto
from evorobo.search.algorithms.nsga2 import Nsga2Config


@given(arrays(float, st.tuples(st.integers(1, 30), st.integers(1, 3)), elements=st.integers(0, 4)))
def test_a_front_is_one_past_the_last_that_dominates_it(objectives):
    fronts = pareto.fronts(objectives)
    for row, front in zip(objectives, fronts, strict=True):
        dominating = (objectives >= row).all(axis=1) & (objectives > row).any(axis=1)
        assert front == fronts[dominating].max(initial=-1) + 1


def test_the_ends_of_a_front_come_first_and_its_crowded_middle_last():
    objectives = np.array([[0, 0], [0, 10], [1, 9], [2, 8], [6, 4], [10, 0]], float)
    assert list(pareto.ranked(objectives)) == [1, 5, 4, 3, 2, 0]


def test_a_light_body_survives_beside_a_fast_one():
    search = Nsga2Config(population=2).build(Arena(Vectors(1), 1))
    search.tell(np.c_[[0.0, 0.5, 1.0]], Scores(np.r_[0.9, 0.1, 0.2], np.zeros((3, 1)), np.c_[[3.0, 2.0, 1.0]]))
    assert search.elites().genomes.ravel().tolist() == [0, 1]
