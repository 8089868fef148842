"""Whole episodes in both engines."""

import numpy as np
import pytest
from builders import hold, random_genomes
from scipy.stats import spearmanr

from evorobo.brains import PeriodicGait, tripod
from evorobo.physics import BulletEngine, Episode, LaneEngine, Rollout
from evorobo.physics.bullet.scene import Scene
from evorobo.robot import Flat, Rough, Steps, Water, World, damaged, load_robot
from evorobo.robot.random_bodies import random_body
from evorobo.tasks import distance, duty


def both(robot, genomes, world=World(), seconds=5):
    gait, episode = PeriodicGait(robot), Episode(seconds=seconds)
    return (engine(robot, world).run(gait, genomes, episode, joints=True) for engine in (LaneEngine, BulletEngine))


def test_a_limp_leg_lies_still_on_the_ground(engine, hexapod):
    assert hold(engine(damaged(hexapod, "unpower:4")), 1).feet_down[..., 4].all()


def test_the_reference_tripod_walks_its_known_distance(hexapod):
    lanes, bullet = both(hexapod, tripod(hexapod)[None])
    assert distance(bullet) == pytest.approx(1.13, abs=0.02)
    assert distance(lanes) == pytest.approx(1.13, abs=0.04)
    assert duty(lanes) == pytest.approx(duty(bullet), abs=0.07)
    assert lanes.energy[0, -1] == pytest.approx(bullet.energy[0, -1], rel=0.1)
    assert np.abs(lanes.angles - bullet.angles).mean() < 0.005


@pytest.mark.parametrize(
    "world",
    [
        World(terrain=Rough()),
        World(terrain=Steps(start=0.4)),
        World(friction=0.3),
        World(slope_degrees=10),
        World(gravity=3.7),
    ],
    ids=["rough", "steps", "slippery", "uphill", "mars"],
)
def test_the_tripod_agrees_in_other_worlds(hexapod, world):
    lanes, bullet = both(hexapod, tripod(hexapod)[None], world)
    assert lanes.position[0, -1, ::2] == pytest.approx(bullet.position[0, -1, ::2], abs=0.12)
    assert lanes.position[0, -1, 2] == pytest.approx(bullet.position[0, -1, 2], abs=0.015)


@pytest.mark.parametrize("damage", ["lose:1,4", "shorten:1:0.5", "weaken:1:0.05", "unpower:4", "lock:1"])
def test_damage_means_the_same(hexapod, damage):
    lanes, bullet = both(damaged(hexapod, damage), tripod(hexapod)[None], seconds=2)
    assert lanes.position[0, -1] == pytest.approx(bullet.position[0, -1], abs=0.08)
    assert np.abs(duty(lanes) - duty(bullet)).mean() < 0.2
    assert abs(distance(bullet)[0] - 0.44) > 0.02  # What the intact robot walks.


@pytest.mark.parametrize("terrain", [Flat(), Rough()], ids=["flat", "rough"])
def test_random_bodies_end_in_the_same_place(terrain):
    errors, travels = [], []
    for seed in range(4):
        body = random_body(seed, joints=6)
        lanes, bullet = both(body, random_genomes(6, 18, seed), World(terrain=terrain), seconds=2)
        free = lanes.overlap.max(axis=1) == 0
        errors += [*np.linalg.norm(lanes.position[free, -1] - bullet.position[free, -1], axis=1)]
        travels += [*np.linalg.norm(bullet.position[free, -1] - bullet.position[free, 0], axis=1)]
    assert len(errors) > 10
    assert np.median(errors) < 0.5 * np.median(travels)


def test_a_snake_swims_alike():
    snake = load_robot("snake")
    wave = np.ravel([(0.9 * (joint % 2), joint / 10, 0.5) for joint in range(8)])
    lanes, bullet = both(snake, wave[None], World(terrain=Water()), seconds=3)
    assert abs(distance(bullet)[0]) > 0.1
    assert lanes.position[0, -1] == pytest.approx(bullet.position[0, -1], abs=0.03)


def test_overlap_is_seen_where_pybullet_holds_a_joint_back():
    """Unhindered, these light servos follow their targets alike in both engines."""
    body = random_body(107)
    lanes, bullet = both(body, random_genomes(30, 3 * len(body.joints)) ** 0.5, seconds=2)
    held_back = np.abs(lanes.angles - bullet.angles).max(axis=(1, 2)) > 0.1
    overlapped = lanes.overlap.max(axis=1) > 0
    assert held_back.any()
    assert overlapped[held_back].all()
    assert overlapped.mean() < 0.7


def test_legs_that_swing_into_each_other_are_reported(engine, hexapod):
    stepper, angles = engine(hexapod).stepper(2), np.zeros((2, 18), np.float32)
    angles[0, [0, 3]] = 0.9, -0.9
    for _ in range(40):
        stepper.step(angles)
    assert Rollout(stepper.frames()[:, None], 6).legs_touch[:, 0].tolist() == [1, 0]


def test_pybullet_has_the_friction_and_masses_that_it_was_given(hexapod):
    scene = Scene(hexapod, World(friction=0.7), 240, 0.0)
    links = [scene.client.getDynamicsInfo(scene.body.id, n) for n in scene.body.index.values()]
    assert {link[1] for link in links} == {1.0}
    assert sum(link[0] for link in links) == pytest.approx(hexapod.mass)
    assert scene.client.getDynamicsInfo(scene.ground.bodies[0], -1)[1] == 0.7


def test_published_gaits_walk_as_published(engine, hexapod, data):
    published = np.loadtxt(data / "repertoires/ite/archive0.dat")[:: 13 if engine is LaneEngine else 220]
    walked = distance(engine(hexapod).run(PeriodicGait(hexapod), published[:, 7:]))
    assert spearmanr(walked, published[:, 6]).statistic >= 0.6
    assert np.median(walked) > 0.65
