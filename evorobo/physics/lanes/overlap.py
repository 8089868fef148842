"""Measures how deep the robot's own links are inside each other. No force follows: tasks penalise it."""

import math
from functools import reduce

from evorobo.physics.lanes.data import Block, Body, Hull
from evorobo.physics.lanes.kinematics import place_limb, place_torso
from evorobo.physics.lanes.tree import Tree
from evorobo.simd import IDENTITY, Lanes, Mask, Vec3, Whole, span, when

PROJECTIONS = 2


def _balls_meet(a: Hull, b: Hull) -> Mask:
    apart, reach = b.placed_centre - a.placed_centre, a.reach + b.reach
    return apart.dot(apart) < reach * reach


def _capsules_may_meet(a: Hull, b: Hull) -> Mask:
    """Whether capsules around the two overlap along the line between their centres."""
    apart = b.placed_centre - a.placed_centre
    ends = a.core.z * abs(apart.dot(a.placed_axes.z)) + b.core.z * abs(apart.dot(b.placed_axes.z))
    return apart.dot(apart) < ends + (a.girth + b.girth) * apart.norm() + 1e-12


def _nearest(hull: Hull, point: Vec3) -> Vec3:
    """In the hull's axes, without its ball."""
    inside = point.clip(hull.core)
    beside = Vec3(point.x - inside.x, point.y - inside.y)
    return inside + beside * (hull.rim / (beside.norm() + 1e-12)).min(1.0)


def _extent(hull: Hull, direction: Vec3) -> Lanes:
    return hull.core.dot(Vec3(*map(abs, direction))) + hull.rim * Vec3(direction.x, direction.y).norm()


def _measure(a: Hull, b: Hull, body: Body, on_different_legs: Lanes) -> None:
    """The least overlap along seven directions: each hull's axes, and the line between their closest points.

    That is never too little, and it is exact for capsules and wherever a face is met.
    """
    into_a = a.placed_axes.transposed()
    centre, axes = into_a @ (b.placed_centre - a.placed_centre), into_a.times(b.placed_axes)
    into_b, cosine = axes.transposed(), axes.z.z
    along_a = (centre.z - cosine * centre.dot(axes.z)) / (1.0001 - cosine * cosine)
    on_a = Vec3(z=along_a.clip(-a.core.z, a.core.z))
    for _ in range(PROJECTIONS):
        on_b = centre + axes @ _nearest(b, into_b @ (on_a - centre))
        on_a = _nearest(a, on_b)
    gap = (on_b - on_a).norm()
    line = ((on_b - on_a) * (1.0 / gap)).where(gap > 1e-6, IDENTITY.x)
    directions = [(line, into_b @ line), *zip(IDENTITY, into_b, strict=True), *zip(axes, IDENTITY, strict=True)]
    overlaps = (_extent(a, in_a) + _extent(b, in_b) - abs(centre.dot(in_a)) for in_a, in_b in directions)
    # A lane that failed a quick test is here only for its lane-mates' sake, and must not feel it.
    is_close = _balls_meet(a, b) & _capsules_may_meet(a, b)
    depth = is_close.select(a.radius + b.radius + reduce(Lanes.min, overlaps), -math.inf)
    body.overlap = depth.max(body.overlap)
    body.legs_touch = (depth + body.skin > 0.0).select(on_different_legs).max(body.legs_touch)


def _place_hulls(tree: Tree, block: Block, i: Whole) -> None:
    link = block.links[i]
    for hull in (block.hulls[k] for k in tree.hulls(i)):
        hull.placed_centre = link.position + link.rotation @ hull.centre
        hull.placed_axes = link.rotation.times(hull.axes)


def measure_overlap(tree: Tree, block: Block) -> None:
    block.body.overlap = block.body.legs_touch = Lanes.of(0.0)
    place_torso(tree, block)
    _place_hulls(tree, block, 0)
    for limb in tree.limbs():
        place_limb(tree, block, limb)
        for i in limb.links():
            _place_hulls(tree, block, i)
    for n in span(tree.pairs.count // 3):
        a, b = block.hulls[tree.pairs[3 * n]], block.hulls[tree.pairs[3 * n + 1]]
        for _ in when(_balls_meet(a, b)):
            for _ in when(_capsules_may_meet(a, b)):
                _measure(a, b, block.body, Lanes.of(tree.pairs[3 * n + 2]))
