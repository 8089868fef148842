"""Collision meshes: reads a mesh file, and reduces it to a convex hull of few corners."""

import hashlib
from functools import lru_cache
from pathlib import Path

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from evorobo.errors import InputError
from evorobo.robot.geometry import Array, Mesh, Pose, vector

MAX_CORNERS, MAX_BYTES = 32, 200_000_000
TOLERANCE = 0.004  # Of the mesh's diagonal. A corner that sticks out less, or less than the padding, is dropped.
DENSE, DIRECTIONS = 50_000, 30  # A mesh of more vertices is thinned, to about 19 times this square.
HEADER = "# A convex hull, centred by evorobo."
MESHES = "meshes"  # The folder, beside a URDF that evorobo wrote.


def is_empty_stl(path: Path) -> bool:
    """A header, and perhaps a count of zero."""
    return path.suffix.lower() == ".stl" and path.stat().st_size in (80, 84)


def read_mesh(path: Path, scale: Array, pose: Pose) -> Mesh:
    """A hull that evorobo wrote reads back unchanged."""
    points = _vertices(path, path.stat().st_mtime_ns) * scale
    if len(points) <= MAX_CORNERS and path.read_bytes().startswith(HEADER.encode()):
        return Mesh(tuple(map(vector, points)), pose)
    try:
        return hull(points, pose)
    except QhullError:
        raise InputError(f"the mesh {path} is flat; a collision mesh needs a volume") from None


def hull(points: Array, pose: Pose) -> Mesh:
    """Its frame moves to its bounding box."""
    from trimesh.bounds import oriented_bounds

    corners = _outermost(_thinned(points))
    into_box, sides = oriented_bounds(corners)
    axes = into_box[:3, :3].T if sides.prod() < 0.9 * np.ptp(corners, axis=0).prod() else np.eye(3)
    corners = corners @ axes
    middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
    return Mesh(tuple(map(vector, (corners - middle).round(7))), pose @ Pose.from_matrix(axes @ middle, axes))


@lru_cache(64)  # Legs share their meshes.
def _vertices(path: Path, modified: int) -> Array:
    import trimesh

    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"the mesh {path} is over the limit of {MAX_BYTES // 10**6} MB; use a coarser one")
    try:
        mesh = trimesh.load_mesh(path, process=False, skip_materials=True, maintain_order=True)
    except Exception as error:  # Each format's parser has errors of its own.
        raise InputError(f"cannot read the mesh {path} ({error}); save it as STL, OBJ or DAE") from None
    if len(mesh.vertices) < 4 or not np.isfinite(mesh.vertices).all():
        raise InputError(f"{path} holds no mesh; it may be cut short, or be a Git LFS pointer")
    return _thinned(np.array((mesh.convert_units("m") if mesh.units else mesh).vertices))


def _thinned(points: Array) -> Array:
    """The farthest point in each of many directions. A hull of every point of a round mesh would take long."""
    if len(points) <= DENSE:
        return points
    centred = points - points.mean(axis=0)
    spread = centred @ np.linalg.eigh(centred.T @ centred)[1]
    spread -= (spread.min(axis=0) + spread.max(axis=0)) / 2
    spread /= spread.max(axis=0) + 1e-30
    reach = np.linalg.norm(spread, axis=1) + 1e-30
    side = 2 * DIRECTIONS + 1
    bins = (spread * (DIRECTIONS / reach[:, None]) + DIRECTIONS).round().astype(int) @ (side**2, side, 1)
    farthest = np.zeros(side**3)
    np.maximum.at(farthest, bins, reach)
    return np.unique(points[[*np.flatnonzero(reach == farthest[bins]), *points.argmin(0), *points.argmax(0)]], axis=0)


def _outermost(points: Array) -> Array:
    """Grows a hull by the point that lies farthest outside it."""
    points = points[ConvexHull(points).vertices]
    if len(points) <= MAX_CORNERS:
        return points
    spread = (points - points.mean(axis=0)) @ np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[2].T
    chosen = sorted({*spread.argmin(axis=0), *spread.argmax(axis=0)})
    chosen += [n for n in range(4) if len(chosen) < 4 and n not in chosen]
    while len(chosen) < MAX_CORNERS:
        planes = ConvexHull(points[chosen], qhull_options="QJ").equations
        outside = (points @ planes[:, :3].T + planes[:, 3]).max(axis=1)
        if outside.max() < max(TOLERANCE * float(np.linalg.norm(np.ptp(spread, axis=0))), Mesh.radius):
            break
        chosen.append(outside.argmax())
    return np.asarray(points[chosen][ConvexHull(points[chosen]).vertices])


def mesh_file(mesh: Mesh) -> tuple[str, bytes]:
    """As OBJ, named after its corners, so that equal meshes share a file."""
    lines = [f"v {x!r} {y!r} {z!r}" for x, y, z in mesh.corners] + [f"f {a} {b} {c}" for a, b, c in mesh.faces + 1]
    content = "".join(line + "\n" for line in [HEADER, *lines]).encode()
    return f"{MESHES}/{hashlib.sha256(repr(mesh.corners).encode()).hexdigest()[:12]}.obj", content
