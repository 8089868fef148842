import numpy as np
import pytest

from evorobo.search import Arena, Scores, Spent, Vectors, generations, variation
from evorobo.search.algorithms.map_elites import MapElitesConfig
from evorobo.search.loop import challenged

GAITS = {"bins": 8, "fast_parents": 0.3, "fresh_parents": 0.4, "variation": "mixed", "first_elites": 50}


class Bowl:
    """The first two genes are the descriptors. The best fitness in every cell is 1, with the other genes at 0.7."""

    challenges = describing = 0

    def evaluate(self, genomes, seeds, condition=0):
        return Scores(1 - np.linalg.norm(genomes[:, 2:] - 0.7, axis=1), genomes[:, :2])


class Rigged(Bowl):
    """Genomes whose last gene is high cheat, which the challenge finds out."""

    challenges = 1

    def evaluate(self, genomes, seeds, condition=0):
        fitness, descriptors, *_ = super().evaluate(genomes, seeds)
        cheats = genomes[:, -1] > 0.8
        return (
            Scores(np.where(cheats, np.nan, fitness - 0.1), 1 - descriptors)
            if condition
            else Scores(fitness + 5 * cheats, descriptors)
        )


def search(task, evaluations, spent=Spent(), state=None, seed=0, **settings):
    algorithm = MapElitesConfig.parse(GAITS | settings).build(Arena(Vectors(12, genes_per_limb=3), 2))
    if state:
        algorithm.restore(state)
    *_, spent = generations(algorithm, task, evaluations=evaluations, batch_size=100, seed=seed, spent=spent)
    return algorithm, spent


@pytest.mark.parametrize("kind", ["mixed", "iso-line"])
def test_every_cell_nears_its_known_optimum(kind):
    algorithm, spent = search(Bowl(), 30_050, variation=kind)
    assert spent == (30_050, 0)
    assert len(algorithm.archive.filled) == 64
    assert np.median(algorithm.archive.elites().fitness) > 0.9


def test_a_contender_keeps_its_lowest_fitness_and_first_descriptors():
    algorithm, spent = search(Rigged(), 3000)
    genomes, fitness, descriptors = algorithm.archive.elites()
    assert genomes[:, -1].max() <= 0.8
    np.testing.assert_allclose(fitness, Bowl().evaluate(genomes, None).fitness - 0.1, atol=1e-6)
    np.testing.assert_array_equal(descriptors, genomes[:, :2])
    assert 0 < spent.challenges < 3000


class Blurred(Bowl):
    """Its first episode puts every genome in the wrong place, and its last challenge in no place."""

    challenges, describing = 2, 1

    def evaluate(self, genomes, seeds, condition=0):
        fitness, descriptors, *_ = super().evaluate(genomes, seeds)
        return Scores(fitness - 0.1 * condition, (descriptors**2, descriptors.copy(), 0 * descriptors)[condition])


def test_a_contender_keeps_the_descriptors_of_the_describing_challenge():
    genomes, fitness, descriptors = search(Blurred(), 3000)[0].archive.elites()
    np.testing.assert_array_equal(descriptors, genomes[:, :2])
    np.testing.assert_allclose(fitness, Bowl().evaluate(genomes, None).fitness - 0.2, atol=1e-6)
    np.testing.assert_array_equal(challenged(Blurred(), genomes, None).descriptors, descriptors)


def test_a_restored_search_goes_on_exactly():
    half, spent = search(Rigged(), 1000)
    resumed, whole, other = (
        search(Rigged(), 2000, spent, half.state()),
        search(Rigged(), 2000),
        search(Rigged(), 2000, seed=1),
    )
    np.testing.assert_equal(resumed[0].state(), whole[0].state())
    assert resumed[1] == whole[1] != other[1]


def test_parents_are_picked_as_the_settings_say():
    def children_by_rank(**shares):
        algorithm, _ = search(Bowl(), 2000, **shares)
        cells = algorithm.archive.ranked_cells()
        algorithm.children[cells] = np.where(np.arange(len(cells)) == 30, 0, 1000)
        algorithm.ask(20_000, np.random.default_rng(0))
        return np.bincount(algorithm.parents, minlength=64)[cells]

    assert children_by_rank(fast_parents=0, fresh_parents=0) == pytest.approx(20_000 / 64, rel=0.25)
    assert children_by_rank(fast_parents=0, fresh_parents=1)[30] > 19_900
    fast = children_by_rank(fast_parents=1, fresh_parents=0)
    assert fast[0] / fast[3] == pytest.approx(4, rel=0.15)


def test_each_variation_changes_what_it_says():
    rng, a, b = np.random.default_rng(0), np.zeros((4000, 12)), np.ones((4000, 12))
    limbs = variation.swap_limb(a, b, rng, 3).reshape(-1, 4, 3)
    assert (np.sort(limbs.sum(axis=2)) == (0, 0, 0, 3)).all()
    redrawn = np.count_nonzero(variation.resample(a, rng), axis=1)
    assert (redrawn.min(), redrawn.mean()) == pytest.approx((1, 2), abs=0.15)
    children = variation.iso_line(a, b, rng)
    assert (children.mean(axis=1).std(), children.std(axis=1, ddof=1).mean()) == pytest.approx((0.2, 0.01), rel=0.05)
