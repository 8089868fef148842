"""A robot's shapes as the points that can meet the ground, and the height at which it starts."""

import itertools
import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from evorobo.physics.buoyancy import floating_height
from evorobo.robot import Array, Box, Capsule, Cylinder, Flat, Link, Mesh, Robot, Rough, Shape, Sphere, Water, World

POINTS_PER_SIZE = 12  # Uneven ground can poke between a shape's corners, so edges get points this far apart.


class Point(NamedTuple):
    """A ball, or a cylinder's rim: a circle about `centre` with the radius and axis of the vector `rim`."""

    centre: Array
    radius: float
    rim: Array = np.zeros(3)


def spacing(robot: Robot, world: World) -> float:
    match world.terrain:
        case Flat() | Water():
            return math.inf
        case Rough() as rough:
            return max(robot.size / POINTS_PER_SIZE, rough.spacing / 2)
    return robot.size / POINTS_PER_SIZE


@lru_cache(512)  # Building an engine asks several times for each shape.
def points(shape: Shape, like: Shape, apart: float) -> list[Point]:
    """In the link's frame. `like` sets how many there are, so that variants of one robot get equally many."""
    steps = [np.linspace(-1, 1, max(2, math.ceil(2 * half / apart) + 1)) for half in like.half]
    place = shape.pose.apply
    match shape:
        case Sphere():
            return [Point(place((0, 0, 0)), shape.radius)]
        case Capsule():
            return [Point(place((0, 0, z * shape.length / 2)), shape.radius) for z in steps[2]]
        case Box():
            surface = [unit for unit in itertools.product(*steps) if max(map(abs, unit)) == 1]
            return [Point(centre, 0.0) for centre in place(np.multiply(surface, shape.half))]
        case Mesh():
            assert isinstance(like, Mesh)
            return [Point(centre, shape.radius) for centre in place(_along_edges(like, apart) @ shape.corners)]
        case Cylinder():
            # A rim's lowest point rolls. The fixed points let the cylinder stand on an end.
            rims = [place((0, 0, z * shape.length / 2)) for z in steps[2]]
            ends = [(x, y, z) for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1)) for z in (-1, 1)]
            fixed = place(np.multiply(ends, shape.half) * (0.95, 0.95, 1))
            axis = shape.pose.rotation[:, 2] * shape.radius
            return [Point(centre, 0.0, axis) for centre in rims] + [Point(centre, 0.0) for centre in fixed]


def link_points(link: Link, like: Link, apart: float) -> list[Point]:
    pairs = zip(link.shapes, like.shapes, strict=True)
    return [point for shape, model in pairs for point in points(shape, model, apart)]


def _along_edges(mesh: Mesh, apart: float) -> Array:
    """Rows of weights on the corners: each corner alone, and points between the ends of each long edge."""
    corners = np.eye(len(mesh.corners))
    rows = list(corners)
    for a, b in np.unique(np.sort(mesh.faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0):
        parts = max(1, math.ceil(math.dist(mesh.corners[a], mesh.corners[b]) / apart))
        rows += list(np.linspace(corners[a], corners[b], parts + 1)[1:-1])
    return np.array(rows)


def starting_height(robot: Robot, world: World) -> float:
    """The torso's height when the robot, in its standing pose, just touches the ground, or floats."""
    if isinstance(world.terrain, Water):
        return floating_height(robot, world.terrain)
    lowest, apart = [], spacing(robot, world)
    for link, position, rotation in zip(robot.links, *robot.link_poses(robot.rest), strict=True):
        for shape in () if link.lost else link.shapes:
            for centre, radius, rim in points(shape, shape, apart):
                lowest.append(position + rotation @ centre - (0, 0, radius + math.hypot(*(rotation @ rim)[:2])))
    x, y, z = np.reshape(lowest, (-1, 3)).T
    touching = float(max(world.terrain.height_at(x, y) - z, default=0.0))
    return max(touching, robot.height) if robot.height else touching
