"""A leg is in stance while its foot is within a hundredth of the robot's size of the ground."""

import numpy as np
import pytest
from builders import hold

from evorobo.brains.base import TOUCH
from evorobo.physics import Simulator
from evorobo.robot import Flat, Rough, Steps, World, damaged, load_robot
from evorobo.tasks import duty


@pytest.mark.parametrize("terrain", [Flat(), Rough(), Steps(start=0.05)], ids=lambda terrain: terrain.kind)
@pytest.mark.parametrize("name", ["hexapod", "quadruped"])
def test_a_hovering_foot_is_in_stance_only_if_it_is_low(engine, name, terrain):
    robot, world = load_robot(name), World(terrain=terrain, gravity=0.001)
    low, high = (hold(engine(robot, world, settle=0, clearance=share * robot.size), 0.1) for share in (0.009, 0.011))
    assert (duty(low).max(), duty(high).max()) == (1, 0)
    assert not low.feet_down.any()


def test_a_foot_lifted_a_little_is_in_stance_but_senses_no_touch(engine, hexapod):
    lifts = np.zeros((2, len(hexapod.joints)))
    lifts[:, hexapod.limb_links(1)[1] - 1] = -0.04, -0.2  # The foot is 0.085 m from this joint: 3 mm, and 20.
    simulator = Simulator(engine(hexapod), 2)
    for _ in range(40):
        sensors = simulator.step(lifts)
    assert simulator.now.stance[:, 0].tolist() == [[1, 1, 1, 1, 1, 1], [1, 0, 1, 1, 1, 1]]
    assert sensors[:, TOUCH + 1].tolist() == [0, 0]


def test_a_lost_leg_is_never_in_stance(engine, hexapod):
    assert duty(hold(engine(damaged(hexapod, "lose:1")), 0.2)).tolist() == [[1, 0, 1, 1, 1, 1]]
