"""Sensors, as a NumPy brain and a compiled brain see them."""

import numpy as np
import pytest
from numba import njit
from scipy.spatial.transform import Rotation

from evorobo import InputError
from evorobo.brains.base import FORWARD, GOAL, GYRO, TOUCH, UP
from evorobo.physics import Episode, LaneEngine, Simulator
from evorobo.robot import World

WAVE = np.random.default_rng(0).uniform(-0.3, 0.3, (40, 1, 18))


def test_each_sensor_reads_what_it_names(engine, hexapod):
    world = World(slope_degrees=10, goal=(-2.0, 3.0))
    simulator = Simulator(engine(hexapod, world), 1)
    for _ in range(30):
        (sensors,) = simulator.step(2 * WAVE[0])
    now = simulator.now
    into_torso = Rotation.from_quat(now.orientation[0, 0]).inv().apply
    to_goal = np.r_[world.goal - now.position[0, 0, :2], 0]
    vectors = {UP: world.up, FORWARD: (1, 0, 0), GYRO: now.spin[0, 0].copy(), GOAL: to_goal / np.linalg.norm(to_goal)}
    for start, vector in vectors.items():
        assert sensors[start : start + 3] == pytest.approx(into_torso(vector), abs=1e-5)
    assert sensors[TOUCH:].tolist() == [*now.feet_down[0, 0], *now.angles[0, 0], *now.speeds[0, 0]]
    assert now.angles[0, 0] == pytest.approx(2 * WAVE[0, 0], abs=0.1)


def readings(hexapod, seed=0, **episode):
    simulator = Simulator(LaneEngine(hexapod), 1, Episode(**episode))
    return np.array([simulator.reset(seeds=seed), *map(simulator.step, WAVE)])[:, 0]


def test_delay_shifts_the_readings(hexapod):
    prompt, late = readings(hexapod), readings(hexapod, sensor_delay=0.05)
    np.testing.assert_array_equal(late[3:], prompt[:-3])
    np.testing.assert_array_equal(late[:3], prompt[[0, 0, 0]])


def test_noise_is_normal_and_keyed_by_its_seed(hexapod):
    clean = readings(hexapod)
    first, again, other = (readings(hexapod, seed, sensor_noise=0.1) - clean for seed in (1, 1, 2))
    np.testing.assert_array_equal(first, again)
    assert (first.mean(), first.std()) == pytest.approx((0, 0.1), abs=0.006)
    assert abs(np.corrcoef(first.ravel(), other.ravel())[0, 1]) < 0.07
    assert abs(np.corrcoef(first[1:].ravel(), first[:-1].ravel())[0, 1]) < 0.07


class Reflex:
    """Each joint follows one sensor."""

    wiring, genes, memory_size, senses = np.zeros((1, 1), np.float32), 18, 0, True

    @staticmethod
    @njit
    def think(tick, wiring, parameters, sensors, memory, targets):
        for j in range(len(targets)):
            for lane in range(targets.shape[1]):
                targets[j, lane] = parameters[j, lane] * sensors[j, lane]

    def decode(self, genomes):
        return (genomes - 0.5).astype(np.float32)


def test_a_numpy_brain_moves_exactly_as_the_same_brain_compiled(engine, hexapod):
    played, episode = engine(hexapod), Episode(seconds=0.5, sensor_noise=0.05, sensor_delay=0.04)
    genomes, seeds = np.random.default_rng(0).random((3, 18)), np.array([5, 6, 7])
    compiled = played.run(Reflex(), genomes, episode, seeds=seeds)
    simulator = Simulator(played, 3, episode)
    sensors = simulator.reset(seeds=seeds)
    for _ in range(episode.ticks):
        sensors = simulator.step(Reflex().decode(genomes) * sensors[:, :18])
    np.testing.assert_array_equal(simulator.now.position[:, 0], compiled.position[:, -1])
    assert np.abs(compiled.angles).max() > 0.1


def test_reset_restarts_only_the_robots_named(engine, hexapod):
    simulator = Simulator(engine(hexapod), 2)
    start = simulator.reset()
    first = [simulator.step(np.tile(targets, (2, 1))) for targets in WAVE[:5]]
    np.testing.assert_array_equal(simulator.reset([True, False]), [start[0], first[-1][1]])
    np.testing.assert_array_equal(simulator.step(np.tile(WAVE[0], (2, 1)))[0], first[0][0])
    with pytest.raises(InputError, match=r"\(2, 18\)"):
        simulator.step(np.zeros(18))
