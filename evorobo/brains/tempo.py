"""The rhythm of an evolved brain. It is kept slow, as a fast tremor moves a robot in any simulator."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evorobo.brains.base import CONTROL_RATE, Layout, check_genes
from evorobo.robot import Robot

SLOWEST, FASTEST = 0.5, 1.5  # Hz
USED_RANGE = 0.95  # Of a joint's range, so that a brain never drives it against its stops.
SPRAWLING = 0.5  # The upward part of a joint's axis, above which it swings its leg round the body.
CLEAR = 0.3  # The share of that swing in which neighbouring legs seldom meet.


def frequency(gene: NDArray[np.floating]) -> NDArray[np.floating]:
    return np.asarray(SLOWEST * (FASTEST / SLOWEST) ** gene)


def turn_per_tick(gene: NDArray[np.floating]) -> NDArray[np.floating]:
    """As a cosine and a sine, (n, 2)."""
    angle = 2 * np.pi * frequency(gene) / CONTROL_RATE
    return np.stack([np.cos(angle), np.sin(angle)], axis=1)


def reaches(robot: Robot) -> list[float]:
    """How far a brain may turn each joint from its standing angle."""
    return [USED_RANGE * min(joint.upper - joint.rest, joint.rest - joint.lower, np.pi / 2) for joint in robot.joints]


def sweeps(robot: Robot) -> list[bool]:
    """Whether each joint swings a leg round the body, and so into its neighbours if it goes all the way."""
    _, rotations = robot.standing
    in_legs = {link for leg in range(len(robot.legs)) for link in robot.limb_links(leg)}
    return [i in in_legs and abs(rotations[i, 2] @ joint.axis) > SPRAWLING for i, joint in enumerate(robot.joints, 1)]


class JointBrain:
    """Its genes are the tempo, and then as many for each driven joint as there are `spreads`."""

    def __init__(self, robot: Robot, spreads: Sequence[float]) -> None:
        self.spreads = np.tile(spreads, len(robot.driven))  # How widely the genes of a new joint are drawn.
        self.owners = ["", *(joint.name for joint in robot.joints if joint.driven for _ in spreads)]
        self.genes, self.layout, self.driven = len(self.owners), Layout.of(robot), robot.driven

    def by_joint(self, genomes: NDArray[np.floating], count: int) -> NDArray[np.floating]:
        """As (genome, joint, count), from -1 to 1. They are 0 where there is no gene, as for a joint with no servo."""
        check_genes(genomes, self.genes)
        given, values = (
            genomes[:, 1:].reshape(len(genomes), len(self.driven), -1),
            np.zeros((len(genomes), self.layout.joints, count)),
        )
        values[:, self.driven, : given.shape[2]] = 2 * given - 1
        return values

    def newborn(self, rng: np.random.Generator) -> NDArray[np.floating]:
        return np.asarray(np.r_[rng.uniform(0.4, 0.9), 0.5 + self.spreads * rng.uniform(-0.5, 0.5, len(self.spreads))])
