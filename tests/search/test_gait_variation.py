"""Variation that knows of limbs, and the scouts."""

import numpy as np
import pytest
from builders import random_genomes

from evorobo import InputError
from evorobo.brains import Cpg, PeriodicGait
from evorobo.physics import Episode, LaneEngine
from evorobo.physics.commands import gait_targets
from evorobo.robot import load_robot
from evorobo.search import Arena, Scores, Spent, generations
from evorobo.search.algorithms.map_elites import MapElitesConfig


@pytest.mark.parametrize("name", ["hexapod", "quadruped"])
def test_a_mirrored_gait_walks_the_mirrored_path(name):
    gait = PeriodicGait(robot := load_robot(name))
    parents = random_genomes(100, gait.genes).round(2)  # A wave has a hundred samples.
    children = gait.space.vary_limbs(parents, np.random.default_rng(0))
    one, other = (LaneEngine(robot).digest(gait, each[:20], Episode(seconds=0.5)) for each in (parents, children))
    assert np.median(np.abs(one.end[:, 1])) > 3e-3
    assert np.median(np.abs(one.end - other.end * (1, -1, 1)).max(axis=1)) < 3e-4
    assert np.abs(one.duty - other.duty[:, gait.space.twins]).mean() < 0.01
    assert children.min() >= 0
    assert children.max() <= 1


def test_in_a_coordinated_gait_each_leg_does_the_same_after_its_delay(hexapod):
    gait = PeriodicGait(hexapod)
    point = np.array([[1.7, -0.3, 0.4, 0.6, 0.1, 0.2, *np.arange(6) / 10]])
    legs = gait_targets(hexapod, gait, gait.space.coordinated(point), 60)[0].reshape(60, 6, 3)
    legs[:, 3:, 0] *= -1  # The left hips turn the other way to swing forward.
    for leg in range(6):
        np.testing.assert_allclose(np.roll(legs[:, leg], 6 * leg, axis=0), legs[:, 0], atol=1e-5)
    assert np.ptp(legs[:, 0, 0]) == pytest.approx(np.pi / 4, rel=0.01)


class Needle:
    """Only a gait whose legs all do much the same has any fitness. The best has all duties of lift at 0.3."""

    challenges = describing = 0

    def evaluate(self, genomes, seeds, condition=0):
        lifts = genomes.reshape(-1, 6, 6)[:, :, [3, 5]]
        return Scores(
            (np.ptp(lifts, axis=1).max(axis=1) < 1e-3) * (1 - np.abs(lifts - 0.3).mean(axis=(1, 2))), genomes[:, :2]
        )


def search(hexapod, evaluations, state=None, spent=(0, 0), **settings):
    algorithm = MapElitesConfig(bins=3, **settings).build(Arena(PeriodicGait(hexapod).space, 2))
    if state:
        algorithm.restore(state)
    *_, spent = generations(algorithm, Needle(), evaluations=evaluations, batch_size=400, seed=0, spent=Spent(*spent))
    return algorithm, spent


def test_scouts_find_what_the_map_does_not_and_resume_exactly(hexapod):
    whole, _ = search(hexapod, 32_000, scouts=2)
    assert whole.elites().fitness[0] > 0.995
    assert search(hexapod, 32_000)[0].elites().fitness[0] < 0.9
    half, spent = search(hexapod, 12_000, scouts=2)
    resumed, _ = search(hexapod, 32_000, half.state(), spent, scouts=2)
    np.testing.assert_array_equal(resumed.elites().genomes, whole.elites().genomes)


@pytest.mark.parametrize("settings", [{"scouts": 1}, {"variation": "limbs"}])
def test_a_brain_whose_limbs_are_not_alike_is_refused(hexapod, settings):
    with pytest.raises(InputError, match="limbs are alike"):
        MapElitesConfig(**settings).build(Arena(Cpg(hexapod).space, 2))
