"""Buoyancy and drag. `evorobo.physics.buoyancy` describes the model."""

from evorobo.physics.lanes.data import Body, Hull, Link, Load
from evorobo.physics.lanes.spatial import Wrench
from evorobo.simd import Lanes, Mat3, Vec3


def _resistance(axes: Mat3, velocity: Vec3, drag: Vec3, per_inertia: Lanes) -> Vec3:
    local = axes.transposed() @ velocity
    dampers = (coefficient * abs(speed) for coefficient, speed in zip(drag, local, strict=True))
    return axes @ Vec3(*(-speed * d / (1.0 + per_inertia * d) for d, speed in zip(dampers, local, strict=True)))


def immerse(hull: Hull, link: Link, body: Body, load: Load) -> None:
    arm, axes, half = link.position + link.rotation @ hull.centre, link.rotation.times(hull.axes), hull.half
    extent = Vec3(*(abs((body.to_world @ axis).z) for axis in axes)).dot(half)
    wet = (0.5 - 0.5 * body.height(arm) / extent).clip(0.0, 1.0)
    force = _resistance(axes, link.velocity.at(arm), hull.drag * wet, body.dt / hull.mass)
    torque = _resistance(axes, link.velocity.angular, hull.turning_drag * wet, body.dt / hull.moment)
    load.wrench -= Wrench(torque) + Wrench.of(force - body.from_world @ body.gravity * (hull.displaced * wet), arm)
