"""Between a frame and the servos, in every engine: the sensors, the brain, and the shaping of its targets."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from evorobo.brains import CONTROL_RATE, Floats
from evorobo.brains.base import FORWARD, GOAL, GYRO, TOUCH, UP
from evorobo.physics.frame import FEET, ORIENTATION, POSITION, SPIN
from evorobo.robot import Robot, World
from evorobo.simd import Index, Lanes, Matrix, Numbers, Quaternion, Vec3, Whole, span, when
from evorobo.simd.arguments import call
from evorobo.simd.memory import Array
from evorobo.simd.noise import normal
from evorobo.simd.rows import read, write
from evorobo.simd.values import Bits

RAMP_TICKS = 0.25 * CONTROL_RATE
CHANNELS = 4096  # More than any robot has sensors.


def sensor_count(robot: Robot) -> int:
    return TOUCH + len(robot.legs) + 2 * len(robot.joints)


def landmarks(worlds: Sequence[World]) -> Floats:
    """For each world, its up direction and its goal."""
    return np.array([(*world.up, *world.goal) for world in worlds], np.float32)


def joint_ranges(robots: Sequence[Robot]) -> Floats:
    """The standing, lowest and highest angles, as (robot, 3, joint)."""
    ranges = np.array([[(j.rest, j.lower, j.upper) for j in robot.joints] for robot in robots], np.float32)
    return ranges.reshape(len(robots), -1, 3).transpose(0, 2, 1).copy()


def aim(tick: Lanes, targets: Numbers, ranges: Numbers, angles: Numbers) -> None:
    """Targets ramp in from the standing pose, so that no gait gains from a first jolt. A NaN stays one."""
    ramp, joints = ((tick + 1.0) / RAMP_TICKS).min(1.0), angles.count
    for j in span(joints):
        angles[j] = ranges[2 * joints + j].min(ranges[joints + j].max(ranges[j] + ramp * targets[j]))


@dataclass(frozen=True)
class Senses:
    landmarks: Numbers
    noise: Lanes
    is_noisy: Whole
    keys: Array[Bits]

    def read(self, tick: Lanes, frame: Numbers, sensors: Numbers) -> None:
        turn = read(Quaternion, frame, ORIENTATION)
        to_goal = Vec3(self.landmarks[3] - frame[POSITION], self.landmarks[4] - frame[POSITION + 1])
        for first, vector in {
            UP: read(Vec3, self.landmarks, 0),
            FORWARD: Vec3(Lanes.of(1.0)),
            GYRO: read(Vec3, frame, SPIN),
            GOAL: to_goal * (1.0 / to_goal.norm().max(1e-6)),
        }.items():
            write(sensors, first, turn.matrix().transposed() @ vector)
        felt = sensors.part(TOUCH)  # A value for each leg, and two for each joint. A frame has two, and three.
        felt.fill(frame.part(FEET + 2 * (frame.count - FEET) - 3 * felt.count))
        for _ in when(self.is_noisy):
            for n in span(sensors.count):
                sensors[n] += self.noise * normal(self.keys[0], Bits.of(tick) * CHANNELS ^ n)


@dataclass(frozen=True)
class Mind:
    """A brain at work. `think` is its function, or else the address of that function, compiled."""

    think: Any
    wiring: Matrix
    decoded: Numbers  # Each episode's parameters.
    ranges: Numbers
    senses: Senses
    is_sensing: Whole
    delay: Whole  # In ticks.
    parameters: Numbers
    sensors: Numbers
    memory: Numbers
    targets: Numbers
    angles: Numbers

    def wake(self) -> None:
        self.parameters.fill(self.decoded)
        for numbers in self.sensors, self.memory, self.targets:
            numbers.fill(0.0)

    def decide(self, tick: Whole, seen: Numbers) -> None:
        """Sets the angles."""
        for _ in when(self.is_sensing):
            self.senses.read(Lanes.of(tick), seen, self.sensors)
        arguments = tick, self.wiring, self.parameters, self.sensors, self.memory, self.targets
        if isinstance(self.think, Index):
            call(self.think, *arguments)
        else:
            self.think(*arguments)
        aim(Lanes.of(tick), self.targets, self.ranges, self.angles)
