"""The rhythm of an evolved brain. It is kept slow, as a fast tremor moves a robot in any simulator."""

import numpy as np
from numpy.typing import NDArray

from evorobo.brains.base import CONTROL_RATE
from evorobo.robot import Robot

SLOWEST, FASTEST = 0.5, 1.5  # Hz
USED_RANGE = 0.95  # Of a joint's range, so that a brain never drives it against its stops.


def frequency(gene: NDArray[np.floating]) -> NDArray[np.floating]:
    return np.asarray(SLOWEST * (FASTEST / SLOWEST) ** gene)


def turn_per_tick(gene: NDArray[np.floating]) -> NDArray[np.floating]:
    """As a cosine and a sine, (n, 2)."""
    angle = 2 * np.pi * frequency(gene) / CONTROL_RATE
    return np.stack([np.cos(angle), np.sin(angle)], axis=1)


def reaches(robot: Robot) -> list[float]:
    """How far a brain may turn each joint from its standing angle."""
    return [USED_RANGE * min(joint.upper - joint.rest, joint.rest - joint.lower, np.pi / 2) for joint in robot.joints]
