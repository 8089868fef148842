"""Fitness and descriptors: plain functions of a Rollout, with a row for each episode."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from evorobo.physics import Rollout
from evorobo.robot import Array, Robot

Measure = Callable[[Rollout], Array]
LEVEL = 0.005 * np.pi  # A smaller angle counts as neither positive nor negative.


def distance(rollout: Rollout) -> Array:
    """How far the torso got along x, in metres."""
    return np.asarray(rollout.position[:, -1, 0] - rollout.position[:, 0, 0])


def duty(rollout: Rollout) -> Array:
    """Each foot's share of time on the ground, or all but on it."""
    down = rollout.stance[:, 1:]
    return np.asarray(np.einsum("etl->el", down) / down.shape[1])


def attitude(rollout: Rollout, slope: Array | float = 0.0) -> Array:
    """Roll, pitch and yaw, (episode, time, 3). On each episode's slope, in radians, they are from the horizontal."""
    x, y, z, w = np.moveaxis(rollout.orientation, 2, 0)
    if np.any(slope):
        sine, cosine = (part(np.reshape(slope, (-1, 1)) / -2).astype(np.float32) for part in (np.sin, np.cos))
        x, y, z, w = cosine * x + sine * z, cosine * y + sine * w, cosine * z - sine * x, cosine * w - sine * y
    roll = np.arctan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y))
    pitch = np.arcsin(np.clip(2 * (w * y - z * x), -1, 1))
    yaw = np.arctan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))
    return np.stack([roll, pitch, yaw], axis=2)


def orientation(rollout: Rollout) -> Array:
    """The shares of time that roll is positive, that it is negative, and the same for pitch and yaw."""
    angles = np.moveaxis(attitude(rollout)[:, 1:], 2, 0)
    shares = [(sign * angle > LEVEL).mean(axis=1) for angle in angles for sign in (1, -1)]
    return np.stack(shares, axis=1).astype(np.float32)


def wrapped(angles: Array) -> Array:
    """To between -pi and pi."""
    return np.asarray(angles - np.round(angles / (2 * np.pi)) * (2 * np.pi))


def end_pose(rollout: Rollout) -> Array:
    """How far the torso got along x and y, and its heading there."""
    last = Rollout(rollout.frames[:, -1:], rollout.legs)
    return np.column_stack([rollout.position[:, -1, :2] - rollout.position[:, 0, :2], attitude(last)[:, 0, 2]])


def position(rollout: Rollout, reach: float) -> Array:
    """Where the torso ended: 0 for `reach` metres behind or to the right, and 1 for as far ahead or to the left."""
    return np.asarray(0.5 + end_pose(rollout)[:, :2] / (2 * reach))


def arc(rollout: Rollout) -> Array:
    """The distance in any direction, less a share for not ending at the heading that a circular arc would give."""
    x, y, heading = end_pose(rollout).T
    return np.asarray(np.hypot(x, y) * (1 - np.abs(wrapped(heading - 2 * np.arctan2(y, x))) / np.pi))


def servo_load(rollout: Rollout, robot: Robot) -> Array:
    """The busiest servo's root-mean-square torque, which is what heats it, as a share of its most."""
    limits = np.array([joint.servo.max_torque or np.inf for joint in robot.joints])
    return np.asarray((np.sqrt((rollout.torques[:, 1:] ** 2).mean(axis=1)) / limits).max(axis=1))


def tilt(rollout: Rollout) -> Array:
    """The most that the torso leaned, in degrees. It is 180 in an episode that blew up."""
    x, y = rollout.orientation[..., 0], rollout.orientation[..., 1]
    upness = 1 - 2 * (x * x + y * y).max(axis=1)
    return np.where(rollout.blown_up, 180, np.degrees(np.arccos(upness.clip(-1, 1))))


def lurched(rollout: Rollout) -> NDArray[np.bool_]:
    """Whether it came near to turning over. A robot that rests on a stump leans less."""
    return tilt(rollout) > 65


def stumbled(rollout: Rollout) -> NDArray[np.bool_]:
    """Whether the torso touched the ground, two legs touched, or the robot turned over."""
    return np.asarray((rollout.torso_down + rollout.legs_touch > 0).any(axis=1) | (tilt(rollout) > 90))
