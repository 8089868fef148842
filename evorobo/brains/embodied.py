"""A network in a robot: a 1 Hz clock and the senses go in, and smoothed joint targets come out."""

from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evorobo.brains.base import CONTROL_RATE, FORWARD, GOAL, GYRO, TOUCH, UP, BrainConfig, Floats, Layout
from evorobo.brains.joint_network import RESPONSE
from evorobo.brains.neurons import Net, fire
from evorobo.brains.tempo import reaches
from evorobo.errors import InputError
from evorobo.robot import Array, Robot
from evorobo.simd import cached_kernel

CLOCK, CLOCK_GAIN = 2, 2.0  # The first inputs. They are loud, as rhythm is what a young network lacks most.
TORSO_SENSES = {
    UP: 1.0,
    UP + 1: 1.0,
    FORWARD + 1: 1.0,
    GYRO: 0.2,
    GYRO + 1: 0.2,
    GYRO + 2: 0.2,
    GOAL: 0.5,
    GOAL + 1: 1.0,
}
WIDEST = 1.0  # Radians from the standing pose.


class Ports(NamedTuple):
    """Where a network's inputs and outputs lie, as rows of x, y and z from -1 to 1. Only HyperNEAT cares where."""

    inputs: Array
    outputs: Array

    @staticmethod
    def in_rows(inputs: int, outputs: int) -> "Ports":
        return Ports(*(np.linspace((-1, y, 0), (1, y, 0), count) for y, count in ((-1, inputs), (1, outputs))))

    @staticmethod
    def of(robot: Robot) -> "Ports":
        """A joint lies at its limb's place seen from above, and the lower the farther out it is."""
        positions = robot.link_poses(robot.rest)[0]
        depths = np.array([len(robot.path(i)) for i in range(len(robot.links))])
        places = np.c_[
            positions[:, :2] / (np.abs(positions[:, :2]).max(axis=0) + 1e-9), 1 - 2 * (depths - 1) / depths.max()
        ]
        central = np.linspace((0, 0, 1), (0, 0, -1), CLOCK + len(TORSO_SENSES))[np.r_[0, -1, 1 : 1 + len(TORSO_SENSES)]]
        feet = places[[leg.foot for leg in robot.legs]] * (1, 1, 0) - (0, 0, 1)
        return Ports(np.r_[central, feet, places[1:][robot.driven]], places[1:][robot.driven])


@cached_kernel
def _think(tick: int, wiring: Floats, parameters: Floats, sensors: Floats, memory: Floats, targets: Floats) -> None:
    """After the network's rows of `wiring` come each sense's sensor, gain and zero, then each reach and its joint."""
    inputs, neurons = int(wiring[0, 0]), int(wiring[0, 1])
    joints = len(wiring) - 1 - neurons - (inputs - CLOCK)
    senses, spans = wiring[1 + neurons :], wiring[len(wiring) - joints :]
    memory[0], memory[1] = (
        CLOCK_GAIN * np.cos(2 * np.pi * tick / CONTROL_RATE),
        CLOCK_GAIN * np.sin(2 * np.pi * tick / CONTROL_RATE),
    )
    for n in range(inputs - CLOCK):
        felt, signal, gain, zero = sensors[int(senses[n, 0])], memory[CLOCK + n], senses[n, 1], senses[n, 2]
        for lane in range(len(signal)):
            signal[lane] = gain * (felt[lane] - zero)
    fire(tick, wiring, parameters, memory)
    for j in range(joints):
        output, smooth = memory[inputs + neurons - joints + j], memory[len(memory) - joints + j]
        target = targets[int(spans[j, 1])]
        for lane in range(len(target)):
            smooth[lane] += np.float32(RESPONSE) * (spans[j, 0] * output[lane] - smooth[lane])
            target[lane] += np.float32(RESPONSE) * (smooth[lane] - target[lane])


class Embodied:
    think = staticmethod(_think)
    senses = True

    def __init__(self, robot: Robot, net: Net) -> None:
        self.layout, legs, joints = Layout.of(robot), len(robot.legs), len(robot.driven)
        if net.inputs != CLOCK + len(TORSO_SENSES) + legs + joints or len(net.sources) < joints:
            raise InputError(f"this network was not made for robot {robot.name!r}, which has {self.layout}")
        felt = [(sensor, gain, 0.0) for sensor, gain in TORSO_SENSES.items()] + [
            (TOUCH + n, 1.0, 0.5) for n in range(legs)
        ]
        felt += [(TOUCH + legs + j, 1.0, robot.joints[j].rest) for j in robot.driven]
        spans = [(min(reaches(robot)[j], WIDEST), j, 0) for j in robot.driven]
        self.wiring = np.vstack([net.wiring, felt, spans]).astype(np.float32)
        self.net, self.space, self.genes, self.memory_size = net, net.space, net.space.genes, net.memory_size + joints
        names = [robot.joints[j].name for j in robot.driven]
        inputs = [""] * (CLOCK + len(TORSO_SENSES)) + [robot.links[leg.foot].name for leg in robot.legs] + names
        self.signals = inputs + [""] * (len(net.sources) - joints) + names

    @cached_property
    def owners(self) -> list[str]:
        """A weight belongs to both its ends, as in "knee<hip"."""
        if self.net.ends is None:
            return [""] * self.genes
        pairs = (f"{self.signals[target]}<{self.signals[source]}" for target, source in self.net.ends.tolist())
        return ["" if pair == "<" else pair for pair in pairs]

    def decode(self, genomes: NDArray[np.floating]) -> Floats:
        return self.net.decode(genomes)


class NetworkConfig(BrainConfig):
    """A network also serves the classic tasks, which have ports of their own."""

    remembers: ClassVar[bool] = False

    def net(self, ports: Ports) -> Net:
        raise NotImplementedError

    def brain(self, robot: Robot) -> Embodied:
        return Embodied(robot, self.net(Ports.of(robot)))
