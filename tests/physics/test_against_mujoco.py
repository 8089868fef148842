"""The lane engine's accelerations on random trees, against an independent implementation."""

import mujoco
import numpy as np
from builders import LIMP
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from evorobo.brains import CONTROL_RATE
from evorobo.physics import LaneEngine
from evorobo.physics.lanes.build import build_blocks
from evorobo.robot import Inertia, Joint, Link, Pose, Robot, World
from evorobo.robot.formats.mjcf_writer import mjcf_text
from evorobo.robot.geometry import vector


def random_tree(rng, count):
    links, path = [], [-1]
    for i in range(count):
        pose = Pose(vector(rng.uniform(-0.2, 0.2, 3)), vector(rng.uniform(-3, 3, 3)))
        squares, mass = rng.uniform(0.02, 0.2, 3) ** 2, rng.uniform(0.05, 3)
        squares[1] = rng.choice(squares)  # Often a rod or a disc.
        inertia = Inertia.of(mass, (0, 0, 0), np.diag(mass * (squares.sum() - squares))).moved(pose)
        origin = Pose(vector(rng.uniform(-0.3, 0.3, 3)), vector(rng.uniform(-3, 3, 3)))
        axis = vector(Rotation.random(rng=rng).apply((0, 0, 1)))
        if rng.random() < 0.5:  # Square to its parent, which takes a shorter way through the engine.
            axis = vector(rng.choice((-1.0, 1.0)) * np.eye(3)[rng.integers(3)])
            turn = Rotation.create_group("O")[rng.integers(24)] * Rotation.from_rotvec(np.multiply(axis, rng.normal()))
            origin = Pose.from_matrix(origin.xyz, turn.as_matrix())
        joint = Joint(f"joint{i}", origin, axis, LIMP, rotor_inertia=rng.choice([0.0, 0.02]))
        path = path[: rng.integers(2, len(path) + 1)] if i else path
        links.append(Link(f"link{i}", inertia, (), path[-1], joint if i else None))
        path.append(i)
    return Robot("tree", tuple(links))


@given(seed=st.integers(0, 10**6), count=st.integers(1, 20), slope=st.floats(-60, 60))
def test_accelerations_match(seed, count, slope):
    rng, world = np.random.default_rng(seed), World(slope_degrees=slope)
    robot, turn = random_tree(rng, count), Rotation.random(rng=rng)
    angles, speeds = rng.uniform(-7, 7, count - 1), rng.uniform(-3, 3, count - 1)
    spin, velocity = rng.uniform(-3, 3, (2, 3))

    model = mujoco.MjModel.from_xml_string(mjcf_text(robot, world, height=10, rate=CONTROL_RATE))
    state = mujoco.MjData(model)
    state.qpos[3:] = *turn.as_quat(scalar_first=True), *angles
    state.qvel[:] = *velocity, *turn.inv().apply(spin), *speeds
    mujoco.mj_forward(model, state)
    expected = np.array([*turn.apply(state.qacc[3:6].copy()), *state.qacc[:3], *state.qacc[6:]])

    engine = LaneEngine(robot, world, rate=CONTROL_RATE)  # So that one tick is one step.
    blocks = build_blocks(engine.tree, [robot], [world], CONTROL_RATE, clearance=10)
    blocks.body["orientation"][0, 0] = turn.as_quat()[:, None]
    blocks.links["velocity"][0, 0] = np.r_[spin, velocity][:, None]
    blocks.links["angle"][0, 1:, 0], blocks.links["speed"][0, 1:, 0] = angles[:, None], speeds[:, None]
    engine.move(blocks, engine.ranges[:, 0].copy(), ticks=1)
    after = np.r_[blocks.links["velocity"][0, 0, :, 0], blocks.links["speed"][0, 1:, 0, 0]]
    found = (after - np.r_[spin, velocity, speeds]) * CONTROL_RATE
    np.testing.assert_allclose(found, expected, atol=5e-4 * np.abs(expected).max())
