"""Six-dimensional quantities (Featherstone).

All are about one point, where the torso's origin is at that moment. So they pass from link to link unchanged.
"""

from __future__ import annotations

from dataclasses import dataclass

from evorobo.simd import Lanes, Mat3, Sym3, Vec3
from evorobo.simd.algebra import Linear


@dataclass(frozen=True)
class Motion(Linear):
    """A velocity or an acceleration."""

    angular: Vec3
    linear: Vec3

    def at(self, arm: Vec3) -> Vec3:
        return self.linear + self.angular.cross(arm)

    def rotated(self, rotation: Mat3) -> Motion:
        return Motion(rotation @ self.angular, rotation @ self.linear)

    def cross(self, other: Motion) -> Motion:
        """How fast `other` changes when it is carried along at this velocity."""
        linear = self.angular.cross(other.linear) + self.linear.cross(other.angular)
        return Motion(self.angular.cross(other.angular), linear)


@dataclass(frozen=True)
class Wrench(Linear):
    torque: Vec3
    force: Vec3 = Vec3()

    @staticmethod
    def of(force: Vec3, arm: Vec3) -> Wrench:
        return Wrench(arm.cross(force), force)

    def dot(self, motion: Motion) -> Lanes:
        return self.torque.dot(motion.angular) + self.force.dot(motion.linear)


@dataclass(frozen=True)
class Inertia(Linear):
    """torque = angular @ a.angular + coupling @ a.linear;  force = coupling^T @ a.angular + linear @ a.linear."""

    angular: Sym3
    coupling: Mat3 = Mat3(Vec3(), Vec3(), Vec3())
    linear: Sym3 = Sym3.scalar(Lanes.of(0.0))

    @staticmethod
    def point(mass: Lanes, arm: Vec3) -> Inertia:
        moment = arm * mass
        angular = Sym3.scalar(moment.dot(arm)) - Mat3.outer(moment, arm).upper()
        return Inertia(angular, Mat3.skew(moment), Sym3.scalar(mass))

    @staticmethod
    def outer(line: Wrench, weighted: Wrench) -> Inertia:
        """Mass that is felt along one line only. `weighted` is the line times that mass."""
        return Inertia(
            Mat3.outer(weighted.torque, line.torque).upper(),
            Mat3.outer(weighted.torque, line.force),
            Mat3.outer(weighted.force, line.force).upper(),
        )

    def __matmul__(self, motion: Motion) -> Wrench:
        torque = self.angular @ motion.angular + self.coupling @ motion.linear
        return Wrench(torque, self.coupling.transposed() @ motion.angular + self.linear @ motion.linear)

    def solve(self, wrench: Wrench) -> Motion:
        """The acceleration that a wrench gives a free body, by a Schur complement."""
        mobility = self.linear.inverse()
        lever = self.coupling.times(mobility.full())
        reduced = self.angular - lever.times(self.coupling.transposed()).upper()
        angular = reduced.inverse() @ (wrench.torque - lever @ wrench.force)
        return Motion(angular, mobility @ (wrench.force - self.coupling.transposed() @ angular))
