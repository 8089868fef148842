"""The angles that a brain without senses sends to the servos, worked out with no engine."""

import numpy as np

from evorobo.brains import Brain, Floats
from evorobo.errors import InputError
from evorobo.physics.checks import check_brain, decoded
from evorobo.physics.control import aim, joint_ranges, sensor_count
from evorobo.robot import Array, Robot


def check_open_loop(brain: Brain, purpose: str) -> None:
    if brain.senses:
        raise InputError(f"{purpose} plays fixed commands, and this brain needs its senses; use the brain gait or cpg")


def gait_targets(robot: Robot, brain: Brain, genomes: Array, ticks: int) -> Floats:
    """Relative to the standing pose, and with no ramp or limits, as (gait, tick, joint)."""
    check_brain(brain, robot)
    parameters, sizes = decoded(brain, genomes, robot, ticks).T.copy(), (sensor_count(robot), brain.memory_size)
    sensors, memory, wanted = (np.zeros((size, len(genomes)), np.float32) for size in (*sizes, len(robot.joints)))
    targets = np.empty((ticks, *wanted.shape), np.float32)
    for tick in range(ticks):
        brain.think(tick, brain.wiring, parameters, sensors, memory, wanted)
        targets[tick] = wanted
    return targets.transpose(2, 0, 1)


def gait_angles(robot: Robot, brain: Brain, genomes: Array, ticks: int) -> Floats:
    """As both engines aim the servos in an episode, as (gait, tick, joint)."""
    targets = gait_targets(robot, brain, genomes, ticks).transpose(1, 2, 0)
    ranges, angles = np.repeat(joint_ranges([robot])[0, ..., None], len(genomes), axis=-1), np.empty_like(targets)
    for tick in range(ticks):
        aim(tick, targets[tick], ranges, angles[tick])
    return angles.transpose(2, 0, 1)
