"""Both engines, against results from a textbook."""

import math
from dataclasses import replace

import numpy as np
import pytest
from builders import arm_on_stand, heavier, hold, loose, lump
from scipy.spatial.transform import Rotation

from evorobo.brains import CONTROL_RATE, PeriodicGait, tripod
from evorobo.physics import Episode, LaneEngine
from evorobo.robot import Box, Capsule, Cylinder, Pose, Rough, Servo, Sphere, Steps, Water, World, load_robot
from evorobo.robot.random_bodies import random_body
from evorobo.tasks import distance

G = 9.81
SLAB = Box((0.2, 0.2, 0.04))
ON_ITS_SIDE = Pose(rpy=(math.pi / 2, 0, 0))


@pytest.mark.parametrize("gravity", [G, 1.62])
def test_free_fall(engine, gravity):
    height = hold(engine(loose(Sphere(0.1)), World(gravity=gravity), settle=0, clearance=10), 1).position[0, :, 2]
    assert height[0] - height[-1] == pytest.approx(gravity / 2, rel=0.007)


def period(angles):
    up = np.flatnonzero((angles[:-1] < 0) & (angles[1:] >= 0))
    crossings = up - angles[up] / (angles[up + 1] - angles[up])
    return np.diff(crossings).mean() / CONTROL_RATE


@pytest.mark.parametrize("rotor", [0.0, 0.03])
def test_a_pendulums_period_includes_its_rotor(engine, rotor):
    angles = hold(engine(arm_on_stand(rest=0.05, rotor_inertia=rotor), settle=0), 5).angles[0, :, 0]
    assert period(angles) == pytest.approx(math.tau * math.sqrt((0.2**2 + 0.01**2 + rotor) / (G * 0.2)), rel=0.003)
    assert angles[-90:].max() == pytest.approx(0.05, rel=0.03)


def test_damping_makes_a_swing_decay(engine):
    angles = hold(engine(arm_on_stand(rest=0.05, damping=0.02), settle=0), 5).angles[0, :, 0]
    last_peak = len(angles) - 60 + angles[-60:].argmax()
    assert angles[last_peak] == pytest.approx(0.05 * math.exp(-0.02 / (2 * 0.0401) * last_peak / 60), rel=0.04)


def momenta(robot, rollout):
    """The centre of mass at each tick, and each link's angular momentum about it between ticks."""
    turn = Rotation.from_quat(rollout.orientation[0]).as_matrix()[:, None]
    positions, rotations = robot.link_poses(rollout.angles[0])
    masses, centres, tensors = (
        np.array([getattr(k.inertia, n) for k in robot.links]) for n in ("mass", "centre", "tensor")
    )
    places = rollout.position[0][:, None] + (turn @ (positions[..., None] + rotations @ centres[..., None]))[..., 0]
    axes = turn @ rotations
    centre = np.average(places, axis=1, weights=masses)
    steps = (axes[1:] @ axes[:-1].swapaxes(-1, -2)).reshape(-1, 3, 3)
    spins = Rotation.from_matrix(steps).as_rotvec().reshape(-1, len(masses), 3, 1) * CONTROL_RATE
    arms = places - centre[:, None]
    orbits = masses[:, None] * np.cross(arms[:-1], arms[1:]) * CONTROL_RATE
    return centre, orbits + (axes[1:] @ tensors @ axes[1:].swapaxes(-1, -2) @ spins)[..., 0]


def test_momentum_is_kept_in_free_flight(engine):
    robot = load_robot("quadruped")
    flying = engine(robot, World(gravity=0), settle=0, clearance=5, rate=960)
    genome = np.random.default_rng(1).random((1, 24))
    centre, angular = momenta(robot, flying.run(PeriodicGait(robot), genome, Episode(seconds=1), joints=True))
    assert np.abs(centre - centre[0]).max() < 1e-3
    assert np.abs(angular.sum(axis=1)).max() < 0.02 * np.abs(angular).sum(axis=1).max()


@pytest.mark.parametrize("friction", [0.3, 1.0])
def test_sliding_starts_at_the_friction_angle(engine, friction):
    def downhill(degrees):
        world = World(friction=friction, slope_degrees=math.degrees(math.atan(friction)) + degrees)
        return -hold(engine(loose(SLAB), world, settle=0.5), 1).position[0, ::30, 0], math.radians(world.slope_degrees)

    stuck, _ = downhill(-2)
    assert abs(stuck[-1] - stuck[0]) < 5e-4
    sliding, slope = downhill(2)
    assert np.diff(sliding, 2)[0] / 0.5**2 == pytest.approx(
        G * (math.sin(slope) - friction * math.cos(slope)), rel=0.05
    )


def test_a_standing_robot_does_not_creep_down_a_slope(hexapod):
    assert abs(distance(hold(LaneEngine(hexapod, World(slope_degrees=20)), 3))[0]) < 3e-4


@pytest.mark.parametrize("shape", [Sphere(0.05), Cylinder(0.05, 0.04, ON_ITS_SIDE), Capsule(0.05, 0.02, ON_ITS_SIDE)])
def test_round_shapes_roll_without_slipping(engine, shape):
    robot = loose(shape)
    places = -hold(engine(robot, World(slope_degrees=10), settle=0), 1).position[0, ::30, 0]
    expected = G * math.sin(math.radians(10)) / (1 + robot.links[0].inertia.tensor[1][1] / 0.05**2)
    assert np.diff(places, 2)[0] / 0.5**2 == pytest.approx(expected, rel=0.05)


@pytest.mark.parametrize("mass", [0.03, 50.0])
@pytest.mark.parametrize(
    ("shape", "height"),
    [(SLAB, 0.02), (Sphere(0.05), 0.05), (Cylinder(0.05, 0.06), 0.03), (Capsule(0.03, 0.1, ON_ITS_SIDE), 0.03)],
)
def test_a_dropped_shape_comes_to_rest_on_the_ground(engine, shape, height, mass):
    rollout = hold(engine(loose(shape, mass), settle=1.5, clearance=0.3), 0.2)
    assert rollout.position[0, :, 2] == pytest.approx(height, abs=0.003)
    assert rollout.torso_down.all()


def test_a_servo_stalls_at_its_torque(engine):
    def lifted(max_torque):
        arm = arm_on_stand(Servo(max_torque, max_speed=0.5), damping=0.2)
        return hold(engine(arm, settle=0), 6, [math.pi / 2]).angles[0, -1, 0]

    assert lifted(0.5 * G * 0.2) == pytest.approx(math.asin(0.5), abs=0.01)
    assert lifted(1.1 * G * 0.2) == pytest.approx(math.pi / 2, abs=0.002)


def test_a_servo_keeps_to_its_speed_and_its_work_is_counted(engine):
    rollout = hold(engine(arm_on_stand(Servo(20.0, max_speed=0.5)), settle=0), 4, [math.pi / 2])
    assert rollout.speeds[0, 30:150, 0] == pytest.approx(0.5, rel=0.02)
    assert rollout.energy[0, -1] == pytest.approx(G * 0.2, rel=0.02)


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("servo", [Servo(0.0, 1.0), Servo(20.0, 6.0)], ids=["falling", "driven"])
def test_a_joint_stops_at_its_limits(engine, side, servo):
    arm = arm_on_stand(servo, centre=(0.2 * side, 0, 0), lower=-0.5, upper=0.5)
    angles = side * hold(engine(arm, settle=0), 2, [3.0 * side]).angles[0, :, 0]
    assert angles[-1] == pytest.approx(0.5, abs=0.005)
    assert angles.max() < 0.53


@pytest.mark.parametrize("factor", [0.03 / 3.16, 50 / 3.16])
def test_contact_needs_no_tuning_from_30_grams_to_50_kilograms(engine, hexapod, factor):
    gait, genome = PeriodicGait(hexapod), tripod(hexapod)[None]
    assert distance(engine(heavier(hexapod, factor)).run(gait, genome)) == pytest.approx(1.13, abs=0.05)


@pytest.mark.parametrize("start", [-0.15, -0.75])
def test_a_box_rests_on_the_right_step(engine, start):
    stairs = Steps(rise=0.05, run=0.3, start=start)
    rollout = hold(engine(loose(SLAB), World(terrain=stairs), clearance=0.05), 0.1)
    assert rollout.position[0, -1, 2] == pytest.approx(0.02 + (0.05 if start == -0.15 else 0.15), abs=0.002)


def test_a_riser_stops_a_sliding_box(engine):
    world = World(terrain=Steps(rise=0.1, start=0.3), slope_degrees=-15, friction=0.1)
    assert hold(engine(loose(SLAB), world), 1).position[0, -1] == pytest.approx((0.2, 0, 0.02), abs=0.004)


@pytest.mark.parametrize("place", [(0.2, 0.07), (-0.33, 0.26), (-3.9, -2.2)])
def test_a_ball_lands_on_the_height_field(engine, place):
    ground = Rough(height=0.1, spacing=0.5, seed=3)
    ball = loose(Sphere(0.01))
    moved = replace(ball.links[0], shapes=(Sphere(0.01, Pose((*place, 0))),), inertia=lump(1.0, (*place, 0), 0.5))
    rollout = hold(
        engine(ball.with_links({0: moved}), World(terrain=ground, friction=0), settle=0, clearance=0.02), 0.3
    )
    x, y, z = rollout.position[0, -1] + Rotation.from_quat(rollout.orientation[0, -1]).apply((*place, 0))
    assert z - 0.01 == pytest.approx(ground.height_at(np.array(x), np.array(y)), abs=0.005)


def test_a_light_box_floats_as_deep_as_archimedes_says(engine):
    raft = loose(SLAB, mass=0.25 * 1000 * SLAB.volume)
    assert hold(engine(raft, World(terrain=Water())), 0.5).position[0, :, 2] == pytest.approx(0.01, abs=5e-4)


def test_a_heavy_box_sinks_at_its_terminal_speed(engine):
    depth = hold(engine(loose(SLAB, mass=2000 * SLAB.volume), World(terrain=Water())), 1).position[0, :, 2]
    assert depth[0] - depth[-1] == pytest.approx(math.sqrt(2 * G * SLAB.volume / 0.2**2), rel=0.04)


def test_a_long_chain_stays_stable(engine):
    body = random_body(0, joints=49)
    gait = PeriodicGait(body)
    assert (
        not engine(body, settle=0.2)
        .run(gait, np.random.default_rng(0).random((1, gait.genes)), Episode(seconds=1))
        .blown_up.any()
    )
