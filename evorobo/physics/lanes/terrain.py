"""Where each point of the robot is relative to the ground."""

from evorobo.physics.lanes.data import ROUGH, STEPS, Block, Body, Link, Point, Scratch, Tree
from evorobo.robot.world import TILE
from evorobo.simd import Lanes, Mask, Table, Vec3, inline, traced

UP = Vec3(z=Lanes.of(1.0))


@traced
def _place(point: Point, link: Link) -> None:
    point.arm = link.position + link.rotation @ point.centre


@traced
def _roll(point: Point, link: Link) -> None:
    """Moves from a rim's centre to its lowest point."""
    axis = link.rotation @ point.rim
    squared = axis.dot(axis)
    down = axis * axis.z - UP * squared
    point.arm += down * (squared / (down.dot(down) + 1e-6 * squared * squared)).sqrt()


def _meet(point: Point, normal: Vec3, distance: Lanes) -> None:
    point.normal = normal
    point.depth = point.radius - distance
    point.arm -= normal * point.radius


@traced
def _on_flat(point: Point, link: Link, body: Body) -> None:
    _meet(point, UP, body.position.z + point.arm.z)


@traced
def _on_steps(point: Point, link: Link, body: Body) -> None:
    """The nearer of the tread below the closest riser, and the block that this riser fronts."""
    at = body.position + point.arm
    start, run, rise = body.stairs
    index = ((at.x - start) / run + 0.5).floor().clip(0.0, body.stair_count - 1.0)
    before, above = start + index * run - at.x, at.z - (index + 1.0) * rise
    outside = Vec3(x=-before.max(0.0), z=above.max(0.0))
    apart = outside.norm()
    is_outside = apart > 1e-6
    face = UP.where(above > before, Vec3(x=Lanes.of(-1.0)))
    to_block, to_tread = is_outside.select(apart, above.max(before)), above + rise
    normal = (outside * (1.0 / apart)).where(is_outside, face)
    _meet(point, normal.where(to_block < to_tread, UP), to_block.min(to_tread))


@traced
def _on_rough(point: Point, link: Link, body: Body, heights: Table) -> None:
    """The plane of the triangle under the point."""
    at = body.position + point.arm
    per_metre = 1.0 / body.cell
    x, y = at.x * per_metre, at.y * per_metre
    column, row = (cell.floor() - (cell.floor() * (1 / TILE)).floor() * TILE for cell in (x, y))
    u, v = x - x.floor(), y - y.floor()
    corner, upper = row * (TILE + 1) + column, u + v > 1.0
    east, north = heights[corner + 1.0], heights[corner + (TILE + 1.0)]
    third = heights[corner + upper.select(TILE + 2.0)]
    along_x, along_y = upper.select(third - north, east - third), upper.select(third - east, north - third)
    height = east + along_x * (u - 1.0) + along_y * v
    normal = UP - Vec3(along_x, along_y) * per_metre
    normal *= 1.0 / normal.norm()
    _meet(point, normal, (at.z - height) * normal.z)


@inline
def measure(tree: Tree, block: Block, i: int, k: int) -> None:
    """Sets the arm, normal and depth of point k, which is on link i."""
    point, link, body = block.points[k], block.links[i], block.body[0]
    _place(point, link)
    if tree.is_rim[k]:
        _roll(point, link)
    if tree.terrain == ROUGH:
        _on_rough(point, link, body, tree.heights)
    elif tree.terrain == STEPS:
        _on_steps(point, link, body)
    else:
        _on_flat(point, link, body)


def _lowest(link: Link, body: Body, seconds: Lanes) -> Lanes:
    """How far down the link's origin could get in this time."""
    return body.position.z + link.position.z + 2.0 * seconds * link.velocity.at(link.position).z.min(0.0)


@traced
def _is_low(point: Point, link: Link, body: Body, seconds: Lanes) -> Mask:
    """A quick first test, by height alone."""
    low = _lowest(link, body, seconds) + (link.rotation @ point.centre).z < body.ceiling + point.reach
    # Each lane keeps its own verdict, so its result cannot depend on which points its lane-mates have near.
    point.near, point.load = low.select(1.0), low.select(point.load)
    return low


@traced
def _is_near(point: Point, link: Link, body: Body, seconds: Lanes) -> Mask:
    approach = -link.velocity.at(point.arm).dot(point.normal)
    near = (point.depth + body.margin + 2.0 * seconds * approach.max(0.0) > 0.0) & (point.near > 0.0)
    point.near, point.load = near.select(1.0), near.select(point.load)
    return near


@traced
def _may_be_low(link: Link, body: Body, seconds: Lanes) -> Mask:
    """Whether `_is_low` could hold for any of the link's points, or has a load to clear."""
    return (_lowest(link, body, seconds) < body.ceiling + link.reach) | (link.on_ground > 0.0)


@inline
def find_near(tree: Tree, block: Block, scratch: Scratch, seconds: float) -> int:
    """Lists the points that could reach the ground within this time, and counts them. Steps skip all the others."""
    body, count = block.body[0], 0
    for i in tree.deepest_first:
        if not _may_be_low(block.links[i], body, seconds):
            continue
        for k in range(tree.first_point[i], tree.first_point[i + 1]):
            if _is_low(block.points[k], block.links[i], body, seconds):
                measure(tree, block, i, k)
                scratch.near[count] = k
                count += _is_near(block.points[k], block.links[i], body, seconds)
    return count
