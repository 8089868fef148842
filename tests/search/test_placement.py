import numpy as np
import pytest

from evorobo.search.archive import Grid, Voronoi
from evorobo.search.placement import Placement, in_cell, misplacement, placement


def test_known_figures_with_a_void_episode():
    stored = np.array([[0.0, 0.5], [0.1, 0.5], [0.5, 1.0], [0.0, 0.0]])
    confirmed = np.array([[0.1, 0.4], [0.2, 0.5], [0.4, 0.8], [np.nan, np.nan]])
    assert in_cell(stored, confirmed, Grid(2, 5)).tolist() == [True, False, False, False]
    assert placement(stored, confirmed, Grid(2, 5)) == pytest.approx((1 / 4, 0.2 / 6, 0.6 / 6))


def test_a_voronoi_cell_is_that_of_the_nearest_centroid():
    cells, (stored, confirmed) = Voronoi(3, 5), np.random.default_rng(0).random((2, 200, 3))
    a, b = (np.linalg.norm(each[:, None] - cells.centroids.data, axis=2).argmin(axis=1) for each in (stored, confirmed))
    assert placement(stored, confirmed, cells).in_cell == (a == b).mean()


@pytest.mark.parametrize("cells", [Grid(2, 5), Voronoi(2, 5)])
def test_no_elite_gives_no_figure(cells):
    assert placement(np.zeros((0, 2)), np.zeros((0, 2)), cells) == (None, None, None)
    assert placement(np.zeros((1, 2)), np.full((1, 2), np.nan), cells) == (0, None, None)


def test_a_bias_or_a_small_share_is_told_if_enough_elites_show_it():
    assert "50% of 50 elites" in misplacement(Placement(0.5, -0.08, 0.09), 50)
    assert misplacement(Placement(0.1, 0.0, 0.05), 50)
    assert not misplacement(Placement(0.6, 0.003, 0.02), 50)
    assert not misplacement(Placement(0.0, 0.3, 0.3), 2)
