"""Draws shapes on a ground, with shadows, by casting a ray through each pixel. It needs no display."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evorobo.robot import Array
from evorobo.robot.formats.meshes import MAX_CORNERS
from evorobo.robot.geometry import Vector
from evorobo.simd import cached_kernel, inline

SUN = (0.26, -0.43, 0.865)
AMBIENT = 0.55

# A shape is a box, or a cylinder about z, of half sides `core`, swept by a ball. Rows of `axes` are its own axes.
# A mesh's core is instead what lies behind its first `faces` planes.
SOLID = np.dtype(
    [
        ("centre", float, 3),
        ("axes", float, (3, 3)),
        ("core", float, 3),
        ("radius", float),
        ("reach", float),
        ("is_round", bool),
        ("colour", float, 3),
        ("faces", int),
        ("planes", float, (2 * MAX_CORNERS, 4)),
    ]
)


class Floor(NamedTuple):
    """A chequered height field, as [y, x] from a corner. It goes on at the height of its edge."""

    heights: Array
    x: float
    y: float
    cell: float
    square: float
    colour: Vector


@inline
def _dot(a: Array | Vector, b: Vector) -> float:
    return float(a[0] * b[0] + a[1] * b[1] + a[2] * b[2])


@inline
def _along(origin: Vector, ray: Array | Vector, t: float) -> Vector:
    return origin[0] + t * ray[0], origin[1] + t * ray[1], origin[2] + t * ray[2]


@inline
def _unit(v: Vector) -> Vector:
    return _along((0.0, 0.0, 0.0), v, 1 / math.sqrt(_dot(v, v)))


@inline
def _from_core(solid: np.void, point: Vector) -> Vector:
    """From the nearest point of the solid's core to this one, in the solid's axes."""
    offset, axes, core = _along(point, solid["centre"], -1.0), solid["axes"], solid["core"]
    x, y, z = _dot(axes[0], offset), _dot(axes[1], offset), _dot(axes[2], offset)
    if solid["faces"]:
        planes, nearest, height = solid["planes"], 0, 0.0
        for n in range(solid["faces"]):
            if _dot(planes[n], (x, y, z)) + planes[n, 3] > height:
                nearest, height = n, _dot(planes[n], (x, y, z)) + planes[n, 3]
        return _along((0.0, 0.0, 0.0), planes[nearest], height + 1e-9)
    z -= min(max(z, -core[2]), core[2])
    if solid["is_round"]:
        outside = max(1 - core[0] / (math.sqrt(x * x + y * y) + 1e-12), 0.0)
        return x * outside, y * outside, z
    return x - min(max(x, -core[0]), core[0]), y - min(max(y, -core[1]), core[1]), z


@inline
def _hit_solids(solids: NDArray[np.void], origin: Vector, ray: Vector, far: float) -> tuple[int, float]:
    """The first solid on the ray, or -1, by sphere tracing within each one's bounding ball."""
    first = -1
    for n in range(len(solids)):
        offset, reach = _along(origin, solids[n]["centre"], -1.0), solids[n]["reach"]
        middle = -_dot(offset, ray)
        inside = reach * reach - _dot(offset, offset) + middle * middle
        t = max(middle - math.sqrt(inside), 0.0) if inside > 0 else far
        while t < min(far, middle + reach):
            apart = _from_core(solids[n], _along(origin, ray, t))
            gap = math.sqrt(_dot(apart, apart)) - solids[n]["radius"]
            if gap < 2e-3 * reach:
                first, far = n, t
            t += max(gap, 0.0)
    return first, far


@inline
def _height(floor: Floor, x: float, y: float) -> float:
    rows, columns = floor.heights.shape
    row, column = (y - floor.y) / floor.cell, (x - floor.x) / floor.cell
    return float(floor.heights[int(min(max(row, 0.0), rows - 1)), int(min(max(column, 0.0), columns - 1))])


@inline
def _hit_floor(floor: Floor, top: float, origin: Vector, ray: Vector) -> float:
    t = max((top - origin[2]) / ray[2], 0.0)
    while True:
        x, y, z = _along(origin, ray, t)
        above = z - _height(floor, x, y)
        if above < 0.01 * floor.cell:
            return t
        t += min(-above / ray[2], max(above, floor.cell))


@inline
def _floor_normal(floor: Floor, x: float, y: float) -> Vector:
    d = floor.cell
    slopes = _height(floor, x - d, y) - _height(floor, x + d, y), _height(floor, x, y - d) - _height(floor, x, y + d)
    return _unit((slopes[0], slopes[1], d))  # Twice as steep as it is, so that low bumps show.


@cached_kernel
def draw(
    solids: NDArray[np.void], floor: Floor, top: float, eye: Vector, view: Array, image: NDArray[np.uint8]
) -> None:
    """`top` is the floor's greatest height. The rows of `view` point to the image's middle, right and top edges."""
    height, width, _ = image.shape
    for row in range(height):
        for column in range(width):
            ray = _along((view[0, 0], view[0, 1], view[0, 2]), view[1], (2 * column + 1) / width - 1)
            ray = _unit(_along(ray, view[2], 1 - (2 * row + 1) / height))
            n, t = _hit_solids(solids, eye, ray, _hit_floor(floor, top, eye, ray))
            point = _along(eye, ray, t)
            if n < 0:
                dark = (math.floor(point[0] / floor.square) + math.floor(point[1] / floor.square)) % 2
                normal, colour = (
                    _floor_normal(floor, point[0], point[1]),
                    _along((0.0, 0.0, 0.0), floor.colour, 1 - 0.08 * dark),
                )
            else:
                local, axes = _unit(_from_core(solids[n], point)), solids[n]["axes"]
                normal = _dot(axes[:, 0], local), _dot(axes[:, 1], local), _dot(axes[:, 2], local)
                colour = _along((0.0, 0.0, 0.0), solids[n]["colour"], 1.0)
            shaded = _hit_solids(solids, _along(point, normal, 2e-3 * t), SUN, math.inf)[0] >= 0
            light = AMBIENT + 0.15 * normal[2] + (0.0 if shaded else 0.35 * max(_dot(normal, SUN), 0.0))
            for channel in range(3):
                image[row, column, channel] = min(255 * light * colour[channel], 255)
