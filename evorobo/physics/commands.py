"""The angles that a brain without senses sends to the servos, worked out with no engine."""

import numpy as np

from evorobo.brains import Floats, PeriodicGait
from evorobo.physics.control import aim, joint_ranges
from evorobo.robot import Array, Robot


def gait_targets(robot: Robot, genomes: Array, ticks: int) -> Floats:
    """Relative to the standing pose, and with no ramp or limits, as (gait, tick, joint)."""
    gait = PeriodicGait(robot)
    parameters, unused = gait.decode(genomes).T.copy(), np.zeros((0, len(genomes)), np.float32)
    targets = np.zeros((ticks, len(robot.joints), len(genomes)), np.float32)
    for tick, wanted in enumerate(targets):
        gait.think(tick, gait.wiring, parameters, unused, unused, wanted)
    return targets.transpose(2, 0, 1)


def gait_angles(robot: Robot, genomes: Array, ticks: int) -> Floats:
    """As both engines aim the servos in an episode, as (gait, tick, joint)."""
    targets = gait_targets(robot, genomes, ticks).transpose(1, 2, 0)
    ranges, angles = np.repeat(joint_ranges([robot])[0, ..., None], len(genomes), axis=-1), np.empty_like(targets)
    for tick in range(ticks):
        aim(tick, targets[tick], ranges, angles[tick])
    return angles.transpose(2, 0, 1)
