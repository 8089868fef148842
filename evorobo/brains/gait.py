"""The periodic gait of Cully, Clune, Tarapore and Mouret (2015), for any number of legs.

A signal is a smoothed 1 Hz square wave with three genes: amplitude, phase and duty. Each leg has two signals, swing and
lift. A robot without legs has one for each joint.
"""

import numpy as np
from numpy.typing import NDArray

from evorobo.brains.base import CONTROL_RATE, BrainConfig, Floats, Layout, check_genes
from evorobo.errors import InputError
from evorobo.robot import Robot
from evorobo.search import Vectors
from evorobo.simd import cached_kernel

SAMPLES = 100
GENES_PER_SIGNAL = 3


def _waves() -> Floats:
    """Row d is high for d samples of the period, then smoothed by a circular 21-tap Gaussian."""
    square = np.where(np.arange(SAMPLES) < np.arange(SAMPLES + 1)[:, None], 1.0, -1.0)
    taps = np.arange(-10, 11)
    weights = np.exp(-0.5 * (taps / 3) ** 2)
    smooth = np.average([np.roll(square, tap, axis=1) for tap in taps], axis=0, weights=weights)
    return np.tile(smooth, 2).astype(np.float32)  # Two periods, so that adding the phase needs no wrap.


WAVES = _waves().ravel()


@cached_kernel
def _think(tick: int, wiring: Floats, parameters: Floats, sensors: Floats, memory: Floats, targets: Floats) -> None:
    waves = WAVES[tick * SAMPLES // CONTROL_RATE % SAMPLES :]
    targets[:] = 0.0
    for row in range(len(wiring)):
        signal, reach, joint = np.uint32(wiring[row, 0]), wiring[row, 2], targets[np.uint32(wiring[row, 1])]
        amplitude, start = parameters[2 * signal], parameters[2 * signal + 1]
        for lane in range(len(joint)):
            joint[lane] += reach * amplitude[lane] * waves[np.uint32(start[lane])]


class PeriodicGait:
    think = staticmethod(_think)
    memory_size = 0
    senses = False

    def __init__(self, robot: Robot) -> None:
        self.layout = Layout.of(robot)
        index = {joint.name: j for j, joint in enumerate(robot.joints)}
        signals = [signal for leg in robot.legs for signal in (leg.swing, leg.lift)] or [
            ((joint.name, min(np.pi / 4, (joint.upper - joint.lower) / 2)),) for joint in robot.joints if joint.driven
        ]
        rows = [(s, index[name], reach) for s, signal in enumerate(signals) for name, reach in signal]
        self.wiring = np.array(rows, np.float32).reshape(-1, 3)
        self.owners = [signal[0][0] if signal else "" for signal in signals for _ in range(GENES_PER_SIGNAL)]
        self.genes = len(self.owners)
        self.space = Vectors(self.genes, genes_per_limb=GENES_PER_SIGNAL * (2 if robot.legs else 1))

    def decode(self, genomes: NDArray[np.floating]) -> Floats:
        """For each signal, its amplitude and where its wave starts in WAVES."""
        check_genes(genomes, self.genes)
        amplitude, phase, duty = (genomes[:, i::GENES_PER_SIGNAL] for i in range(GENES_PER_SIGNAL))
        start = np.round(duty * SAMPLES) * 2 * SAMPLES + np.round(phase * SAMPLES)
        return np.stack([amplitude, start], axis=2).reshape(len(genomes), -1).astype(np.float32)


class GaitConfig(BrainConfig):
    def brain(self, robot: Robot) -> PeriodicGait:
        return PeriodicGait(robot)


def tripod(robot: Robot) -> NDArray[np.floating]:
    """A reference gait in which neighbouring legs alternate: a tripod on six legs, a trot on four."""
    if not robot.legs:
        raise InputError(f"robot {robot.name!r} has no legs, so no tripod gait; give a file of genomes")
    index = {joint.name: j for j, joint in enumerate(robot.joints)}
    genome = []
    for number, leg in enumerate(robot.legs):
        speeds = robot.velocities(leg.foot, robot.links[leg.foot].inertia.centre)[0]
        forward = sum(reach * speeds[index[name], 0] for name, reach in leg.swing)
        # A foot must be down while it moves back.
        lift = (0.25 + number / 2) % 1
        genome += [1.0, (lift + (0.25 if forward > 0 else 0.75)) % 1, 0.5, 0.25, lift, 0.5]
    return np.array(genome)
