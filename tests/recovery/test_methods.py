"""Each method gets only the intact model and measurements, here from PyBullet."""

from dataclasses import replace

import numpy as np
import pytest
from builders import SMALL_METHODS, gaits_in

from evorobo.jobs.adaptation import AdaptingJob
from evorobo.physics import Episode
from evorobo.recovery import Measurement, Trials
from evorobo.recovery.belief import Belief
from evorobo.recovery.simulated_robot import SimulatedRobot
from evorobo.recovery.suspects import single_faults
from evorobo.registry import METHODS
from evorobo.robot.reality import PRESETS, Reality

JOB = AdaptingJob.parse({"kind": "any", "trials": 3} | SMALL_METHODS)


@pytest.fixture(scope="module")
def model(small_run):
    return gaits_in(small_run).model()


def lasting(model, seconds):
    return replace(model, task=model.task.model_copy(update={"episode": Episode(seconds=seconds)}))


def believed(model, faults, damage, reality, count=2, seed=0):
    robot, rng = SimulatedRobot(model, damage, Reality.parse(reality)), np.random.default_rng(seed)
    trials, belief = (
        Trials(lambda genome: (genome, robot.measure(genome, model.episode, rng)), count),
        Belief(model, faults, rng),
    )
    while trials.left:
        choices = model.some_gaits(8, rng)
        trials.walk_best(choices, belief.telling(choices))
        belief.update(trials)
    return belief.summary()


@pytest.mark.parametrize("damage", ["lose:1 lose:2", "lock:2"])
def test_two_noisy_trials_name_the_damage(model, damage):
    first, *_ = believed(model, single_faults(model.robot), damage.split(), PRESETS["typical"])["diagnosis"]
    assert (first["damage"], first["chance"] > 0.5) == (damage, True)


def identified(reality, seed=0):
    """From the shipped fast gaits, which strain the servos, in trials too short for two engines to drift apart."""
    model = lasting(gaits_in("hexapod").model(), 1)
    return believed(model, (), (), reality | {"angle_noise": 0.005}, count=6, seed=seed)["believed_reality"]


def test_a_slope_and_slow_servos_are_identified():
    reality = identified({"slope_degrees": 8, "speed": 0.5})
    assert (reality["slope_degrees"], 10 * reality["speed"]) == pytest.approx((8, 5), rel=0.2)


def test_a_heavy_load_is_identified_from_the_fast_gaits_that_it_upsets():
    """A heavier robot moves almost as a weaker one does, so trials can tell only its weight for each unit of torque."""
    realities = [identified({"payload": 1.0}, seed) for seed in range(7)]
    assert np.median([(1 + reality["payload"]) / reality["torque"] for reality in realities]) == pytest.approx(
        2, rel=0.15
    )


@pytest.mark.parametrize("name", METHODS)
def test_a_method_keeps_to_its_trials_and_depends_on_measurements_alone(model, name):
    """Played the same measurements back, with no robot behind them and other workers, it asks for the same gaits."""
    model = lasting(model, 1)
    robot = SimulatedRobot(model, ["lose:1"], Reality.parse(PRESETS["typical"]))
    first = JOB.adapted({"kind": name}, model, JOB.in_simulation(robot, model.episode)).trials
    recorded = (trial.measurement for trial in first.done)
    again = JOB.adapted({"kind": name}, replace(model, workers=2), lambda genome: (genome, next(recorded))).trials
    assert 1 <= len(first.done) <= 3
    np.testing.assert_array_equal(first.genomes, again.genomes)


@pytest.mark.parametrize("name", METHODS)
def test_a_method_takes_a_skip_and_a_stop(model, name):
    answers = [None, Measurement(-0.1)]
    trials = JOB.adapted({"kind": name}, lasting(model, 0.2), lambda g: (g, answers.pop(0)) if answers else None).trials
    assert (len(trials.skipped), len(trials.done)) == (1, 1)
    assert not np.array_equal(trials.skipped[0], trials.genomes[0])


def test_bayesian_optimisation_climbs_a_smooth_hill_faster_than_chance(model):
    def walk(genome):
        return genome, Measurement(genome[:36].mean())

    best = JOB.model_copy(update={"trials": 40}).adapted({"kind": "bayes"}, model, walk).trials.distances.max()
    assert best > np.random.default_rng(0).random((1000, 36)).mean(axis=1).max()
