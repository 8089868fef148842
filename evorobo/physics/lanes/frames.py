"""The frame that the lane engine gives each link: its z axis is the joint's. Arrays start with (robot, link)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evorobo.physics.lanes.tree import SKEW
from evorobo.robot import Array

ROUNDING = 1e-6


class Frames(NamedTuple):
    basis: Array  # Its axes, in the link's own.
    joint: Array  # Its axes at angle zero,
    offset: Array  # and its origin, in the parent's frame.

    @staticmethod
    def of(parents: list[int], axes: Array, origins: Array, rotations: Array) -> "Frames":
        x = np.eye(3)[np.abs(axes).argmin(axis=-1)]
        x -= (x * axes).sum(axis=-1, keepdims=True) * axes
        x /= np.linalg.norm(x, axis=-1, keepdims=True)
        basis = np.stack([x, np.cross(axes, x), axes], axis=-1)
        carrying = basis[:, np.maximum(parents, 0)]
        return Frames(basis, carrying.mT @ rotations @ basis, within(carrying, origins))

    @property
    def along(self) -> NDArray[np.integer]:
        """Which of the parent's axes each joint lies along in all the robots, or SKEW."""
        parts = (np.abs(self.joint[..., 2]) > ROUNDING).any(axis=0)
        return np.where(parts.sum(axis=1) == 1, parts.argmax(axis=1), SKEW)

    def turn(self) -> tuple[Array, Array]:
        """`Link.phase` and `Link.sense`."""
        along, links = self.along, np.arange(self.joint.shape[1])
        z, x, y = (self.joint[:, links, (along + n) % 3, column] for n, column in enumerate((2, 0, 0)))
        sense = np.where((along == SKEW) | (z > 0), 1.0, -1.0)
        return np.where(along == SKEW, 0.0, np.arctan2(sense * y, x)), sense


def within(basis: Array, vectors: Array) -> Array:
    """In these axes."""
    return snapped(np.einsum("...ij,...i->...j", basis, vectors))


def snapped(vectors: Array) -> Array:
    """What only rounding keeps from zero becomes zero, which a specialised kernel then drops."""
    sizes = np.abs(vectors)
    return np.where(sizes > ROUNDING * (sizes @ np.ones((3, 1))), vectors, 0.0)


def principal(tensors: Array) -> tuple[Array, Array, Array]:
    """`Link.moment`, `long_axis` and `flat_axis`, in the link's own axes."""
    moments, axes = np.linalg.eigh(tensors)
    excess = np.abs(moments - moments[..., 1:2])
    axes *= np.sqrt(excess * (excess > ROUNDING * moments[..., 1:2]))[..., None, :]
    return moments[..., 1], axes[..., 0], axes[..., 2]
