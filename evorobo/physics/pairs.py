"""Which of a robot's own links may collide. Both engines use these pairs."""

import itertools
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evorobo.robot import Array, Box, Cylinder, Robot, Shape

TOUCHING = 1e-3  # Of the robot's size.
PROJECTIONS = 40


class Solid(NamedTuple):
    """Any shape, as the sum of a box, a disc in its xy plane, and a ball."""

    order: NDArray[np.intp]  # Which of the shape's own axes are x, y and z. A box has its longest side along z.
    core: Array  # The box's half sides.
    rim: float  # The disc's radius.
    radius: float  # The ball's.


def solid(shape: Shape) -> Solid:
    if isinstance(shape, Box):
        return Solid(np.argsort(shape.half, kind="stable"), np.sort(shape.half), 0.0, 0.0)
    rim, radius = (shape.radius, 0.0) if isinstance(shape, Cylinder) else (0.0, shape.radius)
    return Solid(np.arange(3), np.array([0.0, 0.0, shape.half[2] - radius]), rim, radius)


@lru_cache(8)  # Each challenge of a body asks again.
def colliding_links(robot: Robot) -> list[tuple[int, int]]:
    """All pairs, except most links with their parents, and links that already touch in the standing pose."""
    positions, rotations = robot.link_poses(robot.rest)
    owners, placed = [], []
    for i, link in enumerate(robot.links):
        for shape in link.shapes:
            order, *sizes = solid(shape)
            owners.append(i)
            placed.append(
                (positions[i] + rotations[i] @ shape.pose.xyz, rotations[i] @ shape.pose.rotation[:, order], *sizes)
            )
    if not placed:
        return []
    gaps = _gaps(*map(np.array, zip(*placed, strict=True)))
    touching = {(owners[a], owners[b]) for a, b in np.argwhere(gaps < TOUCHING * robot.size)}
    pairs = itertools.combinations(sorted(set(owners)), 2)
    jointed = {(robot.links[i].parent, i) for i, joint in enumerate(robot.joints, 1) if not joint.hits_parent}
    return [pair for pair in pairs if pair not in jointed and pair not in touching]


def _gaps(centres: Array, axes: Array, cores: Array, rims: Array, radii: Array) -> Array:
    """Distances between all solids, by projecting a point onto each of two in turn."""

    def nearest(points: Array) -> Array:
        local = (points - centres[:, None]) @ axes
        inside = np.clip(local, -cores[:, None], cores[:, None])
        beside = (local - inside) * (1, 1, 0)
        inside += beside * np.minimum(rims[:, None] / (np.linalg.norm(beside, axis=2) + 1e-12), 1)[..., None]
        return np.asarray(centres[:, None] + inside @ axes.transpose(0, 2, 1))

    points = nearest(centres[None])  # [a, b] lies on a, near b.
    for _ in range(PROJECTIONS):
        others = points.transpose(1, 0, 2)
        points = nearest(others)
    return np.asarray(np.linalg.norm(points - others, axis=2) - radii[:, None] - radii)


def leg_of_links(robot: Robot) -> dict[int, int]:
    return {link: leg for leg in range(len(robot.legs)) for link in robot.limb_links(leg)}


def on_different_legs(legs: dict[int, int], a: int, b: int) -> bool:
    return a in legs and b in legs and legs[a] != legs[b]
