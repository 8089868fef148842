"""The shared parts, against known answers and other libraries."""

import cma
import numpy as np
import pytest
from ribs.archives import GridArchive

from evorobo.registry import ALGORITHMS
from evorobo.search import Arena, Pool, Scores, Vectors, selection, variation
from evorobo.search.archive import Voronoi
from evorobo.search.base import Saved
from evorobo.search.cma import Cma, folded
from evorobo.search.novelty import NoveltyArchive, NoveltySettings

DRAWS = 100_000


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize(
    ("pick", "chances"),
    [
        (selection.tournament, [3, 7, 1, 5]),
        (selection.rank, [2, 4, 1, 3]),
        (selection.roulette, [1, 10, 0, 2]),
        (selection.truncation, [0, 1, 0, 0]),
    ],
)
def test_selections_have_their_known_chances(pick, chances, rng):
    picked = np.bincount(pick(np.array([0.0, 9, -1, 1]), DRAWS, rng), minlength=4)
    assert picked / DRAWS == pytest.approx(np.divide(chances, sum(chances)), abs=0.01)


def test_crossovers_have_their_known_laws(rng):
    zeros, ones = np.zeros((DRAWS // 10, 10)), np.ones((DRAWS // 10, 10))
    children = variation.sbx(zeros, ones, rng, eta=2)
    spreads = np.abs(2 * children[children != 0] - 1)
    assert ((spreads < 0.5).mean(), (spreads > 2).mean()) == pytest.approx((0.5**4, 0.5**4), abs=0.005)
    assert (np.abs(np.diff(variation.at_points(zeros, ones, rng, points=1))).sum(axis=1) == 1).all()
    steps = variation.polynomial(zeros, rng, eta=20)
    assert ((steps != 0).mean(), np.abs(steps[steps != 0]).mean()) == pytest.approx((0.1, 1 / 22), rel=0.05)


def test_a_saved_list_may_grow():
    class Diary(Saved):
        saves = "days", "count"

        def __init__(self):
            self.days, self.count = [], 0

    written, read = Diary(), Diary()
    written.days, written.count = [1.5, 2.5], 2
    read.restore(written.state())
    assert vars(read) == vars(written)


def test_voronoi_cells_are_of_about_one_size(rng):
    counts = np.bincount(Voronoi(3, 50).cells(rng.random((DRAWS, 3))))
    assert (len(counts), counts.std() / counts.mean() < 0.25) == (50, True)


def test_novelty_is_the_mean_distance_to_the_nearest(rng):
    archive = NoveltyArchive(NoveltySettings(neighbours=2, archived=1))
    pool = Pool.of(np.zeros((4, 1)), Scores(np.array([3.0, 2, 1, 0]), np.array([[0.0], [0.1], [0.3], [1]])))
    novelty, wins = archive.judge(pool)
    assert (list(novelty), list(wins)) == (pytest.approx([0.2, 0.15, 0.25, 0.8]), [1, 0.5, 0, 0])
    archive.remember(pool, novelty)
    assert archive.judge(pool)[0][3] == pytest.approx(0.35)


def test_a_step_of_cma_agrees_with_hansens_library(rng):
    ours = Cma(np.zeros(8), 0.3, active=True)
    theirs = cma.CMAEvolutionStrategy(np.zeros(8), 0.3, {"verbose": -9, "seed": 1})
    points = np.array(theirs.ask())
    values = points @ np.arange(8.0)
    theirs.tell(list(points), list(values))
    ours.update(points[values.argsort()], len(points) // 2)
    assert ours.mean == pytest.approx(theirs.mean, abs=1e-9)
    assert ours.sigma == pytest.approx(theirs.sigma, rel=0.03)
    np.testing.assert_allclose(ours.covariance, theirs.sm.C, atol=0.02)
    assert folded(np.array([-0.2, 1.2, 2.3, 0.4])) == pytest.approx([0.2, 0.8, 0.3, 0.4])


def test_the_thresholds_of_cma_mae_equal_those_of_pyribs(rng):
    ours = ALGORITHMS["cma-mae"].parse({"bins": 5, "learning_rate": 0.1}).build(Arena(Vectors(3), 2))
    theirs = GridArchive(solution_dim=3, dims=[5, 5], ranges=[(-0.125, 1.125)] * 2, learning_rate=0.1, threshold_min=0)
    for _ in range(5):
        genomes = ours.ask(ours.batch_size, rng)
        fitness, descriptors = rng.normal(1, 1, len(genomes)), rng.random((len(genomes), 2))
        ours.tell(genomes, Scores(fitness, descriptors))
        theirs.add(genomes, fitness, descriptors)
    assert ours.thresholds[theirs.data("index")] == pytest.approx(theirs.data("threshold"))
