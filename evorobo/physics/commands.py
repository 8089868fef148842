"""The angles that a brain without senses sends to the servos, worked out with no engine."""

import numpy as np

from evorobo.brains import Brain, Floats
from evorobo.errors import InputError
from evorobo.physics.checks import check_brain, decoded
from evorobo.physics.minds import Controller
from evorobo.robot import Array, Robot


def check_open_loop(brain: Brain, purpose: str) -> None:
    if brain.senses:
        raise InputError(f"{purpose} plays fixed commands, and this brain needs its senses; use the brain gait or cpg")


def gait_targets(robot: Robot, brain: Brain, genomes: Array, ticks: int) -> Floats:
    """Relative to the standing pose, and with no ramp or limits, as (gait, tick, joint)."""
    return _played(robot, brain, genomes, ticks, "targets")


def gait_angles(robot: Robot, brain: Brain, genomes: Array, ticks: int) -> Floats:
    """As the engines aim the servos in an episode, as (gait, tick, joint)."""
    return _played(robot, brain, genomes, ticks, "angles")


def _played(robot: Robot, brain: Brain, genomes: Array, ticks: int, wanted: str) -> Floats:
    check_brain(brain, robot)
    controller = Controller(brain, robot, decoded(brain, genomes, robot, ticks))
    played = np.empty((len(genomes), ticks, len(robot.joints)), np.float32)
    for tick in range(ticks):
        controller.decide(tick)
        played[:, tick] = getattr(controller, wanted)
    return played
