import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evorobo import InputError
from evorobo.search import Grid, Scores
from evorobo.search.archive import Archive

FITNESS = st.sampled_from([-1.0, 0.0, 0.5, 2.0, np.nan, np.inf])
SHARE = st.sampled_from([0.0, 0.1, 0.3, 0.9, 1.0, np.nan])


@given(st.lists(st.lists(st.tuples(FITNESS, SHARE, SHARE), min_size=1), min_size=1))
def test_batches_end_as_if_added_one_by_one(batches):
    archive, expected, number = Archive(Grid(2, 3), genes=1), {}, 0
    for batch in map(np.array, batches):
        archive.add(number + np.arange(len(batch))[:, None], Scores(batch[:, 0], batch[:, 1:]))
        for fitness, *descriptors in batch:
            if np.isfinite([fitness, *descriptors]).all():
                cell = tuple(round(2 * share) for share in descriptors)
                if cell not in expected or fitness > expected[cell][1]:
                    expected[cell] = number, fitness
            number += 1
    elites = archive.elites()
    assert sorted(zip(elites.genomes[:, 0], elites.fitness, strict=True)) == sorted(expected.values())
    assert (np.diff(elites.fitness) <= 0).all()


def test_a_gain_within_the_margin_is_ignored_except_at_the_top():
    archive = Archive(Grid(1, 3), genes=1, margin=0.2)
    archive.add(np.zeros((2, 1)), Scores(np.array([1.0, 2.0]), np.array([[0.0], [0.5]])))
    candidates = Scores(np.array([1.09, 1.11, 2.001, -5]), np.array([[0.0], [0.0], [0.5], [1.0]]))
    assert archive.improvers(candidates).tolist() == [1, 2, 3]


def test_the_published_repertoire_keeps_a_cell_for_each_elite(data):
    published = np.loadtxt(data / "repertoires/ite/archive0.dat")
    assert len(np.unique(Grid.fitting(6).cells(published[:, :6]))) == len(published)


def test_grids_fit_any_number_of_legs():
    assert [Grid.fitting(legs).bins for legs in (2, 4, 6, 8, 12)] == [21, 11, 5, 3, 2]
    with pytest.raises(InputError, match="limit is 1,000,000"):
        Grid(12, 5)


def test_with_an_edge_cost_a_cell_prefers_its_middle_but_keeps_the_best_of_all():
    def kept(*candidates):
        archive = Archive(Grid(1, 3), 1, edge_cost=0.2)
        for fitness, descriptor in ((2.0, 1.0), *candidates):
            archive.add(np.zeros((1, 1)), Scores(np.array([fitness]), np.array([[descriptor]])))
        return archive.fitness[1]

    middle, border = 0.5, 0.749  # Half of the best fitness halves the cost.
    assert kept((1.0, middle), (1.09, border)) == kept((1.0, border), (0.9, middle)) == 1.0
    assert (kept((1.0, middle), (1.11, border)), kept((1.0, border), (0.91, middle))) == pytest.approx((1.11, 0.91))
    assert kept((1.99, middle), (2.001, border), (1.99, middle)) == pytest.approx(2.001)
