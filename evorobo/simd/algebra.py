"""Vectors, matrices and quaternions of lane numbers."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any, Self

from evorobo.simd.values import ONE, ZERO, Lanes, Mask, Number


@dataclass(frozen=True)
class Linear:
    """A dataclass that adds and scales field by field."""

    def __iter__(self) -> Iterator[Any]:
        return (getattr(self, field.name) for field in fields(self))

    def __add__(self, other: Self) -> Self:
        return type(self)(*(a + b for a, b in zip(self, other, strict=True)))

    def __sub__(self, other: Self) -> Self:
        return type(self)(*(a - b for a, b in zip(self, other, strict=True)))

    def __mul__(self, factor: Number) -> Self:
        return type(self)(*(part * factor for part in self))

    def __neg__(self) -> Self:
        return type(self)(*(-part for part in self))


@dataclass(frozen=True)
class Vec3(Linear):
    x: Lanes = ZERO
    y: Lanes = ZERO
    z: Lanes = ZERO

    def dot(self, other: Vec3) -> Lanes:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def cross(self, other: Vec3) -> Vec3:
        return Vec3(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )

    def norm(self) -> Lanes:
        return self.dot(self).sqrt()

    def clip(self, half: Vec3) -> Vec3:
        """The nearest point in a box about the origin."""
        return Vec3(*(part.clip(-limit, limit) for part, limit in zip(self, half, strict=True)))

    def where(self, mask: Mask, otherwise: Vec3) -> Vec3:
        return Vec3(*map(mask.select, self, otherwise))


@dataclass(frozen=True)
class Mat3(Linear):
    """Three columns. Those of a rotation are the axes of its frame."""

    x: Vec3
    y: Vec3
    z: Vec3

    @staticmethod
    def outer(a: Vec3, b: Vec3) -> Mat3:
        return Mat3(a * b.x, a * b.y, a * b.z)

    @staticmethod
    def skew(a: Vec3) -> Mat3:
        """The matrix of the cross product with `a`."""
        return Mat3(Vec3(ZERO, a.z, -a.y), Vec3(-a.z, ZERO, a.x), Vec3(a.y, -a.x, ZERO))

    def __matmul__(self, a: Vec3) -> Vec3:
        return self.x * a.x + self.y * a.y + self.z * a.z

    def times(self, other: Mat3) -> Mat3:
        return Mat3(self @ other.x, self @ other.y, self @ other.z)

    def transposed(self) -> Mat3:
        return Mat3(*map(Vec3, self.x, self.y, self.z))

    def upper(self) -> Sym3:
        """The symmetric matrix with this upper triangle. The other entries are then never computed."""
        return Sym3(self.x.x, self.y.y, self.z.z, self.y.x, self.z.x, self.z.y)


@dataclass(frozen=True)
class Sym3(Linear):
    xx: Lanes
    yy: Lanes
    zz: Lanes
    xy: Lanes = ZERO
    xz: Lanes = ZERO
    yz: Lanes = ZERO

    @staticmethod
    def scalar(value: Lanes) -> Sym3:
        return Sym3(value, value, value)

    def full(self) -> Mat3:
        return Mat3(Vec3(self.xx, self.xy, self.xz), Vec3(self.xy, self.yy, self.yz), Vec3(self.xz, self.yz, self.zz))

    def __matmul__(self, a: Vec3) -> Vec3:
        return self.full() @ a

    def inverse(self) -> Sym3:
        m = self.full()
        adjugate = Mat3(m.y.cross(m.z), m.z.cross(m.x), m.x.cross(m.y))
        return adjugate.upper() * (1.0 / m.x.dot(adjugate.x))


@dataclass(frozen=True)
class Quaternion(Linear):
    vector: Vec3
    w: Lanes

    def turned(self, angle: Vec3) -> Quaternion:
        """After a further small rotation, given as a vector in world axes."""
        half = angle * 0.5
        cosine = 1.0 - half.dot(half) * (1 / 3)  # With the normalisation below, exact to fourth order.
        vector = self.vector * cosine + half * self.w + half.cross(self.vector)
        w = self.w * cosine - half.dot(self.vector)
        return Quaternion(vector, w) * (1.0 / (vector.dot(vector) + w * w).sqrt())

    def matrix(self) -> Mat3:
        twice = self.vector * 2.0
        diagonal = Sym3.scalar(1.0 - twice.dot(self.vector)).full()
        return diagonal + Mat3.outer(twice, self.vector) + Mat3.skew(twice * self.w)


IDENTITY = Sym3.scalar(ONE).full()


def sincos(angle: Lanes) -> tuple[Lanes, Lanes]:
    """Sine and cosine to 1e-5, from minimax polynomials over one turn."""
    turns = angle * (1 / math.tau)
    turns -= turns.round()
    u = turns * turns
    sine = turns * (6.28305573 + u * (-41.3312113 + u * (81.3667732 + u * (-74.4777869 + u * 32.781024))))
    return sine, 1.0 + u * (-19.7390481 + u * (64.9302455 + u * (-85.2865909 + u * (58.851476 + u * -21.1607195))))
