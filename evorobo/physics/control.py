"""Between a frame and the servos: sensors for the brain, and the shaping of its targets. Both engines call these."""

import math
from collections.abc import Sequence

import numpy as np

from evorobo.brains import CONTROL_RATE, Floats
from evorobo.brains.base import FORWARD, GOAL, GYRO, TOUCH, UP
from evorobo.physics.rollout import FEET, ORIENTATION, POSITION, SPIN
from evorobo.robot import Robot, World
from evorobo.simd import cached_kernel, inline

RAMP_TICKS = 0.25 * CONTROL_RATE


def sensor_count(robot: Robot) -> int:
    return TOUCH + len(robot.legs) + 2 * len(robot.joints)


def landmarks(worlds: Sequence[World]) -> Floats:
    """For each world, its up direction and its goal."""
    return np.array([(*world.up, *world.goal) for world in worlds], np.float32)


def joint_ranges(robots: Sequence[Robot]) -> Floats:
    """The standing, lowest and highest angles, as (robot, 3, joint)."""
    ranges = [[[getattr(j, key) for j in robot.joints] for key in ("rest", "lower", "upper")] for robot in robots]
    return np.array(ranges, np.float32)


@cached_kernel
def aim(tick: int, targets: Floats, ranges: Floats, angles: Floats) -> None:
    """Targets ramp in from the standing pose, so that no gait gains from a first jolt. Arrays end in (joint, robot)."""
    ramp = np.float32(min(1.0, (tick + 1) / RAMP_TICKS))
    wanted, aimed, rest, lower, upper = targets.flat, angles.flat, ranges[0].flat, ranges[1].flat, ranges[2].flat
    for n in range(targets.size):
        aimed[n] = np.minimum(np.maximum(rest[n] + ramp * wanted[n], lower[n]), upper[n])


@inline
def _to_torso(frame: Floats, x: float, y: float, z: float, sensors: Floats, start: int) -> None:
    a, b, c, w = frame[ORIENTATION], frame[ORIENTATION + 1], frame[ORIENTATION + 2], frame[ORIENTATION + 3]
    u, v, t = 2 * (y * c - z * b), 2 * (z * a - x * c), 2 * (x * b - y * a)
    sensors[start] = x + w * u + v * c - t * b
    sensors[start + 1] = y + w * v + t * a - u * c
    sensors[start + 2] = z + w * t + u * b - v * a


@inline
def _mix(bits: np.uint64) -> np.uint64:
    """SplitMix64's finaliser."""
    bits += np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline
def _normal(key: np.uint64, tick: int, channel: int) -> float:
    """A Box-Muller deviate that depends on its arguments alone, not on what was drawn before."""
    bits = _mix(_mix(key) ^ np.uint64(tick * 4096 + channel))
    radius, turn = (float(bits >> np.uint64(32)) + 0.5) / 2**32, float(bits & np.uint64(0xFFFFFFFF)) / 2**32
    return math.sqrt(-2 * math.log(radius)) * math.cos(2 * math.pi * turn)


@cached_kernel
def sense(frame: Floats, landmark: Floats, noise: float, key: np.uint64, tick: int, sensors: Floats) -> None:
    _to_torso(frame, landmark[0], landmark[1], landmark[2], sensors, UP)
    _to_torso(frame, 1.0, 0.0, 0.0, sensors, FORWARD)
    _to_torso(frame, frame[SPIN], frame[SPIN + 1], frame[SPIN + 2], sensors, GYRO)
    x, y = landmark[3] - frame[POSITION], landmark[4] - frame[POSITION + 1]
    distance = max(math.sqrt(x * x + y * y), 1e-6)
    _to_torso(frame, x / distance, y / distance, 0.0, sensors, GOAL)
    felt = len(sensors) - TOUCH  # A value for each leg, and two for each joint. A frame has two, and three.
    legs = 2 * (len(frame) - FEET) - 3 * felt
    for i in range(felt):
        sensors[TOUCH + i] = frame[FEET + legs + i]
    if noise:
        for i in range(len(sensors)):
            sensors[i] += noise * _normal(key, tick, i)
