"""Fitness and descriptors: plain functions of a Rollout, with a row for each episode."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from evorobo.physics import Rollout
from evorobo.robot import Array

Measure = Callable[[Rollout], Array]
LEVEL = 0.005 * np.pi  # A smaller angle counts as neither positive nor negative.


def distance(rollout: Rollout) -> Array:
    """How far the torso got along x, in metres."""
    return np.asarray(rollout.position[:, -1, 0] - rollout.position[:, 0, 0])


def duty(rollout: Rollout) -> Array:
    """Each foot's share of time on the ground."""
    down = rollout.feet_down[:, 1:]
    return np.asarray(np.einsum("etl->el", down) / down.shape[1])


def orientation(rollout: Rollout) -> Array:
    """The shares of time that roll is positive, that it is negative, and the same for pitch and yaw."""
    x, y, z, w = np.moveaxis(rollout.orientation[:, 1:], 2, 0)
    roll = np.arctan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y))
    pitch = np.arcsin(np.clip(2 * (w * y - z * x), -1, 1))
    yaw = np.arctan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))
    shares = [(sign * angle > LEVEL).mean(axis=1) for angle in (roll, pitch, yaw) for sign in (1, -1)]
    return np.stack(shares, axis=1).astype(np.float32)


def stumbled(rollout: Rollout) -> NDArray[np.bool_]:
    """Whether the torso touched the ground, two legs touched, or the robot turned over."""
    x, y = rollout.orientation[..., 0], rollout.orientation[..., 1]
    return np.asarray(((rollout.torso_down + rollout.legs_touch > 0) | (x * x + y * y > 0.5)).any(axis=1))


DESCRIPTORS: dict[str, Measure] = {"duty": duty, "orientation": orientation}
