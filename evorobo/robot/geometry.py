"""Poses and collision shapes. All are immutable and hashable."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import ConvexHull

Array = NDArray[np.floating]
Vector = tuple[float, float, float]


def vector(values: ArrayLike) -> Vector:
    x, y, z = np.asarray(values, float).tolist()
    return x, y, z


def rotation_about(axis: ArrayLike, angle: ArrayLike) -> Array:
    """Rodrigues' formula for a unit axis. Angles of shape (...) give (..., 3, 3)."""
    x, y, z = vector(axis)
    skew = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    angles = np.asarray(angle, float)[..., None, None]
    return np.asarray(np.eye(3) + np.sin(angles) * skew + (1 - np.cos(angles)) * (skew @ skew))


@dataclass(frozen=True)
class Pose:
    """A frame within another, as URDF gives it: a position, and roll, pitch and yaw about fixed axes."""

    xyz: Vector = (0.0, 0.0, 0.0)
    rpy: Vector = (0.0, 0.0, 0.0)

    @staticmethod
    def from_matrix(position: ArrayLike, r: Array) -> Pose:
        yaw = math.atan2(r[1, 0], r[0, 0])
        pitch = math.atan2(-r[2, 0], math.hypot(r[0, 0], r[1, 0]))
        # Roll is what remains once yaw is undone, which also holds in gimbal lock.
        sine, cosine = math.sin(yaw), math.cos(yaw)
        roll = math.atan2(sine * r[0, 2] - cosine * r[1, 2], cosine * r[1, 1] - sine * r[0, 1])
        return Pose(vector(position), (roll, pitch, yaw))

    @cached_property
    def rotation(self) -> Array:
        (sr, sp, sy), (cr, cp, cy) = map(math.sin, self.rpy), map(math.cos, self.rpy)
        yaw = np.array([[cy, -sy, 0], [sy, cy, 0], [0, 0, 1]])
        return np.asarray(yaw @ np.array([[cp, sp * sr, sp * cr], [0, cr, -sr], [-sp, cp * sr, cp * cr]]))

    def apply(self, points: ArrayLike) -> Array:
        return np.asarray(np.asarray(points) @ self.rotation.T + self.xyz)

    def __matmul__(self, inner: Pose) -> Pose:
        if self == Pose():
            return inner
        return Pose.from_matrix(self.apply(inner.xyz), self.rotation @ inner.rotation)


@dataclass(frozen=True)
class Sphere:
    radius: float
    pose: Pose = Pose()

    @property
    def half(self) -> Vector:
        """Half the sides of the bounding box, in the shape's own frame."""
        return self.radius, self.radius, self.radius

    @property
    def volume(self) -> float:
        return 4 / 3 * math.pi * self.radius**3


@dataclass(frozen=True)
class Cylinder:
    """Lies along its own z axis."""

    radius: float
    length: float
    pose: Pose = Pose()

    @property
    def half(self) -> Vector:
        return self.radius, self.radius, self.length / 2

    @property
    def volume(self) -> float:
        return math.pi * self.radius**2 * self.length


@dataclass(frozen=True)
class Capsule:
    """Lies along its own z axis. The length is between the centres of its round ends."""

    radius: float
    length: float
    pose: Pose = Pose()

    @property
    def half(self) -> Vector:
        return self.radius, self.radius, self.length / 2 + self.radius

    @property
    def volume(self) -> float:
        return Cylinder(self.radius, self.length).volume + Sphere(self.radius).volume


@dataclass(frozen=True)
class Box:
    size: Vector
    pose: Pose = Pose()

    @property
    def half(self) -> Vector:
        return vector(np.divide(self.size, 2))

    @property
    def volume(self) -> float:
        return math.prod(self.size)


@dataclass(frozen=True)
class Mesh:
    """The convex hull of its corners, which are centred on their bounding box."""

    corners: tuple[Vector, ...]
    pose: Pose = Pose()
    radius: ClassVar[float] = 0.001  # PyBullet pads a hull by this much, so the lane engine does too.

    @cached_property
    def half(self) -> Vector:
        return vector(np.abs(self.corners).max(axis=0))

    @cached_property
    def volume(self) -> float:
        return float(ConvexHull(self.corners).volume)

    @cached_property
    def faces(self) -> NDArray[np.integer]:
        """Triangles, anticlockwise seen from outside."""
        hull = ConvexHull(self.corners)
        a, b, c = hull.points[hull.simplices.T]
        is_inward = (np.cross(b - a, c - a) * hull.equations[:, :3]).sum(axis=1) < 0
        return np.where(is_inward[:, None], hull.simplices[:, ::-1], hull.simplices)


Shape = Sphere | Cylinder | Capsule | Box | Mesh


def outline(shapes: Iterable[Shape]) -> tuple[Array, Array]:
    """The centres and radii of balls whose hull is about that of the shapes."""
    centres: list[Array] = [np.empty((0, 3))]
    radii = []
    for shape in shapes:
        match shape:
            case Mesh():
                points = np.array(shape.corners)
            case Box():
                points = (np.indices((2, 2, 2)).reshape(3, -1).T * 2.0 - 1) * shape.half
            case Cylinder():
                turns = np.arange(32) * np.pi / 8
                points = np.c_[np.cos(turns), np.sin(turns), np.repeat([-1, 1], 16)] * shape.half
            case Sphere() | Capsule():
                points = np.outer([-1, 1], (0, 0, shape.half[2] - shape.radius))
        centres.append(shape.pose.apply(points))
        radii += [0.0 if isinstance(shape, Box | Cylinder) else shape.radius] * len(points)
    return np.concatenate(centres), np.array(radii)
