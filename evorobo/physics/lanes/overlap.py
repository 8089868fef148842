"""Measures how deep the robot's own links are inside each other. No force follows: tasks penalise it."""

from evorobo.physics.lanes.data import Block, Body, Hull, Link, Tree
from evorobo.simd import Lanes, Mask, Vec3, inline, traced

PROJECTIONS = 2


@traced
def _clear(body: Body) -> None:
    body.overlap = body.legs_touch = Lanes.of(0.0)


@traced
def _place(hull: Hull, link: Link) -> None:
    hull.world_centre = link.position + link.rotation @ hull.centre
    hull.world_axes = link.rotation.times(hull.axes)


@traced
def _within_reach(a: Hull, b: Hull) -> Mask:
    apart, reach = b.world_centre - a.world_centre, a.reach + b.reach
    return apart.dot(apart) < reach * reach


@traced
def _measure(a: Hull, b: Hull, body: Body, on_different_legs: Lanes) -> None:
    """Starts from the closest points of the two long axes, then projects onto each box in turn."""
    into_a = a.world_axes.transposed()
    centre, axes = into_a @ (b.world_centre - a.world_centre), into_a.times(b.world_axes)
    cosine = axes.z.z
    along_a = (centre.z - cosine * centre.dot(axes.z)) / (1.0001 - cosine * cosine)
    on_a = Vec3(z=along_a.clip(-a.core.z, a.core.z))
    for _ in range(PROJECTIONS):
        on_b = centre + axes @ (axes.transposed() @ (on_a - centre)).clip(b.core)
        on_a = on_b.clip(a.core)
    depth = a.radius + b.radius - (on_b - on_a).norm()
    body.overlap = depth.max(body.overlap)
    body.legs_touch = (depth + body.skin > 0.0).select(on_different_legs).max(body.legs_touch)


@inline
def measure_overlap(tree: Tree, block: Block) -> None:
    body, hulls = block.body[0], block.hulls
    _clear(body)
    for i in range(len(block.links)):
        for k in range(tree.first_hull[i], tree.first_hull[i + 1]):
            _place(hulls[k], block.links[i])
    for n in range(len(tree.pairs)):
        a, b = hulls[tree.pairs[n, 0]], hulls[tree.pairs[n, 1]]
        if _within_reach(a, b):
            _measure(a, b, body, tree.pairs[n, 2])
