from types import SimpleNamespace

import numpy as np
import pytest
from builders import gaits_in

from evorobo.physics import Episode
from evorobo.recovery import Measurement, Trials
from evorobo.recovery.methods.trial_and_error import TrialAndError
from evorobo.recovery.simulated_robot import SimulatedRobot
from evorobo.search import Elites

PLACES = np.random.default_rng(0).random((400, 3))
ELITES = Elites(np.arange(400)[:, None], 1 + PLACES[:, 0], PLACES)
TRUTH = ELITES.fitness * (1 - PLACES[:, 0] ** 2 * PLACES[:, 1] ** 0.2)  # Damage spoils the fastest gaits most.


def tried(distance):
    def walk(genome):
        return genome, None if distance(genome[0]) is None else Measurement(distance(genome[0]))

    trials = Trials(walk, 20)
    return trials, TrialAndError().adapt(SimpleNamespace(elites=ELITES), trials, None).maps


def test_trials_follow_the_papers_equations():
    trials, maps = tried(TRUTH.__getitem__)
    mean, deviation, gaits = ELITES.fitness, np.ones(400), trials.genomes[:, 0]
    assert len(gaits) == max(maps) > 2
    for n, gait in enumerate(gaits, 1):
        assert gait == np.argmax(mean + 0.05 * deviation)
        assert trials.expected[n - 1] == pytest.approx(mean[gait])
        apart = np.sqrt(5) / 0.4 * np.linalg.norm(PLACES[:, None] - PLACES[gaits[:n]], axis=2)
        kernel = (1 + apart + apart**2 / 3) * np.exp(-apart)
        weights = kernel @ np.linalg.inv(kernel[gaits[:n]] + 0.001 * np.eye(n))
        change, deviation = weights @ (TRUTH - ELITES.fitness)[gaits[:n]], np.sqrt(1 - (weights * kernel).sum(axis=1))
        mean = ELITES.fitness + change
        np.testing.assert_allclose(maps.get(n, mean), mean, atol=1e-8)
        assert (TRUTH[gaits[:n]].max() > 0.9 * mean.max()) == (n == len(gaits))
    assert trials.distances.max() > 0.8 * TRUTH.max()


def test_an_undamaged_robot_needs_one_trial_and_a_hopeless_one_gets_twenty():
    assert len(tried(ELITES.fitness.__getitem__)[0].done) == 1
    assert len(tried(lambda gait: 0.0)[0].done) == 20


def test_a_skipped_gait_is_not_offered_again():
    trials, _ = tried(lambda gait: None if PLACES[gait, 0] > 0.9 else ELITES.fitness[gait])
    assert (len(trials.done), len(trials.skipped)) == (1, (PLACES[:, 0] > 0.9).sum())
    assert len(tried(lambda gait: None)[0].skipped) == 200


def test_a_robot_that_turns_over_gets_no_credit():
    def measured(distance, roll):
        return Measurement(distance, attitude=np.linspace((0, 0, 0), (roll, 0.3, 3), 10))

    answers = [measured(0.5, 1.4), measured(0.8, 1.8), measured(-0.2, -3.0), Measurement(0.3)]
    trials = Trials(lambda genome: (genome, answers[genome[0]]), 4)
    assert all(trials.walk(genome) for genome in ELITES.genomes[:4])
    assert trials.distances.tolist() == [0.5, 0.0, -0.2, 0.3]


@pytest.mark.parametrize(("roll", "speed"), [(1.4, 0.3), (1.8, 0.0)])
def test_nor_is_scooting_on_its_back_reported_as_its_speed(roll, speed):
    model = gaits_in("hexapod").model()
    walk = SimulatedRobot(model).walk("", model.elites.genomes[0], Episode(seconds=0.1))
    walk.rollout.position[0, -1, 0] = walk.rollout.position[0, 0, 0] + 0.03
    walk.rollout.orientation[0, -1] = np.sin(roll / 2), 0, 0, np.cos(roll / 2)
    assert walk.speed == pytest.approx(speed, abs=1e-4)
