import numpy as np
import pytest
from builders import model_of

from evorobo.brains import tripod
from evorobo.jobs.recovery import RecoveryJob
from evorobo.physics import Episode
from evorobo.recovery.simulated_robot import SimulatedRobot
from evorobo.robot import World, damaged, load_robot
from evorobo.robot.reality import Reality


def test_a_reality_changes_what_it_names_and_the_model_nothing(hexapod):
    assert (Reality().robot(hexapod), Reality().world(World())) == (hexapod, World())
    reality = RecoveryJob.parse({"run": "", "reality": {"kind": "tired", "payload": 0.5, "masses": 0}}).reality
    robot = reality.robot(hexapod)
    assert (robot.mass, robot.joints[5].servo.max_torque) == pytest.approx((1.5 * hexapod.mass, 1.25))
    assert robot.centre_of_mass(robot.rest)[0] == pytest.approx(0.1 * hexapod.size / 3)
    assert reality.world(World(friction=0.5)).friction == 0.4


def test_delay_shifts_the_motion_and_an_imu_feels_the_slope(hexapod):
    gait, episode = tripod(hexapod), Episode(seconds=1)
    prompt, late = (SimulatedRobot(model_of(hexapod), (), Reality(delay=d)).walk("", gait, episode) for d in (0, 0.1))
    np.testing.assert_allclose(late.rollout.angles[0, 6:], prompt.rollout.angles[0, :-6], atol=0.01)
    uphill = SimulatedRobot(model_of(hexapod), (), Reality(slope_degrees=10, angle_noise=0.001, senses_feet=True))
    still = uphill.measure(0 * gait, episode, np.random.default_rng(0))
    assert still.attitude.mean(axis=0) == pytest.approx((0, -np.radians(10), 0), abs=0.01)
    assert (still.attitude[:, 0].std(), still.feet_down.mean()) == pytest.approx((0.001, 0.95), rel=0.3)


def test_a_reversed_leg_mirrors_its_turns_and_a_bent_one_adds_to_them():
    robot, turns = load_robot("quadruped"), np.r_[0.3, -0.2, np.zeros(6)]
    for damage, given, same_as in ("reverse:0", turns, -turns), ("bend:0:0.4", turns, turns + 0.4 * (turns != 0)):
        theirs, ours = damaged(robot, damage).link_poses(robot.rest + given), robot.link_poses(robot.rest + same_as)
        np.testing.assert_allclose(theirs[1], ours[1], atol=1e-9)
    assert damaged(robot, "burden:1:0.2").mass == pytest.approx(1.2 * robot.mass)
    assert damaged(robot, "burden:0,1:0.2").mass == pytest.approx(1.4 * robot.mass)
    assert damaged(robot, "slow:0:0.5").joints[1].servo.max_speed == robot.joints[1].servo.max_speed / 2
