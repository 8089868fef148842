"""Which of a robot's own links may collide. Both engines use these pairs."""

import itertools

import numpy as np

from evorobo.robot import Array, Box, Capsule, Cylinder, Robot, Shape, Sphere

BOX_ROUNDING = 0.5  # Of the least half side. A sharp box has no depth to measure with closest points.


def rounded_box(shape: Shape) -> tuple[Array, Array, float]:
    """The shape as a box swept by a ball: the box's axes (longest last), its half sides, and the ball's radius."""
    match shape:
        case Sphere() | Capsule():
            radius = shape.radius
        case Cylinder():
            radius = min(shape.half)
        case Box():
            radius = BOX_ROUNDING * min(shape.half)
    order = np.argsort(shape.half, kind="stable")
    return shape.pose.rotation[:, order], np.array(shape.half)[order] - radius, radius


def colliding_links(robot: Robot) -> list[tuple[int, int]]:
    """All pairs, except a link with its parent, and links that already overlap in the standing pose."""
    positions, rotations = robot.link_poses(robot.rest)
    owners, hulls = [], []
    for i, link in enumerate(robot.links):
        for shape in link.shapes:
            axes, half, radius = rounded_box(shape)
            owners.append(i)
            hulls.append((positions[i] + rotations[i] @ shape.pose.xyz, rotations[i] @ axes, half, radius))
    if not hulls:
        return []
    overlapping = {(owners[a], owners[b]) for a, b in np.argwhere(_gaps(*map(np.array, zip(*hulls, strict=True))) < 0)}
    pairs = itertools.combinations(sorted(set(owners)), 2)
    return [(a, b) for a, b in pairs if robot.links[b].parent != a and (a, b) not in overlapping]


def _gaps(centres: Array, axes: Array, halves: Array, radii: Array) -> Array:
    """Distances between all rounded boxes, by projecting a point onto each of two in turn."""

    def nearest(points: Array) -> Array:
        local = np.clip((points - centres[:, None]) @ axes, -halves[:, None], halves[:, None])
        return np.asarray(centres[:, None] + local @ axes.transpose(0, 2, 1))

    points = nearest(centres[None])  # [a, b] lies on a, near b.
    for _ in range(20):
        others = points.transpose(1, 0, 2)
        points = nearest(others)
    return np.asarray(np.linalg.norm(points - others, axis=2) - radii[:, None] - radii)


def leg_of_links(robot: Robot) -> dict[int, int]:
    return {link: leg for leg in range(len(robot.legs)) for link in robot.leg_links(leg)}


def on_different_legs(legs: dict[int, int], a: int, b: int) -> bool:
    return a in legs and b in legs and legs[a] != legs[b]
