"""The frame that the lane engine gives each link: its z axis is the joint's."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from evorobo.physics.lanes.data import SKEW
from evorobo.robot import Array, Link, Robot
from evorobo.robot.geometry import Vector

ROUNDING = 1e-6


class Frame(NamedTuple):
    basis: Array  # Its axes, in the link's own.
    joint: Array  # Its axes at angle zero,
    offset: Array  # and its origin, in the parent's frame.

    @property
    def along(self) -> int:
        """Which of the parent's axes the joint lies along, or SKEW."""
        parts = [abs(part) > ROUNDING for part in self.joint[:, 2].tolist()]
        return parts.index(True) if sum(parts) == 1 else SKEW

    def turn(self, along: int) -> tuple[float, float]:
        """`Link.phase` and `Link.sense`."""
        if along == SKEW:
            return 0.0, 1.0
        sense = math.copysign(1, self.joint[along, 2])
        return math.atan2(sense * self.joint[(along + 2) % 3, 0], self.joint[(along + 1) % 3, 0]), sense


@lru_cache(8)  # Each challenge of a body asks again.
def frames(robot: Robot) -> list[Frame]:
    found = [Frame(np.eye(3), np.eye(3), np.zeros(3))]
    for link, joint in zip(robot.links[1:], robot.joints, strict=True):
        basis, parents = _basis(joint.axis), found[link.parent].basis
        found.append(Frame(basis, parents.T @ joint.origin.rotation @ basis, joint.origin.xyz @ parents))
    return found


@lru_cache(512)
def _basis(axis: Vector) -> Array:
    x = np.eye(3)[np.argmin(np.abs(axis))]
    x -= (x @ axis) * np.array(axis)
    x /= np.linalg.norm(x)
    return np.column_stack([x, np.cross(axis, x), axis])


@lru_cache(512)
def principal(link: Link) -> tuple[float, Array, Array]:
    """`Link.moment`, `long_axis` and `flat_axis`, in the link's own axes."""
    moments, axes = np.linalg.eigh(np.array(link.inertia.tensor) * (not link.lost))
    excess = np.abs(moments - moments[1])
    long, _, flat = (axes * np.sqrt(excess * (excess > ROUNDING * moments[1]))).T
    return moments[1], long, flat
